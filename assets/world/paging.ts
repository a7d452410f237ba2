// How the ground of a paged world is cut up. A page has the samples of one chunk, so the chunks' tree lists the pages too.
import { pointAlong, type Ray, raySpanInBox } from '../../engine/math/ray.js';
import { clamp } from '../../engine/math/scalar.js';
import { extentOf, type HeightField } from '../terrain/height-field.js';
import { distanceToExit } from '../terrain/raycast.js';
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

/** The pages that a ray of unit direction passes over, in order: the first sample of each, and the distances in it. */
export function* pagesAlong(
  grid: ChunkGrid,
  ray: Required<Ray>,
): Generator<{ column: number; row: number; from: number; to: number }> {
  const { maxX, maxZ } = extentOf(grid);
  const [enter, leave] = raySpanInBox(ray, [0, -Infinity, 0], [maxX, Infinity, maxZ]);
  if (enter > leave) return;
  const { origin, direction } = ray;
  const [sideX, sideZ] = grid.cellSize.map((metres) => PAGE_CELLS * metres);
  const [startX, , startZ] = pointAlong(ray, enter);
  let across = clamp(Math.floor(startX / sideX), 0, Math.ceil(maxX / sideX) - 1);
  let down = clamp(Math.floor(startZ / sideZ), 0, Math.ceil(maxZ / sideZ) - 1);
  for (let from = enter; ; ) {
    const nextX = distanceToExit(origin[0], direction[0], across, sideX);
    const nextZ = distanceToExit(origin[2], direction[2], down, sideZ);
    const to = clamp(Math.min(nextX, nextZ), from, leave);
    yield { column: across * PAGE_CELLS, row: down * PAGE_CELLS, from, to };
    if (!(to < leave)) return;
    if (nextX < nextZ) across += Math.sign(direction[0]);
    else down += Math.sign(direction[2]);
    from = to;
  }
}
