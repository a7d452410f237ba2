import type { HeightField } from '../terrain/height-field.js';
import type { BiomeName } from './names.js';

const SAMPLES_ALONG = 128;
/** Gradients: about 6 and 24 degrees. */
const LEVEL = 0.1;
const STEEP = 0.45;
/** In canyon country, at least this share of the ground is level, and as much again is steep. */
const LEAST_SHARE = 0.12;
/** Mountains reach above this many metres. */
const ALPINE_METRES = 2150;

const medianOf = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];

/**
 * The built-in biome that a map's shape suggests. Plateaus above steep walls last only where it seldom rains, so they are
 * `desert`. Otherwise a map that rises above the tree line is `alpine`, and any other is `temperate`.
 */
export function suggestBiome({ width, height, cellSize, heights }: HeightField): BiomeName {
  const step = Math.ceil(Math.max(width, height) / SAMPLES_ALONG);
  const [level, steep, all]: number[][] = [[], [], []];
  for (let row = 0; row < height - 1; row += step) {
    for (let at = row * width; at < (row + 1) * width - 1; at += step) {
      const gradient = Math.hypot(
        (heights[at + 1] - heights[at]) / cellSize[0],
        (heights[at + width] - heights[at]) / cellSize[1],
      );
      if (gradient < LEVEL) level.push(heights[at]);
      if (gradient > STEEP) steep.push(heights[at]);
      if (gradient >= 0) all.push(heights[at]);
    }
  }
  const hasBoth = Math.min(level.length, steep.length) > LEAST_SHARE * all.length;
  if (hasBoth && medianOf(level) > medianOf(steep)) return 'desert';
  return all.some((metres) => metres > ALPINE_METRES) ? 'alpine' : 'temperate';
}
