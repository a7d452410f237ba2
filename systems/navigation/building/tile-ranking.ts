import { clamp } from '../../../engine/math/scalar.js';
import type { Trips } from '../map/agent-trips.js';
import type { Tiling } from '../surface/tiling.js';

const TRIPS_WEIGHED = 64;
const PAIR_STRIDE = 2 ** 22;

export interface RankedTile {
  readonly key: number;
  /** Whether an agent or a target is in it. */
  readonly isOccupied: boolean;
}

/** Occupied tiles come first, and then the others by their distance from the straight lines of some of the trips. */
export function rankTiles(keys: Iterable<number>, tiling: Tiling, trips: Trips): RankedTile[] {
  const ways = new Map<number, number[]>();
  const occupied = new Set<number>();
  trips((x, z, goalX, goalZ) => {
    const start = tiling.keyAt(x, z);
    const goal = tiling.keyAt(goalX, goalZ);
    if (ways.has(start * PAIR_STRIDE + goal)) return;
    ways.set(start * PAIR_STRIDE + goal, [x, z, goalX, goalZ]);
    occupied.add(start).add(goal);
  });
  const weighed = [...ways.values()].filter((_, at) => at % Math.ceil(ways.size / TRIPS_WEIGHED) === 0);
  return Array.from(keys, (key) => {
    const { minX, minZ } = tiling.regionOf(key);
    const distances = weighed.map((way) => squaredToWay(minX + tiling.metres / 2, minZ + tiling.metres / 2, way));
    const isOccupied = occupied.has(key);
    return { key, isOccupied, distance: isOccupied ? -1 : Math.min(Number.MAX_VALUE, ...distances) };
  }).sort((one, other) => one.distance - other.distance);
}

function squaredToWay(x: number, z: number, [fromX, fromZ, toX, toZ]: number[]): number {
  const [runX, runZ] = [toX - fromX, toZ - fromZ];
  const share = clamp(((x - fromX) * runX + (z - fromZ) * runZ) / (runX * runX + runZ * runZ) || 0, 0, 1);
  const [missX, missZ] = [fromX + share * runX - x, fromZ + share * runZ - z];
  return missX * missX + missZ * missZ;
}
