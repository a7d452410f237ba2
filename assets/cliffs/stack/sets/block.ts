import type { Vec3 } from '../../../../engine/math/types.js';
import { boxAround } from '../../../geometry/bounds.js';
import { AXES, along, between, dot, frameOf, unit } from '../vector.js';
import { cornersOf, heightOver, type Plane, type Solid } from './convex.js';

/** The tangents by which a side may tilt each way. Each list gives one block to choose from. */
const TILT_CHOICES = [[0], [0, -0.2, 0.2], [0, -0.25, 0.25, -0.55, 0.55]];
/** A side may cut off this share of the corners, so that the block strays both ways rather than only outward. */
const CUT_SHARE = 0.08;

/** The plane that comes nearest to the middle of the corners along an axis, and still holds nearly all of them. */
function closestSide(corners: readonly Vec3[], middle: Vec3, outward: Vec3, tilts: readonly number[]): Plane {
  const [first, , second] = frameOf(outward, [outward[1], outward[2], outward[0]]);
  const sides = tilts.flatMap((u) =>
    tilts.map((v) => {
      const normal = unit(along(along(outward, first, u), second, v));
      const heights = new Float64Array(corners.map((corner) => dot(corner, normal))).sort();
      return { normal, offset: heights[Math.floor((1 - CUT_SHARE) * (heights.length - 1))] };
    }),
  );
  const gap = (side: Plane) => -heightOver(side, middle) / dot(side.normal, outward);
  return sides.reduce((best, side) => (gap(side) < gap(best) ? side : best));
}

function heightOverAll(planes: readonly Plane[], point: Vec3): number {
  return Math.max(...planes.map((plane) => heightOver(plane, point)));
}

/** One six-sided solid in place of many. */
export function blockAround(solids: readonly Solid[]): Solid {
  const corners = solids.flatMap(({ planes }) => cornersOf(planes));
  const { min, max } = boxAround(corners);
  const outside = (point: Vec3) => Math.min(...solids.map(({ planes }) => heightOverAll(planes, point)));
  const blocks = TILT_CHOICES.map((tilts) => {
    const planes = AXES.map((outward) => closestSide(corners, between(min, max, 0.5), outward, tilts));
    const strays = [...cornersOf(planes).map(outside), ...corners.map((corner) => heightOverAll(planes, corner))];
    return { planes, stray: Math.max(...strays) };
  });
  return {
    planes: blocks.reduce((best, block) => (block.stray < best.stray ? block : best)).planes,
    shade: solids.reduce((sum, { shade }) => sum + shade, 0) / solids.length,
  };
}
