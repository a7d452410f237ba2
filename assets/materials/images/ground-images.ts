import { smoothstep } from '../../../engine/math/scalar.js';
import type { Pixels } from '../../geometry/material.js';
import { bedTones, toneAt } from './beds.js';
import { type Cells, cellLayers } from './cells.js';
import { layerOf, noiseLayer, packLayers, slopesOf } from './layers.js';

const SIZE = 256;
const PAVEMENT_SIZE = 512;
/** From the top of the column down: a pale cap, dark shales, a warm wall, and red beds at its foot. */
const FORMATION_TONES = [0.3, 0.2, 0.6, 0.7, 0.4, -0.35, -0.2, 0.4, 0.2, 0.05, -0.1, -0.55, 0.2, -0.3, 0.05, -0.6];

/** The height, from 0 to 1, of a stone in those cells whose tone is above `rarity`. */
function stoneAt({ tone, fromMiddle, fromBorder }: Cells, texel: number, rarity: number): number {
  const radius = 0.55 * smoothstep(rarity, 1.2, tone[texel]);
  return smoothstep(0, 0.22, Math.min(radius - fromMiddle[texel], fromBorder[texel]));
}

/** Stony soil from above: its slope across and down, its shade, and its height. */
export function paintSoil(): Pixels {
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
    (texel) => 0.25 * lumps[texel] + 0.2 * grit[texel] + stones[texel] * (0.5 * cobbles.tilt[0][texel] - 0.3),
  );
  return packLayers([...slopesOf(heights, 4), shade, heights]);
}

/** Bedrock that floods have swept bare: slabs that flake off in thin leaves. Its channels are those of `paintSoil`. */
export function paintPavement(): Pixels {
  const size = PAVEMENT_SIZE;
  const swell = noiseLayer({ seed: 41, size, cells: [5, 7] }, 6, 0.52);
  const grain = noiseLayer({ seed: 42, size, cells: [48, 48] }, 3, 0.8);
  const slabs = cellLayers({ seed: 43, size, cells: [9, 13] }, swell, 0.22);
  const joints = layerOf(
    size,
    (texel) => smoothstep(0.06, 0, slabs.fromBorder[texel]) * smoothstep(-0.5, 0.2, swell[texel]),
  );
  const leaves = layerOf(size, (texel) => 5 * (swell[texel] + 0.35 * slabs.tone[texel]));
  const risers = layerOf(size, (texel) => smoothstep(0.62, 1, leaves[texel] - Math.floor(leaves[texel])));
  const heights = layerOf(
    size,
    (texel) => (Math.floor(leaves[texel]) + risers[texel]) / 6 + 0.025 * grain[texel] - 0.35 * joints[texel],
  );
  const shade = layerOf(size, (texel) => {
    const edges = 1.3 * risers[texel] * (1 - risers[texel]) + joints[texel];
    return 0.2 + 0.2 * slabs.tone[texel] + 0.22 * grain[texel] + 0.2 * heights[texel] - edges;
  });
  return packLayers([...slopesOf(heights, 5), shade, heights]);
}

/** Broad variation: two unrelated noises, the tone of each bed down the image, and scattered shrubs. */
export function paintBroad(): Pixels {
  const first = noiseLayer({ seed: 21, size: SIZE, cells: [5, 5] }, 6, 0.58);
  const second = noiseLayer({ seed: 22, size: SIZE, cells: [4, 4] }, 3);
  const formations = new Float32Array(SIZE).map(
    (_, row) => FORMATION_TONES[Math.floor((row * FORMATION_TONES.length) / SIZE)],
  );
  const groups = bedTones(28, SIZE, 11);
  const members = bedTones(24, SIZE, 2.5);
  const beds = layerOf(SIZE, (texel) => {
    const row = Math.floor(texel / SIZE);
    const dipped = row + 2 * second[texel];
    return (
      toneAt(formations, dipped) + 0.3 * toneAt(groups, dipped) + (0.24 + 0.2 * second[texel]) * toneAt(members, row)
    );
  });
  const plants = cellLayers({ seed: 25, size: SIZE, cells: [36, 36] }, first, 0.6);
  const shrubs = layerOf(SIZE, (texel) => stoneAt(plants, texel, -0.3 - first[texel]));
  return packLayers([first, second, beds, shrubs]);
}
