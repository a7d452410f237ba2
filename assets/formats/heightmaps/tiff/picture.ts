import { rgb } from 'geotiff';
import type { ImageSamples } from '../../images/samples.js';
import { INTERPRETATION, interpretationOf } from './packing.js';
import { readBands, type TiffPart } from './tiff-image.js';

/** A colour image of at most 16 bits as red, green and blue, with an alpha of 0 where `hidden` is 1. */
export async function readPicture(tiff: TiffPart, hidden?: Uint8Array): Promise<ImageSamples> {
  const colors = await readColors(tiff);
  if (!hidden) return colors;
  const codes = new Uint16Array(4 * hidden.length);
  for (let pixel = 0; pixel < hidden.length; pixel++) {
    for (let channel = 0; channel < 3; channel++) codes[4 * pixel + channel] = colors.codes[3 * pixel + channel];
    codes[4 * pixel + 3] = hidden[pixel] ? 0 : colors.maxCode;
  }
  return { ...colors, channels: 4, codes };
}

async function readColors(tiff: TiffPart): Promise<ImageSamples> {
  const { image } = tiff;
  const size = { width: tiff.window.columns, height: tiff.window.rows, channels: 3 };
  const read = async (...bands: number[]) => Object.assign(await readBands(tiff, bands, Uint16Array), size);
  const bytes = (codes: Uint8Array | Uint8ClampedArray): ImageSamples => ({
    ...size,
    maxCode: 255,
    codes: codes as Uint8Array,
  });
  switch (interpretationOf(image)) {
    case INTERPRETATION.palette: {
      const palette = await image.getFileDirectory().loadValue('ColorMap');
      return bytes(rgb.fromPalette(await read(0), palette as Uint16Array));
    }
    case INTERPRETATION.cmyk:
      return bytes(rgb.fromCMYK(await read(0, 1, 2, 3)));
    case INTERPRETATION.yCbCr:
      return bytes(rgb.fromYCbCr(await read(0, 1, 2)));
    default:
      return { ...size, maxCode: 2 ** image.getBitsPerSample() - 1, codes: await read(0, 1, 2) };
  }
}
