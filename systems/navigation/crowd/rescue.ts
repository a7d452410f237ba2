import { Disc } from '../grid/disc.js';
import { isClear, Sweep } from '../grid/sight.js';
import type { NavMap } from '../map/nav-map.js';
import { nearestCentre } from '../map/queries.js';

/** An agent is crushed when less than this share of its radius is clear. */
const CRUSHED_SHARE = 0.75;
const NUDGES = 4;

const standing = new Sweep();

/** It runs for every agent after an edit, so it takes columns, and not numbers that would be boxed. */
export function isCrushed(map: NavMap, positions: Float64Array, radii: ArrayLike<number>, entity: number): boolean {
  standing.fromX = map.column(positions[3 * entity]);
  standing.fromY = map.row(positions[3 * entity + 2]);
  standing.toX = standing.fromX;
  standing.toY = standing.fromY;
  standing.radius = CRUSHED_SHARE * radii[entity] * map.cellsPerMetre;
  return !isClear(map.open, standing);
}

/** Moves a position that a new wall has closed on: just clear of it if there is room, or else to where it fits. */
export function rescue(map: NavMap, position: Float64Array, at: number, radius: number): void {
  const disc = new Disc();
  disc.x = map.column(position[at]);
  disc.y = map.row(position[at + 2]);
  disc.radius = radius * map.cellsPerMetre;
  if (map.isOpen(position[at], position[at + 2])) {
    for (let nudge = 0; nudge < NUDGES; nudge++) disc.slide(map.open);
  }
  const x = map.x(disc.x);
  const z = map.z(disc.y);
  const refuge = map.canSweep(x, z, x, z, CRUSHED_SHARE * radius)
    ? [x, position[at + 1], z]
    : nearestCentre(map, [position[at], position[at + 1], position[at + 2]], radius, Infinity);
  if (refuge) position.set(refuge, at);
}
