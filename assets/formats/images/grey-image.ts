import { decodeSamples } from './decode-samples.js';
import { hasAlpha, hasColor } from './samples.js';

/** One value for each pixel, from 0 for black to 1 for white, with the top row first. */
export interface GreyImage {
  readonly width: number;
  readonly height: number;
  readonly values: Float32Array;
}

/**
 * Decodes a mask or a displacement map, keeping all 16 bits where the file has them. A colour counts as the mean of its
 * channels, and transparency as black, so white strokes on an empty layer are a mask. `name` is for messages.
 */
export async function decodeGreyImage(bytes: Uint8Array, name = 'The image'): Promise<GreyImage> {
  const samples = await decodeSamples(bytes, name);
  const { width, height, channels, maxCode, codes } = samples;
  const colored = hasColor(samples);
  const opaque = !hasAlpha(samples);
  const values = new Float32Array(width * height);
  for (let pixel = 0, from = 0; pixel < values.length; pixel++, from += channels) {
    const code = colored ? (codes[from] + codes[from + 1] + codes[from + 2]) / 3 : codes[from];
    const alpha = opaque ? 1 : codes[from + channels - 1] / maxCode;
    values[pixel] = (alpha * code) / maxCode;
  }
  return { width, height, values };
}
