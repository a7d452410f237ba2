import { Biomes } from '../../components/biome.js';
import type { Plugin } from '../../engine/app/app.js';
import { BiomeSync } from './biome-sync.js';

/** Loads the world's `Biome`, and grows its plants on the `Terrain`. It needs no GPU. */
export function vegetation(): Plugin {
  return {
    name: 'vegetation',
    requires: ['streaming'],
    setup(app) {
      const biomes = new BiomeSync(app.world, async () => () => undefined);
      app.world.setResource(Biomes, biomes);
      app.addSystem('late', 'vegetation', () => void biomes.update(), { before: ['streaming'] });
      app.addBackgroundWork('vegetation', () => biomes.busy);
    },
  };
}
