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
import { artOf } from '../layers/cliff-art.js';
import { builtInLayers } from '../layers/cliff-layers.js';
import type { ArtLibrary } from '../layers/layer.js';
import { createLayerService, fieldIn, type WorkerInputs } from './layer-service.js';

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

/** A worker that opens a terrain, and builds the built-in layers. */
export function createLiveService() {
  const held: WorkerInputs<CliffLayout> = {};
  const layers = createLayerService(builtInLayers, held);
  return {
    ...layers,
    async openField(order: FieldOrder) {
      const warnings: string[] = [];
      const field = await fieldOf(order, (message) => warnings.push(message));
      const heightRange = checkedRange(field, 'name' in order ? order.name : 'The terrain');
      return transferred<OpenedField>({ field, heightRange, warnings });
    },
    /** It brings the style's art too, since generating the built-in rocks would stall the main thread. */
    async loadStyle(spec: CliffStyleSpec): Promise<LoadedStyle> {
      const style = await loadCliffStyle({ ...spec, ...fitCliffSizes(fieldIn(held), spec) });
      return { style, art: artOf([{ style }]) };
    },
    setPaint({ window, codes }: { window: SampleWindow; codes: Uint8Array }): void {
      const paint = held.settings?.find(({ style }) => style)?.style?.masks.paint;
      if (paint) writeWindow(paint.values, paint.width, window, codes);
    },
    /** These layers make new arrays for each chunk, which can be moved. */
    build: async (order: Parameters<typeof layers.build>[0]) => transferred(await layers.build(order)),
  };
}

export type LiveService = ReturnType<typeof createLiveService>;
