// How `loadModel` gets its files and images: once for each URL, off the main thread, and to the GPU a piece at a time.
import { readBytes } from '#platform/engine/io/read';
import { decodeJpegNatively } from '#platform/systems/models/native-jpeg';
import { decodeImageInWorker } from '../../assets/formats/images/decode-image.js';
import { isJpeg } from '../../assets/formats/images/samples.js';
import type { SourceOptions } from '../../assets/formats/models/model-source.js';
import type { Pixels } from '../../assets/geometry/material.js';
import { imageUploads } from '../../components/image-uploads.js';
import { startUpload } from './upload.js';
import { WeakCache } from './weak-cache.js';

const files = new WeakCache<string, Uint8Array<ArrayBuffer>>();
/** By the bytes of their files. They keep those alive, and so in `files`, for the next model that names the same URL. */
const images = new WeakMap<Uint8Array, WeakCache<0, Pixels>>();
const filesOfImages = new WeakMap<Pixels, Uint8Array>();

function decode(bytes: Uint8Array, name: string, signal: AbortSignal): Promise<Pixels> {
  return isJpeg(bytes) && decodeJpegNatively
    ? decodeJpegNatively(bytes, name)
    : decodeImageInWorker(bytes, name, signal);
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
