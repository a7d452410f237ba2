import { type Pixels, SURFACE_TILE_METRES } from '../geometry/material.js';
import { signedByte } from './images/layers.js';

/** An artist's images for rock or ground. They must repeat both ways. */
export interface SurfaceTexture {
  /** In sRGB. It takes the place of the built-in colours. */
  readonly color: Pixels;
  /** A tangent-space normal map, with green up as in glTF. */
  readonly normal?: Pixels;
  /** The metres that one repeat covers. Default: 4. */
  readonly size?: number;
}

const LEVEL = signedByte(0);
const FLAT: Pixels = { width: 1, height: 1, data: new Uint8Array(4).fill(LEVEL) };
/** The steepest rise over run that a slope image holds. */
export const MAX_SLOPE = 2;

/** Repeats in each metre, rounded so that the pattern carries on unbroken when `SurfaceInput.tiled` wraps. */
export function frequencyOf({ size = 4 }: SurfaceTexture): number {
  return Math.round(SURFACE_TILE_METRES / size) / SURFACE_TILE_METRES;
}

function writeSlopes(normals: Pixels, slopes: Pixels, channel: number): void {
  for (let y = 0; y < slopes.height; y++) {
    const row = Math.floor((y * normals.height) / slopes.height);
    for (let x = 0; x < slopes.width; x++) {
      const from = 4 * (row * normals.width + Math.floor((x * normals.width) / slopes.width));
      const to = 4 * (y * slopes.width + x) + channel;
      const run = MAX_SLOPE * Math.max(normals.data[from + 2] - LEVEL, 1);
      slopes.data[to] = signedByte((LEVEL - normals.data[from]) / run);
      slopes.data[to + 1] = signedByte((normals.data[from + 1] - LEVEL) / run);
    }
  }
}

const packedPairs = new WeakMap<Pixels, WeakMap<Pixels, Pixels>>();

/** Two normal maps as slopes in one image, rock first, since a surface function has only four images. */
export function slopeImage(rock: Pixels = FLAT, ground: Pixels = FLAT): Pixels {
  const withRock = packedPairs.get(rock) ?? new WeakMap<Pixels, Pixels>();
  packedPairs.set(rock, withRock);
  const known = withRock.get(ground);
  if (known) return known;
  const width = Math.max(rock.width, ground.width);
  const height = Math.max(rock.height, ground.height);
  const slopes = { width, height, data: new Uint8Array(4 * width * height) };
  writeSlopes(rock, slopes, 0);
  writeSlopes(ground, slopes, 2);
  withRock.set(ground, slopes);
  return slopes;
}
