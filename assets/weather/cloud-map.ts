// Where clouds stand, seen from above. The clouds, their shadows and games all read this one map.
import { mix, smoothstep } from '../../engine/math/scalar.js';
import type { Pixels } from '../geometry/material.js';
import { cellLayers } from '../materials/images/cells.js';
import { type Layer, layerOf, noiseLayer } from '../materials/images/layers.js';

/** Its first channel must fit in a uniform buffer, with room to spare. */
export const CLOUD_MAP_SIZE = 240;
/** The map repeats after this far. */
export const CLOUD_TILE_METRES = 26_000;
/** A cloud's shadow darkens from the first of these heights above the map's threshold to the second. */
export const SHADOW_EDGE = [0.0, 0.2] as const;

/** The heart of a well-grown cloud stands this far above the threshold. */
const SOLID_HEIGHT = 0.42;
const RANK_STEPS = 2048;

let map: Pixels | undefined;

/** Each value's place among all of them, from 0 to 1, so that a threshold leaves a known share above it. */
function ranked(layer: Layer): Layer {
  const low = layer.reduce((a, b) => Math.min(a, b));
  const high = layer.reduce((a, b) => Math.max(a, b));
  const steps = Uint16Array.from(layer, (value) => ((RANK_STEPS - 1) * (value - low)) / (high - low));
  const below = new Float32Array(RANK_STEPS);
  for (const step of steps) below[step]++;
  for (let step = 1; step < RANK_STEPS; step++) below[step] += below[step - 1];
  return Float32Array.from(steps, (step) => below[step] / layer.length);
}

/** Red is where clouds come first, green how tall they grow, blue the streaks of cirrus, and alpha its sheets. */
export function cloudMap(): Pixels {
  if (map) return map;
  const size = CLOUD_MAP_SIZE;
  const ragged = noiseLayer({ seed: 51, size, cells: [20, 20] }, 3, 0.55);
  const fronts = noiseLayer({ seed: 52, size, cells: [3, 4] }, 2);
  const large = cellLayers({ seed: 53, size, cells: [8, 8] }, ragged, 0.15);
  const small = cellLayers({ seed: 54, size, cells: [19, 19] }, ragged, 0.2);
  const thermals = layerOf(size, (texel) => {
    return -0.95 * large.fromMiddle[texel] - 0.6 * small.fromMiddle[texel] + 0.17 * ragged[texel] + 0.2 * fronts[texel];
  });
  const heights = noiseLayer({ seed: 55, size, cells: [6, 6] }, 2);
  const streaks = noiseLayer({ seed: 56, size, cells: [4, 18] }, 4, 0.7);
  const sheets = noiseLayer({ seed: 57, size, cells: [3, 3] }, 4);
  const channels = [thermals, heights, streaks, sheets].map(ranked);
  const data = Uint8Array.from({ length: 4 * size * size }, (_, at) => Math.round(255 * channels[at % 4][at >> 2]));
  map = { width: size, height: size, data };
  return map;
}

/** Clouds stand where the map is above this. Their edges are thin, and a whole cover needs depth everywhere. */
export function cloudThreshold(cover: number): number {
  return 1 - cover - 0.06 * smoothstep(0, 0.15, cover) - 0.33 * smoothstep(0.6, 1, cover);
}

/** Multiplies the map's height above the threshold, so that a few clouds are whole ones, and not shreds. */
export function cloudGain(cover: number): number {
  return Math.max(1, SOLID_HEIGHT / Math.max(1 - cloudThreshold(cover), 0.08));
}

/** From 0 to 1: how much of the sunlight is stopped at a point of the map. */
export function cloudShade(cover: number, x: number, z: number): number {
  const { data } = cloudMap();
  const [across, down] = [x, z].map((metres) => (metres / CLOUD_TILE_METRES) * CLOUD_MAP_SIZE - 0.5);
  const [column, row] = [Math.floor(across), Math.floor(down)];
  const wrapped = (index: number): number => ((index % CLOUD_MAP_SIZE) + CLOUD_MAP_SIZE) % CLOUD_MAP_SIZE;
  const at = (east: number, south: number): number =>
    data[4 * (wrapped(row + south) * CLOUD_MAP_SIZE + wrapped(column + east))] / 255;
  const value = mix(mix(at(0, 0), at(1, 0), across - column), mix(at(0, 1), at(1, 1), across - column), down - row);
  return smoothstep(SHADOW_EDGE[0], SHADOW_EDGE[1], cloudGain(cover) * (value - cloudThreshold(cover)));
}
