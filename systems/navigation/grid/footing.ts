import { NO_CELL, packCell } from './cell.js';
import type { Layers } from './layers.js';
import { canSweep } from './sight.js';

/** How much further than the radius to look from a goal, and from an agent, which may have been pushed into a nook. */
export const GOAL_MARGIN_CELLS = 1.5;
export const START_MARGIN_CELLS = 12;

/**
 * The packed cell that stands for a continuous point in a search: its own or, if that is too close to a wall for the
 * radius, the nearest in plain sight that is not.
 */
export function footingOf(layers: Layers, x: number, y: number, radius: number, margin: number): number {
  const roomy = layers.forRadius(radius).open;
  const ownX = Math.floor(x);
  const ownY = Math.floor(y);
  if (roomy.contains(ownX, ownY)) return packCell(ownX, ownY);
  const { open } = layers.forRadius(0);
  if (!open.contains(ownX, ownY)) return NO_CELL;
  let best = NO_CELL;
  let bestDistance = Math.min(radius, open.width, open.height) + margin;
  for (let ring = 1; ring < bestDistance + 0.5; ring++) {
    for (let row = ownY - ring; row <= ownY + ring; row++) {
      for (let column = ownX - ring; column <= ownX + ring; column += Math.abs(row - ownY) === ring ? 1 : 2 * ring) {
        if (!roomy.contains(column, row)) continue;
        const distance = Math.sqrt((column + 0.5 - x) * (column + 0.5 - x) + (row + 0.5 - y) * (row + 0.5 - y));
        if (distance >= bestDistance || !canSweep(open, ownX + 0.5, ownY + 0.5, column + 0.5, row + 0.5, 0)) continue;
        best = packCell(column, row);
        bestDistance = distance;
      }
    }
  }
  return best;
}
