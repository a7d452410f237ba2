import type { Check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';

export const between = (min: number, max: number): Check => is.number({ min, max });

/** How a rock's beds lie. */
export interface Bedding {
  /** How far the beds tilt from level, in degrees, from 0 to 60. */
  dip: number;
  /** The compass bearing of a level line on a bed, in degrees from north (-z) toward east (+x). Beds dip to its right. */
  strike: number;
}

export const BEDDING_CHECKS = { dip: between(0, 60), strike: between(-360, 360) };
