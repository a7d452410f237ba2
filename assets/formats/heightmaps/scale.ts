import type { Vec2 } from '../../../engine/math/types.js';
import type { HeightField } from '../../terrain/height-field.js';
import { badFile } from '../refusals.js';
import { setThe } from './advice.js';
import { type ReadHeightmapOptions, warnOf } from './options.js';
import { type Raster, summarize } from './raster.js';
import { METRES_PER_UNIT } from './units.js';

const DEFAULT_CELL_METRES = 1;
/** The default height range, as a share of the map's longer side. It gives most maps both level ground and cliffs. */
const DEFAULT_RELIEF = 0.25;
/** Resampling overshoots, so shares may stray this far outside 0 to 1. */
const SHARE_SLACK = 0.05;
/** The two kinds of foot differ by less than this share. */
const SAME_UNIT_SLACK = 1e-5;
/** The roundings that are looked for in a file of lengths: whole units, tenths and hundredths. */
const STEPS_PER_UNIT = [1, 10, 100];
/** The two ways in which tools widen 8-bit codes to 16 bits. */
const WIDENINGS = [257, 256];

interface Scale {
  readonly cellSize: Vec2;
  /** In metres, of the whole map, so that a part of it has the same heights. */
  readonly longerSide: number;
}

/** Gives a raster its heights in metres. It works in place, since the largest rasters take a gigabyte. */
export function toHeightField(
  raster: Raster,
  { cellSize, longerSide }: Scale,
  options: ReadHeightmapOptions,
): HeightField {
  const { width, height, values: heights } = raster;
  if (Math.min(width, height) < 2) {
    throw badFile(options.name, `it has ${width} × ${height} samples, and ground needs at least 2 × 2.`);
  }
  const { min, max, voids } = summarize(heights);
  if (voids === heights.length) throw badFile(options.name, 'every sample is a void, so there is no ground.');
  const field = { width, height, cellSize, heights };
  const areShares = raster.unit === 'shares-or-lengths' && min >= -SHARE_SLACK && max <= 1 + SHARE_SLACK;
  const areCodes = typeof raster.unit !== 'string' || areShares;
  if (!areCodes || (options.heightUnit && !options.heightRange)) {
    if (options.heightRange) warnOf(options, 'it holds heights and not codes, so the height range was not used.');
    const metresPerUnit = heightUnitOf(raster, options);
    const rounding = raster.rounding === undefined ? roundingOf(heights) : raster.rounding || undefined;
    if (metresPerUnit !== 1) for (let at = 0; at < heights.length; at++) heights[at] *= metresPerUnit;
    return { ...field, heightStep: raster.heightStep ?? (rounding && rounding * metresPerUnit) };
  }
  if (options.heightUnit) warnOf(options, 'the height range is in metres, so the height unit was not used.');
  const [low, high] = options.heightRange ?? defaultRange(longerSide, options);
  const maxCode = typeof raster.unit === 'string' ? undefined : raster.unit.maxCode;
  const metresPerCode = (high - low) / (maxCode ?? 1);
  const heightStep = maxCode && metresPerCode * (raster.rounding ?? codeStepOf(heights, maxCode));
  for (let at = 0; at < heights.length; at++) heights[at] = low + heights[at] * metresPerCode;
  return { ...field, heightStep };
}

/** In metres. */
function heightUnitOf({ metresPerUnit: named }: Raster, options: ReadHeightmapOptions): number {
  if (!options.heightUnit) return named ?? 1;
  const given = METRES_PER_UNIT[options.heightUnit];
  if (named && Math.abs(given / named - 1) > SAME_UNIT_SLACK) {
    warnOf(
      options,
      `it says that its heights are in units of ${named} m, but they were taken as ${options.heightUnit}.`,
    );
  }
  return given;
}

/** The user's, or else the file's own, or else the default. */
export function cellSizeOf(own: Vec2 | undefined, options: ReadHeightmapOptions): Vec2 {
  const given = options.cellSize ?? own;
  if (given === undefined) {
    warnOf(
      options,
      `it has no cell size, so the default of ${DEFAULT_CELL_METRES} m was used. To change that, ${setThe('cellSize')}.`,
    );
    return [DEFAULT_CELL_METRES, DEFAULT_CELL_METRES];
  }
  const [x, z] = typeof given === 'number' ? [given, given] : given;
  if ([x, z].every((metres) => metres > 0 && metres < Infinity)) return [x, z];
  throw badFile(options.name, `its cell size is ${x} × ${z}, which is not a size: ${setThe('cellSize')}.`);
}

function defaultRange(longerSide: number, options: ReadHeightmapOptions): Vec2 {
  const high = Number((DEFAULT_RELIEF * longerSide).toPrecision(3));
  warnOf(
    options,
    `it has no height range, so the default of 0,${high} m was used. To change that, ${setThe('heightRange')}.`,
  );
  return [0, high];
}

/** The step between a raster's values, in its own unit. It is 0 if they are not rounded. */
export function stepOf({ values, unit }: Raster): number {
  return typeof unit === 'string' ? (roundingOf(values) ?? 0) : codeStepOf(values, unit.maxCode);
}

/** Found from the values, so that it does not depend on how a file spells them. */
function roundingOf(heights: Float32Array): number | undefined {
  const steps = STEPS_PER_UNIT.find((perUnit) =>
    everyValue(heights, (height) => Math.fround(Math.round(height * perUnit) / perUnit) === height),
  );
  return steps && 1 / steps;
}

/** An 8-bit map that was saved with 16 bits still has its terraces. */
function codeStepOf(codes: Float32Array, maxCode: number): number {
  if (maxCode !== 0xffff) return 1;
  return WIDENINGS.find((factor) => everyValue(codes, (code) => code % factor === 0)) ?? 1;
}

function everyValue(values: Float32Array, holds: (value: number) => boolean): boolean {
  for (let at = 0; at < values.length; at++) {
    if (!Number.isNaN(values[at]) && !holds(values[at])) return false;
  }
  return true;
}
