import type { Vec3 } from '../../../engine/math/types.js';
import { INSTANCE } from '../../geometry/instances.js';
import type { RockSet } from './rock-set.js';

export interface ReseatOptions {
  readonly rocks: RockSet;
  /** The point that the instances' positions are given from. */
  readonly origin: Vec3;
  /** The height, at a world position, of the ground that the rocks were stacked on. NaN where there is none. */
  readonly fine: (x: number, z: number) => number;
  /** The height of the ground that they will be drawn on. */
  readonly coarse: (x: number, z: number) => number;
}

/** Moves rocks onto a coarser version of their terrain, so that they stand out of it as they did before. */
export function reseatRocks(instances: Float32Array, { origin, fine, coarse }: ReseatOptions): Float32Array {
  const moved = instances.slice();
  for (let at = 0; at < moved.length; at += INSTANCE.stride) {
    const [x, z] = [moved[at] + origin[0], moved[at + 2] + origin[2]];
    moved[at + 1] += coarse(x, z) - fine(x, z) || 0;
  }
  return moved;
}
