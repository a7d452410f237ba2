import { CLOUD_TILE_METRES } from '../../assets/weather/cloud-map.js';
import { DirectionalLight } from '../../components/lights.js';
import { lookAt } from '../../components/pose.js';
import { RenderFeatures } from '../../components/render-features.js';
import { Sky } from '../../components/sky.js';
import { Transform } from '../../components/transform.js';
import { TimeOfDay, Weather } from '../../components/weather.js';
import { windOf } from '../../components/wind.js';
import type { Plugin } from '../../engine/app/app.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { weatherFeature } from './feature.js';
import { heavensOf } from './heavens.js';

/** The wind is this many times as fast among the clouds as on the ground. */
const WIND_ALOFT = 2.5;
/** A downpour soaks dry ground in this many seconds. */
const SOAKING_SECONDS = 12;
/** Rain of this strength or more soaks it wholly. */
const SOAKING_RAIN = 0.4;

function passTime(world: World, entity: Entity, seconds: number): void {
  const time = world.get(entity, TimeOfDay);
  const hour = time.dayLength > 0 ? (time.hour + (24 * seconds) / time.dayLength) % 24 : time.hour;
  if (hour !== time.hour) world.set(entity, TimeOfDay, { hour });
  const { direction, color, intensity } = heavensOf({ ...time, hour }).light;
  const rotation = lookAt(direction, [0, 0, 0]);
  if (`${rotation}` !== `${world.get(entity, Transform).rotation}`) world.set(entity, Transform, { rotation });
  world.set(entity, DirectionalLight, { color, intensity });
}

function passWeather(world: World, entity: Entity, seconds: number): void {
  const { rain, wetness, dryingTime, drift } = world.get(entity, Weather);
  const { direction, speed } = windOf(world);
  const [x, z] = drift.map(
    (metres, axis) => (metres + WIND_ALOFT * speed * direction[axis] * seconds) % CLOUD_TILE_METRES,
  );
  const soaked = Math.min(rain / SOAKING_RAIN, 1);
  const wetter = Math.min(wetness + (rain * seconds) / SOAKING_SECONDS, soaked);
  const drier = Math.max(wetness - seconds / dryingTime, soaked);
  world.set(entity, Weather, { drift: [x, z], wetness: wetness < soaked ? wetter : drier });
}

/** Runs the world's `TimeOfDay` and `Weather`, and gives it a `Sky` if it has none. It needs no GPU. */
export function weather(): Plugin {
  return {
    name: 'weather',
    setup(app) {
      const { world } = app;
      world.resource(RenderFeatures).add(weatherFeature(world));
      app.addSystem('late', 'weather', ({ dt }) => {
        const [timed] = world.query(TimeOfDay);
        const [weathered] = world.query(Weather);
        if (timed !== undefined) passTime(world, timed, dt);
        if (weathered !== undefined && dt > 0) passWeather(world, weathered, dt);
        if ((timed ?? weathered) !== undefined && world.query(Sky).length === 0) world.spawn(Sky());
      });
    },
  };
}
