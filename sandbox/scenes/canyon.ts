import { CliffPatch, DirectionalLight, ReflectionProbeVolume, Sky, Terrain, Transform, type Vec3, Water } from 'scarp';
import { describeCanyon } from 'scarp/terrain';
import { setAtmosphere } from './atmosphere.js';
import { addCrowd } from './crowd.js';
import { dressRiverside } from './riverside.js';
import type { Scene, SceneOptions } from './scene.js';
import { directionOf, groundOf, spawnFlyingCamera, spawnSun, terrainPlugins } from './stagecraft.js';

const SEED = 3;
const EYE: Vec3 = [1242, 3.6, 1698];
const GAZE: Vec3 = [1125, 58, 1000];
const CROWD: Vec3 = [1249, 0, 1683];
const CROWD_GOAL: Vec3 = [1208, 0, 1570];

/** The default scene: a generated canyon, with a river, wet ground and a crowd. */
export function canyon({ cliffs, agents = 60 }: SceneOptions): Scene {
  return {
    plugins: terrainPlugins,
    async setup(app) {
      const { world } = app;
      const layout = describeCanyon({ seed: SEED });
      world.spawn(Terrain({ seed: SEED, wetness: 0.22 }));
      world.spawn(CliffPatch({ style: 'sandstone', ...cliffs }));
      world.spawn(Transform({ position: [0, layout.waterLevel, 0] }), Water({ ripples: 0.15 }));
      world.spawn(Sky({ haze: 3, clouds: 0.5 }));
      world.set(spawnSun(world, directionOf(165, 8.5)), DirectionalLight, { intensity: 9, color: [1, 0.92, 0.74] });
      setAtmosphere(world, { exposure: 1.35, fog: 2e-4, fogHeight: 300, fogTint: [1.15, 1, 0.85] });
      spawnFlyingCamera(world, EYE, GAZE);
      world.spawn(
        Transform({ position: [1190, 150, 1400] }),
        ReflectionProbeVolume({ size: [400, 320, 1100], blend: 100, captureOffset: [20, -144, 250] }),
      );
      dressRiverside(world, await groundOf(app), layout, [EYE[0], EYE[2]]);
      addCrowd(app, { count: agents, around: CROWD, toward: CROWD_GOAL, radius: 7 });
    },
  };
}
