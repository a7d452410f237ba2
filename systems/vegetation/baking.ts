import { type BiomeOptions, type BiomeSource, loadBiome } from '../../assets/biomes/load.js';
import { forestSettings } from '../../assets/plants/forest.js';
import { loadPlants } from '../../assets/plants/load-plants.js';
import { isTree } from '../../assets/plants/placement.js';
import { inStandardForm, isWaters, type LevelWater } from '../../assets/terrain/waters.js';
import type { ChunkLayer } from '../../components/chunk-layers.js';
import { check } from '../../engine/check/check.js';
import { plants } from './plant-layer.js';

/** What `biomeLayers` takes. */
export interface BiomeLayerOptions extends BiomeOptions {
  /** Those that the game will have. No tree stands under them. */
  readonly waters?: readonly LevelWater[];
}

/** A biome's chunk layers, for `bakeWorld`. A game with the same `Biome` and `Water` streams them from the files. */
export async function biomeLayers(
  source: BiomeSource,
  { waters = [], ...options }: BiomeLayerOptions = {},
): Promise<ChunkLayer[]> {
  check('biomeLayers(): waters', waters, isWaters);
  const biome = { ...(await loadBiome(source, options)), waters: inStandardForm(waters) };
  const kinds = (await loadPlants(biome.settings, false)).map(({ kind }) => kind).filter(isTree);
  return [{ ...plants, settings: forestSettings(biome, kinds) }];
}
