import type { Check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import type { FileResolver } from '../../../engine/io/resolver.js';
import { startsWith } from '../bytes.js';
import { extensionsOf, fileExtension } from '../file-kind.js';
import { badFile } from '../refusals.js';
import type { Model, ModelScene } from './model.js';
import { ModelSource, type SourceOptions } from './model-source.js';
import { boundsOfNodes } from './placements.js';

/** What a model's reader asks, and reports to. */
export interface ModelOptions {
  /** Finds the buffers, materials and textures that the model refers to, where they do not lie beside it. */
  readonly resolve?: FileResolver;
  /** Hears the share of the load that is done. It never falls, and ends at 1. */
  readonly onProgress?: (share: number) => void;
  /** Hears of each thing in the file that was left out. */
  readonly onWarning?: (message: string) => void;
}

export const MODEL_OPTIONS: Readonly<Record<keyof ModelOptions, Check>> = {
  resolve: is.function,
  onProgress: is.function,
  onWarning: is.function,
};

/** Reads a glTF, glb or OBJ file and the files that it refers to, with no cache. Each reader loads when first needed. */
export async function readModel(location: string | URL, options: ModelOptions & SourceOptions = {}): Promise<Model> {
  const { onProgress, onWarning } = options;
  const source = new ModelSource(location, options);
  const scene = await readScene(await source.open(), source);
  const warnings = [...source.warnings];
  const { nodes, cameraNode, clips = [] } = scene;
  const model = { ...scene, clips, bounds: boundsOfNodes(nodes), hasCamera: cameraNode !== undefined, warnings };
  for (const warning of warnings) onWarning?.(warning);
  onProgress?.(1);
  return model;
}

export async function readScene(bytes: Uint8Array<ArrayBuffer>, source: ModelSource): Promise<ModelScene> {
  if (bytes.length === 0) throw badFile(source.name, 'the file is empty.');
  const extension = fileExtension(source.path);
  if (extension === 'obj') return (await import('./obj/read-obj.js')).readObj(bytes, source);
  // A bundler may turn a model's address into a data or blob URL, which has no extension.
  if (extension === 'glb' || extension === 'gltf' || startsWith(bytes, 'glTF') || startsWith(bytes, '{')) {
    return (await import('./gltf/read-gltf.js')).readGltf(bytes, source);
  }
  throw badFile(source.name, `this is not a model that Scarp reads. Export it as one of ${extensionsOf('model')}.`);
}
