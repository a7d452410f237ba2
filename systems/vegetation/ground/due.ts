import { grownBy, overlaps } from '../../../assets/terrain/regions.js';
import type { Region } from '../../../engine/math/types.js';

/** An edit changes little beyond its own region, so the tiles there may wait this many frames more. */
const PATIENCE_FRAMES = 20;

/**
 * The frames after an edit by which a tile should be built again, or Infinity if it need not be. Tiles are built in the order
 * that they fall due, so during a long stroke those under the brush keep up, and none waits for ever.
 */
export function framesUntilDue(tile: Region, edit: Region, reach: number): number {
  if (overlaps(tile, edit)) return 0;
  return overlaps(grownBy(tile, reach), edit) ? PATIENCE_FRAMES : Infinity;
}
