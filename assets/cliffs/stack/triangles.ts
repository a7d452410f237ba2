import { clamp } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { along, cross, dot, length, pointAt, subtract } from './vector.js';

export type Triangle = readonly [a: Vec3, b: Vec3, c: Vec3];

export interface IndexedTriangles {
  readonly positions: ArrayLike<number>;
  readonly indices: ArrayLike<number>;
}

export function trianglesOf({ positions, indices }: IndexedTriangles): Triangle[] {
  return Array.from({ length: indices.length / 3 }, (_, triangle) => [
    pointAt(positions, indices[3 * triangle]),
    pointAt(positions, indices[3 * triangle + 1]),
    pointAt(positions, indices[3 * triangle + 2]),
  ]);
}

/** Points outward, and is as long as twice the triangle's area. */
export function areaNormal([a, b, c]: Triangle): Vec3 {
  return cross(subtract(b, a), subtract(c, a));
}

/** Lets a line through a shared edge meet a triangle in spite of rounding. */
const EDGE_SLACK = 1e-9;

/** How far along a line, ahead or behind, it meets a triangle, or NaN (Möller and Trumbore 1997). */
export function lineMeets([a, b, c]: Triangle, from: Vec3, direction: Vec3): number {
  const first = subtract(b, a);
  const second = subtract(c, a);
  const offset = subtract(from, a);
  const sideways = cross(direction, second);
  const determinant = dot(first, sideways);
  const u = dot(offset, sideways) / determinant;
  if (!(u >= -EDGE_SLACK && u <= 1 + EDGE_SLACK)) return Number.NaN;
  const lifted = cross(offset, first);
  const v = dot(direction, lifted) / determinant;
  return v >= -EDGE_SLACK && u + v <= 1 + EDGE_SLACK ? dot(second, lifted) / determinant : Number.NaN;
}

function distanceToEdge(point: Vec3, from: Vec3, to: Vec3): number {
  const edge = subtract(to, from);
  const share = clamp(dot(subtract(point, from), edge) / dot(edge, edge) || 0, 0, 1);
  return length(subtract(point, along(from, edge, share)));
}

export function distanceToTriangle(triangle: Triangle, point: Vec3): number {
  const normal = areaNormal(triangle);
  const height = Math.abs(lineMeets(triangle, point, normal)) * length(normal);
  if (!Number.isNaN(height)) return height;
  const [a, b, c] = triangle;
  return Math.min(distanceToEdge(point, a, b), distanceToEdge(point, b, c), distanceToEdge(point, c, a));
}
