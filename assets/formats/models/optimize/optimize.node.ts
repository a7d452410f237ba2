import { readBytes } from '#platform/engine/io/read';
import { check } from '../../../../engine/check/check.js';
import { is } from '../../../../engine/check/is.js';
import { ModelSource } from '../model-source.js';

/** What `optimizeModel` takes. */
export interface OptimizeOptions {
  /** Leaves the images as they are, which is much quicker. Default: false. */
  readonly keepTextures?: boolean;
  /** Hears how many of the images have been encoded. */
  readonly onProgress?: (done: number, total: number) => void;
}

/** What `optimizeModel` makes. */
export interface OptimizedModel {
  /** A glb. */
  readonly bytes: Uint8Array;
  /** Of the model and the files that it refers to. */
  readonly bytesBefore: number;
  /** What was left out, or left as it was. */
  readonly warnings: readonly string[];
}

const OPTIONS = is.object<OptimizeOptions>({ keepTextures: is.boolean, onProgress: is.function });

/** Makes a model ready to ship: one glb, with meshopt compression, levels of detail and KTX2 textures. */
export async function optimizeModel(location: string | URL, options: OptimizeOptions = {}): Promise<OptimizedModel> {
  check('optimizeModel()', options, OPTIONS);
  const [{ openModel, writeGlb }, { optimizeGeometry }, { optimizeTextures }] = await Promise.all([
    import('./document.node.js'),
    import('./geometry.node.js'),
    import('./textures.node.js'),
  ]);
  // It is opened twice, and each file is read once.
  const reads = new Map<string, Promise<Uint8Array<ArrayBuffer>>>();
  const readFile = (url: URL): Promise<Uint8Array<ArrayBuffer>> => {
    const read = reads.get(url.href) ?? readBytes(url);
    reads.set(url.href, read);
    return read;
  };
  const source = new ModelSource(location, { readFile });
  const model = await openModel(source);
  const bytesBefore = [...source.files.values()].reduce((sum, { length }) => sum + length, 0);
  if (!options.keepTextures) await optimizeTextures(model, source, options.onProgress);
  const bytes = await writeGlb(model, await optimizeGeometry(model.document));
  return { bytes, bytesBefore, warnings: [...source.warnings] };
}
