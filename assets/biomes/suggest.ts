import type { HeightField } from '../terrain/height-field.js';
import type { BiomeName } from './names.js';

const SAMPLES_ALONG = 128;
/** The ground is sorted by height into this many equal bands, of which the top few may be a plateau. */
const BANDS = 10;
const PLATEAU_BANDS = 3;
/** Gradients: about 7 and 29 degrees. */
const LEVEL = 0.12;
const STEEP = 0.55;
/** Mountains reach above this many metres. */
const ALPINE_METRES = 2150;

/**
 * The built-in biome that a map's shape suggests. Plateaus above steep walls last only where it seldom rains, so they are
 * `desert`. Otherwise a map that rises above the tree line is `alpine`, and any other is `temperate`.
 */
export function suggestBiome({ width, height, cellSize, heights }: HeightField): BiomeName {
  const step = Math.ceil(Math.max(width, height) / SAMPLES_ALONG);
  const samples: { metres: number; gradient: number }[] = [];
  for (let row = 0; row < height - 1; row += step) {
    for (let at = row * width; at < (row + 1) * width - 1; at += step) {
      const gradient = Math.hypot(
        (heights[at + 1] - heights[at]) / cellSize[0],
        (heights[at + width] - heights[at]) / cellSize[1],
      );
      if (gradient >= 0) samples.push({ metres: heights[at], gradient });
    }
  }
  samples.sort((a, b) => a.metres - b.metres);
  const medians = Array.from({ length: BANDS }, (_, band) => {
    const own = samples.slice((band * samples.length) / BANDS, ((band + 1) * samples.length) / BANDS);
    return own.map(({ gradient }) => gradient).sort((a, b) => a - b)[own.length >> 1];
  });
  const plateau = medians.findLastIndex((gradient) => gradient < LEVEL);
  if (plateau >= BANDS - PLATEAU_BANDS && medians.slice(0, plateau).some((gradient) => gradient > STEEP))
    return 'desert';
  return samples.some(({ metres }) => metres > ALPINE_METRES) ? 'alpine' : 'temperate';
}
