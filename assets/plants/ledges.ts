import { hash, hashUnit } from '../../engine/math/hash.js';
import { mix } from '../../engine/math/scalar.js';
import type { Region, Vec3 } from '../../engine/math/types.js';
import type { Habitat } from '../biomes/habitat.js';
import type { MeshData } from '../geometry/mesh.js';
import { holds } from '../terrain/regions.js';
import { HECTARE, type Seedling, type Stand, vigourOf } from './placement.js';

/** The cosine of the steepest face that holds soil. */
const LEDGE_COSINE = 0.8;
/** A face that is less than this above the ground may be buried, and the ground has its own plants. */
const CLEARANCE_METRES = 0.2;
/** Plants in cracks reach only this share of their vigour. */
const STARVED = 0.3;

/** Visits plants on the faces of a cliff that look up. `origin` is the point that the mesh is given from. */
export function sowLedges(
  habitat: Habitat,
  { kinds, seed }: Stand,
  { mesh: { positions, indices }, origin, region }: { mesh: MeshData; origin: Vec3; region: Region },
  visit: (plant: Seedling, ground: number) => void,
): void {
  const weighs = kinds.map(({ ledges }) => habitat.compile(ledges?.where));
  const densest = kinds.reduce((sum, { ledges }) => sum + (ledges?.density ?? 0), 0);
  const edge = (to: number, from: number, axis: number): number =>
    positions[3 * indices[to] + axis] - positions[3 * indices[from] + axis];
  for (let at = 0; densest > 0 && at < indices.length; at += 3) {
    const across = (first: number, second: number): number =>
      edge(at + 1, at, first) * edge(at + 2, at, second) - edge(at + 1, at, second) * edge(at + 2, at, first);
    const [east, up, south] = [across(1, 2), across(2, 0), across(0, 1)];
    if (!(up > LEDGE_COSINE * Math.sqrt(east * east + up * up + south * south))) continue;
    const [x, y, z] = origin.map(
      (from, axis) => from + positions[3 * indices[at] + axis] + (edge(at + 1, at, axis) + edge(at + 2, at, axis)) / 3,
    );
    const bits = hash(seed, Math.round(4 * x), Math.round(4 * z), Math.round(4 * y));
    let drawn = (hashUnit(bits, 3) * HECTARE) / (up / 2);
    if (drawn >= densest || !holds(region, x, z) || !habitat.moveTo(x, z)) continue;
    if (y < habitat.height + CLEARANCE_METRES || hashUnit(bits, 4) < habitat.cleared) continue;
    const kind = kinds.findIndex(({ ledges }, index) => {
      drawn -= (ledges?.density ?? 0) * weighs[index]();
      return drawn < 0;
    });
    if (kind < 0) continue;
    const [smallest, tallest] = kinds[kind].height;
    visit(
      {
        kind,
        x,
        z,
        bits,
        closure: 0,
        height: mix(0.6 * smallest, tallest, STARVED * vigourOf(habitat, seed, bits, 0)),
      },
      y,
    );
  }
}
