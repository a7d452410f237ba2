import { GeoTIFF, type GeoTIFFImage } from 'geotiff';
import { badFile, checkSides, damaged } from '../refusals.js';
import { rasterFromImage } from './from-image.js';
import { georeferenceOf } from './georeference.js';
import type { ReadHeightmapOptions } from './options.js';
import { markVoids, type Raster } from './raster.js';

const UNSIGNED_FORMAT = 1;
const PHOTOMETRIC = { whiteIsZero: 0, rgb: 2, palette: 3, yCbCr: 6 } as const;
const ALPHA_SAMPLES = [1, 2];
/** geotiff reads ahead by up to this much, whatever the size of the file. */
const READ_AHEAD_BYTES = 4096;

/** Reads the first band of a TIFF or a GeoTIFF, or its colours if it is a picture. */
export async function decodeGeoTiff(bytes: Uint8Array, options: ReadHeightmapOptions): Promise<Raster> {
  try {
    const image = await openImage(bytes);
    await checkLayout(image, bytes.length, options.name);
    const place = georeferenceOf(image, options);
    const raster = isPicture(image) ? await readPicture(image, options) : await readBand(image, place, options);
    if (place?.southFirst) flipRows(raster);
    return { ...raster, cellSize: place?.cellSize };
  } catch (cause) {
    throw damaged(options.name, 'TIFF', cause);
  }
}

async function openImage(bytes: Uint8Array): Promise<GeoTIFFImage> {
  const slice = ({ offset, length }: { offset: number; length: number }): ArrayBuffer => {
    if (offset >= bytes.length || length > 2 * bytes.length + READ_AHEAD_BYTES)
      throw new Error('it points past its end');
    return new Uint8Array(bytes.subarray(offset, offset + length)).buffer;
  };
  const source = { fetch: async (slices: { offset: number; length: number }[]) => slices.map(slice) };
  const tiff = await GeoTIFF.fromSource(source as Parameters<typeof GeoTIFF.fromSource>[0]);
  // Tags that geotiff reads on demand are always taken as little-endian, and are allocated at whatever size they claim.
  tiff.parser.eager = true;
  return tiff.getImage();
}

async function checkLayout(image: GeoTIFFImage, fileBytes: number, name: string): Promise<void> {
  const width = image.getWidth();
  const height = image.getHeight();
  checkSides(name, width, height);
  checkSides(name, image.getTileWidth(), image.getTileHeight());
  const directory = image.getFileDirectory();
  const offsets = (await directory.loadValue(image.isTiled ? 'TileOffsets' : 'StripOffsets')) ?? [];
  const lengths = (await directory.loadValue(image.isTiled ? 'TileByteCounts' : 'StripByteCounts')) ?? [];
  const blocks = Math.ceil(width / image.getTileWidth()) * Math.ceil(height / image.getTileHeight());
  if (offsets.length < blocks) throw new Error(`it lists ${offsets.length} of its ${blocks} blocks`);
  for (let block = 0; block < offsets.length; block++) {
    if (!(offsets[block] + lengths[block] <= fileBytes)) throw new Error(`block ${block + 1} lies past its end`);
  }
  // A header that claims more than the file holds fails on its last sample, before the whole grid is allocated.
  await image.readRasters({ window: [width - 1, height - 1, width, height], samples: [0] });
}

function isPicture(image: GeoTIFFImage): boolean {
  const photometric = image.getFileDirectory().getValue('PhotometricInterpretation');
  return photometric === PHOTOMETRIC.rgb || photometric === PHOTOMETRIC.palette || photometric === PHOTOMETRIC.yCbCr;
}

async function readPicture(image: GeoTIFFImage, options: ReadHeightmapOptions): Promise<Raster> {
  const codes = await image.readRGB({ interleave: true, enableAlpha: true });
  const { width, height } = codes;
  const channels = codes.length / (width * height);
  if (
    !(codes instanceof Uint16Array || codes instanceof Uint8Array || codes instanceof Uint8ClampedArray) ||
    channels > 4
  ) {
    throw badFile(options.name, 'this is a colour picture of a kind that holds no heights. Save them as one band.');
  }
  const maxCode = codes instanceof Uint16Array ? 0xffff : 0xff;
  return rasterFromImage({ width, height, channels, maxCode, codes: codes as Uint8Array }, options);
}

async function readBand(
  image: GeoTIFFImage,
  place: { readonly metresPerHeightUnit: number } | undefined,
  options: ReadHeightmapOptions,
): Promise<Raster> {
  const directory = image.getFileDirectory();
  const masked =
    image.getSamplesPerPixel() === 2 && ALPHA_SAMPLES.includes(directory.getValue('ExtraSamples')?.[0] ?? 0);
  const [band, alpha] = await image.readRasters({ samples: masked ? [0, 1] : [0] });
  const values = markVoids(
    band instanceof Float32Array ? band : new Float32Array(band),
    image.getGDALNoData() ?? undefined,
  );
  for (let at = 0; at < (alpha?.length ?? 0); at++) if (alpha[at] === 0) values[at] = Number.NaN;
  const grid = { width: image.getWidth(), height: image.getHeight(), values };
  // A terrain tool's export has no place on Earth. One that has holds metres, unless the user gives a range for it.
  const mayBeCodes = !place || options.heightRange !== undefined;
  if (mayBeCodes && image.getSampleFormat() === UNSIGNED_FORMAT) {
    const maxCode = 2 ** image.getBitsPerSample() - 1;
    if (directory.getValue('PhotometricInterpretation') === PHOTOMETRIC.whiteIsZero) rescale(values, -1, maxCode);
    return { ...grid, unit: { maxCode } };
  }
  const { SCALE = 1, OFFSET = 0 } = (await image.getGDALMetadata(0)) ?? {};
  const unit = place?.metresPerHeightUnit ?? 1;
  rescale(values, unit * Number(SCALE), unit * Number(OFFSET));
  return { ...grid, unit: mayBeCodes ? 'shares-or-metres' : 'metres' };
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
