// Resampling with a tent filter as wide as the larger of the old and the new cells, so that nothing aliases.
import { ScarpError } from '../../../engine/errors.js';
import type { Vec2 } from '../../../engine/math/types.js';
import { badFile, MAX_SIDE, pastLimit } from '../refusals.js';
import type { Raster } from './raster.js';
import type { RasterFile } from './raster-file.js';
import { stepOf } from './scale.js';

/** About as many of the file's samples are held at once. */
const BAND_SAMPLES = 2 ** 24;
/** A sample this near the last column or row, in cells, counts as on the map. */
const EDGE_SLACK = 1e-6;

/** The samples along one axis that make a new one. The weights add up to 1. */
interface Taps {
  readonly first: number;
  readonly weights: Float64Array;
}

function tapsAt(position: number, step: number, length: number): Taps {
  const middle = Math.min(position, length - 1);
  // A filter that was cut off by an edge would pull the heights there inwards, so it narrows instead.
  const radius = Math.max(1, Math.min(step, middle + 1, length - middle));
  const first = Math.max(0, Math.floor(middle - radius) + 1);
  const count = Math.min(length - 1, Math.ceil(middle + radius) - 1) - first + 1;
  const weights = Float64Array.from({ length: count }, (_, tap) => radius - Math.abs(first + tap - middle));
  const total = weights.reduce((sum, weight) => sum + weight);
  return { first, weights: weights.map((weight) => weight / total) };
}

const endOf = ({ first, weights }: Taps): number => first + weights.length;

/** Reads a band of rows at a time. `step` is the new cell in old ones. A sample that is mostly void stays a void. */
export async function resampled(file: RasterFile, step: Vec2, signal?: AbortSignal): Promise<Raster> {
  const lengths = [file.width, file.height];
  const [width, height] = lengths.map((length, axis) => Math.floor((length - 1) / step[axis] + EDGE_SLACK) + 1);
  const outcome = `resampled, it would be ${width} × ${height}`;
  if (Math.max(width, height) > MAX_SIDE) {
    throw pastLimit(
      file.name,
      `${outcome}, and the limit is ${MAX_SIDE} a side. Crop it, or resample to larger cells.`,
    );
  }
  if (Math.min(width, height) < 2)
    throw badFile(file.name, `${outcome}, which is no ground. Resample to smaller cells.`);
  const [across, down] = [width, height].map((length, axis) =>
    Array.from({ length }, (_, at) => tapsAt(at * step[axis], step[axis], lengths[axis])),
  );
  const values = new Float32Array(width * height);
  const [sums, shares] = [new Float64Array(file.width), new Float64Array(file.width)];
  const bandRows = Math.max(1, Math.floor(BAND_SAMPLES / file.width));
  let band: Raster | undefined;
  let [top, rounding] = [0, Infinity];
  for (const [row, taps] of down.entries()) {
    if (!band || taps.first < top || endOf(taps) > top + band.height) {
      if (signal?.aborted) throw new ScarpError('cancelled', `${file.name}: reading it was cancelled.`);
      top = taps.first;
      const rows = Math.min(file.height - top, Math.max(bandRows, taps.weights.length));
      band = await file.read({ column: 0, row: top, columns: file.width, rows });
      rounding = Math.min(rounding, stepOf(band));
    }
    sumRows(band.values.subarray((taps.first - top) * file.width), taps.weights, sums, shares);
    sumColumns(sums, shares, across, values.subarray(row * width));
  }
  return { ...(band as Raster), width, height, values, rounding };
}

/** `shares` gets the weight of what is not void. */
function sumRows(rows: Float32Array, weights: Float64Array, sums: Float64Array, shares: Float64Array): void {
  sums.fill(0);
  shares.fill(0);
  for (let tap = 0, at = 0; tap < weights.length; tap++) {
    const weight = weights[tap];
    for (let column = 0; column < sums.length; column++, at++) {
      if (Number.isNaN(rows[at])) continue;
      sums[column] += weight * rows[at];
      shares[column] += weight;
    }
  }
}

function sumColumns(sums: Float64Array, shares: Float64Array, across: readonly Taps[], row: Float32Array): void {
  for (let column = 0; column < across.length; column++) {
    const { first, weights } = across[column];
    let sum = 0;
    let share = 0;
    for (let tap = 0; tap < weights.length; tap++) {
      sum += weights[tap] * sums[first + tap];
      share += weights[tap] * shares[first + tap];
    }
    row[column] = share >= 0.5 ? sum / share : Number.NaN;
  }
}
