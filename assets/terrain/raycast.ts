import { pointAlong, type Ray, type RayHit, raySpanInBox, rayToTriangle, unitRay } from '../../engine/math/ray.js';
import { clamp } from '../../engine/math/scalar.js';
import type { Vec3 } from '../../engine/math/types.js';
import { type HeightField, heightAt, indexOf, rowLengthOf } from './height-field.js';
import { heldWindow } from './window.js';

/** The upward unit normal of the field's triangle at a point: null over a hole or off the map. */
export function normalAt(field: HeightField, x: number, z: number): Vec3 | null {
  if (Number.isNaN(heightAt(field, x, z))) return null;
  const { width, height, cellSize } = field;
  const column = Math.min(Math.floor(x / cellSize[0]), width - 2);
  const row = Math.min(Math.floor(z / cellSize[1]), height - 2);
  const second = x / cellSize[0] - column + (z / cellSize[1] - row) > 1;
  return triangleNormal(field, indexOf(field, column, row), second);
}

function triangleNormal(field: HeightField, corner: number, second: boolean): Vec3 {
  const { cellSize, heights } = field;
  const width = rowLengthOf(field);
  const alongX = second ? corner + width : corner;
  const alongZ = second ? corner + 1 : corner;
  const x = (heights[alongX] - heights[alongX + 1]) / cellSize[0];
  const z = (heights[alongZ] - heights[alongZ + width]) / cellSize[1];
  const length = Math.sqrt(1 + x * x + z * z);
  return [x / length, 1 / length, z / length];
}

/** A cell's corners, row by row. */
const corners = new Float64Array(12);

export function hitInCell(field: HeightField, ray: Required<Ray>, column: number, row: number): RayHit | null {
  for (let corner = 0; corner < 4; corner++) {
    corners[3 * corner] = (column + (corner & 1)) * field.cellSize[0];
    corners[3 * corner + 1] = field.heights[indexOf(field, column + (corner & 1), row + (corner >> 1))];
    corners[3 * corner + 2] = (row + (corner >> 1)) * field.cellSize[1];
  }
  const first = rayToTriangle(ray, corners, 0, 2, 1);
  const second = rayToTriangle(ray, corners, 1, 2, 3);
  const distance = Math.min(first, second);
  if (distance === Infinity) return null;
  return {
    distance,
    point: pointAlong(ray, distance),
    normal: triangleNormal(field, indexOf(field, column, row), second < first),
  };
}

/** Where a ray first meets the field, from either side. It walks the cells that it crosses (Amanatides and Woo, 1987). */
export function raycastField(field: HeightField, ray: Ray): RayHit | null {
  const unit = unitRay(ray);
  const [cellX, cellZ] = field.cellSize;
  const { column: left, row: top, columns, rows } = heldWindow(field);
  const [right, bottom] = [left + columns - 1, top + rows - 1];
  const [enter, leave] = raySpanInBox(
    unit,
    [left * cellX, -Infinity, top * cellZ],
    [right * cellX, Infinity, bottom * cellZ],
  );
  if (enter > leave) return null;
  const { origin, direction } = unit;
  const start = pointAlong(unit, enter);
  let column = clamp(Math.floor(start[0] / cellX), left, right - 1);
  let row = clamp(Math.floor(start[2] / cellZ), top, bottom - 1);
  while (column >= left && row >= top && column < right && row < bottom) {
    const hit = hitInCell(field, unit, column, row);
    if (hit) return hit;
    const nextX = distanceToExit(origin[0], direction[0], column, cellX);
    const nextZ = distanceToExit(origin[2], direction[2], row, cellZ);
    if (Math.min(nextX, nextZ) >= leave) return null;
    if (nextX < nextZ) column += Math.sign(direction[0]);
    else row += Math.sign(direction[2]);
  }
  return null;
}

export function distanceToExit(origin: number, direction: number, cell: number, cellSize: number): number {
  return direction === 0 ? Infinity : ((direction > 0 ? cell + 1 : cell) * cellSize - origin) / direction;
}
