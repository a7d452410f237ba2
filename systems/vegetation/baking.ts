import { type BiomeOptions, type BiomeSource, loadBiome } from '../../assets/biomes/load.js';
import { forestSettings } from '../../assets/plants/forest.js';
import { loadPlants } from '../../assets/plants/load-plants.js';
import { isTree } from '../../assets/plants/placement.js';
import type { ChunkLayer } from '../../components/chunk-layers.js';
import { plants } from './plant-layer.js';

/** A biome's chunk layers, for `bakeWorld`. A game with the same `Biome` streams them from the files. */
export async function biomeLayers(source: BiomeSource, options: BiomeOptions = {}): Promise<ChunkLayer[]> {
  const biome = await loadBiome(source, options);
  const kinds = (await loadPlants(biome.settings, false)).map(({ kind }) => kind).filter(isTree);
  return [{ ...plants, settings: forestSettings(biome, kinds) }];
}
