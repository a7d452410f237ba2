import { CliffPatch, ReflectionProbeVolume, Sky, Terrain, Transform, type Vec3 } from 'scarp';
import { heightAt } from 'scarp/terrain';
import { addCrowd } from './crowd.js';
import type { Scene, SceneOptions } from './scene.js';
import { directionOf, groundOf, spawnFlyingCamera, spawnSun, terrainPlugins } from './stagecraft.js';
import { findViewpoint } from './viewpoint.js';

const EYE_HEIGHT_METRES = 5;
const STEP_BACK_METRES = 25;
/** Light from the side and a little behind shows relief best. */
const SUN_TURN_DEGREES = 115;

/** A heightmap or a baked world after rain, seen from below its best cliffs. */
export function landscape(source: string, { heightmap, cliffs, agents = 60 }: SceneOptions, baked: boolean): Scene {
  return {
    plugins: terrainPlugins,
    async setup(app) {
      const { world } = app;
      world.spawn(Terrain({ source, ...heightmap, wetness: 0.9 }));
      if (!baked) world.spawn(CliffPatch({ style: 'granite', ...cliffs }));
      world.spawn(Sky());

      const field = await groundOf(app);
      const { stand, bearing } = findViewpoint(field);
      const [east, , south] = directionOf(bearing);
      const [x, z] = [stand[0] - east * STEP_BACK_METRES, stand[2] - south * STEP_BACK_METRES];
      const eye: Vec3 = [x, Math.max(stand[1], heightAt(field, x, z) || -Infinity) + EYE_HEIGHT_METRES, z];
      const gaze = directionOf(bearing, 10);
      spawnFlyingCamera(world, eye, [eye[0] + gaze[0], eye[1] + gaze[1], eye[2] + gaze[2]]);
      spawnSun(world, directionOf(bearing + SUN_TURN_DEGREES, 35));

      const reach = 60 * field.cellSize[0];
      const probe = ReflectionProbeVolume({
        size: [reach, reach, reach],
        blend: reach / 4,
        captureOffset: [0, 2 * EYE_HEIGHT_METRES, 0],
      });
      world.spawn(Transform({ position: stand }), probe);
      addCrowd(app, { count: agents, around: stand, radius: 40 });
    },
  };
}
