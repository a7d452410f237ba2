// Tells a heightmap's format, and opens it. The larger decoders load when first needed.
import { peek } from '#platform/assets/formats/heightmaps/peek';
import { readLocation, toUrl } from '#platform/engine/io/read';
import { extensionsOf, fileExtension } from '../file-kind.js';
import { isExr } from '../images/exr/signature.js';
import { isPng, isTiff, isWebp } from '../images/samples.js';
import { badFile, checkSides, pastLimit } from '../refusals.js';
import { openImage } from './image-file.js';
import { type ReadHeightmapOptions, warnOf } from './options.js';
import type { Peek } from './peek.js';
import { type RasterFile, unmirrored } from './raster-file.js';
import { openHgt, openRaw } from './raw.js';
import { checkRawLength } from './raw-layout.js';
import { listedSidecars, type SidecarReader, sidecarsBeside } from './sidecars.js';

/** The most that Node reads in one go. */
const MAX_FILE_BYTES = 2 ** 31 - 1;
/** A file larger than this is looked at before it is read. */
const LARGE_FILE_BYTES = 2 ** 26;

type Opener = (
  bytes: Uint8Array,
  options: ReadHeightmapOptions,
  sidecar: SidecarReader,
) => RasterFile | Promise<RasterFile>;

const OPENER_OF_EXTENSION = new Map<string, Opener>([
  ['r8', openRaw],
  ['r16', openRaw],
  ['raw', openRaw],
  ['r32', openRaw],
  ['hgt', openHgt],
  ['asc', async (...given) => (await import('./esri-ascii.js')).openEsriAscii(...given)],
]);

export interface LoadedRaster {
  readonly file: RasterFile;
  readonly bytes: Uint8Array;
}

/** Reads a file's bytes and its sidecars. */
export async function loadRaster(
  location: string | URL,
  options: ReadHeightmapOptions,
  signal?: AbortSignal,
): Promise<LoadedRaster> {
  const start = await peek(location);
  if (start && start.length > LARGE_FILE_BYTES) await refuseEarly(start, options);
  const loaded = await readLocation(location, { signal });
  const sidecar = options.sidecars
    ? listedSidecars(options.sidecars, signal)
    : sidecarsBeside(toUrl(location), loaded, options, signal);
  return { file: await openRaster(loaded.bytes, options, sidecar), bytes: loaded.bytes };
}

/** A map that is past the limit should not cost its gigabytes before it is refused. */
async function refuseEarly({ length, start }: Peek, options: ReadHeightmapOptions): Promise<void> {
  const extension = fileExtension(options.name);
  const isReadWhole = !options.crop && !options.resample;
  if (isReadWhole && extension === 'asc') {
    const { width, height } = (await import('./esri-ascii.js')).readEsriHeader(start, options.name);
    checkSides(options.name, width, height);
  } else if (isReadWhole && OPENER_OF_EXTENSION.has(extension)) checkRawLength(length, options);
  if (length > MAX_FILE_BYTES) {
    throw pastLimit(options.name, 'a heightmap file must be under 2 GiB. Convert it to a compressed GeoTIFF.');
  }
}

export async function openRaster(
  bytes: Uint8Array,
  options: ReadHeightmapOptions,
  sidecar: SidecarReader,
): Promise<RasterFile> {
  const open = await openerOf(bytes, options);
  return unmirrored(await open(bytes, options, sidecar));
}

async function openerOf(bytes: Uint8Array, options: ReadHeightmapOptions): Promise<Opener> {
  const { name } = options;
  if (bytes.length === 0) throw badFile(name, 'the file is empty.');
  if (isPng(bytes) || isWebp(bytes)) return openImage;
  if (isTiff(bytes)) {
    return (await import('./tiff/geotiff.js')).openGeoTiff;
  }
  const extension = fileExtension(name);
  const opener = isExr(bytes) ? (await import('./exr.js')).openExrHeights : OPENER_OF_EXTENSION.get(extension);
  if (!opener) {
    if (/^(png|tiff?|webp|exr)$/.test(extension)) {
      throw badFile(name, `it is named .${extension}, but holds something else.`);
    }
    throw badFile(name, `this is not a heightmap that Scarp reads. Use one of ${extensionsOf('heightmap')}.`);
  }
  if (options.encoding) warnOf(options, 'it is not an 8-bit image, so the encoding was not used.');
  return opener;
}
