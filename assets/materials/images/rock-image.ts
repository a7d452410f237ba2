import { smoothstep } from '../../../engine/math/scalar.js';
import type { Vec2 } from '../../../engine/math/types.js';
import type { Pixels } from '../../geometry/material.js';
import { bedTones, toneAt } from './beds.js';
import { cellLayers } from './cells.js';
import { layerOf, noiseLayer, packLayers, slopesOf } from './layers.js';

/** How a kind of rock breaks. Counts are across and down one image. */
interface Fracture {
  readonly blocks: Vec2;
  readonly chips: Vec2;
  /** From 0, massive, to 1, clearly bedded. */
  readonly bedding: number;
}

const SIZE = 512;
/** Joints stand upright, so facets turn sideways more than they lean. */
const FACET_TILT = [0.42, 0.24];

/** A rock face: its slope across and down, its shade, and the streaks that water leaves on it. */
export function paintRock({ blocks: blockCounts, chips: chipCounts, bedding }: Fracture): Pixels {
  const swell = noiseLayer({ seed: 1, size: SIZE, cells: [5, 5] }, 5);
  const grain = noiseLayer({ seed: 2, size: SIZE, cells: [24, 40] }, 4, 0.7);
  const streaks = noiseLayer({ seed: 3, size: SIZE, cells: [14, 2] }, 5, 0.68);
  const blocks = cellLayers({ seed: 4, size: SIZE, cells: blockCounts }, swell, 0.13);
  const chips = cellLayers({ seed: 5, size: SIZE, cells: chipCounts }, swell, 0.4);
  const thickBeds = bedTones(6, SIZE, 26);
  const thinBeds = bedTones(7, SIZE, 4);
  const beds = layerOf(SIZE, (texel) => {
    const row = Math.floor(texel / SIZE) + 3 * swell[texel] + 2.5 * blocks.tone[texel];
    const laminated = smoothstep(-0.5, 0.6, toneAt(thickBeds, row + 90) + swell[texel]);
    return bedding * (0.6 * toneAt(thickBeds, row) + 0.5 * laminated * toneAt(thinBeds, row));
  });
  // Joints open in some places and close in others. A whole net of them would look like paving.
  const cracks = layerOf(
    SIZE,
    (texel) => smoothstep(0.035, 0, blocks.fromBorder[texel]) * smoothstep(-0.1, 0.5, swell[texel] + grain[texel] / 2),
  );
  const heights = layerOf(SIZE, (texel) => 6 * swell[texel] + 0.8 * grain[texel] + 3.2 * beds[texel] - cracks[texel]);
  // Facets tilt without a step between them, since a step would light up as a thin vein.
  const [across, down] = slopesOf(heights, 0.6).map((slopes, axis) =>
    layerOf(
      SIZE,
      (texel) => slopes[texel] + FACET_TILT[axis] * (blocks.tilt[axis][texel] + 0.6 * chips.tilt[axis][texel]),
    ),
  );
  const shade = layerOf(SIZE, (texel) => {
    const patches = 0.14 * blocks.tone[texel] + 0.1 * chips.tone[texel];
    return patches + 0.2 * grain[texel] + 0.3 * beds[texel] - 0.5 * cracks[texel];
  });
  const stains = layerOf(SIZE, (texel) => 0.8 * streaks[texel] + 0.25 * blocks.tone[texel]);
  return packLayers([across, down, shade, stains]);
}
