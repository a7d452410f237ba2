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
