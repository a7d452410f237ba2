// Math.sin and its kin differ between JavaScript engines. These use only arithmetic that IEEE 754 fixes,
// so whatever is generated with them has the same bytes everywhere.
import { RADIANS_PER_DEGREE } from './scalar.js';

const SERIES_TERMS = 10;

/** The sine, with the same bits in every JavaScript engine. */
export function sinDegrees(degrees: number): number {
  const turned = degrees - 360 * Math.round(degrees / 360);
  const folded = Math.abs(turned) > 90 ? Math.sign(turned) * 180 - turned : turned;
  const x = folded * RADIANS_PER_DEGREE;
  let series = 1;
  for (let term = SERIES_TERMS; term > 0; term--) series = 1 - (series * x * x) / (2 * term * (2 * term + 1));
  return x * series;
}

/** The cosine, with the same bits in every JavaScript engine. */
export function cosDegrees(degrees: number): number {
  return sinDegrees(90 - degrees);
}

/** The tangent, with the same bits in every JavaScript engine. */
export function tanDegrees(degrees: number): number {
  return sinDegrees(degrees) / cosDegrees(degrees);
}

/** The angle of the point (x, y) from the x axis, from -180 to 180 degrees, with the same bits in every JavaScript engine. */
export function atan2Degrees(y: number, x: number): number {
  const [across, up] = [Math.abs(x), Math.abs(y)];
  const ratio = Math.min(across, up) / Math.max(across, up) || 0;
  // The tangent of half the angle is small enough for the series to end soon.
  const half = ratio / (1 + Math.sqrt(1 + ratio * ratio));
  let series = 0;
  for (let term = SERIES_TERMS; term >= 0; term--) series = 1 / (2 * term + 1) - series * half * half;
  const folded = (2 * half * series) / RADIANS_PER_DEGREE;
  const acute = up > across ? 90 - folded : folded;
  return (x < 0 ? 180 - acute : acute) * (y < 0 ? -1 : 1);
}
