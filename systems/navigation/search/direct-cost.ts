import type { BitPlane } from '../grid/bit-plane.js';
import { cellX, cellY } from '../grid/cell.js';
import type { NavGrid } from '../grid/nav-grid.js';
import { DIAGONAL_COST, STRAIGHT_COST, signOf } from './metric.js';

/** Twice the cost of the way between two packed cells that goes diagonally first and then straight, or Infinity. */
export function costDirectly({ cells, width }: NavGrid, open: BitPlane, from: number, to: number): number {
  const toX = cellX(to);
  const toY = cellY(to);
  let cost = 0;
  for (let x = cellX(from), y = cellY(from); x !== toX || y !== toY; ) {
    const nextX = x + signOf(toX - x);
    const nextY = y + signOf(toY - y);
    if (!(open.has(nextX, nextY) && open.has(x, nextY) && open.has(nextX, y))) return Infinity;
    const length = nextX !== x && nextY !== y ? DIAGONAL_COST : STRAIGHT_COST;
    cost += length * (cells[y * width + x] + cells[nextY * width + nextX]);
    x = nextX;
    y = nextY;
  }
  return cost;
}
