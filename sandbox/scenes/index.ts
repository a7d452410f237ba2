import { ScarpError } from 'scarp';
import { fileKind } from 'scarp/formats';
import type { Scene, SceneOptions } from './scene.js';

export type { Scene, SceneOptions } from './scene.js';

export const SCENE_NAMES: readonly string[] = [];

/** The scene for a model, or for the absolute URL of a JavaScript module. */
export async function openScene(source: string, options: SceneOptions = {}): Promise<Scene> {
  if (fileKind(source) === 'model') return (await import('./model.js')).model(source);
  if (/\.m?js$/i.test(source)) return (await import('./module.js')).gameModule(source, options);
  throw new ScarpError('bad-input', `${source}: give a model or a module.`);
}
