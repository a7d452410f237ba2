import { hashUnit } from '../../../engine/math/hash.js';
import { smoothstep } from '../../../engine/math/scalar.js';
import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';
import type { Pixels } from '../../geometry/material.js';
import { cellLayers } from './cells.js';
import { type Layer, layerOf, noiseLayer, packLayers } from './layers.js';

const SIZE = 256;
/** The ripples' image holds about this many waves across. */
export const RIPPLES_ACROSS = 14;
/** Its shortest waves number this many across. */
const MOST_WAVES = 36;
/** The standard deviation of its slope along u. */
export const RIPPLE_DEVIATION = 0.27;

const COSINES = Float32Array.from({ length: SIZE }, (_, step) => cosDegrees((360 * step) / SIZE));
const SINES = Float32Array.from({ length: SIZE }, (_, step) => sinDegrees((360 * step) / SIZE));

/** The steepness of the wave that repeats so many times across and down. Most run along u. */
function steepnessOf(across: number, down: number): number {
  const waves = Math.sqrt(across * across + down * down);
  const band = smoothstep(0.4 * RIPPLES_ACROSS, RIPPLES_ACROSS, waves) * smoothstep(MOST_WAVES, RIPPLES_ACROSS, waves);
  return (band * (0.15 + (across * across) / (waves * waves)) * (0.3 + hashUnit(31, across, down))) / waves;
}

/** The real and imaginary parts of a sum of waves' slopes, along u or along v. It is a Fourier transform, an axis at a time. */
function sumSlopes(axis: 0 | 1): [Layer, Layer] {
  const [real, imaginary] = [0, 1].map(() => new Float32Array(SIZE * SIZE));
  for (let across = 1; across < MOST_WAVES; across++) {
    const [columnReal, columnImaginary] = [0, 1].map(() => new Float32Array(SIZE));
    for (let down = -MOST_WAVES; down <= MOST_WAVES; down++) {
      const slope = (steepnessOf(across, down) * [across, down][axis]) / Math.sqrt(across * across + down * down);
      const phase = Math.floor(SIZE * hashUnit(32, across, down));
      for (let row = 0; row < SIZE; row++) {
        columnReal[row] += slope * COSINES[(phase + down * row) & (SIZE - 1)];
        columnImaginary[row] += slope * SINES[(phase + down * row) & (SIZE - 1)];
      }
    }
    for (let row = 0, texel = 0; row < SIZE; row++) {
      for (let column = 0; column < SIZE; column++, texel++) {
        const turn = (across * column) & (SIZE - 1);
        real[texel] += columnReal[row] * COSINES[turn] - columnImaginary[row] * SINES[turn];
        imaginary[texel] += columnReal[row] * SINES[turn] + columnImaginary[row] * COSINES[turn];
      }
    }
  }
  return [real, imaginary];
}

/**
 * The slopes of a band of random waves, and the same a quarter of a period later. A mix of the two by cosine and sine
 * makes each wave travel its own way, from one lookup.
 */
export function paintRipples(): Pixels {
  const [[u, laterU], [v, laterV]] = [sumSlopes(0), sumSlopes(1)];
  const gain = RIPPLE_DEVIATION / Math.sqrt(u.reduce((sum, slope) => sum + slope * slope, 0) / u.length);
  const scaled = (layer: Layer): Layer => layer.map((slope) => gain * slope);
  return packLayers([scaled(u), scaled(v), scaled(laterU), scaled(laterV)]);
}

/** How long foam lasts at each point, which is longest on the walls between bubbles; and three unrelated noises. */
export function paintFoam(): Pixels {
  const blotches = noiseLayer({ seed: 33, size: SIZE, cells: [6, 6] }, 5, 0.62);
  const grain = noiseLayer({ seed: 34, size: SIZE, cells: [48, 48] }, 2, 0.8);
  const broad = noiseLayer({ seed: 35, size: SIZE, cells: [4, 4] }, 4, 0.55);
  const holes = cellLayers({ seed: 36, size: SIZE, cells: [11, 11] }, blotches, 0.7);
  const bubbles = cellLayers({ seed: 37, size: SIZE, cells: [31, 31] }, blotches, 0.9);
  const lace = layerOf(SIZE, (texel) => {
    const walls = 1.3 * holes.fromMiddle[texel] + 0.7 * bubbles.fromMiddle[texel];
    return walls - 0.85 + 0.45 * blotches[texel] + 0.22 * grain[texel];
  });
  return packLayers([lace, blotches, broad, grain]);
}
