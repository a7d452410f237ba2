import {
  type App,
  Biomes,
  Camera,
  CliffPatch,
  Ground,
  type HeightField,
  Sky,
  Terrain,
  Transform,
  type Vec3,
  Water,
  Weather,
  type World,
} from 'scarp';
import { mix, smoothstep } from 'scarp/math';
import { localExposure } from 'scarp/render';
import { resolveBiome, suggestBiome, suggestSeaLevel } from 'scarp/vegetation';
import { weather } from 'scarp/weather';
import { setAtmosphere } from './atmosphere.js';
import { keepOpen, plant } from './biome.js';
import type { Scene, SceneOptions } from './scene.js';
import { directionOf, groundOf, patchOf, spawnFlyingCamera, spawnSun, terrainPlugins, untilShaped } from './setup.js';
import { findSun, findViewpoint, type Viewpoint } from './viewpoint.js';
import { addCrowd } from './wanderers.js';
import { driftIntoSun, setWeather } from './weather.js';

const EYE_HEIGHT_METRES = 2.2;
const CROWD_METRES_AHEAD = 36;
const CLEARING_METRES = 14;
/** A spiral. */
const DRY_SEARCH = { turns: 400, degrees: 137.5, metres: 2 };

/** A paged world is scouted coarsely, and then within this many cells of the place that was found. */
const SCOUTED_CELLS = 256;

const SEA = { sea: true, color: [0.003, 0.028, 0.06], clarity: 3.5, ripples: 0.6, waves: 0.6 } as const;

/** Level ground takes over twice the light at noon as under the scene's own low sun, and far less round sunset. */
function exposureAt(hour = 0): number {
  const fromNoon = Math.abs(hour - 12);
  return (
    mix(0.95, 1.35, smoothstep(2, 5, fromNoon)) +
    0.9 * (smoothstep(5.5, 6.8, fromNoon) - smoothstep(7.3, 8.3, fromNoon))
  );
}

function landOf(field: HeightField, seaLevel: number): HeightField {
  return { ...field, heights: field.heights.map((metres) => (metres > 2 * seaLevel ? metres : Number.NaN)) };
}

async function scout(app: App, overview: HeightField): Promise<Viewpoint> {
  const rough = findViewpoint(overview);
  const { pages } = app.world.resource(Ground);
  if (!pages) return rough;
  const [x, , z] = rough.stand;
  const reach = SCOUTED_CELLS * Math.min(...pages.grid.cellSize);
  const patch = await patchOf(app, { minX: x - reach, minZ: z - reach, maxX: x + reach, maxZ: z + reach });
  const { stand, bearing } = findViewpoint(patch);
  const [left, top] = patch.origin;
  return { stand: [left + stand[0], stand[1], top + stand[2]], bearing };
}

/** The most level ground is often a stream's, or a lake's. */
function dryGroundNear(world: World, stand: Vec3): Vec3 {
  const [ground, biomes] = [world.resource(Ground), world.resource(Biomes)];
  for (let turn = 0; turn < DRY_SEARCH.turns; turn++) {
    const [east, , south] = directionOf(turn * DRY_SEARCH.degrees);
    const [x, z] = [stand[0] + east * turn * DRY_SEARCH.metres, stand[2] + south * turn * DRY_SEARCH.metres];
    const y = ground.heightAt(x, z);
    if (!Number.isNaN(y) && biomes.weightAt({ aboveWater: [1, null] }, x, z) !== 0) return [x, y, z];
  }
  return stand;
}

/** A heightmap or a baked world, seen from level ground below its best cliffs. */
export function landscape(
  source: string | readonly string[],
  { heightmap, cliffs, biome: given, agents = 60, ...sky }: SceneOptions,
  baked: boolean,
): Scene {
  return {
    plugins: () => [...terrainPlugins(), weather(), localExposure()],
    async setup(app) {
      const { world } = app;
      const terrain = world.spawn(Terrain({ source, ...heightmap }));
      const overview = await groundOf(app);
      const biome = given ?? (baked ? 'none' : suggestBiome(overview));
      const settings = biome === 'none' ? undefined : await resolveBiome(biome);
      const style = settings?.rock ?? 'granite';
      const sea = biome === 'none' ? null : suggestSeaLevel(overview);
      if (biome === 'none') world.set(terrain, Terrain, { wetness: 0.75 });
      if (sea !== null) world.spawn(Transform({ position: [0, sea, 0] }), Water({ ...SEA, floor: sea }));
      if (!baked) world.spawn(CliffPatch({ style, ...cliffs }));
      const { haze, ...usual } = settings?.weather ?? {};
      world.spawn(Sky({ haze, clouds: 0.45 }));

      const { stand, bearing } = await scout(app, sea === null ? overview : landOf(overview, sea));
      plant(world, biome);
      await untilShaped(app);
      const [x, y, z] = dryGroundNear(world, stand);
      const [east, rise, south] = directionOf(bearing, 6);
      const eye: Vec3 = [x, y + EYE_HEIGHT_METRES, z];
      world.set(spawnFlyingCamera(world, eye, [x + east, eye[1] + rise, z + south]), Camera, { fieldOfView: 64 });
      spawnSun(world, findSun(overview, { stand: eye, bearing }));
      if (settings) world.spawn(Weather({ ...usual, wetness: usual.rain ? 1 : 0 }));
      await setWeather(app, sky);
      driftIntoSun(world, eye, [east, 0, south]);
      setAtmosphere(world, { exposure: exposureAt(sky.hour), fog: 6e-6, aerialPerspective: 0.55, fogBase: y });

      const around: Vec3 = [x + east * CROWD_METRES_AHEAD, y, z + south * CROWD_METRES_AHEAD];
      // A clearing would have a baked world's plants built again.
      if (biome !== 'none' && !baked) keepOpen(world, [eye, around], CLEARING_METRES);
      addCrowd(app, { count: agents, around, radius: 26 });
    },
  };
}
