// How the ground of a paged world is cut up. A page has the samples of one chunk, so the chunks' tree lists the pages too.
import type { HeightField } from '../terrain/height-field.js';
import type { SampleWindow } from '../terrain/window.js';
import { type ChunkAddress, type ChunkGrid, rootOf, spanOf } from './grid.js';

/** A world with more samples than this is paged, unless its bake says otherwise. */
export const MAX_WHOLE_SAMPLES = 4097 ** 2;
export const PAGE_CELLS = 256;
/** Each chunk that is this many cells wide has its descendants listed in a file of their own. */
export const SUBTREE_CELLS = 1024;
const OVERVIEW_SAMPLES = 257;

/** The chunk that has the same samples as a page. */
export function chunkOfPage(grid: ChunkGrid, { column, row }: SampleWindow): ChunkAddress {
  const level = Math.min(rootOf(grid).level, Math.log2(PAGE_CELLS / spanOf(grid, 0)));
  return { level, x: column / PAGE_CELLS, z: row / PAGE_CELLS };
}

/** The grid of a coarse copy of a whole world. */
export function overviewOf(grid: ChunkGrid): Omit<HeightField, 'heights'> {
  const [width, height] = [grid.width, grid.height].map((samples) => Math.min(samples, OVERVIEW_SAMPLES));
  const [cellX, cellZ] = grid.cellSize;
  return {
    width,
    height,
    cellSize: [(cellX * (grid.width - 1)) / (width - 1), (cellZ * (grid.height - 1)) / (height - 1)],
  };
}
