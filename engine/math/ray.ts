import { ScarpError } from '../errors.js';
import type { Vec3 } from './types.js';

/** A half-line, or a segment if it has a `maxDistance`. */
export interface Ray {
  readonly origin: Vec3;
  readonly direction: Vec3;
  /** Metres. Default: no limit. */
  readonly maxDistance?: number;
}

/** Where a ray first met a surface. */
export interface RayHit {
  readonly point: Vec3;
  /** The unit normal of the triangle's outer side. */
  readonly normal: Vec3;
  readonly distance: number;
}

/** How far outside a triangle, as a share of it, a hit still counts. It stops rays slipping through shared edges. */
const EDGE_TOLERANCE = 1e-9;

/** The same ray with a direction of unit length, so that distances along it are metres. */
export function unitRay({ origin, direction, maxDistance = Infinity }: Ray): Required<Ray> {
  const length = Math.hypot(direction[0], direction[1], direction[2]);
  if (!(length > 0 && maxDistance >= 0 && Number.isFinite(length + origin[0] + origin[1] + origin[2]))) {
    const given = `origin ${origin}, direction ${direction} and maxDistance ${maxDistance}`;
    throw new ScarpError('bad-usage', `A ray needs a finite origin and a direction of some length, not ${given}.`);
  }
  return { origin, direction: [direction[0] / length, direction[1] / length, direction[2] / length], maxDistance };
}

/** The point that is `distance` times the direction from the origin. */
export function pointAlong({ origin, direction }: Ray, distance: number): Vec3 {
  return [
    origin[0] + distance * direction[0],
    origin[1] + distance * direction[1],
    origin[2] + distance * direction[2],
  ];
}

/** Where a ray enters and leaves a box. It misses if the first is the larger. */
export function raySpanInBox(ray: Required<Ray>, min: ArrayLike<number>, max: ArrayLike<number>): [number, number] {
  let enter = 0;
  let leave = ray.maxDistance;
  for (let axis = 0; axis < 3; axis++) {
    const from = ray.origin[axis];
    if (ray.direction[axis] === 0) {
      if (from < min[axis] || from > max[axis]) return [Infinity, -Infinity];
      continue;
    }
    const toMin = (min[axis] - from) / ray.direction[axis];
    const toMax = (max[axis] - from) / ray.direction[axis];
    enter = Math.max(enter, Math.min(toMin, toMax));
    leave = Math.min(leave, Math.max(toMin, toMax));
  }
  return [enter, leave];
}

/** How far a ray goes to meet the triangle of vertices a, b and c from either side, or Infinity (Möller and Trumbore, 1997). */
export function rayToTriangle(
  { origin, direction, maxDistance }: Required<Ray>,
  positions: Float32Array | Float64Array,
  a: number,
  b: number,
  c: number,
): number {
  const firstX = positions[3 * b] - positions[3 * a];
  const firstY = positions[3 * b + 1] - positions[3 * a + 1];
  const firstZ = positions[3 * b + 2] - positions[3 * a + 2];
  const secondX = positions[3 * c] - positions[3 * a];
  const secondY = positions[3 * c + 1] - positions[3 * a + 1];
  const secondZ = positions[3 * c + 2] - positions[3 * a + 2];
  const offsetX = origin[0] - positions[3 * a];
  const offsetY = origin[1] - positions[3 * a + 1];
  const offsetZ = origin[2] - positions[3 * a + 2];

  const acrossX = direction[1] * secondZ - direction[2] * secondY;
  const acrossY = direction[2] * secondX - direction[0] * secondZ;
  const acrossZ = direction[0] * secondY - direction[1] * secondX;
  const determinant = firstX * acrossX + firstY * acrossY + firstZ * acrossZ;
  const u = (offsetX * acrossX + offsetY * acrossY + offsetZ * acrossZ) / determinant;
  if (!(u >= -EDGE_TOLERANCE && u <= 1 + EDGE_TOLERANCE)) return Infinity;

  const alongX = offsetY * firstZ - offsetZ * firstY;
  const alongY = offsetZ * firstX - offsetX * firstZ;
  const alongZ = offsetX * firstY - offsetY * firstX;
  const v = (direction[0] * alongX + direction[1] * alongY + direction[2] * alongZ) / determinant;
  if (!(v >= -EDGE_TOLERANCE && u + v <= 1 + EDGE_TOLERANCE)) return Infinity;

  const distance = (secondX * alongX + secondY * alongY + secondZ * alongZ) / determinant;
  return distance >= 0 && distance <= maxDistance ? distance : Infinity;
}
