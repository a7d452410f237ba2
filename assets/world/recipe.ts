// What chunks are built from, and which part of it each one depends on.
import type { Region } from '../../engine/math/types.js';
import { type CliffLayout, cliffReach } from '../cliffs/layout.js';
import { methodFor } from '../cliffs/methods.js';
import type { HeightField } from '../terrain/height-field.js';
import { EVERYWHERE, grownBy, overlaps } from '../terrain/regions.js';
import { SHADING_REACH_CELLS } from '../terrain/shading.js';
import { type ChunkAddress, type ChunkGrid, regionOf, spanOf, strideOf, windowOf } from './grid.js';
import { skirtReachCells } from './skirts.js';

export interface WorldRecipe {
  readonly field: HeightField;
  readonly layout: CliffLayout;
}

const TOLERANCE_SHARE = 1 / 140;

/** The metres that cliffs may stray at a level: none at the finest, and a share of the chunk's side above it. */
export function toleranceAt(grid: ChunkGrid, level: number): number {
  return level === 0 ? 0 : TOLERANCE_SHARE * spanOf(grid, level) * Math.max(...grid.cellSize);
}

/** Leaves bare the areas whose cliffs cannot reach a region, so that nothing built there depends on their styles. */
export function recipeNear({ field, layout }: WorldRecipe, region: Region, stride: number): WorldRecipe {
  const near = layout.map((area) => {
    const reached = grownBy(region, cliffReach(field, [area], stride));
    return overlaps(area.region ?? EVERYWHERE, reached) ? area : { ...area, style: null };
  });
  return { field, layout: near };
}

/** A mesh method reads far more ground than rocks do, so it counts only up to the last level at which it is built. */
function cliffReachAt({ field, layout }: WorldRecipe, level: number): number {
  const tolerance = toleranceAt(field, level);
  const built = layout.map(({ style }) => ({
    style: style && !methodFor(style, tolerance) ? { ...style, relief: undefined } : style,
  }));
  const reach = cliffReach(field, built, strideOf(field, level));
  return level === 0 ? reach : Math.max(reach, cliffReachAt({ field, layout }, level - 1));
}

/** The region whose styles and masks a chunk depends on. It holds that of each of its children. */
export function cliffInputsOf(recipe: WorldRecipe, address: ChunkAddress): Region {
  return grownBy(regionOf(recipe.field, address), cliffReachAt(recipe, address.level));
}

/** The same for the heights that it depends on. */
export function heightInputsOf(recipe: WorldRecipe, address: ChunkAddress): Region {
  const { field } = recipe;
  const stride = strideOf(field, address.level);
  const cells = Math.max(SHADING_REACH_CELLS, 1.5 * stride, skirtReachCells(field, windowOf(field, address)));
  const metres = Math.max(cells * Math.max(...field.cellSize), cliffReachAt(recipe, address.level));
  return grownBy(regionOf(field, address), metres);
}
