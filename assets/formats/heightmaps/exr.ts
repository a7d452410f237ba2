import { type Exr, openExr } from '../images/exr/read-exr.js';
import { badFile } from '../refusals.js';
import type { ReadHeightmapOptions } from './options.js';
import { markVoids, type Raster } from './raster.js';
import { decodedWhole, type RasterFile } from './raster-file.js';

/** Lossy compression leaves the channels of a grey this share of the largest value apart. */
const GREY_TOLERANCE = 0.01;
const LARGEST_HEIGHT = 1e30;

export function openExrHeights(bytes: Uint8Array, { name }: ReadHeightmapOptions): RasterFile {
  const exr = openExr(bytes, name);
  const read = decodedWhole((): Raster => {
    const values = greyOf(exr);
    if (!values)
      throw badFile(name, 'this EXR is in colour, so it is a picture or a sky, and not heights. Save heights in grey.');
    const unit = exr.colours[0].type === 'uint' ? { maxCode: 2 ** 32 - 1 } : 'shares-or-lengths';
    return { width: exr.width, height: exr.height, values: markVoids(values), unit };
  });
  return { name, width: exr.width, height: exr.height, read };
}

export function isColourExr(bytes: Uint8Array, name: string): boolean {
  const exr = openExr(bytes, name);
  return exr.colours.length > 1 && !greyOf(exr);
}

/** Undefined for a picture in colour. Heights may be in all three channels, or in red alone, as game engines save them. */
function greyOf({ colours, alpha, read }: Exr): Float32Array | undefined {
  const stride = colours.length + (alpha ? 1 : 0);
  const samples = read(alpha ? [...colours, alpha] : colours);
  if (stride === 1) return samples;
  const values = new Float32Array(samples.length / stride);
  let [largest, spread, others, isAlphaUsed] = [0, 0, 0, false];
  for (let pixel = 0, first = 0; pixel < values.length; pixel++, first += stride) {
    const red = samples[first];
    values[pixel] = red;
    isAlphaUsed ||= alpha !== undefined && samples[first + stride - 1] !== 0;
    if (!(Math.abs(red) < LARGEST_HEIGHT)) continue;
    largest = Math.max(largest, Math.abs(red));
    for (let channel = 1; channel < colours.length; channel++) {
      spread = Math.max(spread, Math.abs(samples[first + channel] - red) || 0);
      others = Math.max(others, Math.abs(samples[first + channel]) || 0);
    }
  }
  if (Math.min(spread, others) > GREY_TOLERANCE * largest) return undefined;
  // Some tools leave alpha at 0 throughout.
  for (let pixel = 0; isAlphaUsed && pixel < values.length; pixel++) {
    if (samples[stride * pixel + stride - 1] === 0) values[pixel] = Number.NaN;
  }
  return values;
}
