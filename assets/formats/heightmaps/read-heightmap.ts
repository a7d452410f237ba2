import { filesUnder } from '#platform/assets/formats/heightmaps/peek';
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { isLocation, isSignal } from '../../../engine/io/checks.js';
import { freeBuffers } from '../../../engine/workers/transfer.js';
import type { HeightField } from '../../terrain/height-field.js';
import { fileExtension } from '../file-kind.js';
import { fieldOf } from './field-of.js';
import { loadRaster, openRaster } from './open-raster.js';
import { HEIGHTMAP_OPTIONS, isTileList, nameOfTiles, type ReadHeightmapOptions } from './options.js';
import { listedSidecars } from './sidecars.js';
import { tilesAmong } from './tiles/folder.js';

const READ_OPTIONS = is.object<ReadHeightmapOptions>({ ...HEIGHTMAP_OPTIONS, name: is.string }, { required: ['name'] });
const LOAD_OPTIONS = is.object({ ...HEIGHTMAP_OPTIONS, name: is.string, signal: isSignal });
const SOURCE = is.anyOf(isLocation, isTileList);

/**
 * Reads a heightmap from a path or a URL, with its sidecars. A list of tiles, or in Node a folder of them, is read as one
 * map. `name` is what messages call it.
 */
export async function loadHeightmap(
  location: string | URL | readonly (string | URL)[],
  options: Partial<ReadHeightmapOptions> & { readonly signal?: AbortSignal } = {},
): Promise<HeightField> {
  check('loadHeightmap()', location, SOURCE);
  check('loadHeightmap()', options, LOAD_OPTIONS);
  const { signal, name, ...others } = options;
  if (typeof location !== 'string' && !(location instanceof URL)) {
    const named = { ...others, name: name ?? nameOfTiles(location) };
    const { openMosaic } = await import('./tiles/mosaic.js');
    return fieldOf(await openMosaic(location, named, signal), named, signal);
  }
  const named = { ...others, name: name ?? String(location) };
  const inside = await filesUnder(location);
  if (inside) return loadHeightmap(tilesAmong(inside, named.name), { ...named, signal });
  // All that a picture's sidecars give is its cell size.
  if (named.cellSize && /^(png|webp)$/.test(fileExtension(named.name))) named.sidecars ??= [];
  const { file, bytes } = await loadRaster(location, named, signal);
  const field = await fieldOf(file, named, signal);
  // The file may be as large as its heights, and a bake copies those before any collection would find it.
  freeBuffers([bytes.buffer as ArrayBuffer]);
  return field;
}

/** Reads a PNG, WebP, EXR, RAW, GeoTIFF, ESRI ASCII or SRTM heightmap. The larger decoders load when first needed. */
export async function readHeightmap(bytes: Uint8Array, options: ReadHeightmapOptions): Promise<HeightField> {
  check('readHeightmap()', options, READ_OPTIONS);
  return fieldOf(await openRaster(bytes, options, listedSidecars(options.sidecars ?? [])), options);
}
