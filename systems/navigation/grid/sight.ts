// Points here are continuous: cell (x, y) covers x to x + 1 and y to y + 1.
import { clamp } from '../../../engine/math/scalar.js';
import type { BitPlane } from './bit-plane.js';
import type { NavGrid } from './nav-grid.js';

/** A disc may touch a wall, whatever the rounding. */
const TOUCH_CELLS = 1e-7;
/** Even a point may not slip between two walls that meet at a corner. */
const THINNEST_CELLS = 1e-5;

/** A disc's straight move. Hot callers fill one in, since as arguments its numbers would be boxed on the heap. */
export class Sweep {
  fromX = 0;
  fromY = 0;
  toX = 0;
  toY = 0;
  radius = 0;
}

const scratch = new Sweep();

/** `isClear`, for callers that do not run for every agent on every tick. */
export function canSweep(
  open: BitPlane,
  fromX: number,
  fromY: number,
  toX: number,
  toY: number,
  radius: number,
): boolean {
  scratch.fromX = fromX;
  scratch.fromY = fromY;
  scratch.toX = toX;
  scratch.toY = toY;
  scratch.radius = radius;
  return isClear(open, scratch);
}

/** Whether a disc can slide from one point to another without overlapping a closed cell. It tests a row at a time. */
export function isClear(open: BitPlane, sweep: Sweep): boolean {
  const { fromX, fromY, toX, toY } = sweep;
  const radius = Math.max(sweep.radius - TOUCH_CELLS, THINNEST_CELLS);
  const runX = toX - fromX;
  const runY = toY - fromY;
  const step = runY < 0 ? -1 : 1;
  // How far in y the disc's centre is from where its side touches a row's edge.
  const lead = runY === 0 ? 0 : (radius * Math.abs(runX)) / Math.sqrt(runX * runX + runY * runY);
  const perY = runY === 0 ? 0 : 1 / runY;
  // A span that is sure to hold a row's share is quicker to work out than that share, and is mostly open.
  const isLevel = Math.abs(runY) < 1;
  const slope = isLevel ? 0 : runX * perY;
  const halfSpan = isLevel
    ? Math.abs(runX) + radius + 1
    : radius * Math.sqrt(1 + slope * slope) + Math.abs(slope) / 2 + THINNEST_CELLS;
  const west = Math.floor(Math.min(fromX, toX) - radius - THINNEST_CELLS) | 0;
  const east = Math.floor(Math.max(fromX, toX) + radius + THINNEST_CELLS) | 0;
  const lastRow = Math.floor(toY + step * radius);
  for (let row = Math.floor(fromY - step * radius); row !== lastRow + step; row += step) {
    const middle = row + 0.5;
    const centre = fromX + (middle - fromY) * slope;
    const left = Math.max(Math.floor(centre - halfSpan) | 0, west);
    const right = Math.min(Math.floor(centre + halfSpan) | 0, east);
    if (left <= right && open.hasSpan(left, right, row)) continue;
    const enters = clamp((middle - step * (0.5 + lead) - fromY) * perY, 0, 1);
    const leaves = runY === 0 ? 1 : clamp((middle + step * (0.5 + lead) - fromY) * perY, 0, 1);
    const westmost = runX < 0 ? leaves : enters;
    const eastmost = runX < 0 ? enters : leaves;
    const first = fromX + westmost * runX - halfChord(radius, fromY + westmost * runY - middle);
    const last = fromX + eastmost * runX + halfChord(radius, fromY + eastmost * runY - middle);
    if (!open.hasSpan(Math.floor(first), Math.floor(last), row)) return false;
  }
  return true;
}

/** Half the width of a disc within a row, given how far its centre is from the row's middle. */
function halfChord(radius: number, offset: number): number {
  const gap = Math.max(0, Math.abs(offset) - 0.5);
  return Math.sqrt(Math.max(0, radius * radius - gap * gap));
}

/** The length of a line in each cell that it crosses, times that cell's cost. */
export function costAlong(grid: NavGrid, fromX: number, fromY: number, toX: number, toY: number): number {
  const { cells, width } = grid;
  const runX = toX - fromX;
  const runY = toY - fromY;
  let x = Math.floor(fromX);
  let y = Math.floor(fromY);
  let sum = 0;
  for (let done = 0; done < 1; ) {
    const crossesX = runX === 0 ? 1 : (x + (runX > 0 ? 1 : 0) - fromX) / runX;
    const crossesY = runY === 0 ? 1 : (y + (runY > 0 ? 1 : 0) - fromY) / runY;
    const next = Math.min(crossesX, crossesY, 1);
    sum += (next - done) * cells[y * width + x];
    if (crossesX === next) x += Math.sign(runX);
    if (crossesY === next) y += Math.sign(runY);
    done = next;
  }
  return sum * Math.sqrt(runX * runX + runY * runY);
}
