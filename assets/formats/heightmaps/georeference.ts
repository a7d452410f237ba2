// Measures a raster's cells in metres on the ground, from where it lies in a coordinate system.
import type { Vec2 } from '../../../engine/math/types.js';
import { badFile } from '../refusals.js';
import { setThe } from './advice.js';
import type { Crs, GeographicCrs, PlanarCrs } from './crs/crs.js';
import { type ReadHeightmapOptions, warnOf } from './options.js';
import { degreesToMetres, type Raster } from './raster.js';
import type { Sidecar } from './sidecars.js';

export const EARTH_RADIUS_METRES = 6_371_000;
/** Every ellipsoid of the Earth has a radius within this share of the mean. */
const EARTH_RADIUS_SLACK = 0.01;
/** Within this share of true scale, a map keeps its round cell size. */
const TRUE_SCALE_SLACK = 0.005;
/** In a file with no system, cells up to this size are degrees, if they lie at a longitude and a latitude. */
const FINE_DEGREES = 0.02;
/** Coarser ones are degrees if the mean slope would otherwise pass this rise over run, as that of no land does. */
const STEEPEST_MEAN_SLOPE = 4;

/** The map coordinates of a raster's first corner, and their change from one column and one row to the next. */
export interface GeoTransform {
  readonly corner: Vec2;
  readonly perColumn: Vec2;
  readonly perRow: Vec2;
}

export interface Georeference {
  readonly transform: GeoTransform;
  readonly crs?: Crs;
  /** Whether the transform's corner is in truth the middle of the first cell. That matters only beside other tiles. */
  readonly isOfMiddles?: boolean;
}

type Size = Pick<Raster, 'width' | 'height'>;

/** A world file has the six terms of a transform, which ends with the middle of the first cell. */
export function transformOfWorldFile(file?: Sidecar): GeoTransform | undefined {
  if (!file) return undefined;
  const terms = new TextDecoder().decode(file.bytes).trim().split(/\s+/).map(Number);
  if (terms.length !== 6 || !terms.every(Number.isFinite)) {
    throw badFile(file.name, 'a world file must hold six numbers, with decimal points and not commas.');
  }
  const [xPerColumn, yPerColumn, xPerRow, yPerRow, x, y] = terms;
  const corner: Vec2 = [x - (xPerColumn + xPerRow) / 2, y - (yPerColumn + yPerRow) / 2];
  return { corner, perColumn: [xPerColumn, yPerColumn], perRow: [xPerRow, yPerRow] };
}

/** The place of a grid that starts at a corner of this one's cells, and takes steps of so many columns and rows. */
export function movedTo(place: Georeference, [column, row]: Vec2, [across, down]: Vec2): Georeference {
  const { perColumn, perRow } = place.transform;
  const transform: GeoTransform = {
    corner: pointAt(place.transform, column, row),
    perColumn: [across * perColumn[0], across * perColumn[1]],
    perRow: [down * perRow[0], down * perRow[1]],
  };
  return { ...place, transform };
}

/** Metres in a unit of a raster's heights, if it or its system says. */
export function heightUnitIn(crs: Crs | undefined, raster: Raster, options: ReadHeightmapOptions): number | undefined {
  const { horizontal, metresPerHeightUnit: vertical } = crs ?? {};
  if (typeof raster.unit !== 'string') return undefined;
  // Survey offices store both depths and heights under such a system.
  if (vertical && vertical < 0)
    warnOf(options, 'its vertical system counts depths, but its values were taken as heights.');
  const unit = raster.metresPerUnit ?? (vertical && Math.abs(vertical));
  if (!unit && !options.heightUnit && horizontal?.kind === 'planar' && horizontal.metresPerUnit !== 1) {
    const doubt = 'its cells are not in metres, but its heights name no unit and were taken as metres.';
    warnOf(options, `${doubt} If they are not, ${setThe('heightUnit')}.`);
  }
  return unit;
}

/** A place that names no system is given that of degrees, if the map and a `part` of it seem to be in them. */
export function withSystem(size: Size, place: Georeference, part: Raster, options: ReadHeightmapOptions): Georeference {
  const { transform, crs } = place;
  if (crs?.horizontal || !seemsInDegrees(size, transform, part)) return place;
  const cell = lengthOf(transform.perColumn);
  warnOf(
    options,
    `its cell size of ${cell} was taken to be in degrees. If it is in metres, ${setThe('cellSize', cell)}.`,
  );
  return { ...place, crs: { ...crs, horizontal: { kind: 'geographic', degreesPerUnit: 1 } } };
}

/** In metres on the ground, at the map's middle. */
export async function cellSizeAt(
  raster: Size,
  { transform, crs }: Georeference,
  options: ReadHeightmapOptions,
): Promise<Vec2> {
  const system = crs?.horizontal;
  const middle = pointAt(transform, raster.width / 2, raster.height / 2);
  if (system?.kind === 'unread') {
    throw badFile(
      options.name,
      `${system.cause}, so the size of its cells is unknown. Export it again, or ${setThe('cellSize')}.`,
    );
  }
  if (system?.kind === 'planar') return planarCell(transform, middle, system, options);
  if (system) return geographicCell(transform, middle, system, options);
  return [lengthOf(transform.perColumn), lengthOf(transform.perRow)];
}

/** The planet's radius in Earths. */
export function planetScaleOf({ radius = EARTH_RADIUS_METRES }: GeographicCrs): number {
  const earths = radius / EARTH_RADIUS_METRES;
  return Math.abs(earths - 1) < EARTH_RADIUS_SLACK ? 1 : earths;
}

function geographicCell(
  { perColumn, perRow }: GeoTransform,
  middle: Vec2,
  system: GeographicCrs,
  options: ReadHeightmapOptions,
): Vec2 {
  const latitude = middle[1] * system.degreesPerUnit;
  if (!(Math.abs(latitude) < 90)) {
    const cause = `its coordinate system is in degrees, but its middle, at ${latitude}, is no latitude.`;
    throw badFile(options.name, `${cause} Correct the system, or ${setThe('cellSize')}.`);
  }
  const factor = system.degreesPerUnit * planetScaleOf(system);
  return [
    factor * lengthOf(degreesToMetres(perColumn, latitude)),
    factor * lengthOf(degreesToMetres(perRow, latitude)),
  ];
}

async function planarCell(
  { perColumn, perRow }: GeoTransform,
  [x, y]: Vec2,
  { metresPerUnit, projection }: PlanarCrs,
  options: ReadHeightmapOptions,
): Promise<Vec2> {
  const onMap: Vec2 = [metresPerUnit * lengthOf(perColumn), metresPerUnit * lengthOf(perRow)];
  if (!projection) return onMap;
  const { groundScales } = await import('./crs/ground-scale.js');
  const directions = [perColumn, perRow].map((step): Vec2 => [step[0] / lengthOf(step), step[1] / lengthOf(step)]);
  const scales = groundScales(projection, [metresPerUnit * x, metresPerUnit * y], directions);
  if (!scales) {
    const doubt = `its projection is unknown or does not reach there, so its cells were taken as ${onMap[0]} m on the ground.`;
    warnOf(options, `${doubt} If they are not, ${setThe('cellSize')}.`);
  }
  if (!scales || scales.every((scale) => Math.abs(scale - 1) < TRUE_SCALE_SLACK)) return onMap;
  return [scales[0] * onMap[0], scales[1] * onMap[1]];
}

function seemsInDegrees(raster: Size, transform: GeoTransform, part: Raster): boolean {
  const size = Math.max(lengthOf(transform.perColumn), lengthOf(transform.perRow));
  const corners = [0, raster.height].flatMap((row) =>
    [0, raster.width].map((column) => pointAt(transform, column, row)),
  );
  const fits = corners.every(([x, y]) => Math.abs(x) <= 360 + size && Math.abs(y) <= 90 + size);
  if (!fits || size === 0) return false;
  // A map that was made up, and not surveyed, starts at the origin.
  const atOrigin = corners.some(([x, y]) => Math.abs(x) <= 0.51 * size && Math.abs(y) <= 0.51 * size);
  return size <= FINE_DEGREES || (!atOrigin && meanStep(part) > STEEPEST_MEAN_SLOPE * size);
}

/** Between neighbours, along rows and columns. */
function meanStep({ width, values }: Raster): number {
  let sum = 0;
  let count = 0;
  for (let at = width; at < values.length; at++) {
    const step =
      at % width === 0 ? Number.NaN : lengthOf([values[at] - values[at - 1], values[at] - values[at - width]]);
    if (Number.isNaN(step)) continue;
    sum += step;
    count++;
  }
  return sum / count;
}

export function pointAt({ corner, perColumn, perRow }: GeoTransform, column: number, row: number): Vec2 {
  return [corner[0] + column * perColumn[0] + row * perRow[0], corner[1] + column * perColumn[1] + row * perRow[1]];
}

/** The inverse of `pointAt`. */
export function cellAt({ corner, perColumn, perRow }: GeoTransform, point: Vec2): Vec2 {
  const [x, y] = [point[0] - corner[0], point[1] - corner[1]];
  const area = perColumn[0] * perRow[1] - perRow[0] * perColumn[1];
  return [(x * perRow[1] - y * perRow[0]) / area, (y * perColumn[0] - x * perColumn[1]) / area];
}

function lengthOf([x, y]: Vec2): number {
  return Math.sqrt(x * x + y * y);
}
