// Square layers of numbers that repeat both ways, from which the materials' images are composed.
import { hashUnit } from '../../../engine/math/hash.js';
import { clamp, mix } from '../../../engine/math/scalar.js';
import type { Vec2 } from '../../../engine/math/types.js';
import type { Pixels } from '../../geometry/material.js';

export type Layer = Float32Array;

export interface Pattern {
  readonly seed: number;
  /** Texels along each side: a power of two. */
  readonly size: number;
  /** Features across and down. */
  readonly cells: Vec2;
}

export const sideOf = (layer: Layer): number => Math.sqrt(layer.length);

/** A layer with `valueAt(texel)` in each texel. */
export function layerOf(size: number, valueAt: (texel: number) => number): Layer {
  const layer = new Float32Array(size * size);
  for (let texel = 0; texel < layer.length; texel++) layer[texel] = valueAt(texel);
  return layer;
}

/** One number from -1 to 1 for each of a pattern's cells. */
export function cellValues({ seed, cells }: Pattern, purpose: number): Float32Array {
  return new Float32Array(cells[0] * cells[1]).map((_, cell) => 2 * hashUnit(seed, cell, purpose) - 1);
}

function addGradientNoise(layer: Layer, pattern: Pattern, strength: number): void {
  const { size } = pattern;
  const [columns, rows] = pattern.cells;
  const tiltX = cellValues(pattern, 1);
  const tiltY = cellValues(pattern, 2);
  for (let y = 0; y < size; y++) {
    const row = Math.floor((y * rows) / size);
    const v = (y * rows) / size - row;
    const above = row * columns;
    const below = ((row + 1) % rows) * columns;
    const down = v * v * (3 - 2 * v);
    for (let column = 0, x = 0; column < columns; column++) {
      // Between two lattice lines, a row of texels blends just two straight ramps.
      const next = (column + 1) % columns;
      const leftTilt = mix(tiltX[above + column], tiltX[below + column], down);
      const leftLevel = mix(tiltY[above + column] * v, tiltY[below + column] * (v - 1), down);
      const rightTilt = mix(tiltX[above + next], tiltX[below + next], down);
      const rightLevel = mix(tiltY[above + next] * v, tiltY[below + next] * (v - 1), down);
      for (; x * columns < (column + 1) * size; x++) {
        const u = (x * columns) / size - column;
        const value = mix(leftLevel + leftTilt * u, rightLevel + rightTilt * (u - 1), u * u * (3 - 2 * u));
        layer[y * size + x] += strength * value;
      }
    }
  }
}

/** Octaves of gradient noise, mostly within -1..1. Each is twice as fine as the last, and `gain` times as strong. */
export function noiseLayer(pattern: Pattern, octaves: number, gain = 0.5): Layer {
  const layer = new Float32Array(pattern.size * pattern.size);
  let strength = 1.7;
  for (let octave = 0; octave < octaves; octave++) {
    const [columns, rows] = pattern.cells.map((count) => Math.min(count << octave, pattern.size / 2));
    addGradientNoise(layer, { ...pattern, seed: 64 * pattern.seed + octave, cells: [columns, rows] }, strength);
    strength *= gain;
  }
  return layer;
}

/** The rise to the next texel across and down, times `gain`. */
export function slopesOf(heights: Layer, gain: number): [across: Layer, down: Layer] {
  const size = sideOf(heights);
  const last = size - 1;
  const beside = (texel: number, step: number): number => heights[(texel & ~last) | ((texel + step) & last)];
  const under = (texel: number, step: number): number => heights[(texel + step * size) & (heights.length - 1)];
  return [
    layerOf(size, (texel) => (gain * (beside(texel, 1) - beside(texel, -1))) / 2),
    layerOf(size, (texel) => (gain * (under(texel, 1) - under(texel, -1))) / 2),
  ];
}

/** The byte of a value from -1 to 1. Zero is 128, exactly. */
export const signedByte = (value: number): number => Math.round(128 + 127 * clamp(value, -1, 1));

/** Four layers as the channels of an image. */
export function packLayers(channels: readonly [Layer, Layer, Layer, Layer]): Pixels {
  const size = sideOf(channels[0]);
  const data = new Uint8Array(4 * size * size);
  channels.forEach((layer, channel) => {
    for (let texel = 0; texel < layer.length; texel++) data[4 * texel + channel] = signedByte(layer[texel]);
  });
  return { width: size, height: size, data };
}
