import { ScarpError } from '../../../engine/errors.js';
import { INTERPRETATION, interpretationOf } from '../heightmaps/tiff/packing.js';
import { readPicture } from '../heightmaps/tiff/picture.js';
import { openTiff, readBands } from '../heightmaps/tiff/tiff-image.js';
import { badFile, damaged } from '../refusals.js';
import type { ImageSamples } from './samples.js';

const FLOATS = 3;
const MOST_BITS = 16;

/** A TIFF as a picture. Where it lies on the earth is not read. */
export async function decodeTiff(bytes: Uint8Array, name: string): Promise<ImageSamples> {
  try {
    const { main } = await openTiff(bytes, name);
    const { image } = main;
    if (image.getSampleFormat() === FLOATS || image.getBitsPerSample() > MOST_BITS)
      throw badFile(name, 'its samples are not whole numbers of at most 16 bits. Save it as Byte or UInt16.');
    const [width, height] = [image.getWidth(), image.getHeight()];
    const whole = { ...main, window: { column: 0, row: 0, columns: width, rows: height } };
    if (image.getSamplesPerPixel() >= 3) return await readPicture(whole);
    const codes = await readBands(whole, [0], Uint16Array);
    if (interpretationOf(image) === INTERPRETATION.palette) return { ...(await readPicture(whole)), indices: codes };
    return { width, height, channels: 1, maxCode: 2 ** image.getBitsPerSample() - 1, codes };
  } catch (cause) {
    throw cause instanceof ScarpError ? cause : damaged(name, 'TIFF', cause);
  }
}
