import { hasAlpha, hasColor, type ImageSamples } from '../images/samples.js';
import { badFile } from '../refusals.js';
import { leaveOutThe, setThe } from './advice.js';
import { HEIGHT_ENCODINGS, type HeightEncoding, type ReadHeightmapOptions } from './options.js';
import { type Raster, summarize } from './raster.js';

/** Each encoding reads red, green and blue as one 24-bit number. */
const ENCODINGS: Readonly<Record<HeightEncoding, { readonly codesPerMetre: number; readonly zeroCode: number }>> = {
  terrarium: { codesPerMetre: 256, zeroCode: 32_768 * 256 },
  'terrain-rgb': { codesPerMetre: 10, zeroCode: 100_000 },
};
/** No ground lies further than this from its datum, even on Mars. The wrong encoding always lands beyond it. */
const MAX_PLAUSIBLE_METRES = 25_000;
/** Colour management and dithering leave the channels of a grey this share of white apart. */
const GREY_TOLERANCE = 2 / 255;
/** Fewer changes of colour than this say nothing of what a picture is. */
const FEWEST_STEPS = 16;
/** As terrarium, this is a change of more than one in red. Neighbouring heights seldom differ by it, and colours do. */
const LEAP_METRES = 400;

/** Heights from a grey or a height-encoded image. Fully transparent pixels are voids. */
export function rasterFromImage(samples: ImageSamples, { name, encoding }: ReadHeightmapOptions): Raster {
  const { width, height, maxCode } = samples;
  if (!encoding) {
    const values = greyCodes(samples);
    if (values) return { width, height, values, unit: { maxCode } };
    throw badFile(name, `this image is in colour, so its heights are ambiguous. ${advice(samples)}`);
  }
  if (!canBeEncoded(samples)) {
    throw badFile(
      name,
      `${encoding} needs 8-bit red, green and blue, which this image lacks: ${leaveOutThe('encoding')}.`,
    );
  }
  const values = decodeHeights(samples, encoding);
  if (arePlausible(values)) return { width, height, values, unit: 'lengths', metresPerUnit: 1 };
  const { min, max } = summarize(values);
  throw badFile(name, `as ${encoding} its heights would be ${min.toFixed()} to ${max.toFixed()} m. ${advice(samples)}`);
}

/** Undefined if a pixel that shows is not grey. */
function greyCodes(samples: ImageSamples): Float32Array | undefined {
  const { codes, maxCode } = samples;
  if (!hasColor(samples)) return mapPixels(samples, (first) => codes[first]);
  let widestSpread = 0;
  const values = mapPixels(samples, (first) => {
    const green = codes[first + 1];
    widestSpread = Math.max(widestSpread, Math.abs(codes[first] - green), Math.abs(codes[first + 2] - green));
    return green;
  });
  return widestSpread <= GREY_TOLERANCE * maxCode ? values : undefined;
}

/** Black is what encoders write where they have no data. */
function decodeHeights(samples: ImageSamples, encoding: HeightEncoding): Float32Array {
  const { codes } = samples;
  const { codesPerMetre, zeroCode } = ENCODINGS[encoding];
  return mapPixels(samples, (first) => {
    const code = (codes[first] << 16) | (codes[first + 1] << 8) | codes[first + 2];
    return code === 0 ? Number.NaN : (code - zeroCode) / codesPerMetre;
  });
}

function mapPixels(samples: ImageSamples, valueAt: (firstChannel: number) => number): Float32Array {
  const { width, height, channels, codes } = samples;
  const masked = hasAlpha(samples);
  const values = new Float32Array(width * height);
  for (let pixel = 0, first = 0; pixel < values.length; pixel++, first += channels) {
    values[pixel] = masked && codes[first + channels - 1] === 0 ? Number.NaN : valueAt(first);
  }
  return values;
}

function canBeEncoded(samples: ImageSamples): boolean {
  return hasColor(samples) && samples.maxCode === 255;
}

function arePlausible(heights: Float32Array): boolean {
  const { min, max } = summarize(heights);
  return min > -MAX_PLAUSIBLE_METRES && max < MAX_PLAUSIBLE_METRES;
}

/** Whether most changes of colour are leaps, as between the patches of a map's classes, or all over a photograph. */
function leapsIn(heights: Float32Array): 'between patches' | 'all over' | undefined {
  let [steps, leaps] = [0, 0];
  for (let at = 1; at < heights.length; at++) {
    const step = Math.abs(heights[at] - heights[at - 1]);
    if (step > 0) steps++;
    if (step > LEAP_METRES) leaps++;
  }
  if (steps < FEWEST_STEPS || 2 * leaps <= steps) return undefined;
  return 2 * steps < heights.length ? 'between patches' : 'all over';
}

function advice(samples: ImageSamples): string {
  const leaps = canBeEncoded(samples) && leapsIn(decodeHeights(samples, 'terrarium'));
  if (leaps === 'between patches')
    return 'It has a few colours in patches, like a map of land cover. Get an elevation model instead.';
  const likely =
    canBeEncoded(samples) && !leaps && HEIGHT_ENCODINGS.find((one) => arePlausible(decodeHeights(samples, one)));
  if (likely) return `It looks like ${likely}: ${setThe('encoding', likely)}.`;
  return `It is neither ${HEIGHT_ENCODINGS.join(' nor ')}: save the heights in grey, and ${leaveOutThe('encoding')}.`;
}
