import { hash, hashUnit } from '../../../engine/math/hash.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { areaNormal, type Triangle } from './triangles.js';
import { subtract, unit } from './vector.js';

interface Scatter {
  readonly seed: number;
  readonly spacing: number;
}

export interface Spot {
  readonly id: number;
  readonly point: Vec3;
  readonly normal: Vec3;
}

/** Under 1, so that the common 45° slope does not flip between two axes. */
const PLAN_PREFERENCE = 0.8;

/**
 * Visits points scattered evenly over a triangle, one to each square of `spacing`, as seen along the world axis
 * nearest to its normal.
 */
export function eachSpot(triangle: Triangle, { seed, spacing }: Scatter, visit: (spot: Spot) => void): void {
  const [a, b, c] = triangle;
  const normal = unit(areaNormal(triangle));
  const [x, y, z] = [Math.abs(normal[0]), Math.abs(normal[1]), Math.abs(normal[2])];
  const axis = y >= PLAN_PREFERENCE * Math.max(x, z) ? 1 : x > z ? 0 : 2;
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const [first, second] = [subtract(b, a), subtract(c, a)];
  const area = first[u] * second[v] - first[v] * second[u];
  const lastRow = Math.max(a[v], b[v], c[v]) / spacing;
  const lastColumn = Math.max(a[u], b[u], c[u]) / spacing;
  for (let row = Math.floor(Math.min(a[v], b[v], c[v]) / spacing); row <= lastRow; row++) {
    for (let column = Math.floor(Math.min(a[u], b[u], c[u]) / spacing); column <= lastColumn; column++) {
      const id = hash(seed, column, row, axis);
      const offsetU = (column + hashUnit(id, -1)) * spacing - a[u];
      const offsetV = (row + hashUnit(id, -2)) * spacing - a[v];
      const s = (offsetU * second[v] - offsetV * second[u]) / area;
      const t = (first[u] * offsetV - first[v] * offsetU) / area;
      if (!(s >= 0 && t >= 0 && s + t < 1)) continue;
      const point: Vec3 = [
        a[0] + first[0] * s + second[0] * t,
        a[1] + first[1] * s + second[1] * t,
        a[2] + first[2] * s + second[2] * t,
      ];
      visit({ id, point, normal });
    }
  }
}
