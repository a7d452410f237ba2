import type { Vec2 } from '../../../engine/math/types.js';
import type { HeightField } from '../../terrain/height-field.js';
import { badFile } from '../refusals.js';
import { type ReadHeightmapOptions, warnOf } from './options.js';
import { type Raster, summarize } from './raster.js';

const DEFAULT_CELL_METRES = 1;
/** The default height range, as a share of the map's longer side. It gives most maps both level ground and cliffs. */
const DEFAULT_RELIEF = 0.25;
/** Resampling overshoots, so shares may stray this far outside 0 to 1. */
const SHARE_SLACK = 0.05;
/** The roundings that are looked for in a file of metres: whole metres, decimetres and centimetres. */
const STEPS_PER_METRE = [1, 10, 100];
/** The two ways in which tools widen 8-bit codes to 16 bits. */
const WIDENINGS = [257, 256];

/** Gives a raster its size and heights in metres. It works in place, since the largest rasters take a gigabyte. */
export function toHeightField(raster: Raster, options: ReadHeightmapOptions): HeightField {
  const { width, height, values: heights } = raster;
  if (Math.min(width, height) < 2) {
    throw badFile(options.name, `it has ${width} × ${height} samples, and ground needs at least 2 × 2.`);
  }
  const { min, max, voids } = summarize(heights);
  if (voids === heights.length) throw badFile(options.name, 'every sample is a void, so there is no ground.');
  const cellSize = cellSizeOf(raster, options);
  const field = { width, height, cellSize, heights };
  const areShares = raster.unit === 'shares-or-metres' && min >= -SHARE_SLACK && max <= 1 + SHARE_SLACK;
  if (typeof raster.unit === 'string' && !areShares) {
    if (options.heightRange) warnOf(options, 'its heights are already in metres, so the height range was not used.');
    return { ...field, heightStep: raster.heightStep ?? roundingOf(heights) };
  }
  const [low, high] = options.heightRange ?? defaultRange(field, options);
  const maxCode = typeof raster.unit === 'string' ? undefined : raster.unit.maxCode;
  const metresPerCode = (high - low) / (maxCode ?? 1);
  const heightStep = maxCode && metresPerCode * codeStepOf(heights, maxCode);
  for (let at = 0; at < heights.length; at++) heights[at] = low + heights[at] * metresPerCode;
  return { ...field, heightStep };
}

function cellSizeOf(raster: Raster, options: ReadHeightmapOptions): Vec2 {
  const given = options.cellSize ?? raster.cellSize;
  if (given === undefined) {
    warnOf(
      options,
      `it has no cell size, so the default of ${DEFAULT_CELL_METRES} m was used. Set it with --cell-size.`,
    );
    return [DEFAULT_CELL_METRES, DEFAULT_CELL_METRES];
  }
  const [x, z] = typeof given === 'number' ? [given, given] : given;
  if ([x, z].every((metres) => metres > 0 && metres < Infinity)) return [x, z];
  throw badFile(options.name, `its cell size is ${x} × ${z}, which is not a size. Give one with --cell-size.`);
}

function defaultRange({ width, height, cellSize }: HeightField, options: ReadHeightmapOptions): Vec2 {
  const longerSide = Math.max((width - 1) * cellSize[0], (height - 1) * cellSize[1]);
  const high = Number((DEFAULT_RELIEF * longerSide).toPrecision(3));
  warnOf(options, `it has no height range, so the default of 0,${high} m was used. Set it with --height-range.`);
  return [0, high];
}

/** Found from the values, so that it does not depend on how a file spells them. */
function roundingOf(heights: Float32Array): number | undefined {
  const steps = STEPS_PER_METRE.find((perMetre) =>
    everyValue(heights, (height) => Math.fround(Math.round(height * perMetre) / perMetre) === height),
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
