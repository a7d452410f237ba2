import { toUrl } from '#platform/engine/io/read';
import { rememberLocation } from '../../assets/formats/models/locations.js';
import type { Model } from '../../assets/formats/models/model.js';
import { MODEL_OPTIONS, type ModelOptions, readModel } from '../../assets/formats/models/read-model.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { orIndex } from '../../engine/io/checks.js';
import { Joinable } from './joinable.js';
import { offerLevels } from './offer-levels.js';
import { textureOptions } from './textures.js';
import { WeakCache } from './weak-cache.js';

/** What `loadModel` takes. */
export interface LoadModelOptions extends ModelOptions {
  /** Reads the file again, as after an edit. Entities that were spawned earlier keep the old model. */
  readonly reload?: boolean;
  /** Aborting rejects this call with the code `cancelled`. The load stops too, unless another call waits for it. */
  readonly signal?: AbortSignal;
}

const models = new WeakCache<string, Model>();
/** Who hears of the progress of each load that is under way. */
const listeners = new Map<string, Set<(share: number) => void>>();

const OPTIONS = is.object<LoadModelOptions>({
  ...MODEL_OPTIONS,
  reload: is.boolean,
  signal: is.where('an AbortSignal', (signal) => signal instanceof AbortSignal),
});

/**
 * Loads a glTF, glb or OBJ file. Every call for one file gives the same model, for as long as the game or a spawned
 * entity holds it; after that it is freed. A load that fails is not remembered, nor is one with `resolve`, since its
 * location alone does not say what it holds.
 */
export async function loadModel(location: string | URL, options: LoadModelOptions = {}): Promise<Model> {
  check('loadModel()', options, orIndex(OPTIONS));
  const { reload = false, resolve, onProgress, onWarning, signal } = options;
  if (resolve) {
    const read = (stop: AbortSignal): Promise<Model> =>
      readModel(location, { resolve, onProgress, onWarning, signal: stop, ...textureOptions(reload) });
    return offerLevels(await new Joinable(read).join(location, signal));
  }
  const key = toUrl(location).href;
  // A reload starts from nothing, and a share never falls.
  let heard = 0;
  const listener = (share: number): void => {
    if (share >= heard && heard < 1) onProgress?.(share);
    heard = Math.max(heard, share);
  };
  const hearing = listeners.get(key) ?? new Set();
  listeners.set(key, hearing.add(listener));
  const load = async (stop: AbortSignal): Promise<Model> => {
    const tell = (share: number): void => listeners.get(key)?.forEach((one) => void one(share));
    const model = offerLevels(await readModel(location, { onProgress: tell, signal: stop, ...textureOptions(reload) }));
    rememberLocation(model, location);
    return model;
  };
  try {
    const model = await models.get(key, load, { name: location, signal, afresh: reload });
    listener(1);
    for (const warning of model.warnings) onWarning?.(warning);
    return model;
  } finally {
    if (hearing.delete(listener) && hearing.size === 0) listeners.delete(key);
  }
}
