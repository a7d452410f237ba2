// Fills voids with the smoothest surface that meets their rims: Laplace's equation, solved from coarse to fine.
import type { HeightField } from './height-field.js';
import { readWindow } from './window.js';

type Grid = Pick<HeightField, 'width' | 'height' | 'heights'>;

/** Sweeps at each level: as many as this number of updates allows, within bounds. */
const SWEEPS = { updates: 2 ** 25, fewest: 6, most: 48 } as const;
const OVER_RELAXATION = 1.6;

/**
 * Fills voids in place, and counts them. With `largest`, it fills only holes of at most so many samples that do not reach
 * the edge. The field must have some ground.
 */
export function fillVoids(field: Grid, largest?: number): number {
  if (largest === undefined) return fillAll(field);
  const { heights } = field;
  const seen = new Uint8Array(heights.length);
  const holes: number[][] = [];
  for (let at = 0; at < heights.length; at++) {
    const hole = Number.isNaN(heights[at]) && !seen[at] ? smallHoleAt(field, at, seen, largest) : undefined;
    if (hole) holes.push(hole);
  }
  for (const hole of holes) fillHole(field, hole);
  return holes.reduce((sum, hole) => sum + hole.length, 0);
}

/** Marks the whole of a hole as seen. Undefined if it is large, or open to the edge. */
function smallHoleAt({ width, heights }: Grid, start: number, seen: Uint8Array, largest: number): number[] | undefined {
  let hole: number[] | undefined = [];
  seen[start] = 1;
  for (let front = [start]; front.length > 0; ) {
    const next: number[] = [];
    const visit = (at: number): void => {
      if (seen[at] || !Number.isNaN(heights[at])) return;
      seen[at] = 1;
      next.push(at);
    };
    for (const at of front) {
      const column = at % width;
      const isAtEdge = column === 0 || column === width - 1 || at < width || at >= heights.length - width;
      if (hole && (isAtEdge || hole.push(at) > largest)) hole = undefined;
      if (column > 0) visit(at - 1);
      if (column < width - 1) visit(at + 1);
      visit(at - width);
      visit(at + width);
    }
    front = next;
  }
  return hole;
}

function fillHole({ width, heights }: Grid, hole: readonly number[]): void {
  const [columns, rows] = [hole.map((at) => at % width), hole.map((at) => Math.floor(at / width))];
  const [column, row] = [Math.min(...columns) - 1, Math.min(...rows) - 1];
  const window = { column, row, columns: Math.max(...columns) - column + 2, rows: Math.max(...rows) - row + 2 };
  const part = { width: window.columns, height: window.rows, heights: readWindow(heights, width, window) };
  fillAll(part);
  for (const [index, at] of hole.entries()) {
    heights[at] = part.heights[(rows[index] - row) * part.width + columns[index] - column];
  }
}

function fillAll(grid: Grid): number {
  const { width, heights } = grid;
  let count = 0;
  for (let at = 0; at < heights.length; at++) if (Number.isNaN(heights[at])) count++;
  if (count === 0 || count === heights.length) return 0;
  const coarse = halved(grid);
  fillAll(coarse);
  const voids = new Uint32Array(count);
  for (let at = 0, found = 0; found < count; at++) {
    if (!Number.isNaN(heights[at])) continue;
    voids[found++] = at;
    heights[at] = interpolate(coarse, ((at % width) - 0.5) / 2, (Math.floor(at / width) - 0.5) / 2);
  }
  const sweeps = Math.min(SWEEPS.most, Math.max(SWEEPS.fewest, Math.floor(SWEEPS.updates / count)), 2 * count);
  // The last sweeps are plain, which smooths what over-relaxation leaves.
  for (let left = sweeps; left > 0; left--) relax(grid, voids, left > 2 ? OVER_RELAXATION : 1);
  return count;
}

/** Each sample is the mean of what is known of four. */
function halved({ width, height, heights }: Grid): Grid {
  const [columns, rows] = [Math.ceil(width / 2), Math.ceil(height / 2)];
  const means = new Float32Array(columns * rows);
  const counts = new Uint8Array(means.length);
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at++) {
      if (Number.isNaN(heights[at])) continue;
      const to = (row >> 1) * columns + (column >> 1);
      means[to] += heights[at];
      counts[to]++;
    }
  }
  for (let at = 0; at < means.length; at++) means[at] /= counts[at];
  return { width: columns, height: rows, heights: means };
}

function interpolate({ width, height, heights }: Grid, x: number, z: number): number {
  const [left, top] = [Math.max(0, Math.floor(x)), Math.max(0, Math.floor(z))];
  const [right, bottom] = [Math.min(width - 1, Math.ceil(x)), Math.min(height - 1, Math.ceil(z))];
  const [u, v] = [x - left, z - top];
  const upper = (1 - u) * heights[top * width + left] + u * heights[top * width + right];
  const lower = (1 - u) * heights[bottom * width + left] + u * heights[bottom * width + right];
  return (1 - v) * upper + v * lower;
}

/** One Gauss-Seidel sweep. Beyond an edge, the ground is taken to go on level. */
function relax({ width, heights }: Grid, voids: Uint32Array, rate: number): void {
  for (let index = 0; index < voids.length; index++) {
    const at = voids[index];
    const column = at % width;
    const across = heights[column > 0 ? at - 1 : at] + heights[column < width - 1 ? at + 1 : at];
    const down = heights[at >= width ? at - width : at] + heights[at + width < heights.length ? at + width : at];
    heights[at] += rate * ((across + down) / 4 - heights[at]);
  }
}
