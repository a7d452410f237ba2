// How `loadModel` gets its files and images: once for each URL, off the main thread, and to the GPU a piece at a time.
import { readBytes } from '#platform/engine/io/read';
import { decodeJpegNatively } from '#platform/systems/models/native-jpeg';
import { BriefWorkers, ownBytes } from '../../assets/formats/decoders/brief-workers.js';
import { decodeImage } from '../../assets/formats/images/decode-image.js';
import { isJpeg, isKtx2, isPng, isWebp } from '../../assets/formats/images/samples.js';
import type { SourceOptions } from '../../assets/formats/models/model-source.js';
import type { Pixels } from '../../assets/geometry/material.js';
import { imageUploads } from '../../components/image-uploads.js';
import { ScarpError } from '../../engine/errors.js';
import type { ImageService } from './images.worker.js';
import { startUpload } from './upload.js';
import { WeakCache } from './weak-cache.js';

/** A smaller file is decoded in less time than a worker takes to start. */
const LEAST_BYTES_FOR_A_WORKER = 4096;

const workers = new BriefWorkers<ImageService>({
  name: 'images',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./images.worker.js', import.meta.url), { type: 'module' }),
});

const files = new WeakCache<string, Uint8Array<ArrayBuffer>>();
/** By the bytes of their files. They keep those alive, and so in `files`, for the next model that names the same URL. */
const images = new WeakMap<Uint8Array, WeakCache<0, Pixels>>();
const filesOfImages = new WeakMap<Pixels, Uint8Array>();

async function decode(bytes: Uint8Array, name: string, signal: AbortSignal): Promise<Pixels> {
  if (isWebp(bytes)) return (await import('../../assets/formats/decoders/webp.js')).decodeWebp(bytes, name, signal);
  if (isKtx2(bytes)) return (await import('../../assets/formats/decoders/ktx2.js')).decodeKtx2(bytes, name, signal);
  if (isJpeg(bytes) && decodeJpegNatively) return decodeJpegNatively(bytes, name);
  if (!(isPng(bytes) || isJpeg(bytes)) || bytes.length < LEAST_BYTES_FOR_A_WORKER) return decodeImage(bytes, name);
  return workers.call('decode', { bytes: ownBytes(bytes), name }, signal).catch((error) => {
    // A page may forbid workers.
    if (error instanceof ScarpError && error.code === 'worker-died') return decodeImage(bytes, name);
    throw error;
  });
}

/** With `afresh`, no file is taken from the cache. */
export function textureOptions(afresh: boolean): Pick<SourceOptions, 'readFile' | 'decodeTexture'> {
  return {
    readFile: (url, signal) => files.get(url.href, (stop) => readBytes(url, stop), { name: url, signal, afresh }),
    async decodeTexture(bytes, name, signal) {
      const cache = images.get(bytes) ?? new WeakCache();
      images.set(bytes, cache);
      const image = await cache.get(0, (stop) => decode(bytes, name, stop), { name, signal });
      // Only a file of its own can be named again. A part of a glb would keep all of that alive.
      if (bytes.length === bytes.buffer.byteLength) filesOfImages.set(image, bytes);
      imageUploads.set(image, startUpload);
      return image;
    },
  };
}
