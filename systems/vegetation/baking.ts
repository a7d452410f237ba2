import { boulderSettings } from '../../assets/biomes/boulders.js';
import { type BiomeOptions, type BiomeSource, loadBiome } from '../../assets/biomes/load.js';
import type { BiomeSettings } from '../../assets/biomes/schema.js';
import { forestSettings } from '../../assets/plants/forest.js';
import { loadPlants } from '../../assets/plants/load-plants.js';
import { isTree } from '../../assets/plants/placement.js';
import { inStandardForm, isWaters, type LevelWater } from '../../assets/terrain/waters.js';
import type { ChunkLayer } from '../../components/chunk-layers.js';
import { check } from '../../engine/check/check.js';
import { boulders, plants } from './plant-layer.js';

/** What `biomeLayers` takes. */
export interface BiomeLayerOptions extends BiomeOptions {
  /** Those that the game will have. No tree stands under them. */
  readonly waters?: readonly LevelWater[];
}

/** A bake does not use them, but the game would refuse the biome for one. */
async function checkGroundMaps({ ground }: BiomeSettings): Promise<void> {
  for (const { maps } of Object.values(ground)) {
    if (maps) await (await import('../../assets/ground/layer-images.js')).loadMaps(maps);
  }
}

/** A biome's chunk layers, for `bakeWorld`. A game with the same `Biome` and `Water` streams them from the files. */
export async function biomeLayers(
  source: BiomeSource,
  { waters = [], ...options }: BiomeLayerOptions = {},
): Promise<ChunkLayer[]> {
  check('biomeLayers(): waters', waters, isWaters);
  const biome = { ...(await loadBiome(source, options)), waters: inStandardForm(waters) };
  await checkGroundMaps(biome.settings);
  const kinds = (await loadPlants(biome.settings, false)).map(({ kind }) => kind).filter(isTree);
  const rocks = boulderSettings(biome);
  return [{ ...plants, settings: forestSettings(biome, kinds) }, ...(rocks ? [{ ...boulders, settings: rocks }] : [])];
}
