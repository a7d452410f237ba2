import { Camera, CliffPatch, DirectionalLight, Sky, Terrain, Transform, type Vec3, Water } from 'scarp';
import { describeCanyon } from 'scarp/terrain';
import { setAtmosphere } from './atmosphere.js';
import { plant } from './biome.js';
import type { Scene, SceneOptions } from './scene.js';
import { directionOf, groundOf, spawnFlyingCamera, spawnSun, terrainPlugins } from './setup.js';
import { addCrowd } from './wanderers.js';

// The shot is composed for this seed: from the east bank, up the river to a butte.
const SEED = 3;
const EYE: Vec3 = [1242, 3.6, 1698];
const GAZE: Vec3 = [1118, 46, 1000];
const CARAVAN = { around: [1248, 0, 1668], toward: [1210, 0, 1580], radius: 7 } as const;
/** Behind the camera and along the valley, which is the only way that a low sun reaches the floor. */
const TOWARDS_SUN = directionOf(165, 8.8);

/** The default scene: a generated canyon in low sun, with a river, wet stone and a crowd. */
export function canyon({ cliffs, biome = 'desert', agents = 60 }: SceneOptions): Scene {
  return {
    plugins: terrainPlugins,
    async setup(app) {
      const { world } = app;
      const layout = describeCanyon({ seed: SEED });
      world.spawn(Terrain({ seed: SEED, wetness: 0.22 }));
      world.spawn(CliffPatch({ style: 'sandstone', ...cliffs }));
      world.spawn(
        Transform({ position: [0, layout.waterLevel, 0] }),
        Water({ color: [0.02, 0.07, 0.055], ripples: 0.18 }),
      );

      world.spawn(Sky({ haze: 3, clouds: 0.48, rotation: 24 }));
      world.set(spawnSun(world, TOWARDS_SUN), DirectionalLight, { intensity: 9, color: [1, 0.95, 0.7] });
      setAtmosphere(world, {
        exposure: 0.92,
        contrast: 1.44,
        saturation: 0.94,
        fog: 2.3e-4,
        fogHeight: 300,
        fogTint: [1.25, 1.05, 0.8],
      });
      world.set(spawnFlyingCamera(world, EYE, GAZE), Camera, { fieldOfView: 51 });

      plant(world, biome, [EYE, CARAVAN.around], 3);
      await groundOf(app);
      addCrowd(app, { count: agents, ...CARAVAN });
    },
  };
}
