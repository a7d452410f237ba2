import { badFile, damaged } from '../refusals.js';
import { rasterFromImage } from './from-image.js';
import { type Georeference, georeferenceOf } from './georeference.js';
import { type ReadHeightmapOptions, warnOf } from './options.js';
import { markVoids, type Raster } from './raster.js';
import { openTiff, type TiffImage } from './tiff-image.js';

const UNSIGNED_FORMAT = 1;
const WHITE_IS_ZERO = 0;
/** RGB, a palette, CMYK and YCbCr. */
const COLOR_INTERPRETATIONS = [2, 3, 5, 6];
/** Premultiplied and straight. */
const ALPHA_SAMPLES = [1, 2];

/** Reads the first band of a TIFF or a GeoTIFF, or its colours if it is a picture. */
export async function decodeGeoTiff(bytes: Uint8Array, options: ReadHeightmapOptions): Promise<Raster> {
  try {
    const tiff = await openTiff(bytes, options.name);
    const place = georeferenceOf(tiff.image, options);
    const isPicture = COLOR_INTERPRETATIONS.includes(interpretationOf(tiff) ?? WHITE_IS_ZERO);
    const raster = isPicture ? await readPicture(tiff, options) : await readHeights(tiff, place, options);
    if (place?.southFirst) flipRows(raster);
    return { ...raster, cellSize: place?.cellSize };
  } catch (cause) {
    throw damaged(options.name, 'TIFF', cause);
  }
}

function interpretationOf({ image }: TiffImage): number | undefined {
  return image.getFileDirectory().getValue('PhotometricInterpretation');
}

async function readPicture({ image, pool }: TiffImage, options: ReadHeightmapOptions): Promise<Raster> {
  const bits = image.getBitsPerSample();
  if (image.getSampleFormat() !== UNSIGNED_FORMAT || ![8, 16].includes(bits) || image.getSamplesPerPixel() > 4) {
    throw badFile(options.name, 'this is a colour picture of a kind that holds no heights. Save them as one band.');
  }
  const codes = await image.readRGB({ interleave: true, enableAlpha: true, pool });
  const { width, height } = codes;
  const maxCode = 256 ** codes.BYTES_PER_ELEMENT - 1;
  const channels = codes.length / (width * height);
  return rasterFromImage({ width, height, channels, maxCode, codes: codes as Uint8Array }, options);
}

async function readHeights(
  tiff: TiffImage,
  place: Georeference | undefined,
  options: ReadHeightmapOptions,
): Promise<Raster> {
  const { image } = tiff;
  if (options.encoding) warnOf(options, 'it is not in colour, so the encoding was not used.');
  const values = await readFirstBand(tiff);
  const grid = { width: image.getWidth(), height: image.getHeight(), values };
  // A terrain tool's export has no place on Earth. One that has holds metres, unless the user gives a range for it.
  const mayBeCodes = !place || options.heightRange !== undefined;
  if (mayBeCodes && image.getSampleFormat() === UNSIGNED_FORMAT) {
    const maxCode = 2 ** image.getBitsPerSample() - 1;
    if (interpretationOf(tiff) === WHITE_IS_ZERO) rescale(values, -1, maxCode);
    return { ...grid, unit: { maxCode } };
  }
  const { SCALE = 1, OFFSET = 0 } = (await image.getGDALMetadata(0)) ?? {};
  rescale(values, Number(SCALE), Number(OFFSET));
  return { ...grid, unit: mayBeCodes ? 'shares-or-lengths' : 'lengths', metresPerUnit: place?.metresPerHeightUnit };
}

async function readFirstBand(tiff: TiffImage): Promise<Float32Array> {
  const { image, pool } = tiff;
  const extra = image.getFileDirectory().getValue('ExtraSamples')?.[0] ?? 0;
  const masked = image.getSamplesPerPixel() === 2 && ALPHA_SAMPLES.includes(extra);
  const [band, alpha] = await image.readRasters({ samples: masked ? [0, 1] : [0], pool });
  const values = band instanceof Float32Array ? band : new Float32Array(band);
  for (let at = 0; at < (alpha?.length ?? 0); at++) if (alpha[at] === 0) values[at] = Number.NaN;
  const declared = image.getGDALNoData() ?? undefined;
  if (declared !== undefined) voidEmptyBlocks(values, tiff);
  return markVoids(values, declared);
}

/** geotiff fills them with 0 when the mark for a void is NaN. */
function voidEmptyBlocks(values: Float32Array, { image, blockLengths }: TiffImage): void {
  const width = image.getWidth();
  const blockWidth = image.getTileWidth();
  const blocksAcross = Math.ceil(width / blockWidth);
  for (let row = 0; row < image.getHeight(); row++) {
    const firstBlock = blocksAcross * Math.floor(row / image.getTileHeight());
    for (let block = 0; block < blocksAcross; block++) {
      if (blockLengths[firstBlock + block] > 0) continue;
      values.fill(
        Number.NaN,
        row * width + block * blockWidth,
        row * width + Math.min(width, (block + 1) * blockWidth),
      );
    }
  }
}

function rescale(values: Float32Array, scale: number, offset: number): void {
  if (scale === 1 && offset === 0) return;
  for (let at = 0; at < values.length; at++) values[at] = offset + scale * values[at];
  markVoids(values, Number.NaN);
}

function flipRows({ width, height, values }: Raster): void {
  for (let top = 0, bottom = (height - 1) * width; top < bottom; top += width, bottom -= width) {
    const row = values.slice(top, top + width);
    values.copyWithin(top, bottom, bottom + width);
    values.set(row, bottom);
  }
}
