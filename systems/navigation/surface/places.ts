import type { Vec3 } from '../../../engine/math/types.js';
import { cellX, cellY, NO_CELL } from '../grid/cell.js';
import { ANY_REGION } from '../grid/nearest.js';
import type { Surface } from './surface.js';

/** Whether an agent can walk from one point to another, over any floors and links. */
export function isConnected({ base }: Surface, from: Vec3, to: Vec3, radius: number): boolean {
  return base.isConnected(from[0], from[2], to[0], to[2], radius);
}

/** The nearest centre of a cell on which an agent fits. */
export function nearestPlace({ base: map }: Surface, [x, y, z]: Vec3, radius: number, within: number): Vec3 | null {
  const layer = map.layers.forRadius(radius * map.cellsPerMetre);
  const cell = map.nearest.find(layer, map.column(x) - 0.5, map.row(z) - 0.5, within * map.cellsPerMetre, ANY_REGION);
  if (cell === NO_CELL || map.hasGapBetween([map.column(x), map.row(z)], [cellX(cell), cellY(cell)])) return null;
  const [atX, atZ] = [map.x(cellX(cell) + 0.5), map.z(cellY(cell) + 0.5)];
  return [atX, map.heightAt(atX, atZ, y), atZ];
}
