import { Disc } from '../grid/disc.js';
import type { NavMap } from '../map/nav-map.js';
import { nearestCentre } from '../map/queries.js';

/** An agent is crushed when less than this share of its radius is clear. */
const CRUSHED_SHARE = 0.75;
const NUDGES = 4;

export function isCrushed(map: NavMap, x: number, z: number, radius: number): boolean {
  return !map.canSweep(x, z, x, z, CRUSHED_SHARE * radius);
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
  if (isCrushed(map, map.x(disc.x), map.z(disc.y), radius)) {
    const refuge = nearestCentre(map, [position[at], position[at + 1], position[at + 2]], radius, Infinity);
    if (refuge) position.set(refuge, at);
  } else {
    position[at] = map.x(disc.x);
    position[at + 2] = map.z(disc.y);
  }
}
