import { decodeInWorker } from '../decoders/images.js';
import { openExr } from '../images/exr/open-exr.js';
import { badFile } from '../refusals.js';
import type { ReadHeightmapOptions } from './options.js';
import { markVoids, type Raster } from './raster.js';
import { decodedWhole, type RasterFile } from './raster-file.js';

export function openExrHeights(bytes: Uint8Array, { name }: ReadHeightmapOptions): RasterFile {
  const { width, height, colours } = openExr(bytes, name);
  const read = decodedWhole(async (): Promise<Raster> => {
    const values = await decodeInWorker('exrGrey', bytes, name);
    if (!values)
      throw badFile(name, 'this EXR is in colour, so it is a picture or a sky, and not heights. Save heights in grey.');
    const unit = colours[0].type === 'uint' ? { maxCode: 2 ** 32 - 1 } : 'shares-or-lengths';
    return { width, height, values: markVoids(values), unit };
  });
  return { name, width, height, read };
}

export async function isColourExr(bytes: Uint8Array, name: string): Promise<boolean> {
  return openExr(bytes, name).colours.length > 1 && !(await decodeInWorker('exrGrey', bytes, name));
}
