export type { SurfaceTexture } from './artist-textures.js';
export {
  type RockMaterialOptions,
  rockMaterial,
  type TerrainMaterialOptions,
  type TerrainTextures,
  terrainMaterial,
  type WetOptions,
} from './land.js';
export { PALETTES, type PaletteName, type RockKind, type TerrainPalette } from './looks.js';
export { type WaterMaterialOptions, waterMaterial } from './water.js';
