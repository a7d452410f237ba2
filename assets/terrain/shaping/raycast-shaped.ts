import { type Ray, type RayHit, raySpanInBox } from '../../../engine/math/ray.js';
import { clamp } from '../../../engine/math/scalar.js';
import { extentOf } from '../height-field.js';
import { distanceToExit, hitInCell } from '../raycast.js';
import type { ShapedGround } from './shaped-ground.js';
import type { Grid } from './shaping.js';

type Visit = (column: number, row: number, from: number, to: number) => RayHit | null;

/** So that rounding loses no hit at the end of a span. */
const SLACK_METRES = 1e-3;
/** A stride could pass only through a fin whose sides are both steeper than this. */
const STRIDDEN_SLOPE = 3;
const LEAST_STRIDE_CELLS = 2;
/** The triangles lie nearer than this to the surface that their corners are on. */
const CLEARANCE_METRES = 2;

/** Visits the cells that a ray passes over between two distances, until one gives a hit. */
function walk({ width, height, cellSize }: Grid, ray: Required<Ray>, start: number, end: number, visit: Visit) {
  const { origin, direction } = ray;
  let column = clamp(Math.floor((origin[0] + start * direction[0]) / cellSize[0]), 0, width - 2);
  let row = clamp(Math.floor((origin[2] + start * direction[2]) / cellSize[1]), 0, height - 2);
  for (let from = start; column >= 0 && row >= 0 && column < width - 1 && row < height - 1; ) {
    const nextX = distanceToExit(origin[0], direction[0], column, cellSize[0]);
    const nextZ = distanceToExit(origin[2], direction[2], row, cellSize[1]);
    const to = clamp(Math.min(nextX, nextZ), from, end);
    const hit = visit(column, row, from, to);
    if (hit || !(to < end)) return hit;
    if (nextX < nextZ) column += Math.sign(direction[0]);
    else row += Math.sign(direction[2]);
    from = to;
  }
  return null;
}

function passesBetween({ origin, direction }: Required<Ray>, from: number, to: number, low: number, high: number) {
  const first = origin[1] + from * direction[1];
  const last = origin[1] + to * direction[1];
  return Math.max(first, last) >= low - SLACK_METRES && Math.min(first, last) <= high + SLACK_METRES;
}

/** Strides over the lengths of a ray that are far from the ground, and tests the triangles under the rest. */
function march(ground: ShapedGround, ray: Required<Ray>, start: number, end: number): RayHit | null {
  const { origin, direction } = ray;
  const inCell: Visit = (column, row) => hitInCell(ground.cellAt(column, row), ray, column, row);
  const gapAt = (distance: number): number =>
    origin[1] +
    distance * direction[1] -
    ground.surfaceAt(origin[0] + distance * direction[0], origin[2] + distance * direction[2]);
  const level = Math.sqrt(direction[0] * direction[0] + direction[2] * direction[2]);
  const leastStride = (LEAST_STRIDE_CELLS * Math.max(...ground.grid.cellSize)) / level;
  if (!(end - start > leastStride)) return walk(ground.grid, ray, start, end, inCell);
  for (let from = start, gap = gapAt(start); from < end; ) {
    const clear = Math.abs(gap) / (STRIDDEN_SLOPE * level + Math.abs(direction[1]));
    const to = Math.min(end, from + Math.max(clear, leastStride));
    const next = gapAt(to);
    const isClear = clear > leastStride && gap * next > 0 && Math.abs(next) > CLEARANCE_METRES;
    const hit = isClear ? null : walk(ground.grid, ray, from, to, inCell);
    if (hit) return hit;
    [from, gap] = [to, next];
  }
  return null;
}

/** Where a ray of unit direction first meets the ground. It passes over the source's cells that `isKnown` refuses. */
export function raycastShaped(
  ground: ShapedGround,
  ray: Required<Ray>,
  isKnown?: (column: number, row: number) => boolean,
): RayHit | null {
  const { maxX, maxZ } = extentOf(ground.source);
  const [enter, leave] = raySpanInBox(ray, [0, -Infinity, 0], [maxX, Infinity, maxZ]);
  if (enter > leave) return null;
  return walk(ground.source, ray, enter, leave, (column, row, from, to) => {
    if (isKnown?.(column, row) === false || !passesBetween(ray, from, to, ...ground.boundsOver(column, row)))
      return null;
    return march(ground, ray, from, to);
  });
}
