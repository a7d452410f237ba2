import jpeg from 'jpeg-js';
import { messageOf } from '../../../engine/errors.js';
import { damaged, pastLimit } from '../refusals.js';
import { isCodedAsRgb } from './jpeg-segments.js';
import type { ImageSamples } from './samples.js';

/** Enough for 8192 × 8192, the largest texture that WebGPU promises. */
const MAX_MEGAPIXELS = 68;
const MAX_DECODER_MEGABYTES = 1536;

export function decodeJpeg(bytes: Uint8Array, name: string): ImageSamples {
  try {
    const { width, height, data } = jpeg.decode(bytes, {
      useTArray: true,
      formatAsRGBA: false,
      ...(isCodedAsRgb(bytes) && { colorTransform: false }),
      maxResolutionInMP: MAX_MEGAPIXELS,
      maxMemoryUsageInMB: MAX_DECODER_MEGABYTES,
    });
    if (data.length === 0) throw new Error('it has no pixels');
    return { width, height, channels: 3, maxCode: 255, codes: data };
  } catch (cause) {
    if (!messageOf(cause).includes('limit exceeded')) throw damaged(name, 'JPEG', cause);
    throw pastLimit(name, `a JPEG may have at most ${MAX_MEGAPIXELS} million pixels. Scale it down.`);
  }
}
