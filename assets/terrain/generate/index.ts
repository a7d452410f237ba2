import type { HeightField } from '../height-field.js';
import { shapeCanyon } from './canyon.js';
import { WATER_LEVEL } from './floor.js';
import { type CanyonOptions, siteOf } from './options.js';
import { rainOn } from './runoff.js';
import { seedsOf } from './seeds.js';

export { type CanyonLayout, describeCanyon } from './layout.js';
export type { CanyonOptions } from './options.js';

/** Rain leaves the river's banks alone, up to this height above the water. */
const BANK_METRES = 1.5;

/** A stratified canyon with a river on its floor. The same options give the same bytes on every JavaScript engine. */
export function generateTerrain(options: CanyonOptions = {}): HeightField {
  const site = siteOf('generateTerrain()', options);
  const { size, cellSize } = site;
  const heightOf = shapeCanyon(site);
  const heights = new Float32Array(size * size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      heights[row * size + column] = heightOf(column * cellSize, row * cellSize);
    }
  }
  const field: HeightField = { width: size, height: size, cellSize: [cellSize, cellSize], heights };
  rainOn(field, seedsOf(site.seed).rain, WATER_LEVEL + BANK_METRES);
  return field;
}
