import { fractalNoise2, noise2 } from '../../../engine/math/noise.js';
import { mix, smoothstep } from '../../../engine/math/scalar.js';

// All lengths are in metres.
export const WATER_LEVEL = 0;
/** From the river's middle to its bank, on average. */
export const RIVER_HALF_WIDTH = 24;
const RIVER_DEPTH = 2.4;
/** How far the flats stand above the water, once they are `BANK_WIDTHS` half widths from the river's middle. */
const FLOOR_RISE = 3.5;
const BANK_WIDTHS = 5;
const HUMMOCK_HEIGHT = 0.7;
/** From the river's middle to the toe of the talus. */
const FLOOR_HALF_WIDTH = { least: 42, most: 170 };

/** The floor widens into flats, and narrows until a wall stands by the water. */
export function floorHalfWidth(seed: number, x: number, z: number): number {
  const openness = smoothstep(-0.4, 0.5, noise2(seed, x / 430, z / 430));
  return mix(FLOOR_HALF_WIDTH.least, FLOOR_HALF_WIDTH.most, openness);
}

/** The height of the river's bed, its bars and the flats beside it. */
export function floorHeight(seed: number, fromRiver: number, x: number, z: number): number {
  if (fromRiver > 2 * BANK_WIDTHS * RIVER_HALF_WIDTH) return WATER_LEVEL + FLOOR_RISE;
  const across = (fromRiver / RIVER_HALF_WIDTH) * (1 + 0.6 * fractalNoise2(seed, x / 90, z / 90, 4));
  if (across < 1) return WATER_LEVEL - RIVER_DEPTH * (1 - smoothstep(0, 1.15, across) / smoothstep(0, 1.15, 1));
  const upBank = Math.min((across - 1) / (BANK_WIDTHS - 1), 1);
  const hummocky = smoothstep(0, 0.25, upBank) * smoothstep(1, 0.5, upBank);
  const hummocks = HUMMOCK_HEIGHT * hummocky * fractalNoise2(seed + 8, x / 30, z / 30, 2);
  return WATER_LEVEL + FLOOR_RISE * mix(smoothstep(0, 1, upBank), upBank, 0.4) + hummocks;
}

/** The share of a wall that is left standing: the river carries off whatever falls into it. */
export function sparedByRiver(fromRiver: number): number {
  return smoothstep(0.6 * RIVER_HALF_WIDTH, 1.7 * RIVER_HALF_WIDTH, fromRiver);
}
