// Cliff meshes and rocks, as two layers whose settings are a layout of styles.
import { cliffMask } from '../../cliffs/cliff-mask.js';
import { type DressOptions, meshesOn, rocksOn } from '../../cliffs/dress.js';
import { type ActiveArea, activeAreas, type CliffLayout } from '../../cliffs/layout.js';
import type { HeightField } from '../../terrain/height-field.js';
import { EVERYWHERE, grownBy, intersectionOf, overlaps } from '../../terrain/regions.js';
import { pagesOf, readWindow, regionAround, type SampleWindow, windowIn } from '../../terrain/window.js';
import { toleranceAt } from '../grid.js';
import { artOf, cliffParts, rockParts } from './cliff-art.js';
import { cliffFieldOf, offFeatures, rocksOffFeatures, screeSpread } from './cliff-ground.js';
import { CLIFF_LAYER, cliffInputs, layoutNear, ROCK_LAYER } from './cliff-inputs.js';
import type { ChunkBuild, ChunkInputs, LayerBuilder } from './layer.js';
import { terrainLayer } from './terrain-layer.js';

/** Up to this step, looking for cliffs costs less than dressing ground that has none. It stops at the first found. */
const MAX_SEARCHED_STEP = 2;
const SEARCH_PAGE_SAMPLES = 96;

const cliffLayer: LayerBuilder<CliffLayout> = {
  ...CLIFF_LAYER,
  ...cliffInputs,
  art: artOf,
  async build(chunk) {
    const options = dressOptionsOf(chunk);
    const field = cliffFieldOf({ ...chunk, settings: options.layout });
    if (!mayHaveCliffs({ ...chunk, field, settings: options.layout })) return null;
    const parts = [];
    for (const area of areasOn(field, chunk, options.layout)) {
      parts.push(...cliffParts(area.style, await meshesOn(field, area, options)));
    }
    return { parts, error: options.tolerance };
  },
  obstruct({ field, settings, window, mask }) {
    cliffsIn(field, settings, window).forEach((cliff, at) => {
      mask[at] |= cliff;
    });
  },
};

const rockLayer: LayerBuilder<CliffLayout> = {
  ...ROCK_LAYER,
  ...cliffInputs,
  after: [cliffLayer.name],
  art: artOf,
  build(chunk) {
    if (!chunk.layers[cliffLayer.name]) return null;
    const options = dressOptionsOf(chunk);
    const field = cliffFieldOf({ ...chunk, settings: options.layout });
    const parts = areasOn(field, chunk, options.layout).flatMap((area) =>
      rockParts(area.style, rocksOffFeatures(rocksOn(field, area, options), chunk.field, chunk.origin)),
    );
    return { parts, error: options.tolerance };
  },
};

/** The layers that every world has. */
export function builtInLayers(layout: CliffLayout): LayerBuilder[] {
  return [terrainLayer, { ...cliffLayer, settings: layout }, { ...rockLayer, settings: layout }];
}

function areasOn(field: HeightField, chunk: ChunkInputs, layout: CliffLayout): ActiveArea[] {
  const areas = activeAreas(field, layout, chunk.region, chunk.step);
  return chunk.step > 1 ? areas : areas.map((area) => offFeatures(area, chunk.field, Math.max(...field.cellSize)));
}

/** Cliffs are whole only at the finest level, even where the level above has the terrain in full detail. */
function dressOptionsOf(chunk: ChunkBuild<CliffLayout>): Required<DressOptions> {
  const { field, address, region, origin, step } = chunk;
  const tolerance = toleranceAt(field, address.level);
  return { layout: layoutNear(chunk), region, origin, step, tolerance, skirts: true, solid: false, byPatch: false };
}

/** One byte for each sample of a window: 1 where a cliff or its rocks stand. */
function cliffsIn(field: HeightField, layout: CliffLayout, window: SampleWindow): Uint8Array {
  if (!layout.some(({ style }) => style)) return new Uint8Array(0);
  const mask = cliffMask(field, { layout, region: regionAround(field, window) });
  const within = { ...window, column: window.column - mask.firstColumn, row: window.row - mask.firstRow };
  return readWindow(mask.values, mask.width, within);
}

/** A very coarse chunk is too wide to search, so any style that reaches it counts. */
function mayHaveCliffs(chunk: ChunkInputs<CliffLayout>): boolean {
  const { field, settings: layout, region, step } = chunk;
  const spread = screeSpread(field, layout);
  const near = intersectionOf(grownBy(region, cliffInputs.reach(chunk)), grownBy(region, spread));
  if (!layout.some((area) => area.style && overlaps(area.region ?? EVERYWHERE, near))) return false;
  if (step > MAX_SEARCHED_STEP) return true;
  return pagesOf(windowIn(field, near), SEARCH_PAGE_SAMPLES).some((page) => cliffsIn(field, layout, page).includes(1));
}
