import { messageOf, ScarpError } from '../../../engine/errors.js';
import { definitions } from './game-layers.js';
import type { LayerModule } from './layer.js';

/** Loads a game's layer in a worker. */
export async function importLayer({ name, module }: Pick<LayerModule, 'name' | 'module'>): Promise<LayerModule> {
  const known = definitions();
  known.importing = module;
  await import(module).catch((cause) => {
    throw new ScarpError('bad-usage', `A worker could not load the chunk layer "${name}": ${messageOf(cause)}`);
  });
  const layer = known.layers.get(name);
  if (layer) return layer;
  throw new ScarpError('bad-usage', `${module} must call defineChunkLayer for "${name}" when it is imported.`);
}
