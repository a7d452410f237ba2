import type { Box } from '../../../assets/geometry/bounds.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { lent } from '../lent.js';
import type { Frustum } from '../view.js';

const { stepUp } = lent;

type Axis = Frustum['up'];

/** A map is this much larger than its region, for the steps that it moves by and the border that it fades over. */
const SPARE = 1.17;
/** It moves by this share of its half size, which is a whole number of texels. */
const STEP_SHARE = 1 / 16;
/** A texel is at most this many times as wide as it is high. */
const MOST_STRETCH = 8;

/** Where a box's middle lies along an axis, and how far it reaches from there. */
function spanAlong({ min, max }: Box, axis: Axis): { middle: number; half: number } {
  let middle = 0;
  let half = 0;
  for (let part = 0; part < 3; part++) {
    middle += (axis[part] * (max[part] + min[part])) / 2;
    half += (Math.abs(axis[part]) * (max[part] - min[part])) / 2;
  }
  return { middle, half };
}

/** Whether all of a box lies well within a cascade. */
export function holds({ origin, right, up, forward, halfHeight, far }: Frustum, box: Box): boolean {
  const overhang = (axis: Axis, side = Math.abs): number => {
    const { middle, half } = spanAlong(box, axis);
    return side(middle - spanAlong({ min: origin, max: origin } as Box, axis).middle) + half;
  };
  return Math.max(overhang(right), overhang(up)) < 0.9 * halfHeight && overhang(forward, Number) < far;
}

/** The part of the scene within at least `reach` of a point, which changes only as that point goes far. */
export function regionAround(point: Axis, reach: number, { min, max }: Box): Box | undefined {
  const step = reach / 4;
  const [x, z] = [point[0], point[2]].map((part) => Math.round(part / step) * step);
  const half = reach + step / 2;
  const low: Vec3 = [Math.max(min[0], x - half), min[1], Math.max(min[2], z - half)];
  const high: Vec3 = [Math.min(max[0], x + half), max[1], Math.min(max[2], z + half)];
  return low[0] <= high[0] && low[2] <= high[2] ? { min: low, max: high } : undefined;
}

/**
 * A view along a cascade's axes that holds a region, and all of the scene that may shade it. A low sun sees land as a thin
 * strip, so the view is fitted to that, and its texels are finest where a long shadow needs them: in height.
 */
export function horizonFrustum({ right, up, forward, height }: Frustum, region: Box, scene: Box): Frustum {
  const axes = [right, up, forward];
  const spans = axes.map((axis) => spanAlong(region, axis));
  const [across, upwards, far] = spans.map(({ half }) => stepUp(SPARE * half));
  const halfHeight = Math.max(upwards, across / MOST_STRETCH);
  const halfWidth = Math.max(across, halfHeight);
  const middles = [halfWidth, halfHeight, far].map((half, axis) => {
    return Math.round(spans[axis].middle / (STEP_SHARE * half)) * STEP_SHARE * half;
  });
  const [x, y, z] = [0, 1, 2].map((part) => axes.reduce((sum, axis, index) => sum + axis[part] * middles[index], 0));
  const casters = spanAlong(scene, forward);
  const near = -stepUp(1.01 * (middles[2] - casters.middle + casters.half));
  const width = (height * halfWidth) / halfHeight;
  return { origin: [x, y, z], right, up, forward, perspective: false, halfHeight, near, far, width, height };
}
