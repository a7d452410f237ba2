import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { orIndex } from '../../../engine/io/checks.js';
import { ModelSource } from './model-source.js';
import { type ModelOptions, readScene } from './read-model.js';

const UNDECODED = { width: 1, height: 1, data: new Uint8Array(4) };

/**
 * A model as one file that needs no other: a zip of it and of the files that it refers to, which every loader of models
 * reads. A model that refers to none is given back as it is. No image is decoded.
 */
export async function packModel(
  location: string | URL,
  options: Pick<ModelOptions, 'resolve'> = {},
): Promise<{ readonly bytes: Uint8Array<ArrayBuffer>; readonly zipped: boolean }> {
  check('packModel()', options, orIndex(is.object({ resolve: is.function })));
  const source = new ModelSource(location, { ...options, decodeTexture: async () => UNDECODED });
  const bytes = await source.open();
  await readScene(bytes, source);
  if (source.files.size === 1) return { bytes, zipped: false };
  return { bytes: (await import('./archive.js')).zipFiles(source.files), zipped: true };
}
