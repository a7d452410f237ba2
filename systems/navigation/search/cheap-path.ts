import type { BitPlane } from '../grid/bit-plane.js';
import type { NavGrid } from '../grid/nav-grid.js';
import { signOf } from './metric.js';
import type { PointList } from './path-buffer.js';

/**
 * Whether a shortest path keeps to cells of the lowest cost, and so is the cheapest too. Where two of its runs do not,
 * they are tried in the other order, which is as short.
 */
export function keepToCheapest(points: PointList, grid: NavGrid, open: BitPlane): boolean {
  const { coordinates } = points;
  const end = 2 * points.count;
  for (let at = 0; at + 2 < end; at += 2) {
    if (isCheapRun(grid, open, coordinates, at)) continue;
    const isMended = at + 4 < end && swapRuns(grid, open, coordinates, at + 2);
    if (!(isMended || (at > 0 && swapRuns(grid, open, coordinates, at)))) return false;
  }
  dropStraightPoints(points);
  return true;
}

/** Swaps the runs before and after a point, if both are then cheap. Returns whether they are. */
function swapRuns(grid: NavGrid, open: BitPlane, coordinates: Float64Array, turn: number): boolean {
  const x = coordinates[turn];
  const y = coordinates[turn + 1];
  coordinates[turn] = coordinates[turn - 2] + coordinates[turn + 2] - x;
  coordinates[turn + 1] = coordinates[turn - 1] + coordinates[turn + 3] - y;
  if (isCheapRun(grid, open, coordinates, turn - 2) && isCheapRun(grid, open, coordinates, turn)) return true;
  coordinates[turn] = x;
  coordinates[turn + 1] = y;
  return false;
}

/** Of the run from the point at an index to the next. */
function isCheapRun(
  { cells, width, lowestCost }: NavGrid,
  open: BitPlane,
  coordinates: Float64Array,
  at: number,
): boolean {
  let x = coordinates[at] | 0;
  let y = coordinates[at + 1] | 0;
  const runX = (coordinates[at + 2] | 0) - x;
  const runY = (coordinates[at + 3] | 0) - y;
  const stepX = signOf(runX);
  const stepY = signOf(runY);
  if (!(open.contains(x, y) && open.contains(x + runX, y + runY))) return false;
  for (let steps = Math.max(Math.abs(runX), Math.abs(runY)); cells[y * width + x] === lowestCost; steps--) {
    if (steps === 0) return true;
    if (!(open.has(x + stepX, y + stepY) && open.has(x + stepX, y) && open.has(x, y + stepY))) return false;
    x += stepX;
    y += stepY;
  }
  return false;
}

function dropStraightPoints(points: PointList): void {
  const { coordinates } = points;
  let kept = 2;
  for (let at = 2; at < 2 * points.count; at += 2) {
    const cameX = coordinates[at] - coordinates[kept - 2];
    const cameY = coordinates[at + 1] - coordinates[kept - 1];
    const isLast = at + 2 === 2 * points.count;
    if (
      !isLast &&
      cameX * (coordinates[at + 3] - coordinates[at + 1]) === cameY * (coordinates[at + 2] - coordinates[at])
    )
      continue;
    coordinates[kept++] = coordinates[at];
    coordinates[kept++] = coordinates[at + 1];
  }
  points.count = kept / 2;
}
