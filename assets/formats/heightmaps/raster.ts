import { cosDegrees } from '../../../engine/math/trig.js';
import type { Vec2 } from '../../../engine/math/types.js';

/** What a decoder finds in a file, before the user's scale and the defaults are applied. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  /** Row by row from the north, with NaN for a void. */
  readonly values: Float32Array;
  /**
   * What the values are: lengths, whole codes from 0 to `maxCode`, or floats that are shares of the height range if they
   * all lie from 0 to 1, and lengths if not.
   */
  readonly unit: 'lengths' | { readonly maxCode: number } | 'shares-or-lengths';
  /** Metres in each unit of the lengths, if the file says. */
  readonly metresPerUnit?: number;
  /** The step between the file's values, or 0 for none, if these are no longer those values. */
  readonly rounding?: number;
  /** In metres, if the file says. */
  readonly heightStep?: number;
}

/** A minute of latitude is a nautical mile, to within 0.6% anywhere on Earth. */
const METRES_PER_DEGREE = 60 * 1852;
/** Tools mark voids with the largest float, rounded in many ways. */
const VOID_MAGNITUDE = 1e30;
/** What marks a void in a file that does not declare its own mark, from the highest down. */
const CUSTOMARY_VOIDS = [-9999, -32767, -32768];

export function degreesToMetres([longitude, latitude]: Vec2, atLatitude: number): Vec2 {
  return [longitude * METRES_PER_DEGREE * cosDegrees(atLatitude), latitude * METRES_PER_DEGREE];
}

/** NaN for a value that stands for "no data". `mark` is the file's own, as a 32-bit float. */
export function heightOrVoid(value: number, mark?: number): number {
  const isMark = mark === undefined ? value <= CUSTOMARY_VOIDS[0] && CUSTOMARY_VOIDS.includes(value) : value === mark;
  return isMark || Math.abs(value) >= VOID_MAGNITUDE ? Number.NaN : value;
}

/** Turns the values that stand for "no data" into NaN, in place. */
export function markVoids(values: Float32Array, declared?: number): Float32Array {
  const mark = declared === undefined ? undefined : Math.fround(declared);
  for (let at = 0; at < values.length; at++) values[at] = heightOrVoid(values[at], mark);
  return values;
}

interface HeightSummary {
  readonly min: number;
  readonly max: number;
  readonly voids: number;
}

export function summarize(values: Float32Array): HeightSummary {
  let min = Infinity;
  let max = -Infinity;
  let voids = 0;
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value < min) min = value;
    if (value > max) max = value;
    if (Number.isNaN(value)) voids++;
  }
  return { min, max, voids };
}

/** Of those that are not void. */
export function meanOf(values: Float32Array): number {
  let [sum, count] = [0, 0];
  for (let at = 0; at < values.length; at++) {
    if (Number.isNaN(values[at])) continue;
    sum += values[at];
    count++;
  }
  return sum / count;
}
