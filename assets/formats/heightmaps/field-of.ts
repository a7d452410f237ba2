import type { Vec2 } from '../../../engine/math/types.js';
import { fillVoids } from '../../terrain/fill-voids.js';
import type { HeightField } from '../../terrain/height-field.js';
import { badFile, checkSides } from '../refusals.js';
import { setThe } from './advice.js';
import { cellSizeAt, type Georeference, heightUnitIn, movedTo, withSystem } from './georeference.js';
import { type ReadHeightmapOptions, warnOf } from './options.js';
import type { Raster } from './raster.js';
import { allOf, cropped, middleOf, type RasterFile } from './raster-file.js';
import { resampled } from './resample.js';
import { cellSizeOf, toHeightField } from './scale.js';

/** The side of the part that is looked at, to tell the cells of a map that is too large to be read at once. */
const PROBE_SAMPLES = 512;
/** A small hole has at most this many samples, and this share of the map's. */
const SMALL_HOLE = { samples: 10_000, share: 0.01 } as const;

/** Crops, resamples, scales to metres, reprojects and fills, in that order. */
export async function fieldOf(
  whole: RasterFile,
  options: ReadHeightmapOptions,
  signal?: AbortSignal,
): Promise<HeightField> {
  const file = cropOf(whole, options);
  const { resample } = options;
  if (!resample) checkSides(options.name, file.width, file.height);
  const first = await file.read(resample ? middleOf(file, PROBE_SAMPLES) : allOf(file));
  const { place, cellSize } = await measure(file, first, options);
  const step: Vec2 = resample ? [resample / cellSize[0], resample / cellSize[1]] : [1, 1];
  const raster = resample ? await resampled(file, step, signal) : first;
  const longerSide = Math.max((whole.width - 1) * cellSize[0], (whole.height - 1) * cellSize[1]);
  const metresPerUnit = file.place ? heightUnitIn(file.place.crs, raster, options) : raster.metresPerUnit;
  const scale = { cellSize: resample ? ([resample, resample] as Vec2) : cellSize, longerSide };
  let field = toHeightField({ ...raster, metresPerUnit }, scale, options);
  if (place && options.reproject !== false) {
    const samples = movedTo(place, [(1 - step[0]) / 2, (1 - step[1]) / 2], step);
    field = await trueToScale(field, samples, options);
  }
  if (options.fillVoids && options.fillVoids !== 'none') fill(field, options);
  return field;
}

function cropOf(file: RasterFile, { name, crop }: ReadHeightmapOptions): RasterFile {
  if (!crop) return file;
  const [column, row, columns, rows] = crop;
  if (column + columns <= file.width && row + rows <= file.height) return cropped(file, { column, row, columns, rows });
  const cause = `the crop ends at column ${column + columns} and row ${row + rows}`;
  throw badFile(name, `${cause}, but the map has ${file.width} × ${file.height} samples. Keep it within them.`);
}

/** There is a place only if the cell size came from it. */
async function measure(
  file: RasterFile,
  part: Raster,
  options: ReadHeightmapOptions,
): Promise<{ place?: Georeference; cellSize: Vec2 }> {
  const place = options.cellSize === undefined && file.place ? withSystem(file, file.place, part, options) : undefined;
  const own = file.cellSize ?? (place && (await cellSizeAt(file, place, options)));
  return { place, cellSize: cellSizeOf(own, options) };
}

async function trueToScale(
  field: HeightField,
  place: Georeference,
  options: ReadHeightmapOptions,
): Promise<HeightField> {
  const system = place.crs?.horizontal;
  if (system?.kind !== 'geographic' && !(system?.kind === 'planar' && system.projection)) return field;
  const { reprojected } = await import('./reproject.js');
  return reprojected(field, place.transform, system, options);
}

function fill(field: HeightField, options: ReadHeightmapOptions): void {
  if (options.fillVoids === 'all') return void fillVoids(field);
  const filled = fillVoids(field, Math.min(SMALL_HOLE.samples, Math.ceil(SMALL_HOLE.share * field.heights.length)));
  if (filled === 0) return;
  warnOf(options, `its small holes were filled (samples: ${filled}). To keep them, ${setThe('fillVoids', 'none')}.`);
}
