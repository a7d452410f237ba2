import { readBytes } from '#platform/engine/io/read';
import type { HeightField } from '../../terrain/height-field.js';
import { startsWith } from '../bytes.js';
import { extensionsOf, fileExtension } from '../file-kind.js';
import { decodeSamples, isPng } from '../images/samples.js';
import { badFile } from '../refusals.js';
import { decodeEsriAscii } from './esri-ascii.js';
import { rasterFromImage } from './from-image.js';
import { checkOptions, type HeightmapOptions, type ReadHeightmapOptions, warnOf } from './options.js';
import type { Raster } from './raster.js';
import { decodeHgt, decodeR16, decodeR32 } from './raw.js';
import { toHeightField } from './scale.js';

export type { HeightmapOptions } from './options.js';

/** Classic and BigTIFF, in each byte order. */
const TIFF_SIGNATURES = ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'];

const DECODER_OF_EXTENSION = new Map([
  ['r16', decodeR16],
  ['raw', decodeR16],
  ['r32', decodeR32],
  ['hgt', decodeHgt],
  ['asc', decodeEsriAscii],
]);

/** Reads a heightmap from a path or a URL. */
export async function loadHeightmap(
  location: string | URL,
  { signal, ...options }: HeightmapOptions & { readonly signal?: AbortSignal } = {},
): Promise<HeightField> {
  return readHeightmap(await readBytes(location, signal), { ...options, name: String(location) });
}

/** Reads a PNG, RAW, GeoTIFF, ESRI ASCII or SRTM heightmap. The PNG and TIFF decoders load when first needed. */
export async function readHeightmap(bytes: Uint8Array, options: ReadHeightmapOptions): Promise<HeightField> {
  checkOptions(options);
  return toHeightField(await decode(bytes, options), options);
}

async function decode(bytes: Uint8Array, options: ReadHeightmapOptions): Promise<Raster> {
  const { name } = options;
  if (bytes.length === 0) throw badFile(name, 'the file is empty.');
  if (isPng(bytes)) return rasterFromImage(await decodeSamples(bytes, name), options);
  if (TIFF_SIGNATURES.some((signature) => startsWith(bytes, signature))) {
    return (await import('./geotiff.js')).decodeGeoTiff(bytes, options);
  }
  const extension = fileExtension(name);
  const decoder = DECODER_OF_EXTENSION.get(extension);
  if (!decoder) {
    if (/^(png|tiff?)$/.test(extension)) throw badFile(name, `it is named .${extension}, but holds something else.`);
    throw badFile(name, `this is not a heightmap that Scarp reads. Use one of ${extensionsOf('heightmap')}.`);
  }
  if (options.encoding) warnOf(options, 'it is not an image, so the encoding was not used.');
  return decoder(bytes, options);
}
