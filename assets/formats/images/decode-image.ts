import type { Pixels } from '../../geometry/material.js';
import { decodePlainImage } from './decode-plain-image.js';
import { isKtx2, isWebp } from './samples.js';

/** Decodes a PNG, a JPEG, a WebP or a KTX2 to the same eight-bit r, g, b, a in Node and in browsers. `name` is for messages. */
export async function decodeImage(bytes: Uint8Array, name = 'The image'): Promise<Pixels> {
  return isWebp(bytes) || isKtx2(bytes) ? decodeImageInWorker(bytes, name) : decodePlainImage(bytes, name);
}

/** As `decodeImage`, which leaves a PNG or a JPEG to its caller's thread. */
export async function decodeImageInWorker(bytes: Uint8Array, name: string, signal?: AbortSignal): Promise<Pixels> {
  if (isWebp(bytes)) return (await import('../decoders/webp.js')).decodeWebp(bytes, name, signal);
  if (isKtx2(bytes)) return (await import('../decoders/ktx2.js')).decodeKtx2(bytes, name, signal);
  return (await import('../decoders/images.js')).decodeInWorker('pixels', bytes, name, signal);
}
