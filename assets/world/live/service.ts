import { ScarpError } from '../../../engine/errors.js';
import type { Vec2 } from '../../../engine/math/types.js';
import { transferred } from '../../../engine/workers/transfer.js';
import {
  type CliffLayout,
  type CliffStyle,
  type CliffStyleSpec,
  fitCliffSizes,
  loadCliffStyle,
} from '../../cliffs/index.js';
import type { HeightmapOptions } from '../../formats/heightmaps/options.js';
import { loadHeightmap } from '../../formats/heightmaps/read-heightmap.js';
import { type CanyonOptions, generateTerrain } from '../../terrain/generate/index.js';
import type { HeightField } from '../../terrain/height-field.js';
import { checkedRange } from '../../terrain/validate.js';
import { type SampleWindow, writeWindow } from '../../terrain/window.js';
import { artOf } from '../art.js';
import { buildChunk, cliffsIn } from '../build-chunk.js';
import type { ArtLibrary } from '../chunk.js';
import type { ChunkAddress } from '../grid.js';
import type { WorldRecipe } from '../recipe.js';

/** Where a live world's heights come from. */
export type FieldOrder =
  | { readonly field: HeightField }
  | { readonly generate: CanyonOptions }
  | { readonly url: string; readonly name: string; readonly options: Omit<HeightmapOptions, 'onWarning'> };

export interface OpenedField {
  readonly field: HeightField;
  readonly heightRange: Vec2;
  readonly warnings: readonly string[];
}

export interface LoadedStyle {
  readonly style: CliffStyle;
  readonly art: ArtLibrary;
}

async function fieldOf(order: FieldOrder, onWarning: (message: string) => void): Promise<HeightField> {
  if ('field' in order) return order.field;
  if ('generate' in order) return generateTerrain(order.generate);
  return loadHeightmap(order.url, { ...order.options, name: order.name, onWarning });
}

/** A worker that builds chunks from its own copy of a world's recipe. */
export function createLiveService() {
  let held: WorldRecipe | undefined;
  const recipe = (): WorldRecipe => {
    if (!held) throw new ScarpError('bad-usage', 'This worker has not been given a terrain.');
    return held;
  };
  return {
    async openField(order: FieldOrder) {
      const warnings: string[] = [];
      const field = await fieldOf(order, (message) => warnings.push(message));
      const heightRange = checkedRange(field, 'name' in order ? order.name : 'The terrain');
      return transferred<OpenedField>({ field, heightRange, warnings });
    },
    /** It brings the style's art too, since generating the built-in rocks would stall the main thread. */
    async loadStyle(spec: CliffStyleSpec): Promise<LoadedStyle> {
      const style = await loadCliffStyle({ ...spec, ...fitCliffSizes(recipe().field, spec) });
      return { style, art: artOf([{ style }]) };
    },
    setRecipe(given: WorldRecipe): void {
      held = given;
    },
    setLayout(layout: CliffLayout): void {
      held = { ...recipe(), layout };
    },
    setHeights({ window, heights }: { window: SampleWindow; heights: Float32Array }): void {
      const { field, layout } = recipe();
      writeWindow(field.heights, field.width, window, heights);
      // A new object, for whatever caches by a field's identity.
      held = { field: { ...field }, layout };
    },
    setPaint({ window, codes }: { window: SampleWindow; codes: Uint8Array }): void {
      const paint = recipe().layout.find(({ style }) => style)?.style?.masks.paint;
      if (paint) writeWindow(paint.values, paint.width, window, codes);
    },
    build: async (address: ChunkAddress) => transferred(await buildChunk(recipe(), address)),
    findCliffs: (window: SampleWindow) => transferred(cliffsIn(recipe(), window)),
  };
}

export type LiveService = ReturnType<typeof createLiveService>;
