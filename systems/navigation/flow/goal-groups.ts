import { REQUEST } from '../planning/route-batch.js';
import type { Trip } from '../planning/trip.js';
import type { Surface } from '../surface/surface.js';

/** Agents with one request but for its start. */
export interface GoalGroup {
  /** It has the greatest of their radii. */
  readonly request: Float64Array;
  readonly trips: Trip[];
}

export type Describe = (trip: Trip, request: Float64Array, at: number) => void;

/** Groups agents by their goals, leaving out those whose target fewer than `fewest` have, unless it is `known`. */
export function groupByGoal(
  trips: readonly Trip[],
  options: { surface: Surface; describe: Describe; fewest: number; known: readonly Float64Array[] },
): GoalGroup[] {
  const { surface, describe, fewest, known } = options;
  const counts = new Map(known.map((request) => [hashOf(request[REQUEST.goalX], request[REQUEST.goalZ]), fewest]));
  for (const { askedX, askedZ } of trips)
    counts.set(hashOf(askedX, askedZ), (counts.get(hashOf(askedX, askedZ)) ?? 0) + 1);
  const groups = new Map<number, GoalGroup[]>();
  const request = new Float64Array(REQUEST.size);
  for (const trip of trips) {
    const hash = hashOf(trip.askedX, trip.askedZ);
    if ((counts.get(hash) as number) < fewest || trip.sharing === 'alone') continue;
    describe(trip, request, 0);
    const alike = groups.get(hash) ?? [];
    groups.set(hash, alike);
    let group = alike.find((one) => isSameGoal(surface, one.request, request));
    if (!group) {
      group = { request: request.slice(), trips: [] };
      alike.push(group);
    }
    group.request[REQUEST.radius] = Math.max(group.request[REQUEST.radius], request[REQUEST.radius]);
    group.trips.push(trip);
  }
  return [...groups.values()].flat();
}

/** Radii count as the same if they close the same cells and links, and heights if there is one floor. */
export function isSameGoal(surface: Surface, one: Float64Array, other: Float64Array): boolean {
  const hasFloors = surface.tiles.size > 0;
  for (let at: number = REQUEST.goalX; at < REQUEST.size; at++) {
    if (one[at] !== other[at] && at !== REQUEST.radius && (hasFloors || at !== REQUEST.goalY)) return false;
  }
  const radius = one[REQUEST.radius];
  const otherRadius = other[REQUEST.radius];
  if (radius === otherRadius) return true;
  const { cellSize } = hasFloors ? surface.tiling : surface.base;
  if (sizeOf(radius / cellSize) !== sizeOf(otherRadius / cellSize)) return false;
  for (const { maxRadius } of surface.links.values()) if (radius > maxRadius !== otherRadius > maxRadius) return false;
  return true;
}

function sizeOf(radiusCells: number): number {
  return Math.max(1, Math.ceil(4 * radiusCells * radiusCells));
}

function hashOf(x: number, z: number): number {
  return (Math.imul((16 * x) | 0, 40_503) + ((16 * z) | 0)) & 0x3fffffff;
}
