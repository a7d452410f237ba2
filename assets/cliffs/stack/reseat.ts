import { vec3 } from 'gl-matrix';
import { clamp } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { INSTANCE } from '../../geometry/instances.js';
import { burialUnder, type GroundHeight } from './field-surface.js';
import type { RockSet } from './rock-set.js';
import { along, fromFrame, length, unit } from './vector.js';

interface ReseatOptions {
  readonly rocks: RockSet;
  /** The point that the instances' positions are given from. */
  readonly origin: Vec3;
  /** The height, at a world position, of the ground that the rocks were stacked on. NaN where there is none. */
  readonly fine: GroundHeight;
  /** The height of the ground that they will be drawn on. */
  readonly coarse: GroundHeight;
}

/** A moved rock keeps between these shares of its height in the ground, unless it had less or more before. */
const LEAST_BURIED = 0.35;
const MOST_BURIED = 0.7;

/** Each shape's outermost vertices, in its own space. */
function outlinesOf({ forms }: RockSet): Vec3[][] {
  const outlines: Vec3[][] = [];
  for (const { shape, axes, size, extremes } of forms) {
    outlines[shape] ??= extremes.map(([x, y, z]) => fromFrame(axes, [x * size[0], y * size[1], z * size[2]]));
  }
  return outlines;
}

function posed(outline: readonly Vec3[], instance: Float32Array): Vec3[] {
  const scale = instance.subarray(INSTANCE.scale, INSTANCE.scale + 3);
  const rotation = instance.subarray(INSTANCE.rotation, INSTANCE.rotation + 4);
  return outline.map((point) => {
    const offset: [number, number, number] = [point[0] * scale[0], point[1] * scale[1], point[2] * scale[2]];
    vec3.transformQuat(offset, offset, rotation);
    return offset;
  });
}

/** The least and the most ground over any of a rock's points. */
function coverRange(ground: GroundHeight, centre: Vec3, offsets: readonly Vec3[]): { least: number; most: number } {
  let least = Infinity;
  let most = -Infinity;
  for (const [x, y, z] of offsets) {
    const cover = ground(centre[0] + x, centre[2] + z) - centre[1] - y;
    if (cover < least) least = cover;
    if (cover > most) most = cover;
  }
  return { least, most };
}

function normalAt(ground: GroundHeight, [x, , z]: Vec3, step: number): Vec3 {
  const fall = (dx: number, dz: number) => ground(x - dx, z - dz) - ground(x + dx, z + dz) || 0;
  return unit([fall(step, 0), 2 * step, fall(0, step)]);
}

/** Moving along the normal is the shortest way, and so bends the beds least. On a wall, moving up could be 50 m. */
function nearestSeat({ fine, coarse }: ReseatOptions, centre: Vec3, radius: number): Vec3 {
  const normal = normalAt(coarse, centre, radius);
  const rise = coarse(centre[0], centre[2]) - fine(centre[0], centre[2]) || 0;
  const reach = Math.abs(rise) + 2 * radius;
  const shift = burialUnder(coarse, centre, normal, reach) - burialUnder(fine, centre, normal, reach);
  const moved = along(centre, normal, shift);
  // The shift is infinite if one of the grounds is out of reach.
  return Number.isFinite(shift + coarse(moved[0], moved[2])) ? moved : [centre[0], centre[1] + rise, centre[2]];
}

function reseated(options: ReseatOptions, centre: Vec3, offsets: readonly Vec3[]): Vec3 {
  const seat = nearestSeat(options, centre, Math.max(...offsets.map(length)));
  const before = coverRange(options.fine, centre, offsets);
  const { least, most } = coverRange(options.coarse, seat, offsets);
  if (!(most > least)) return seat;
  const wasBuried = clamp(before.most / (before.most - before.least) || 0.5, 0.001, 0.999);
  const buried = clamp(most / (most - least), Math.min(wasBuried, LEAST_BURIED), Math.max(wasBuried, MOST_BURIED));
  return [seat[0], seat[1] + most - buried * (most - least), seat[2]];
}

/** Moves rocks onto a coarser version of their terrain, so that they stand out of it as they did before. */
export function reseatRocks(instances: Float32Array, options: ReseatOptions): Float32Array {
  const { origin } = options;
  const outlines = outlinesOf(options.rocks);
  const moved = instances.slice();
  for (let at = 0; at < moved.length; at += INSTANCE.stride) {
    const instance = moved.subarray(at, at + INSTANCE.stride);
    const centre = along(origin, [instance[0], instance[1], instance[2]], 1);
    const seat = reseated(options, centre, posed(outlines[instance[INSTANCE.shape]], instance));
    instance.set(along(seat, origin, -1), INSTANCE.position);
  }
  return moved;
}
