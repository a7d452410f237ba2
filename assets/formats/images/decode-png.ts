import { convertIndexedToRgb, type DecodedPng, decode } from 'fast-png';
import { viewOf } from '../bytes.js';
import { badFile, checkIsSize, checkSampleCount, checkSides, damaged } from '../refusals.js';
import type { ImageSamples } from './samples.js';

/** Where the fields of the first chunk, IHDR, lie in the file. */
const HEADER = { width: 16, height: 20, depth: 24, colorType: 25, interlace: 28, end: 33 } as const;
const CHANNELS_OF_COLOR_TYPE = [1, 0, 3, 1, 2, 0, 4];
/** Deflate spends at least two bits on a run of 258 bytes. */
const MAX_DEFLATE_RATIO = 1032;

export function sidesOfPng(bytes: Uint8Array, name: string): [width: number, height: number] {
  if (bytes.length < HEADER.end) throw damaged(name, 'PNG', 'it ends within its header');
  const sides: [number, number] = [viewOf(bytes).getUint32(HEADER.width), viewOf(bytes).getUint32(HEADER.height)];
  checkIsSize(name, ...sides);
  return sides;
}

export function decodePng(bytes: Uint8Array, name: string): ImageSamples {
  checkSides(name, ...sidesOfPng(bytes, name));
  return decodePngOfAnyShape(bytes, name);
}

/** Its sides may be past the limit, as those of a heightmap that is to be cropped are. */
export function decodePngOfAnyShape(bytes: Uint8Array, name: string): ImageSamples {
  checkHeader(bytes, name);
  try {
    const png = decode(bytes, { checkCrc: true });
    const { width, height, channels, depth, palette, transparency } = png;
    const codes = depth < 8 ? unpackBits(png) : (png.data as ImageSamples['codes']);
    // A colour image may carry a palette too, as a hint for displays with few colours.
    if (palette && channels === 1) {
      return {
        width,
        height,
        channels: palette[0].length,
        maxCode: 255,
        codes: convertIndexedToRgb(png),
        indices: codes,
      };
    }
    const samples = { width, height, channels, maxCode: (1 << depth) - 1, codes };
    return transparency ? keyToAlpha(samples, transparency) : samples;
  } catch (cause) {
    throw damaged(name, 'PNG', cause);
  }
}

function checkHeader(bytes: Uint8Array, name: string): void {
  const [width, height] = sidesOfPng(bytes, name);
  checkSampleCount(name, width, height);
  const depth = bytes[HEADER.depth];
  const pixelBytes = (width * height * CHANNELS_OF_COLOR_TYPE[bytes[HEADER.colorType]] * depth) / 8;
  if (pixelBytes > bytes.length * MAX_DEFLATE_RATIO) {
    throw damaged(name, 'PNG', `${bytes.length} bytes cannot hold ${width} × ${height} pixels`);
  }
  // fast-png takes each pixel of such a file for a whole byte, and returns noise.
  if (depth < 8 && bytes[HEADER.interlace] !== 0) {
    throw badFile(name, `an interlaced PNG of ${depth}-bit pixels cannot be read. Save it without interlacing.`);
  }
}

function unpackBits({ width, height, depth, data }: DecodedPng): Uint8Array {
  const bytesPerRow = Math.ceil((width * depth) / 8);
  const mask = (1 << depth) - 1;
  const codes = new Uint8Array(width * height);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const bit = column * depth;
      codes[row * width + column] = (data[row * bytesPerRow + (bit >> 3)] >> (8 - depth - (bit & 7))) & mask;
    }
  }
  return codes;
}

/** Adds an alpha channel in which the one colour that the file names as transparent is 0. */
function keyToAlpha(samples: ImageSamples, key: Uint16Array): ImageSamples {
  const { width, height, channels, maxCode } = samples;
  const codes = new (maxCode > 255 ? Uint16Array : Uint8Array)(width * height * (channels + 1));
  for (let pixel = 0; pixel < width * height; pixel++) {
    const first = pixel * (channels + 1);
    for (let channel = 0; channel < channels; channel++) {
      codes[first + channel] = samples.codes[pixel * channels + channel];
      if (codes[first + channel] !== key[channel]) codes[first + channels] = maxCode;
    }
  }
  return { ...samples, channels: channels + 1, codes };
}
