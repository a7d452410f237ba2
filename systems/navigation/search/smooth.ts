import type { BitPlane } from '../grid/bit-plane.js';
import type { NavGrid } from '../grid/nav-grid.js';
import { canSweep, costAlong } from '../grid/sight.js';
import type { PointList } from './path-buffer.js';

const COST_ROUNDING = 1e-9;

export function shift({ coordinates, count }: PointList, offset: number): void {
  for (let i = 0; i < 2 * count; i++) coordinates[i] += offset;
}

/**
 * Drops each point whose neighbours see each other, with room for the radius and at no more cost. The points are
 * continuous, and `open` is the grid's own cells.
 */
export function smooth(points: PointList, grid: NavGrid, open: BitPlane, radius: number): void {
  const { coordinates } = points;
  let kept = Math.min(1, points.count);
  for (let next = 1; next < points.count; next++) {
    const x = coordinates[2 * next];
    const y = coordinates[2 * next + 1];
    for (; kept >= 2; kept--) {
      const fromX = coordinates[2 * kept - 4];
      const fromY = coordinates[2 * kept - 3];
      if (!canSweep(open, fromX, fromY, x, y, radius)) break;
      if (!grid.weighted) continue;
      const viaX = coordinates[2 * kept - 2];
      const viaY = coordinates[2 * kept - 1];
      const detour = costAlong(grid, fromX, fromY, viaX, viaY) + costAlong(grid, viaX, viaY, x, y);
      if (costAlong(grid, fromX, fromY, x, y) > detour + COST_ROUNDING) break;
    }
    coordinates[2 * kept] = x;
    coordinates[2 * kept + 1] = y;
    kept++;
  }
  points.count = kept;
}
