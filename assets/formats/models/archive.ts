// A model in a zip, with the files that it refers to. It is whole wherever it goes, even as a blob, which has no folder.
import { unzipSync, zipSync } from 'fflate';
import { messageOf } from '../../../engine/errors.js';
import { fileKind } from '../file-kind.js';
import { badFile, pastLimit } from '../refusals.js';
import { MAX_GLTF_BYTES } from './limits.js';
import type { ModelFiles } from './model-source.js';

/** Files by their paths, and the path of the model among them. */
export interface Archive {
  readonly model: string;
  readonly files: ModelFiles;
}

/** It leaves out the hidden files that macOS adds. */
export function openArchive(bytes: Uint8Array, name: string): Archive {
  let total = 0;
  const filter = (file: { name: string; size: number; originalSize: number }): boolean => {
    total += Math.max(file.size, file.originalSize);
    return total <= MAX_GLTF_BYTES && !/(^|\/)\._/.test(file.name);
  };
  let files: ModelFiles;
  try {
    files = new Map(Object.entries(unzipSync(bytes, { filter }))) as ModelFiles;
  } catch (error) {
    throw badFile(name, `it could not be unzipped (${messageOf(error)}).`);
  }
  if (total > MAX_GLTF_BYTES) throw pastLimit(name, 'it unzips to over 1 GiB. Export less.');
  const models = [...files.keys()].filter((path) => fileKind(path) === 'model');
  if (models.length !== 1) throw badFile(name, `a zip must hold one model, and this holds ${models.length}.`);
  return { model: models[0], files };
}

/** `files` are by their paths from the model's folder, which is put as deep as those that climb out of it need. */
export function zipFiles(files: ModelFiles): Uint8Array<ArrayBuffer> {
  const climbs = (path: string): number => path.split('/').filter((part) => part === '..').length;
  const depth = Math.max(...[...files.keys()].map(climbs));
  const entries = [...files].map(([path, bytes]) => [
    'model/'.repeat(depth - climbs(path)) + path.slice('../'.length * climbs(path)),
    bytes,
  ]);
  return zipSync(Object.fromEntries(entries), { level: 0 }) as Uint8Array<ArrayBuffer>;
}
