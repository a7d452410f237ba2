import { CliffPatch, ReflectionProbeVolume, Sky, Terrain, Transform, type Vec3, Water } from 'scarp';
import { describeCanyon } from 'scarp/terrain';
import { addCrowd } from './crowd.js';
import { dressRiverside } from './riverside.js';
import type { Scene, SceneOptions } from './scene.js';
import { directionOf, groundOf, spawnFlyingCamera, spawnSun, terrainPlugins } from './stagecraft.js';

const SEED = 3;
const EYE: Vec3 = [1203, 3.4, 1570];
const GAZE: Vec3 = [1165, 55, 1000];
const CROWD: Vec3 = [1214, 0, 1520];

/** The default scene: a generated canyon, with a river, wet ground and a crowd. */
export function canyon({ cliffs, agents = 60 }: SceneOptions): Scene {
  return {
    plugins: terrainPlugins,
    async setup(app) {
      const { world } = app;
      const layout = describeCanyon({ seed: SEED });
      world.spawn(Terrain({ seed: SEED, wetness: 0.4 }));
      world.spawn(CliffPatch({ style: 'sandstone', ...cliffs }));
      world.spawn(Transform({ position: [0, layout.waterLevel, 0] }), Water({ ripples: 0.15 }));
      world.spawn(Sky());
      spawnSun(world, directionOf(163, 13));
      spawnFlyingCamera(world, EYE, GAZE);
      world.spawn(
        Transform({ position: [1190, 150, 1400] }),
        ReflectionProbeVolume({ size: [400, 320, 1100], blend: 100, captureOffset: [0, -144, 130] }),
      );
      dressRiverside(world, await groundOf(app), layout, [EYE[0], EYE[2]]);
      addCrowd(app, { count: agents, around: CROWD, radius: 30 });
    },
  };
}
