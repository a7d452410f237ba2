import { type App, DirectionalLight, sunOf, TimeOfDay, Transform, type Vec3, Weather, type World } from 'scarp';
import { sunThroughClouds, WEATHERS, weather } from 'scarp/weather';
import type { SceneOptions } from './scene.js';

/** Gives any scene an hour, or a kind of weather, in place of its own. Whichever is absent stays as it is. */
export async function setWeather(
  app: App,
  { hour, weather: name }: Pick<SceneOptions, 'hour' | 'weather'>,
): Promise<void> {
  const { world } = app;
  if (!app.hasPlugin('weather')) await app.use(weather());
  if (hour !== undefined) {
    const sun = sunOf(world) ?? world.spawn(Transform(), DirectionalLight());
    if (world.has(sun, TimeOfDay)) world.set(sun, TimeOfDay, { hour });
    else world.add(sun, TimeOfDay({ hour, sunlight: world.get(sun, DirectionalLight).intensity }));
  }
  if (name !== undefined) {
    const [entity = world.spawn(Weather())] = world.query(Weather);
    const kind = WEATHERS[name];
    world.set(entity, Weather, kind.rain > 0 ? { ...kind, wetness: 1 } : kind);
  }
}

/** Places ahead of the camera, in metres, which should be sunlit in the first picture. */
const SUNLIT_METRES = [-150, 0, 150, 400, 800, 1500];
const TRIED_DRIFTS = 64;
const DRIFT_STEP_METRES = 397;

/** Moves the clouds to where they shade least of what a camera sees first. */
export function driftIntoSun(world: World, [x, y, z]: Vec3, [east, , south]: Vec3): void {
  const [entity] = world.query(Weather);
  if (entity === undefined) return;
  const drifts = Array.from({ length: TRIED_DRIFTS }, (_, step): [number, number] => [step * DRIFT_STEP_METRES, 0]);
  const sunlit = drifts.map((drift) => {
    world.set(entity, Weather, { drift });
    return SUNLIT_METRES.reduce(
      (sum, ahead) => sum + sunThroughClouds(world, [x + east * ahead, y, z + south * ahead]),
      0,
    );
  });
  world.set(entity, Weather, { drift: drifts[sunlit.indexOf(Math.max(...sunlit))] });
}
