import type { BitPlane } from '../grid/bit-plane.js';
import { cellX, cellY } from '../grid/cell.js';
import type { NavGrid } from '../grid/nav-grid.js';
import { type CellNodes, NO_NODE } from './cell-nodes.js';
import { DIAGONAL_COST, STRAIGHT_COST } from './metric.js';
import type { Query } from './query.js';

/** A* over every cell. A step costs its length times the mean of its two cells' costs. Returns whether it finished. */
export function searchAStar(grid: NavGrid, open: BitPlane, nodes: CellNodes, query: Query): boolean {
  const { cells, width, lowestCost } = grid;
  nodes.begin();
  nodes.queue(nodes.improve(query.startX, query.startY, 0, NO_NODE), 0);
  for (let node = nodes.takeBest(); node !== NO_NODE; node = nodes.takeBest()) {
    const x = cellX(nodes.cells[node]);
    const y = cellY(nodes.cells[node]);
    if (!query.visit(x, y)) return false;
    if (query.endsAt(x, y)) {
      nodes.trace(node, nodes.cells[node], query.path.points);
      return true;
    }
    for (let nextY = y - 1; nextY <= y + 1; nextY++) {
      if (!open.has(x, nextY)) continue;
      for (let nextX = x - 1; nextX <= x + 1; nextX++) {
        if (!open.has(nextX, nextY) || !open.has(nextX, y)) continue;
        const length = nextX !== x && nextY !== y ? DIAGONAL_COST : STRAIGHT_COST;
        const cost = nodes.takenCost + 0.5 * length * (cells[y * width + x] + cells[nextY * width + nextX]);
        const next = nodes.improve(nextX, nextY, cost, node);
        if (next !== NO_NODE) nodes.queue(next, lowestCost * query.estimate(nextX, nextY));
      }
    }
  }
  return false;
}
