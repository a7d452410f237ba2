import { is } from '../../engine/check/is.js';
import { isColor, isImage } from '../geometry/checks.js';
import { SURFACE_TILE_METRES } from '../geometry/material.js';
import { isLowToHigh } from '../terrain/checks.js';
import type { SurfaceTexture } from './artist-textures.js';
import { ROCK_KINDS } from './kinds.js';
import { PALETTES, type TerrainPalette } from './looks.js';

const share = is.number({ min: 0, max: 1 });
const rock = is.choice(ROCK_KINDS);

const texture = is.object<SurfaceTexture>(
  { color: isImage, normal: isImage, size: is.number({ above: 0, max: SURFACE_TILE_METRES }) },
  { required: ['color'] },
);

/** A palette's numbers are written into its shader, where a bad one would be reported as a syntax error. */
const palette = is.object<TerrainPalette>(
  {
    rock,
    soil: isColor,
    scree: isColor,
    grass: is.list(isColor, { min: 2, max: 2 }),
    grassCover: share,
    grassLine: share,
    shrubs: isColor,
    heightRange: isLowToHigh,
  },
  { required: ['rock', 'soil', 'scree', 'grass', 'grassCover', 'grassLine', 'shrubs', 'heightRange'] },
);

const shared = { wetness: share, waterLevel: is.number(), textures: is.object({ rock: texture, ground: texture }) };

export const ROCK_MATERIAL_OPTIONS = { ...shared, kind: rock };
export const TERRAIN_MATERIAL_OPTIONS = {
  ...shared,
  rock,
  palette: is.anyOf(is.choice(Object.keys(PALETTES)), palette),
  heightRange: isLowToHigh,
};
