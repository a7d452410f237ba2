import { ScarpError } from '../../engine/errors.js';
import type { TerrainPalette } from './looks.js';

/** The value of an option that runs from 0 to 1. */
export function checkedShare(name: string, value: number): number {
  if (value >= 0 && value <= 1) return value;
  throw new ScarpError('bad-usage', `A material's ${name} must be from 0 to 1, not ${value}.`);
}

/** A palette's numbers are written into its shader, where a bad one would be reported as a syntax error. */
export function checkedPalette(palette: TerrainPalette): TerrainPalette {
  const { soil, scree, grass, shrubs } = palette;
  for (const [name, color] of Object.entries({
    soil,
    scree,
    'lush grass': grass?.[0],
    'dry grass': grass?.[1],
    shrubs,
  })) {
    if (color?.length === 3 && color.every(Number.isFinite)) continue;
    throw new ScarpError('bad-usage', `A palette's ${name} must be a linear colour of three numbers, not ${color}.`);
  }
  checkedShare('grassCover', palette.grassCover);
  checkedShare('grassLine', palette.grassLine);
  return palette;
}
