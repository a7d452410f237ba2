import type { Vec2 } from '../../../engine/math/types.js';
import type { HeightField } from '../height-field.js';
import { RIVER_HALF_WIDTH, shapeCanyon, WATER_LEVEL } from './canyon.js';
import { type GenerateOptions, siteOf } from './options.js';
import { traceRiver } from './river.js';
import { rainOn } from './runoff.js';
import { seedsOf } from './seeds.js';

export type { GenerateOptions } from './options.js';

/** What a scene needs in order to place things in a generated canyon. All in metres. */
export interface CanyonLayout {
  /** The length of each side of the map. */
  readonly extent: number;
  /** The river is level: one `Water` at this height fills it, and floods nothing else. */
  readonly waterLevel: number;
  /** The x and z of the river's middle, every 16 m, from the map's edge at z = 0 to the opposite one. */
  readonly river: readonly Vec2[];
  /** From bank to bank, on average. */
  readonly riverWidth: number;
}

/** The layout of the canyon that `generateTerrain` makes from the same options, without the work of making it. */
export function describeCanyon(options: GenerateOptions = {}): CanyonLayout {
  const { seed, extent } = siteOf(options);
  const onMap = (point: Vec2): boolean => point.every((metres) => metres >= 0 && metres <= extent);
  const river = traceRiver(seedsOf(seed).river, extent).filter(onMap);
  return { extent, waterLevel: WATER_LEVEL, river, riverWidth: 2 * RIVER_HALF_WIDTH };
}

/** A stratified canyon with a river on its floor. The same options give the same bytes on every JavaScript engine. */
export function generateTerrain(options: GenerateOptions = {}): HeightField {
  const site = siteOf(options);
  const { size, cellSize } = site;
  const heightOf = shapeCanyon(site);
  const heights = new Float32Array(size * size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      heights[row * size + column] = heightOf(column * cellSize, row * cellSize);
    }
  }
  const field: HeightField = { width: size, height: size, cellSize: [cellSize, cellSize], heights };
  rainOn(field, seedsOf(site.seed).rain, WATER_LEVEL + 1.5);
  return field;
}
