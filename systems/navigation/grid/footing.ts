import type { Layers } from './layers.js';
import { ANY_REGION, cellX, cellY, type NearestCell, NO_CELL, packCell } from './nearest.js';
import { canSweep } from './sight.js';

/** How much further than its radius an agent beside a wall looks for a cell that it fits. */
const SEARCH_MARGIN_CELLS = 1.5;

/**
 * The packed cell that stands for a continuous point in a search: its own, or a near one in plain sight if its own is
 * too close to a wall for the radius.
 */
export function footingOf(layers: Layers, nearest: NearestCell, x: number, y: number, radius: number): number {
  const layer = layers.forRadius(radius);
  if (layer.open.contains(Math.floor(x), Math.floor(y))) return packCell(Math.floor(x), Math.floor(y));
  const { open } = layers.forRadius(0);
  if (!open.contains(Math.floor(x), Math.floor(y))) return NO_CELL;
  const cell = nearest.find(layer, x - 0.5, y - 0.5, radius + SEARCH_MARGIN_CELLS, ANY_REGION);
  return cell !== NO_CELL && canSweep(open, x, y, cellX(cell) + 0.5, cellY(cell) + 0.5, 0) ? cell : NO_CELL;
}
