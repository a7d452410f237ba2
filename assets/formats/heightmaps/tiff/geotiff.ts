import { badFile, checkIsSize, damaged } from '../../refusals.js';
import type { Crs } from '../crs/crs.js';
import { crsOfPrj } from '../crs/prj.js';
import { rasterFromImage } from '../from-image.js';
import { type Georeference, transformOfWorldFile } from '../georeference.js';
import { applyMetadata, type BandMetadata, readAuxXml } from '../metadata.js';
import { type ReadHeightmapOptions, warnOf } from '../options.js';
import { markVoids, type Raster } from '../raster.js';
import type { RasterFile } from '../raster-file.js';
import type { Sidecar, SidecarReader } from '../sidecars.js';
import { FORMAT, INTERPRETATION, interpretationOf } from './packing.js';
import { readPicture } from './picture.js';
import { bandMetadataOf, transformOf } from './tags.js';
import { openTiff, readBands, sameSize, type TiffImage, type TiffPart } from './tiff-image.js';

const GREYS: readonly number[] = [INTERPRETATION.whiteIsZero, INTERPRETATION.blackIsZero, INTERPRETATION.mask];
/** Premultiplied and straight. */
const ALPHA_SAMPLES = [1, 2];
const PIXEL_IS_POINT = 2;

/** Reads the first band of a TIFF or a GeoTIFF, or its colours if it is a picture. As in GDAL, an .aux.xml overrides its tags. */
export async function openGeoTiff(
  bytes: Uint8Array,
  options: ReadHeightmapOptions,
  sidecar: SidecarReader,
): Promise<RasterFile> {
  const { name } = options;
  const refuse = (cause: unknown): never => {
    throw damaged(name, 'TIFF', cause);
  };
  const [auxXml, maskFile] = await Promise.all([sidecar('metadata'), sidecar('mask')]);
  const aux = readAuxXml(auxXml);
  try {
    const { main, mask } = await openTiff(bytes, options.name);
    const { image } = main;
    const [width, height] = [image.getWidth(), image.getHeight()];
    checkIsSize(name, width, height);
    const transform = aux.transform ?? transformOf(image) ?? transformOfWorldFile(await sidecar('worldFile'));
    const place: Georeference | undefined = transform && {
      transform,
      crs: aux.crs ?? (await crsOf(main, sidecar, options)),
      isOfMiddles: !aux.transform && transformOf(image) && image.getGeoKeys()?.GTRasterTypeGeoKey === PIXEL_IS_POINT,
    };
    const band = { ...(await bandMetadataOf(image)), ...aux.band };
    const read = async (window: TiffPart['window']): Promise<Raster> => {
      const part = { ...main, window };
      const hidden = mask ? await zerosIn({ ...mask, window }, 0) : await hiddenPixelsOf(part, maskFile);
      if (isPicture(main)) return rasterFromImage(await readPicture(part, hidden), options);
      return readHeights(part, { band, hidden, isPlaced: place !== undefined }, options);
    };
    return { name, width, height, place, read: (window) => read(window).catch(refuse) };
  } catch (cause) {
    return refuse(cause);
  }
}

async function crsOf(
  { image }: TiffImage,
  sidecar: SidecarReader,
  options: ReadHeightmapOptions,
): Promise<Crs | undefined> {
  // The registry is large, so it loads only for a file that has keys.
  const own = image.getGeoKeys() ? await (await import('../crs/geokeys.js')).crsOfGeoKeys(image) : undefined;
  return own?.horizontal ? own : (crsOfPrj(await sidecar('projection'), options) ?? own);
}

function isPicture({ image }: TiffImage): boolean {
  const holdsCodes = image.getSampleFormat() === FORMAT.unsigned && image.getBitsPerSample() <= 16;
  return holdsCodes && !GREYS.includes(interpretationOf(image));
}

/** 1 for each pixel that a mask file or the alpha band leaves out. */
async function hiddenPixelsOf(tiff: TiffPart, maskFile?: Sidecar): Promise<Uint8Array | undefined> {
  if (maskFile) return readMaskFile(maskFile, tiff);
  const extras = Array.from(tiff.image.getFileDirectory().getValue('ExtraSamples') ?? []);
  const alpha = extras.findIndex((meaning) => ALPHA_SAMPLES.includes(meaning));
  const band = tiff.image.getSamplesPerPixel() - extras.length + alpha;
  return alpha >= 0 && band > 0 ? zerosIn(tiff, band) : undefined;
}

async function readMaskFile({ bytes, name }: Sidecar, of: TiffPart): Promise<Uint8Array> {
  try {
    const { main } = await openTiff(bytes, name);
    if (sameSize(main.image, of.image)) return await zerosIn({ ...main, window: of.window }, 0);
  } catch (cause) {
    throw damaged(name, 'mask', cause);
  }
  throw badFile(name, 'this mask is not the size of its heightmap. Delete it, or export both again.');
}

async function zerosIn(tiff: TiffPart, band: number): Promise<Uint8Array> {
  const values = await readBands(tiff, [band], Float32Array);
  const zeros = new Uint8Array(values.length);
  for (let at = 0; at < zeros.length; at++) zeros[at] = values[at] ? 0 : 1;
  return zeros;
}

interface Reading {
  readonly band: BandMetadata;
  readonly hidden?: Uint8Array;
  readonly isPlaced: boolean;
}

async function readHeights(
  tiff: TiffPart,
  { band, hidden, isPlaced }: Reading,
  options: ReadHeightmapOptions,
): Promise<Raster> {
  const { image } = tiff;
  if (options.encoding) warnOf(options, 'it is not in colour, so the encoding was not used.');
  const values = await readBands(tiff, [0], Float32Array, band.noData);
  if (!GREYS.includes(interpretationOf(image))) await checkIsGrey(tiff, values);
  if (hidden) for (let at = 0; at < values.length; at++) if (hidden[at]) values[at] = Number.NaN;
  markVoids(values, band.noData);
  const grid = { width: tiff.window.columns, height: tiff.window.rows, values };
  // A terrain tool's export has no place on Earth and no unit. Any other holds heights, unless the user gives a range.
  const isMeasured = isPlaced || Boolean(band.unit) || (band.scale ?? 1) !== 1 || Boolean(band.offset);
  const mayBeCodes = !isMeasured || options.heightRange !== undefined;
  if (!mayBeCodes || image.getSampleFormat() !== FORMAT.unsigned) {
    return applyMetadata({ ...grid, unit: mayBeCodes ? 'shares-or-lengths' : 'lengths' }, band, options);
  }
  const maxCode = 2 ** (image.getBitsPerSample() || 1) - 1;
  if (interpretationOf(image) === INTERPRETATION.whiteIsZero) {
    for (let at = 0; at < values.length; at++) values[at] = maxCode - values[at];
  }
  return { ...grid, unit: { maxCode } };
}

/** Terrain tools save heights as floats in all of red, green and blue. */
async function checkIsGrey(tiff: TiffPart, red: Float32Array): Promise<void> {
  for (const band of [1, 2]) {
    const values = await readBands(tiff, [band], Float32Array);
    if (values.every((value, at) => Object.is(value, red[at]))) continue;
    const samples = `${tiff.image.getBitsPerSample()}-bit ${tiff.image.getSampleFormat() === FORMAT.float ? 'floats' : 'integers'}`;
    throw badFile(
      tiff.name,
      `this is a colour picture in ${samples}, so its heights are ambiguous. Save them as one band.`,
    );
  }
}
