import { vec3 } from 'gl-matrix';
import { createApp, DirectionalLight, lookAt, Saved, Sky, sunOf, TimeOfDay, Transform, Weather, Wind } from 'scarp';
import { loadWorld, saveWorld } from 'scarp/saves';
import { resolveBiome } from 'scarp/vegetation';
import { sunThroughClouds, weather } from 'scarp/weather';
import { expect, onTestFinished, test } from 'vitest';

const DEGREES = 180 / Math.PI;

async function outdoors() {
  const app = await createApp({ plugins: [weather()] });
  onTestFinished(() => app.dispose());
  const { world } = app;
  const sun = world.spawn(Transform(), DirectionalLight(), TimeOfDay(), Weather(), Saved());
  const run = (seconds) => {
    for (let step = 0; step < 20 * seconds; step++) app.step(0.05);
  };
  function lightAt(time) {
    world.set(sun, TimeOfDay, time);
    app.step(0);
    const towards = vec3.transformQuat([0, 0, 0], [0, 0, 1], world.get(sun, Transform).rotation);
    return { towards, elevation: Math.asin(towards[1]) * DEGREES, ...world.get(sun, DirectionalLight) };
  }
  return { app, world, sun, run, lightAt };
}

test('the sun rises in the east at an equinox, and at noon stands as latitude and season have it', async () => {
  const { lightAt, world } = await outdoors();
  expect(lightAt({ day: 80, hour: 6 }).towards).toEqual([1, 0, 0].map((part) => expect.closeTo(part, 2)));
  const noon = lightAt({ day: 172, hour: 12, latitude: 50 });
  expect(noon.elevation).toBeCloseTo(90 - 50 + 23.44, 1);
  expect(noon.towards[2]).toBeGreaterThan(0);
  expect(lightAt({ latitude: -34 }).towards[2]).toBeLessThan(0);
  expect(lightAt({ latitude: 80, hour: 0 }).elevation).toBeCloseTo(80 + 23.44 - 90, 1);
  expect(world.query(Sky).length).toBe(1);
});

test('a full moon lights midnight from where the sun was at noon, and the stars a night with no moon', async () => {
  const { lightAt } = await outdoors();
  const noon = lightAt({ day: 80, hour: 12 });
  const moon = lightAt({ hour: 0, moonPhase: 0.5, moonlight: 0.4 });
  expect(vec3.distance(noon.towards, moon.towards)).toBeLessThan(0.01);
  expect([noon.intensity, moon.intensity]).toEqual([6, expect.closeTo(0.4)]);
  const stars = lightAt({ moonPhase: 0 });
  expect(stars.intensity).toBeGreaterThan(0.05);
  expect(stars.intensity).toBeLessThan(0.5 * moon.intensity);
});

test.each([0, 0.2, 0.5, 0.8])('the light never jumps in a day, with the moon at phase %d', async (moonPhase) => {
  const { lightAt } = await outdoors();
  let last = lightAt({ moonPhase, hour: 0 });
  for (let hour = 0; hour <= 24; hour += 0.01) {
    const light = lightAt({ hour });
    if (vec3.distance(light.towards, last.towards) > 0.01) expect(light.intensity + last.intensity).toBeLessThan(0.05);
    last = light;
  }
});

test('the hour wraps at midnight, and clouds drift down the wind, as a save remembers', async () => {
  const { world, sun, run } = await outdoors();
  world.spawn(Wind({ bearing: 90, speed: 4 }));
  world.set(sun, TimeOfDay, { hour: 23, dayLength: 240 });
  run(30);
  expect(world.get(sun, TimeOfDay).hour).toBeCloseTo(2);
  const { drift } = world.get(sun, Weather);
  expect(drift[0]).toBeGreaterThan(4 * 30);
  expect(drift[1]).toBeCloseTo(0);
  const save = saveWorld(world);
  run(5);
  await loadWorld(world, save);
  const [loaded] = world.query(Weather);
  expect([world.get(loaded, TimeOfDay).hour, world.get(loaded, Weather).drift]).toEqual([expect.closeTo(2), drift]);
});

test('rain soaks the ground, which then dries in its drying time', async () => {
  const { world, sun, run } = await outdoors();
  const wetnessAfter = (values, seconds) => {
    world.set(sun, Weather, values);
    run(seconds);
    return world.get(sun, Weather).wetness;
  };
  expect(wetnessAfter({ rain: 0.1 }, 60)).toBeLessThan(0.5);
  expect(wetnessAfter({ rain: 1 }, 20)).toBe(1);
  expect(wetnessAfter({ rain: 0, dryingTime: 40 }, 20)).toBeCloseTo(0.5);
  expect(wetnessAfter({}, 21)).toBe(0);
});

test('clouds shade about the share of the ground that they cover, and nothing above them', async () => {
  const { world, sun } = await outdoors();
  world.set(sun, Transform, { rotation: lookAt([0, 1, 0], [0, 0, 0]) });
  const shaded = (clouds, y = 0) => {
    world.set(sun, Weather, { clouds });
    const points = Array.from({ length: 1600 }, (_, at) => [650 * (at % 40) - 9000, y, 650 * Math.floor(at / 40)]);
    return points.filter((point) => sunThroughClouds(world, point) < 0.6).length / points.length;
  };
  expect([shaded(0), shaded(1), shaded(1, 4000)]).toEqual([0, 1, 0]);
  for (const clouds of [0.25, 0.5]) expect(Math.abs(shaded(clouds) - clouds)).toBeLessThan(0.08);
});

test('a time of day makes any light the sun, and a bad weather in a biome is refused', async () => {
  const { app, world, sun } = await outdoors();
  world.remove(sun, TimeOfDay);
  expect(sunOf(world)).toBe(sun);
  const second = world.spawn(Transform(), DirectionalLight(), TimeOfDay({ hour: 0 }));
  app.step();
  expect(sunOf(world)).toBe(second);
  expect(world.get(second, DirectionalLight).intensity).toBeLessThan(1);
  await expect(resolveBiome({ weather: { clouds: 2 } })).rejects.toThrow(/weather\.clouds/);
});
