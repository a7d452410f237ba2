import type { RadiancePixels } from '../../../geometry/material.js';
import { checkSides, damaged } from '../../refusals.js';
import type { Channel } from './header.js';
import { type Exr, openExr } from './open-exr.js';
import { readSamples } from './read-samples.js';

/** What a sun that was too bright for a half is held to. */
const LARGEST_HALF = 65_504;
/** Lossy compression leaves the channels of a grey this share of the largest value apart. */
const GREY_TOLERANCE = 0.01;
const LARGEST_HEIGHT = 1e30;

function samplesOf(bytes: Uint8Array, name: string, exr: Exr, channels: readonly Channel[]): Float32Array {
  try {
    return readSamples(bytes, exr, channels);
  } catch (cause) {
    throw damaged(name, 'EXR', cause);
  }
}

export function decodeExrRadiance(bytes: Uint8Array, name: string): RadiancePixels {
  const exr = openExr(bytes, name);
  const { width, height, colours } = exr;
  checkSides(name, width, height);
  const rgb = [0, 1, 2].map((channel) => colours[channel % colours.length]);
  const data = samplesOf(bytes, name, exr, rgb);
  for (let at = 0; at < data.length; at++) data[at] = data[at] === Infinity ? LARGEST_HALF : Math.max(0, data[at] || 0);
  return { width, height, data };
}

/** Undefined for a picture in colour. Heights may be in all three channels, or in red alone, as game engines save them. */
export function decodeExrGrey(bytes: Uint8Array, name: string): Float32Array | undefined {
  const exr = openExr(bytes, name);
  const { colours, alpha } = exr;
  const stride = colours.length + (alpha ? 1 : 0);
  const samples = samplesOf(bytes, name, exr, alpha ? [...colours, alpha] : colours);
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
