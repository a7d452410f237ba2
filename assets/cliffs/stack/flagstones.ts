import { hash, seededRandom } from '../../../engine/math/hash.js';
import { mix } from '../../../engine/math/scalar.js';
import type { Region } from '../../../engine/math/types.js';
import type { RockCover } from './cover.js';
import { Ground } from './ground.js';
import type { Quarry } from './quarry.js';
import { isSeated, type Rock } from './rock.js';
import { eachSpot, type Spot } from './spots.js';
import { FACE_EDGE } from './surface.js';
import { along, bearing, between, dot, frameOf, scaled } from './vector.js';

// Lengths are multiples of the depth.
const FLAG_SPACING = 2;
const SHORTEST_FLAG = 3.2;
export const LONGEST_FLAG = 5.5;
export const FLAG_RADIUS = 5;
/** The cosine of the angle between ground and beds under which the beds' edges are too far apart to cover it. */
const PARALLEL_TO_BEDS = 0.8;

function flagAt({ surface, geology, forms, depth, style }: Quarry, { id, point, normal }: Spot): Rock | undefined {
  const random = seededRandom(id);
  const ground = new Ground(surface, point, FLAG_RADIUS * depth);
  const [dipward, bedNormal] = geology.frame;
  const broad = ground.broadNormal(point, normal, depth);
  const side = () => mix(SHORTEST_FLAG, LONGEST_FLAG, random()) * depth;
  const thickness = mix(1, 2, random()) * depth;
  const up = between(broad, scaled(bedNormal, Math.sign(dot(bedNormal, normal))), 0.3);
  const turned = along(dipward, bearing(360 * random()), 0.2 + 0.6 * style.disorder);
  const rock: Rock = {
    form: forms.filler[Math.floor(random() * forms.filler.length)],
    frame: frameOf(up, turned),
    centre: point,
    size: [side(), thickness, side()],
    tint: geology.tintOf(geology.layerAt(dot(point, bedNormal))),
  };
  return isSeated(rock, ground, broad) ? rock : undefined;
}

/** Flagstones, where a face lies along the beds and shows their tops rather than their edges. */
export function flagRocks(quarry: Quarry, cover: RockCover, region: Region): Rock[] {
  const { surface, geology, depth, seed } = quarry;
  const scatter = { seed: hash(seed, 0, 3), spacing: FLAG_SPACING * depth };
  const rocks: Rock[] = [];
  surface.eachTriangle(region, (triangle) =>
    eachSpot(triangle, scatter, (spot) => {
      const { point, normal } = spot;
      if (Math.abs(dot(normal, geology.frame[1])) < PARALLEL_TO_BEDS || !(surface.cliffAt(point) >= FACE_EDGE)) return;
      const rock = cover.covers(along(point, normal, 0.1 * depth)) ? undefined : flagAt(quarry, spot);
      if (rock) rocks.push(rock);
    }),
  );
  return rocks;
}
