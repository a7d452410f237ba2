import { toUrl } from '#platform/engine/io/read';
import { WorkerPool } from '../../engine/workers/pool.js';
import type { WorkerSource } from '../../engine/workers/protocol.js';
import type { BiomeSettings } from '../biomes/schema.js';
import { fingerprintOf } from '../cliffs/style/fingerprint.js';
import { FORM_SIZES, type PlantForm, VARIANTS } from './forms.js';
import { isTree, type PlantKind } from './placement.js';
import type { PlantArt, PlantOrder } from './plant-art.js';
import type { PlantArtService } from './plant-art.worker.js';

const WORKER: WorkerSource = {
  name: 'plant-art',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./plant-art.worker.js', import.meta.url), { type: 'module' }),
};

export interface LoadedPlant {
  readonly kind: PlantKind;
  /** A generated plant has none unless it is to be drawn. */
  readonly art?: PlantArt;
}

/** Generated art is kept while anything uses it, so a change of rules does not make it again. */
const generated = new Map<string, WeakRef<PlantArt>>();

/** Makes or loads a biome's plants in workers. It rejects with the name of a model that is refused. */
export async function loadPlants({ plants }: BiomeSettings, isDrawn: boolean): Promise<LoadedPlant[]> {
  const pool = new WorkerPool<PlantArtService>(WORKER, {});
  const artOf = async (order: PlantOrder): Promise<PlantArt> => {
    const key = JSON.stringify(order);
    const art = generated.get(key)?.deref() ?? (await pool.idlest.call('make', order));
    if (order.form) generated.set(key, new WeakRef(art));
    return art;
  };
  const loading = Object.entries(plants).map(
    async ([name, { form, model, tint, ...placing }]): Promise<LoadedPlant> => {
      const art =
        isDrawn || model
          ? await artOf({ form, model: model && toUrl(model).href, tint, isTree: isTree(placing) })
          : undefined;
      const size = art?.size ?? FORM_SIZES[form as PlantForm];
      const look = fingerprintOf([form, tint, model && [art?.variants[0][0].positions, art?.atlas.data]]);
      return { kind: { name, look, ...placing, ...size, variants: art?.variants.length ?? VARIANTS }, art };
    },
  );
  try {
    return await Promise.all(loading);
  } finally {
    await pool.dispose();
  }
}
