export type { SurfaceTexture } from './artist-textures.js';
export type { PaletteName, RockKind } from './kinds.js';
export {
  type RockMaterialOptions,
  rockMaterial,
  type TerrainMaterialOptions,
  type TerrainTextures,
  terrainMaterial,
  type WetOptions,
} from './land.js';
export { PALETTES, type TerrainPalette } from './looks.js';
export { type WaterMaterialOptions, waterMaterial } from './water.js';
