import { clamp } from './scalar.js';

/** IEC 61966-2-1, for a value from 0 to 1. */
export function srgbToLinear(encoded: number): number {
  const value = clamp(encoded, 0, 1);
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}
