import { ScarpError } from '../../../engine/errors.js';
import { transferred } from '../../../engine/workers/transfer.js';
import type { HeightField } from '../../terrain/height-field.js';
import { type SampleWindow, writeWindow } from '../../terrain/window.js';
import { buildChunk, type EarlierLayers } from '../build-chunk.js';
import type { ChunkAddress } from '../grid.js';
import type { LayerBuilder } from '../layers/layer.js';
import { findObstructions } from '../obstruction.js';

/** What a worker holds. */
export interface WorkerInputs<Settings> {
  field?: HeightField;
  settings?: Settings;
}

export function fieldIn({ field }: WorkerInputs<unknown>): HeightField {
  if (!field) throw new ScarpError('bad-usage', 'This worker has not been given a terrain.');
  return field;
}

/** A worker that builds some layers from its own copy of the heights. `held` is where it keeps what it is told. */
export function createLayerService<Settings>(
  layersOf: (settings: Settings) => Promise<readonly LayerBuilder[]> | readonly LayerBuilder[],
  held: WorkerInputs<Settings> = {},
) {
  let layers: ReturnType<typeof layersOf> | undefined;
  const current = (): ReturnType<typeof layersOf> => {
    layers ??= layersOf(held.settings as Settings);
    return layers;
  };
  return {
    setField(field: HeightField): void {
      held.field = field;
    },
    setSettings(settings: Settings): void {
      held.settings = settings;
      layers = undefined;
    },
    setHeights({ window, heights }: { window: SampleWindow; heights: Float32Array }): void {
      const field = fieldIn(held);
      writeWindow(field.heights, field.width, window, heights);
      // A new object, for whatever caches by a field's identity.
      held.field = { ...field };
    },
    /** The result is copied, since a layer may return the same arrays again. */
    build: async ({ address, earlier }: { address: ChunkAddress; earlier?: EarlierLayers }) =>
      buildChunk(fieldIn(held), await current(), address, earlier),
    findObstructions: async (window: SampleWindow) =>
      transferred(await findObstructions(fieldIn(held), await current(), window)),
  };
}

export type LayerService<Settings> = ReturnType<typeof createLayerService<Settings>>;
