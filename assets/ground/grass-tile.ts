// The heights and the weights of the kinds of grass in one small square, as the shader that sows them reads them.
import type { Region } from '../../engine/math/types.js';
import type { Habitat } from '../biomes/habitat.js';
import type { GrassSettings } from './schema.js';

/** A tile has a sample every metre, and shares those on its edges with its neighbours. */
export const GRASS_TILE_METRES = 16;
export const GRASS_TILE_SAMPLES = GRASS_TILE_METRES + 1;
/** A sample is a 32-bit height, and a byte for each of eight kinds. */
export const GRASS_SAMPLE_WORDS = 3;
export const GRASS_TILE_WORDS = GRASS_SAMPLE_WORDS * GRASS_TILE_SAMPLES ** 2;
/** A camera has this many tiles along a side, which wrap round as it moves. */
export const GRASS_WINDOW_TILES = 16;
/** The height of a void. */
export const NO_GROUND = -1e9;

/** The habitat is that of the region. */
export function buildGrassTile(
  habitat: Habitat,
  kinds: readonly GrassSettings[],
  { minX, minZ }: Region,
): Float32Array {
  const words = new Float32Array(GRASS_TILE_WORDS);
  const bytes = new Uint8Array(words.buffer);
  const rules = kinds.map(({ where }) => habitat.compile(where));
  for (let sample = 0; sample < GRASS_TILE_SAMPLES ** 2; sample++) {
    const at = GRASS_SAMPLE_WORDS * sample;
    const hasGround = habitat.moveTo(
      minX + (sample % GRASS_TILE_SAMPLES),
      minZ + Math.floor(sample / GRASS_TILE_SAMPLES),
    );
    words[at] = hasGround ? habitat.height : NO_GROUND;
    const room = hasGround ? 1 - habitat.cleared : 0;
    for (let kind = 0; kind < rules.length && room > 0; kind++)
      bytes[4 * (at + 1) + kind] = 255 * room * rules[kind]() + 0.5;
  }
  return words;
}
