import type { Region } from '../../engine/math/types.js';
import { cliffReach } from '../cliffs/index.js';
import { grownBy } from '../terrain/regions.js';
import { SHADING_REACH_CELLS } from '../terrain/shading.js';
import type { WorldRecipe } from './build-chunk.js';
import { type ChunkAddress, regionOf, strideOf, windowOf } from './grid.js';
import { skirtReachCells } from './skirts.js';

/** The region whose styles and masks a chunk depends on. */
export function cliffInputsOf({ field, layout }: WorldRecipe, address: ChunkAddress): Region {
  return grownBy(regionOf(field, address), cliffReach(field, layout, strideOf(field, address.level)));
}

/** The region whose heights a chunk depends on. It holds that of each of its children. */
export function heightInputsOf({ field, layout }: WorldRecipe, address: ChunkAddress): Region {
  const stride = strideOf(field, address.level);
  const cells = Math.max(SHADING_REACH_CELLS, 1.5 * stride, skirtReachCells(field, windowOf(field, address)));
  const metres = Math.max(cells * Math.max(...field.cellSize), cliffReach(field, layout, stride));
  return grownBy(regionOf(field, address), metres);
}
