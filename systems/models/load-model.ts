import { toUrl } from '#platform/engine/io/read';
import { decodeTexture } from '#platform/systems/models/decode-texture';
import { rememberLocation } from '../../assets/formats/models/locations.js';
import type { Model } from '../../assets/formats/models/model.js';
import { MODEL_OPTIONS, type ModelOptions, readModel } from '../../assets/formats/models/read-model.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { orIndex } from '../../engine/io/checks.js';
import { offerLevels } from './offer-levels.js';

/** What `loadModel` takes. */
export interface LoadModelOptions extends ModelOptions {
  /** Reads the file again, as after an edit. Entities that were spawned earlier keep the old model. */
  readonly reload?: boolean;
}

interface Load {
  readonly model: Promise<Model>;
  readonly listeners: ((share: number) => void)[];
}

const loading = new Map<string, Load>();
const loaded = new Map<string, WeakRef<Model>>();
const collected = new FinalizationRegistry<string>((key) => {
  if (!loaded.get(key)?.deref()) loaded.delete(key);
});

/**
 * Loads a glTF, glb or OBJ file. Every call for one file gives the same model, for as long as the game or a spawned
 * entity holds it; after that it is freed. A load that fails is not remembered, nor is one with `resolve`, since its
 * location alone does not say what it holds.
 */
export async function loadModel(location: string | URL, options: LoadModelOptions = {}): Promise<Model> {
  check('loadModel()', options, orIndex(is.object<LoadModelOptions>({ ...MODEL_OPTIONS, reload: is.boolean })));
  const { reload, resolve, onProgress, onWarning } = options;
  if (resolve) return offerLevels(await readModel(location, { resolve, onProgress, onWarning, decodeTexture }));
  const key = toUrl(location).href;
  let model = reload || loading.has(key) ? undefined : loaded.get(key)?.deref();
  if (model) onProgress?.(1);
  else {
    const load = (reload ? undefined : loading.get(key)) ?? startLoad(location, key);
    if (onProgress) load.listeners.push(onProgress);
    model = await load.model;
  }
  for (const warning of model.warnings) onWarning?.(warning);
  return model;
}

function startLoad(location: string | URL, key: string): Load {
  const listeners: Load['listeners'] = [];
  const onProgress = (share: number): void => {
    for (const listener of listeners) listener(share);
  };
  // A reload may overtake this load, and then the cache is the reload's to fill.
  const isLatest = (): boolean => loading.get(key)?.listeners === listeners;
  const read = async (): Promise<Model> => {
    try {
      const model = offerLevels(await readModel(location, { onProgress, decodeTexture }));
      if (isLatest()) loaded.set(key, new WeakRef(model));
      collected.register(model, key);
      rememberLocation(model, location);
      return model;
    } finally {
      if (isLatest()) loading.delete(key);
    }
  };
  const load = { model: read(), listeners };
  loading.set(key, load);
  return load;
}
