import { peek } from '#platform/assets/formats/heightmaps/peek';
import { readLocation, toUrl } from '#platform/engine/io/read';
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { isSignal } from '../../../engine/io/checks.js';
import { freeBuffers } from '../../../engine/workers/transfer.js';
import type { HeightField } from '../../terrain/height-field.js';
import { startsWith } from '../bytes.js';
import { extensionsOf, fileExtension } from '../file-kind.js';
import { decodeSamples } from '../images/decode-samples.js';
import { isPng } from '../images/samples.js';
import { badFile, pastLimit } from '../refusals.js';
import { rasterFromImage } from './from-image.js';
import { HEIGHTMAP_OPTIONS, type ReadHeightmapOptions, warnOf } from './options.js';
import type { Peek } from './peek.js';
import type { Raster } from './raster.js';
import { decodeHgt, decodeR16, decodeR32, gridSize } from './raw.js';
import { toHeightField } from './scale.js';
import { listedSidecars, type SidecarReader, sidecarsBeside } from './sidecars.js';

/** Classic and BigTIFF, in each byte order. */
const TIFF_SIGNATURES = ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'];

/** The most that Node reads in one go. */
const MAX_FILE_BYTES = 2 ** 31 - 1;
/** A file larger than this is looked at before it is read. */
const LARGE_FILE_BYTES = 2 ** 26;

const READ_OPTIONS = is.object<ReadHeightmapOptions>({ ...HEIGHTMAP_OPTIONS, name: is.string }, { required: ['name'] });
const LOAD_OPTIONS = is.object({ ...HEIGHTMAP_OPTIONS, name: is.string, signal: isSignal });

type Decoder = (bytes: Uint8Array, options: ReadHeightmapOptions, sidecar: SidecarReader) => Raster | Promise<Raster>;

const DECODER_OF_EXTENSION = new Map<string, Decoder>([
  ['r16', decodeR16],
  ['raw', decodeR16],
  ['r32', decodeR32],
  ['hgt', decodeHgt],
  ['asc', async (...given) => (await import('./esri-ascii.js')).decodeEsriAscii(...given)],
]);

/** Reads a heightmap from a path or a URL, with its sidecars. `name` is what messages call it. */
export async function loadHeightmap(
  location: string | URL,
  options: Partial<ReadHeightmapOptions> & { readonly signal?: AbortSignal } = {},
): Promise<HeightField> {
  check('loadHeightmap()', options, LOAD_OPTIONS);
  const { signal, name = String(location), ...others } = options;
  const named = { ...others, name };
  const file = await peek(location);
  if (file && file.length > LARGE_FILE_BYTES) await refuseEarly(file, named);
  const loaded = await readLocation(location, { signal });
  const sidecar = named.sidecars
    ? listedSidecars(named.sidecars, signal)
    : sidecarsBeside(toUrl(location), loaded, named, signal);
  const raster = await decode(loaded.bytes, named, sidecar);
  // The file may be as large as its heights, and a bake copies those before any collection would find it.
  if (raster.values.buffer !== loaded.bytes.buffer) freeBuffers([loaded.bytes.buffer]);
  return toHeightField(raster, named);
}

/** A map that is past the limit should not cost its gigabytes before it is refused. */
async function refuseEarly({ length, start }: Peek, options: ReadHeightmapOptions): Promise<void> {
  const extension = fileExtension(options.name);
  if (extension === 'asc') (await import('./esri-ascii.js')).openEsriAscii(start, options.name);
  else if (DECODER_OF_EXTENSION.has(extension)) gridSize(length, extension === 'r32' ? 4 : 2, options);
  if (length > MAX_FILE_BYTES) {
    throw pastLimit(options.name, 'a heightmap file must be under 2 GiB. Convert it to a compressed GeoTIFF.');
  }
}

/** Reads a PNG, RAW, GeoTIFF, ESRI ASCII or SRTM heightmap. The larger decoders load when first needed. */
export async function readHeightmap(bytes: Uint8Array, options: ReadHeightmapOptions): Promise<HeightField> {
  check('readHeightmap()', options, READ_OPTIONS);
  return toHeightField(await decode(bytes, options, listedSidecars(options.sidecars ?? [])), options);
}

async function decode(bytes: Uint8Array, options: ReadHeightmapOptions, sidecar: SidecarReader): Promise<Raster> {
  const { name } = options;
  if (bytes.length === 0) throw badFile(name, 'the file is empty.');
  if (isPng(bytes)) return rasterFromImage(await decodeSamples(bytes, name), options);
  if (TIFF_SIGNATURES.some((signature) => startsWith(bytes, signature))) {
    return (await import('./tiff/geotiff.js')).decodeGeoTiff(bytes, options, sidecar);
  }
  const extension = fileExtension(name);
  const decoder = DECODER_OF_EXTENSION.get(extension);
  if (!decoder) {
    if (/^(png|tiff?)$/.test(extension)) throw badFile(name, `it is named .${extension}, but holds something else.`);
    throw badFile(name, `this is not a heightmap that Scarp reads. Use one of ${extensionsOf('heightmap')}.`);
  }
  if (options.encoding) warnOf(options, 'it is not an image, so the encoding was not used.');
  return decoder(bytes, options, sidecar);
}
