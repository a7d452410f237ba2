// A site is where the ground cuts the centre line of a block of the rock mass. The blocks are fixed in the world, and
// a site depends on one triangle alone, so any region finds the same sites.
import { hash, hashUnit } from '../../../engine/math/hash.js';
import { mix } from '../../../engine/math/scalar.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { holds } from '../../terrain/regions.js';
import { BOUNDARY_STRAY, type Geology, type Layer, stray } from './geology.js';
import { LayerCursor } from './layer-cursor.js';
import type { StackSurface } from './surface.js';
import { areaNormal, type Triangle } from './triangles.js';
import { between, dot, scaled, subtract, unit } from './vector.js';

export interface Site {
  /** A hash from which everything about its rock follows. */
  readonly id: number;
  /** A hash that it shares with the sites above and below it, between the same joints. */
  readonly column: number;
  readonly point: Vec3;
  readonly normal: Vec3;
  /** The direction in which the block leaves the ground, square to its joints. */
  readonly outward: Vec3;
  readonly layer: Layer;
  /** The distance between its joints. */
  readonly width: number;
}

interface Jointing {
  readonly rank: number;
  readonly seed: number;
  readonly spacing: number;
  /** The chance that a joint is missing from a layer, which makes a slab of twice the length. */
  readonly missingChance: number;
}

/** How much of a joint's stray is its own in each layer. The rest runs on through the layers above and below. */
const OWN_STRAY = 0.45;
/** The widest block, as a multiple of the spacing. */
export const WIDEST_BLOCK = 2.7;

/** Where a level crosses the edge from a corner to the next, which it must. */
function crossing(triangle: Triangle, heights: Vec3, corner: number, level: number): Vec3 {
  const next = (corner + 1) % 3;
  return between(triangle[corner], triangle[next], (level - heights[corner]) / (heights[next] - heights[corner]));
}

function jointAt(setSeed: number, layerSeed: number, index: number): number {
  return index + mix(stray(setSeed, index), stray(layerSeed, index), OWN_STRAY);
}

/** Finds the sites of one rank of layers. */
export function findSites(surface: StackSurface, region: Region, geology: Geology, jointing: Jointing): Site[] {
  const { rank, spacing, missingChance } = jointing;
  const [dipward, up, strike] = geology.frame;
  const sites: Site[] = [];

  const isMissing = (layer: Layer, layerSeed: number, index: number): boolean =>
    ((index + layer.id) & 1) === 0 && hashUnit(layerSeed, index, 1) < missingChance;
  const setSeeds = [hash(jointing.seed, 0), hash(jointing.seed, 1)];

  function alongContour(triangle: Triangle, start: Vec3, end: Vec3, layer: Layer): void {
    const run = subtract(end, start);
    const set = Math.abs(dot(run, dipward)) > Math.abs(dot(run, strike)) ? 0 : 1;
    const axis = set === 0 ? dipward : strike;
    const facing = set === 0 ? strike : dipward;
    const from = dot(start, axis) / spacing;
    const to = dot(end, axis) / spacing;
    const setSeed = setSeeds[set];
    const layerSeed = hash(setSeed, layer.id);
    // A block's middle lies half a spacing past its first joint, or a whole one past it, give or take the stray.
    const last = Math.max(from, to) - 0.5 + BOUNDARY_STRAY;
    for (let index = Math.ceil(Math.min(from, to) - 1 - BOUNDARY_STRAY); index <= last; index++) {
      if (isMissing(layer, layerSeed, index)) continue;
      const first = jointAt(setSeed, layerSeed, index);
      const second = jointAt(setSeed, layerSeed, index + (isMissing(layer, layerSeed, index + 1) ? 2 : 1));
      const share = ((first + second) / 2 - from) / (to - from);
      if (!(share >= 0 && share < 1)) continue;
      const point = between(start, end, share);
      if (!holds(region, point[0], point[2])) continue;
      const normal = unit(areaNormal(triangle));
      const side = dot(normal, facing) < 0 ? -1 : 1;
      const id = hash(layerSeed, index, Math.floor(dot(point, facing) / spacing), side);
      const column = hash(setSeed, index, side);
      sites.push({
        id,
        column,
        point,
        normal,
        outward: scaled(facing, side),
        layer,
        width: (second - first) * spacing,
      });
    }
  }

  // Not `dot`, which sees arrays of every kind and is slow for it.
  const [upX, upY, upZ] = up;
  const heightOf = (corner: Vec3): number => corner[0] * upX + corner[1] * upY + corner[2] * upZ;
  const cursor = new LayerCursor(geology, rank);
  surface.eachTriangle(region, (triangle) => {
    const a = heightOf(triangle[0]);
    const b = heightOf(triangle[1]);
    const c = heightOf(triangle[2]);
    const high = Math.max(a, b, c);
    for (let at = cursor.seek(Math.min(a, b, c), high); cursor.middles[at] < high; at++) {
      const level = cursor.middles[at];
      const heights: Vec3 = [a, b, c];
      // The level crosses two of the three edges.
      const start = crossing(triangle, heights, a <= level === b <= level ? 1 : 0, level);
      const end = crossing(triangle, heights, c <= level === a <= level ? 1 : 2, level);
      alongContour(triangle, start, end, cursor.layers[at]);
    }
  });
  return sites;
}
