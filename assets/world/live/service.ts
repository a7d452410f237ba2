import type { Vec2 } from '../../../engine/math/types.js';
import { buffersOf, freeBuffers, transferred } from '../../../engine/workers/transfer.js';
import {
  type CliffLayout,
  type CliffStyle,
  type CliffStyleSpec,
  fitCliffSizes,
  loadCliffStyle,
} from '../../cliffs/index.js';
import { withPaint } from '../../cliffs/paint.js';
import type { PaintedMask } from '../../cliffs/patches/masks.js';
import type { HeightmapOptions } from '../../formats/heightmaps/options.js';
import { loadHeightmap } from '../../formats/heightmaps/read-heightmap.js';
import { type CanyonOptions, generateTerrain } from '../../terrain/generate/index.js';
import type { HeightField } from '../../terrain/height-field.js';
import type { Claims } from '../../terrain/shaping/claims.js';
import { findDrainage } from '../../terrain/shaping/drainage.js';
import type { Land } from '../../terrain/shaping/shaping.js';
import { checkedRange } from '../../terrain/validate.js';
import { artOfLayer } from '../build-chunk.js';
import { artOf } from '../layers/cliff-art.js';
import { builtInLayers } from '../layers/cliff-layers.js';
import type { ArtLibrary, LayerBuilder } from '../layers/layer.js';
import { createLayerService, type JobInputs } from './layer-service.js';

/** Where a live world's heights come from, unless a game has them ready. */
export type FieldOrder =
  | { readonly generate: CanyonOptions }
  | {
      readonly url: string | readonly string[];
      readonly name: string;
      readonly options: Omit<HeightmapOptions, 'onWarning'>;
    };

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
  if ('generate' in order) return generateTerrain(order.generate);
  return loadHeightmap(order.url, { ...order.options, name: order.name, onWarning });
}

export interface CliffJobInputs extends JobInputs {
  /** What a game has painted on the job's part of the field. */
  readonly paint?: PaintedMask;
}

function painted(layers: readonly LayerBuilder[], { paint }: CliffJobInputs): readonly LayerBuilder[] {
  return layers.map((layer) =>
    paint && layer.settings
      ? { ...layer, settings: withPaint(layer.settings as CliffLayout, paint), art: () => artOfLayer(layer) }
      : layer,
  );
}

/** A coarse chunk's heights are much of the map, and an idle worker would never collect them. Jobs share their shaping. */
function freeing<Result>({ field, paint }: CliffJobInputs, job: Promise<Result>): Promise<Result> {
  return job.finally(() => freeBuffers(buffersOf([field.heights, paint])));
}

/** A worker that opens a terrain, and builds the built-in layers. */
export function createLiveService() {
  const layers = createLayerService(builtInLayers, painted);
  return {
    ...layers,
    async openField(order: FieldOrder) {
      const warnings: string[] = [];
      const field = await fieldOf(order, (message) => warnings.push(message));
      const heightRange = checkedRange(field, 'name' in order ? order.name : 'The terrain');
      return transferred<OpenedField>({ field, heightRange, warnings });
    },
    /** It brings the style's art too, since generating the built-in rocks would stall the main thread. */
    async loadStyle({ spec, field }: JobInputs & { spec: CliffStyleSpec }): Promise<LoadedStyle> {
      const style = await loadCliffStyle({ ...spec, ...fitCliffSizes(field, spec) });
      return { style, art: artOf([{ style }]) };
    },
    findDrainage: async ({ field, land, claims }: JobInputs & { land: Land; claims: Claims }) =>
      transferred(findDrainage(field, land, claims)),
    /** These layers make new arrays for each chunk, which can be moved. */
    build: (job: Parameters<typeof layers.build>[0]) => freeing(job, layers.build(job).then(transferred)),
    findObstructions: (job: Parameters<typeof layers.findObstructions>[0]) =>
      freeing(job, layers.findObstructions(job)),
  };
}

export type LiveService = ReturnType<typeof createLiveService>;
