import { hash, hashUnit } from '../../../engine/math/hash.js';
import { mix } from '../../../engine/math/scalar.js';
import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';
import { type DistanceMap, distanceAt, distanceTo, type Reach } from './distance-map.js';
import { type Formation, formationOf, remainderOf } from './formations.js';
import type { Site } from './options.js';

/** At most one butte stands in each square of this side, and stays within it. All lengths are in metres. */
const PLOT = 680;
const PLOT_BORDER = 0.34;
const TRIES = 30;
/** A butte stands on a spur of the first bench, this far back from the floor. */
const SETBACK = { least: 80, most: 125 };
const HALF_LENGTH = { least: 25, most: 60 };
const RADIUS = { least: 58, most: 72 };
const HEIGHT = { least: 120, most: 175 };
/** Each tier's share of the height, how far it stands inside the radius, and the share of it under talus. */
const TIERS = [
  { share: 0.66, foot: 0, buried: 0.3 },
  { share: 0.34, foot: 30, buried: 0.05 },
];

/** A tower that the walls left behind as they retreated: a cliff round a short spine, with its talus. */
interface Butte {
  readonly spine: Reach;
  readonly formations: readonly Formation[];
}

function shapeButte(seed: number, x: number, z: number, cellSize: number): Butte {
  const pick = (range: typeof HEIGHT, choice: number): number => mix(range.least, range.most, hashUnit(seed, choice));
  const bearing = 180 * hashUnit(seed, 0);
  const runX = pick(HALF_LENGTH, 1) * sinDegrees(bearing);
  const runZ = pick(HALF_LENGTH, 1) * cosDegrees(bearing);
  const handicap = -pick(RADIUS, 2);
  return {
    spine: { x: x - runX, z: z - runZ, toX: x + runX, toZ: z + runZ, handicap, toHandicap: 0.75 * handicap },
    formations: TIERS.map(({ share, foot, buried }, tier) =>
      formationOf({ seed: hash(seed, tier), foot, thickness: share * pick(HEIGHT, 3), buried, grade: 6 }, cellSize),
    ),
  };
}

/** Places buttes, and gives the height that they add at any point. */
export function raiseButtes(seed: number, retreats: DistanceMap, site: Site): (x: number, z: number) => number {
  const plots = Math.floor(site.extent / PLOT) + 1;
  const buttes = Array.from({ length: plots * plots }, (_, plot) => {
    for (let attempt = 0; attempt < TRIES; attempt++) {
      const within = (axis: number): number => mix(PLOT_BORDER, 1 - PLOT_BORDER, hashUnit(seed, plot, attempt, axis));
      const x = PLOT * ((plot % plots) + within(1));
      const z = PLOT * (Math.floor(plot / plots) + within(2));
      const setback = distanceAt(retreats, x, z);
      if (setback > SETBACK.least && setback < SETBACK.most) return shapeButte(hash(seed, plot), x, z, site.cellSize);
    }
    return undefined;
  });
  return (x, z) => {
    const butte = buttes[Math.floor(z / PLOT) * plots + Math.floor(x / PLOT)];
    if (!butte) return 0;
    const inside = -distanceTo(butte.spine, x, z);
    return butte.formations.reduce((sum, formation) => sum + remainderOf(formation, inside, x, z), 0);
  };
}
