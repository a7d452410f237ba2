import type { Box } from '../../../assets/geometry/bounds.js';
import { SURFACE_TILE_METRES } from './api.js';
import type { Cascade } from './cascade.js';
import { GRID_HEADER_WORDS, GRID_WORDS } from './lookup.wgsl.js';
import type { Pose } from './pose.js';

/** Nothing lies this far off. */
const NOWHERE = 1e20;

/** The world, or a body, as it lies in one frame. */
export interface PlacedSpace {
  readonly pose: Pose;
  /** In its own pose, as are its bounds and its cascades. */
  readonly centre: readonly number[];
  /** The world has none. */
  readonly bounds?: Box;
  readonly cascades: readonly Cascade[];
  /** It falls from 1 to 0 as a body fades out. */
  readonly strength: number;
}

/** What comes before the probes in the buffer `grid`. Its centre is that of the first space. */
export function gridHeader(spaces: readonly PlacedSpace[]): Float32Array {
  const floats = new Float32Array(GRID_HEADER_WORDS);
  const integers = new Int32Array(floats.buffer);
  const [own] = spaces;
  const middle = own.pose.toWorld(own.centre);
  const cell = middle.map((part) => Math.round(part / SURFACE_TILE_METRES));
  floats.set(
    middle.map((part, axis) => part - cell[axis] * SURFACE_TILE_METRES),
    4,
  );
  integers.set([...cell, own.cascades.length]);
  integers[7] = spaces.length;
  let level = 0;
  for (const [index, { pose, centre, bounds, cascades, strength }] of spaces.entries()) {
    const fromCentre = (point: readonly number[] | undefined, absent: number): number[] =>
      centre.map((part, axis) => (point ? point[axis] - part : absent));
    const at = GRID_WORDS.spaces + GRID_WORDS.space * index;
    const place = pose.toWorld(centre).map((part, axis) => part - middle[axis]);
    floats.set(
      [
        ...pose.turn,
        ...place,
        0,
        ...fromCentre(bounds?.min, -NOWHERE),
        0,
        ...fromCentre(bounds?.max, NOWHERE),
        strength,
      ],
      at,
    );
    integers[at + 15] = level;
    integers[at + 19] = level + cascades.length;
    for (const cascade of cascades) {
      const start = GRID_WORDS.cascades + GRID_WORDS.cascade * level++;
      floats.set([...fromCentre(cascade.corner && cascade.positionAt(0), NOWHERE), cascade.spacing], start);
      integers.set(cascade.wrap, start + 4);
    }
  }
  return floats;
}
