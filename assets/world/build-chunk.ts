import type { Vec3 } from '../../engine/math/types.js';
import { type CliffLayout, cliffMask, dressTerrain } from '../cliffs/index.js';
import { SCREE_REACH } from '../cliffs/stack/scree.js';
import { type Box, boxOfBoxes, boxOfInstances, boxOfTriangles, movedBy } from '../geometry/bounds.js';
import type { HeightField } from '../terrain/height-field.js';
import { latticeError, latticeOf } from '../terrain/lattice.js';
import { EVERYWHERE, grownBy, intersectionOf, overlaps } from '../terrain/regions.js';
import { heightRangeIn, pagesOf, readWindow, regionAround, type SampleWindow, windowIn } from '../terrain/window.js';
import { artOf, nameArt } from './art.js';
import { bytesOf, type Chunk, type ChunkContent } from './chunk.js';
import { type ChunkAddress, childOf, quadrantsOf, regionOf, strideOf, windowOf } from './grid.js';
import { cliffInputsOf, recipeNear, toleranceAt, type WorldRecipe } from './recipe.js';
import { meshTerrain } from './terrain-mesh.js';

/** Up to this stride, looking for cliffs costs less than dressing ground that has none. It stops at the first found. */
const MAX_SEARCHED_STRIDE = 2;
const SEARCH_PAGE_SAMPLES = 96;

/** The one chunk builder, for live workers and the baker. A chunk depends on its address and the recipe alone. */
export async function buildChunk(whole: WorldRecipe, address: ChunkAddress): Promise<Chunk> {
  const { field } = whole;
  const window = windowOf(field, address);
  const region = regionOf(field, address);
  const step = strideOf(field, address.level);
  const recipe = recipeNear(whole, region, step);
  const { layout } = recipe;
  const ground = boxOfGround(field, window);
  // Whole metres, so that neighbours round their vertices to the same grid when they are compressed.
  const origin: Vec3 = [Math.round(region.minX), Math.round(ground.min[1]), Math.round(region.minZ)];

  const lattice = latticeOf(field, window, step);
  const dressed = mayHaveCliffs(recipe, address);
  const tolerance = dressed ? toleranceAt(field, address.level) : 0;
  const dressings = dressed ? await dressTerrain(field, { layout, region, origin, step, tolerance, skirts: true }) : [];
  const content = { origin, terrain: meshTerrain(field, lattice, origin), ...nameArt(layout, dressings) };

  const complete = step === 1 && !dressed;
  const info = {
    box: boxOfBoxes([ground, movedBy(boxOfContent(content, layout), origin)]),
    error: Math.max(latticeError(field, lattice), tolerance),
    quadrants: complete ? [] : quadrantsWithGround(field, address),
    bytes: bytesOf(content),
  };
  return { info, content };
}

export function quadrantsWithGround(field: HeightField, address: ChunkAddress): number[] {
  return quadrantsOf(field, address).filter((quadrant) =>
    hasGround(field, windowOf(field, childOf(address, quadrant))),
  );
}

/** One byte for each sample of a window: 1 where a cliff or its rocks stand. */
export function cliffsIn({ field, layout }: WorldRecipe, window: SampleWindow): Uint8Array {
  if (!layout.some(({ style }) => style)) return new Uint8Array(window.columns * window.rows);
  const mask = cliffMask(field, { layout, region: regionAround(field, window) });
  const within = { ...window, column: window.column - mask.firstColumn, row: window.row - mask.firstRow };
  return readWindow(mask.values, mask.width, within);
}

function hasGround({ width, heights }: HeightField, { column, row, columns, rows }: SampleWindow): boolean {
  for (let start = row * width + column; start < (row + rows) * width; start += width) {
    if (heights.subarray(start, start + columns).some((height) => !Number.isNaN(height))) return true;
  }
  return false;
}

/** A very coarse chunk is too wide to search, so any style that reaches it counts. */
function mayHaveCliffs(recipe: WorldRecipe, address: ChunkAddress): boolean {
  const { field, layout } = recipe;
  const deepest = layout.reduce((most, { style }) => Math.max(most, style?.depth ?? 0), 0);
  // Scree lies farthest from the face that sheds it.
  const spread = SCREE_REACH * deepest + 2 * Math.max(...field.cellSize);
  const near = intersectionOf(cliffInputsOf(recipe, address), grownBy(regionOf(field, address), spread));
  if (!layout.some((area) => area.style && overlaps(area.region ?? EVERYWHERE, near))) return false;
  if (strideOf(field, address.level) > MAX_SEARCHED_STRIDE) return true;
  return pagesOf(windowIn(field, near), SEARCH_PAGE_SAMPLES).some((page) => cliffsIn(recipe, page).includes(1));
}

function boxOfGround(field: HeightField, window: SampleWindow): Box {
  const range = heightRangeIn(field, window);
  const [low, high] = range[0] <= range[1] ? range : [0, 0];
  const [cellX, cellZ] = field.cellSize;
  return {
    min: [window.column * cellX, low, window.row * cellZ],
    max: [(window.column + window.columns - 1) * cellX, high, (window.row + window.rows - 1) * cellZ],
  };
}

function boxOfContent({ terrain, cliffs, rocks }: ChunkContent, layout: CliffLayout): Box {
  const art = artOf(layout);
  return boxOfBoxes([
    ...[terrain, ...cliffs.map(({ mesh }) => mesh)].map(({ positions, indices }) => boxOfTriangles(positions, indices)),
    ...rocks.map((batch) => boxOfInstances(batch.instances, art[batch.art].shapes)),
  ]);
}
