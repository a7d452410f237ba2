import { smoothstep } from '../../../engine/math/scalar.js';
import { bedTones, toneAt } from './beds.js';
import { type Cells, cellLayers } from './cells.js';
import { kept, layerOf, noiseLayer, packLayers, slopesOf } from './layers.js';

const SIZE = 256;

/** The height, from 0 to 1, of a stone in those cells whose tone is above `rarity`. */
function stoneAt({ tone, fromMiddle, fromBorder }: Cells, texel: number, rarity: number): number {
  const radius = 0.55 * smoothstep(rarity, 1.2, tone[texel]);
  return smoothstep(0, 0.22, Math.min(radius - fromMiddle[texel], fromBorder[texel]));
}

/** Stony soil from above: its slope across and down, its shade, and its height. */
export const soilImage = kept(() => {
  const lumps = noiseLayer({ seed: 11, size: SIZE, cells: [6, 6] }, 6, 0.6);
  const grit = noiseLayer({ seed: 12, size: SIZE, cells: [64, 64] }, 2, 0.9);
  const cobbles = cellLayers({ seed: 13, size: SIZE, cells: [15, 15] }, lumps, 0.3);
  const pebbles = cellLayers({ seed: 14, size: SIZE, cells: [42, 42] }, lumps, 0.3);
  const stones = layerOf(SIZE, (texel) =>
    Math.max(stoneAt(cobbles, texel, 0.3), 0.45 * stoneAt(pebbles, texel, -lumps[texel])),
  );
  const heights = layerOf(SIZE, (texel) => 0.45 * lumps[texel] + 0.06 * grit[texel] + 0.7 * stones[texel]);
  const shade = layerOf(
    SIZE,
    (texel) => 0.25 * lumps[texel] + 0.2 * grit[texel] + stones[texel] * (cobbles.facet[texel] - 0.4),
  );
  return packLayers([...slopesOf(heights, 4), shade, heights]);
});

/** Broad variation: two unrelated noises, the tone of each bed down the image, and scattered shrubs. */
export const broadImage = kept(() => {
  const first = noiseLayer({ seed: 21, size: SIZE, cells: [5, 5] }, 6, 0.58);
  const second = noiseLayer({ seed: 22, size: SIZE, cells: [4, 4] }, 3);
  const formations = bedTones(28, SIZE, 24);
  const members = bedTones(24, SIZE, 4);
  const beds = layerOf(SIZE, (texel) => {
    const row = Math.floor(texel / SIZE);
    return 0.6 * toneAt(formations, row + 2 * second[texel]) + (0.4 + 0.3 * second[texel]) * toneAt(members, row);
  });
  const plants = cellLayers({ seed: 25, size: SIZE, cells: [36, 36] }, first, 0.6);
  const shrubs = layerOf(SIZE, (texel) => stoneAt(plants, texel, -0.3 - first[texel]));
  return packLayers([first, second, beds, shrubs]);
});

/** The slopes of two unrelated sets of ripples. */
export const rippleImage = kept(() => {
  const long = noiseLayer({ seed: 31, size: SIZE, cells: [6, 9] }, 3, 0.35);
  const short = noiseLayer({ seed: 32, size: SIZE, cells: [10, 8] }, 3, 0.4);
  return packLayers([...slopesOf(long, 9), ...slopesOf(short, 8)]);
});
