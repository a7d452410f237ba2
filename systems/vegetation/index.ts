export { type BiomeInputs, Habitat, habitatReach, type Weigh } from '../../assets/biomes/habitat.js';
export type { BiomeImage } from '../../assets/biomes/images.js';
export {
  type BiomeOptions,
  type BiomeSource,
  type LoadedBiome,
  loadBiome,
  resolveBiome,
} from '../../assets/biomes/load.js';
export { BIOME_NAMES, type BiomeName } from '../../assets/biomes/names.js';
export type { ClearedArea, MarkedArea, Outline } from '../../assets/biomes/outlines.js';
export type { PaintBrush, PaintTiles } from '../../assets/biomes/paint.js';
export type { Band, ImageRule, Measures, PatchRule, Rule } from '../../assets/biomes/rule.js';
export type { BiomeSettings, BiomeSpec, BoulderSettings, PlantSettings } from '../../assets/biomes/schema.js';
export { suggestSeaLevel } from '../../assets/biomes/sea.js';
export { suggestBiome } from '../../assets/biomes/suggest.js';
export type { EdgeSettings } from '../../assets/edges/layout.js';
export { GroundCover } from '../../assets/ground/cover.js';
export {
  GRASS_FORMS,
  GROUND_PATTERNS,
  type GrassForm,
  type GrassSettings,
  type GroundLayerSettings,
  type GroundMaps,
  type GroundPattern,
} from '../../assets/ground/schema.js';
export type { Tree } from '../../assets/plants/forest.js';
export { PLANT_FORMS, type PlantForm } from '../../assets/plants/forms.js';
export { watersOf } from './areas.js';
export { type BiomeLayerOptions, biomeLayers } from './baking.js';
export { vegetation } from './plugin.js';
export { type TreeQueries, Trees } from './trees.js';
