import type { HeightField } from '../terrain/height-field.js';
import { grownBy } from '../terrain/regions.js';
import { regionAround, type SampleWindow, windowIn } from '../terrain/window.js';
import { naming } from './build-chunk.js';
import { regionReadBy } from './layers/inputs.js';
import type { LayerBuilder } from './layers/layer.js';

/** One byte for each sample of a window: 1 where some layer stands in an agent's way. */
export async function findObstructions(
  field: HeightField,
  layers: readonly LayerBuilder[],
  window: SampleWindow,
): Promise<Uint8Array> {
  const mask = new Uint8Array(window.columns * window.rows);
  const [cellX, cellZ] = field.cellSize;
  const mark = (column: number, row: number): void => {
    const [across, down] = [column - window.column, row - window.row];
    if (across >= 0 && down >= 0 && across < window.columns && down < window.rows) {
      mask[down * window.columns + across] = 1;
    }
  };
  const block = (x: number, z: number, radius: number): void => {
    mark(Math.round(x / cellX), Math.round(z / cellZ));
    const near = windowIn(field, grownBy({ minX: x, minZ: z, maxX: x, maxZ: z }, radius));
    for (let row = near.row; row < near.row + near.rows; row++) {
      for (let column = near.column; column < near.column + near.columns; column++) {
        if ((column * cellX - x) ** 2 + (row * cellZ - z) ** 2 <= radius * radius) mark(column, row);
      }
    }
  };
  for (const layer of layers.filter(({ obstruct }) => obstruct)) {
    const region = regionReadBy([layer], field, regionAround(field, window));
    await naming(layer, async () => layer.obstruct?.({ field, settings: layer.settings, region, window, mask, block }));
  }
  return mask;
}
