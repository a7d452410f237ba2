import { hash } from './hash.js';
import { mix } from './scalar.js';

function fade(t: number): number {
  return t * t * t * (t * (t * 6 - 15) + 10);
}

function ramp(seed: number, column: number, row: number, x: number, y: number): number {
  const bits = hash(seed, column, row);
  return ((bits >> 16) * x + ((bits << 16) >> 16) * y) / 32768;
}

/** Gradient noise (Perlin 2002) within -1..1, with one feature to a unit. It is the same on every engine. */
export function noise2(seed: number, x: number, y: number): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const u = x - column;
  const v = y - row;
  const across = fade(u);
  const near = mix(ramp(seed, column, row, u, v), ramp(seed, column + 1, row, u - 1, v), across);
  const far = mix(ramp(seed, column, row + 1, u, v - 1), ramp(seed, column + 1, row + 1, u - 1, v - 1), across);
  return mix(near, far, fade(v));
}

/** Octaves of `noise2`, each twice as fine and half as strong as the last, within -1..1. */
export function fractalNoise2(seed: number, x: number, y: number, octaves: number): number {
  let sum = 0;
  let frequency = 1;
  for (let octave = 0; octave < octaves; octave++) {
    sum += noise2(seed + octave, x * frequency, y * frequency) / frequency;
    frequency *= 2;
  }
  return sum / (2 - 2 / frequency);
}
