// The waves that lift a surface. Drawing and buoyancy read the same numbers.
import { cosDegrees, sinDegrees } from '../../engine/math/trig.js';
import { SURFACE_TILE_METRES } from '../geometry/material.js';

/** Each wave's length as a share of the longest, its turn from their bearing in degrees, and its share of their height. */
const SPECTRUM = [
  [1, 0, 0.2],
  [0.83, 19, 0.16],
  [0.64, -27, 0.135],
  [0.47, 41, 0.09],
  [0.36, -11, 0.07],
  [0.26, -52, 0.05],
] as const;

export const WAVE_COUNT = SPECTRUM.length;
/** No crest or trough lies further from the level than this many times the waves' height. */
export const WAVE_REACH = 0.85;
/** The second harmonic, which sharpens crests and flattens troughs as in a Stokes wave. */
const SHARPNESS = 0.2;
const GRAVITY = 9.81;
const LONGEST_METRES = { least: 6, forEachMetre: 26 } as const;
/** Radians a metre of a wave that repeats once in a tile. */
const ONE_REPEAT = (2 * Math.PI) / SURFACE_TILE_METRES;

/** For each wave: its radians a metre along x and z, its amplitude, and its radians a second. */
export function wavesOf(height: number, bearing: number): number[] {
  const longest = LONGEST_METRES.least + LONGEST_METRES.forEachMetre * height;
  return SPECTRUM.flatMap(([length, turn, share]) => {
    const repeats = SURFACE_TILE_METRES / (longest * length);
    const alongX = ONE_REPEAT * Math.round(repeats * sinDegrees(bearing + turn));
    const alongZ = ONE_REPEAT * Math.round(-repeats * cosDegrees(bearing + turn));
    return [alongX, alongZ, share * height, Math.sqrt(GRAVITY * Math.sqrt(alongX * alongX + alongZ * alongZ))];
  });
}

/** Metres above the level. */
export function waveHeightAt(waves: readonly number[], x: number, z: number, time: number): number {
  let height = 0;
  for (let at = 0; at < waves.length; at += 4) {
    const degrees = (waves[at] * x + waves[at + 1] * z - waves[at + 3] * time) * (180 / Math.PI);
    height += waves[at + 2] * (cosDegrees(degrees) + SHARPNESS * cosDegrees(2 * degrees));
  }
  return height;
}

/** Reads the waves from the first of `parameters`. */
export const WAVES_WGSL = /* wgsl */ `
// The slope along x and z, and the height, of the waves that samples so many metres apart can show.
fn waterWavesAt(place: vec2f, time: f32, spacing: f32) -> vec3f {
  var sum = vec3f(0.0);
  for (var index = 0; index < ${WAVE_COUNT}; index++) {
    let wave = parameters[index];
    let amplitude = wave.z * (1.0 - smoothstep(0.7, 1.6, spacing * length(wave.xy)));
    let phase = dot(wave.xy, place) - wave.w * time;
    let turn = vec2f(cos(phase), sin(phase));
    let slope = -turn.y * (1.0 + ${4 * SHARPNESS} * turn.x);
    sum += amplitude * vec3f(wave.xy * slope, turn.x + ${SHARPNESS} * (2.0 * turn.x * turn.x - 1.0));
  }
  return sum;
}
`;
