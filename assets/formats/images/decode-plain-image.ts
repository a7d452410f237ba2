import type { Pixels } from '../../geometry/material.js';
import { decodeSamples } from './decode-samples.js';
import { hasAlpha, hasColor } from './samples.js';

/** Decodes a PNG or a JPEG, on this thread. Its callers have ruled out the other formats. */
export async function decodePlainImage(bytes: Uint8Array, name: string): Promise<Pixels> {
  const samples = await decodeSamples(bytes, name, 'a PNG or a JPEG, nor a WebP or a KTX2');
  const { width, height, channels, maxCode, codes } = samples;
  if (channels === 4 && codes instanceof Uint8Array) return { width, height, data: codes };
  const colorStep = hasColor(samples) ? 1 : 0;
  const opaque = !hasAlpha(samples);
  const scale = 255 / maxCode;
  const data = new Uint8Array(4 * width * height);
  for (let from = 0, to = 0; to < data.length; from += channels, to += 4) {
    data[to] = Math.round(scale * codes[from]);
    data[to + 1] = Math.round(scale * codes[from + colorStep]);
    data[to + 2] = Math.round(scale * codes[from + 2 * colorStep]);
    data[to + 3] = opaque ? 255 : Math.round(scale * codes[from + channels - 1]);
  }
  return { width, height, data };
}
