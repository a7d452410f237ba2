import type { Region } from '../../engine/math/types.js';
import { habitatReach } from '../biomes/habitat.js';
import { type HeightField, indexOf } from '../terrain/height-field.js';
import { grownBy } from '../terrain/regions.js';
import { shapingIn } from '../terrain/shaping/shaping.js';
import { samplesUnder } from '../terrain/window.js';

/** Wider cells would only catch a stream's bed here and there. */
const MOST_BED_CELL_METRES = 8;

/** A copy of the heights that a region's rules read, with every sample skipped that cells of some size cannot show. */
export function heightsFor(field: HeightField, region: Region, cellMetres: number): HeightField {
  let stride = 1;
  while (4 * stride * Math.max(...field.cellSize) <= cellMetres) stride *= 2;
  const grid = {
    width: Math.ceil((field.width - 1) / stride) + 1,
    height: Math.ceil((field.height - 1) / stride) + 1,
    cellSize: [stride * field.cellSize[0], stride * field.cellSize[1]] as const,
  };
  const window = samplesUnder(grid, grownBy(region, habitatReach(grid, cellMetres)));
  const heights = new Float32Array(window.columns * window.rows);
  for (let down = 0, at = 0; down < window.rows; down++) {
    const row = Math.min(stride * (window.row + down), field.height - 1);
    for (let across = 0; across < window.columns; across++, at++)
      heights[at] = field.heights[indexOf(field, Math.min(stride * (window.column + across), field.width - 1), row)];
  }
  const shaping = stride === 1 ? shapingIn(field.shaping, grownBy(region, cellMetres)) : undefined;
  const features = cellMetres > MOST_BED_CELL_METRES ? { features: [] } : {};
  return { ...grid, heights, window, shaping: shaping && { ...shaping, ...features } };
}
