import { CliffPatch, ReflectionProbeVolume, Sky, Terrain, Transform, type Vec3, Water } from 'scarp';
import { describeCanyon, heightAt } from 'scarp/terrain';
import { addCrowd } from './crowd.js';
import type { Scene, SceneOptions } from './scene.js';
import { directionOf, groundOf, spawnFlyingCamera, spawnSun, terrainPlugins } from './stagecraft.js';

const SEED = 1;

/** The default scene: a generated canyon, with a river, wet ground and a crowd. */
export function canyon({ cliffs, agents = 60 }: SceneOptions): Scene {
  return {
    plugins: terrainPlugins,
    async setup(app) {
      const { world } = app;
      const { river, waterLevel, riverWidth } = describeCanyon({ seed: SEED });
      world.spawn(Terrain({ seed: SEED, wetness: 0.7 }));
      world.spawn(CliffPatch({ style: 'sandstone', ...cliffs }));
      world.spawn(Transform({ position: [0, waterLevel, 0] }), Water());
      world.spawn(Sky());
      spawnSun(world, directionOf(240, 22));

      const field = await groundOf(app);
      const middle = river.length >> 1;
      const [x, z] = river[middle];
      const [aheadX, aheadZ] = river[middle + 10];
      const bank: Vec3 = [x + riverWidth, heightAt(field, x + riverWidth, z + 30), z + 30];
      spawnFlyingCamera(world, [x, waterLevel + 8, z], [aheadX, waterLevel + 25, aheadZ]);
      world.spawn(
        Transform({ position: [x, waterLevel + 60, z] }),
        ReflectionProbeVolume({ size: [400, 160, 600], blend: 60, captureOffset: [0, -45, 0] }),
      );
      addCrowd(app, { count: agents, around: bank, radius: 40 });
    },
  };
}
