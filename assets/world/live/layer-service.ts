import { type Revision, RevisionReceiver } from '../../../engine/workers/revisions.js';
import { transferred } from '../../../engine/workers/transfer.js';
import { BEYOND_WINDOW, type HeightField } from '../../terrain/height-field.js';
import type { SampleWindow } from '../../terrain/window.js';
import { buildChunk, type EarlierLayers } from '../build-chunk.js';
import type { ChunkAddress } from '../grid.js';
import type { LayerBuilder } from '../layers/layer.js';
import { findObstructions } from '../obstruction.js';

type Layers = Promise<readonly LayerBuilder[]> | readonly LayerBuilder[];

/** What comes with each job. */
export interface JobInputs {
  /** The part that the job reads. */
  readonly field: HeightField;
}

/** A job that needs more heights than it was sent gives nothing. */
function unlessBeyondWindow(error: Error): undefined {
  if ((error.cause as Error | undefined)?.name !== BEYOND_WINDOW) throw error;
  return undefined;
}

/** A worker that builds some layers. It keeps their settings, and no heights. `forJob` may adapt them to one job. */
export function createLayerService<Settings, Inputs extends JobInputs = JobInputs>(
  layersOf: (settings: Settings) => Layers,
  forJob: (layers: readonly LayerBuilder[], inputs: Inputs) => Layers = (same) => same,
) {
  const revisions = new RevisionReceiver();
  let settings: Settings;
  let layers: Layers | undefined;
  const current = async (inputs: Inputs): Promise<readonly LayerBuilder[]> => {
    layers ??= layersOf(settings);
    return forJob(await layers, inputs);
  };
  return {
    setSettings(given: Revision<Settings>): void {
      settings = revisions.unpack(given);
      layers = undefined;
    },
    /** The result is copied, since a layer may return the same arrays again. */
    build: async (job: Inputs & { address: ChunkAddress; earlier?: EarlierLayers }) =>
      buildChunk(job.field, await current(job), job.address, job.earlier).catch(unlessBeyondWindow),
    findObstructions: async (job: Inputs & { window: SampleWindow }) =>
      transferred(await findObstructions(job.field, await current(job), job.window).catch(unlessBeyondWindow)),
  };
}

export type LayerService<Settings> = ReturnType<typeof createLayerService<Settings>>;
