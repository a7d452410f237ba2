import { hash } from './hash.js';
import { mix } from './scalar.js';

function fade(t: number): number {
  return t * t * t * (t * (t * 6 - 15) + 10);
}

function ramp(bits: number, x: number, y: number): number {
  return ((bits >> 16) * x + ((bits << 16) >> 16) * y) / 32768;
}

const REMEMBERED_CELLS = 64;
const CELL = { seed: 0, column: 1, row: 2, corners: 3, stride: 8 } as const;
/**
 * The last lattice cell of each of some seeds, with its corners' hashes. Noise is mostly sampled in small steps, so the
 * next sample of a seed seldom needs any hashing.
 */
const cells = new Float64Array(REMEMBERED_CELLS * CELL.stride).fill(Number.NaN);

function remember(at: number, seed: number, column: number, row: number): void {
  cells[at + CELL.seed] = seed;
  cells[at + CELL.column] = column;
  cells[at + CELL.row] = row;
  for (let corner = 0; corner < 4; corner++) {
    cells[at + CELL.corners + corner] = hash(seed, column + (corner & 1), row + (corner >> 1));
  }
}

/** Gradient noise (Perlin 2002) within -1..1, with one feature to a unit. It is the same on every engine. */
export function noise2(seed: number, x: number, y: number): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const at = (seed & (REMEMBERED_CELLS - 1)) * CELL.stride;
  if (cells[at] !== seed || cells[at + CELL.column] !== column || cells[at + CELL.row] !== row)
    remember(at, seed, column, row);
  const corners = at + CELL.corners;
  const u = x - column;
  const v = y - row;
  const across = fade(u);
  const near = mix(ramp(cells[corners], u, v), ramp(cells[corners + 1], u - 1, v), across);
  const far = mix(ramp(cells[corners + 2], u, v - 1), ramp(cells[corners + 3], u - 1, v - 1), across);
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
