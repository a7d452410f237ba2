import { readBytes } from '#platform/engine/io/read';
import { decodeSamples } from '../formats/images/decode-samples.js';
import { type ImageSamples, isTiff } from '../formats/images/samples.js';
import type { BiomeImage } from './images.js';

/** A palette of greys is only a way to store a grey image. */
function hasOnlyGreys({ channels, codes }: ImageSamples): boolean {
  return codes.every((code, at) => at % channels > 2 || code === codes[at - (at % channels)]);
}

export async function loadImage(location: string): Promise<BiomeImage> {
  const bytes = await readBytes(location);
  const samples = isTiff(bytes)
    ? await (await import('../formats/images/decode-tiff.js')).decodeTiff(bytes, location)
    : await decodeSamples(bytes, location, 'a PNG, a JPEG or a TIFF');
  const { width, height, channels, maxCode, codes, indices } = samples;
  const scale = 255 / maxCode;
  const image = { width, height, channels, codes: Uint8Array.from(codes, (code) => code * scale + 0.5) };
  if (indices && !hasOnlyGreys(samples)) return { ...image, classes: indices };
  if (maxCode === 255 || channels > 2) return image;
  return { ...image, classes: new Uint16Array(width * height).map((_, pixel) => codes[channels * pixel]) };
}
