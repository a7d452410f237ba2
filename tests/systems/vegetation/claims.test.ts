// Found streams and lakes give way to a game's own water and plots.
import { Biome, Footprint, Ground, Transform, Water, waterAt } from 'scarp';
import { shapePlansOf } from 'scarp/streaming';
import { shapeTerrain } from 'scarp/terrain';
import { vegetation, watersOf } from 'scarp/vegetation';
import { expect, test } from 'vitest';
import { fieldOf, square, streamedApp } from '../../support/worlds.js';

const WET = { streams: { catchment: 0.05 }, lakes: {} };
const BASIN = fieldOf(81, 81, 8, (x, z) => 100 + Math.min(40, 0.15 * Math.hypot(x - 320, z - 320)));
const VALLEY = fieldOf(81, 81, 8, (x, z) => 100 - 0.05 * z + 0.2 * Math.abs(x - 320));

async function wetApp(source) {
  const { app, world } = await streamedApp({ source });
  await app.use(vegetation());
  world.spawn(Biome({ source: WET }));
  await app.settle();
  const ground = world.resource(Ground);
  return { app, world, ground, shaping: () => ground.detail.shaping };
}

const streamPoints = ({ features }) =>
  features
    .filter(({ found }) => found)
    .flatMap(({ points }) => Array.from({ length: points.length / 7 }, (_, at) => points.subarray(7 * at, 7 * at + 3)));

test('a found lake falls below a plot, and goes for a Water, until they are removed', async () => {
  const { app, world, shaping } = await wetApp(BASIN);
  const levels = async () => app.settle().then(() => shaping().lakes.map(({ level }) => level));
  const plot = world.spawn(Transform({ position: [420, 115, 320] }), Footprint());
  expect(await levels()).toEqual([114.5]);
  const water = world.spawn(Transform({ position: [320, 108, 320] }), Water({ size: [200, 200] }));
  expect(await levels()).toEqual([]);
  for (const entity of [plot, water]) world.despawn(entity);
  expect(await levels()).toEqual([139.5]);
});

test('a stream bends round a plot, passes under one that is too wide, and leaves both level', async () => {
  const { app, world, ground, shaping } = await wetApp(VALLEY);
  const plot = world.spawn(Transform({ position: [320, 78, 450] }), Footprint({ size: [24, 24] }));
  ground.hold(square(320, 450, 40));
  const mostOffLevel = () =>
    Math.max(
      ...Array.from({ length: 121 }, (_, at) =>
        Math.abs(ground.heightAt(310 + 2 * (at % 11), 440 + 2 * Math.floor(at / 11)) - 78),
      ),
    );
  await app.settle();
  expect(mostOffLevel()).toBeLessThan(0.02);
  for (let z = 420; z <= 480; z += 5) {
    const wet = Array.from({ length: 160 }, (_, at) => 280 + at / 2).filter((x) => waterAt(world, x, z, 0));
    expect(wet.length).toBeGreaterThan(0);
    if (Math.abs(z - 450) < 12) expect(wet.filter((x) => Math.abs(x - 320) < 12)).toEqual([]);
  }
  world.set(plot, Footprint, { size: [160, 24] });
  await app.settle();
  expect(mostOffLevel()).toBeLessThan(0.02);
  const sides = streamPoints(shaping()).map(([, z]) => (Math.abs(z - 450) < 12 ? 0 : Math.sign(z - 450)));
  expect([...new Set(sides)].sort()).toEqual([-1, 1]);
});

test('streams end in a sea as they do in a bake, and a small tide leaves them alone', async () => {
  const { app, world, shaping } = await wetApp(VALLEY);
  const sea = world.spawn(Transform({ position: [0, 76, 0] }), Water({ sea: true }));
  world.spawn(Transform({ position: [320, 82, 370] }), Footprint());
  await app.settle();
  const before = shaping();
  const furthest = Math.max(...streamPoints(before).map(([, z]) => z));
  expect(furthest).toBeGreaterThan(478);
  expect(furthest).toBeLessThan(500);
  const baked = shapeTerrain(VALLEY, {
    ...WET,
    snowLine: 2800,
    waters: watersOf(world),
    shapes: shapePlansOf(world),
  }).shaping;
  expect(baked).toEqual(before);
  for (let frame = 0; frame < 20; frame++) {
    world.set(sea, Transform, { position: [0, 76 + 0.2 * Math.sin(frame), 0] });
    await app.advance();
  }
  await app.settle();
  expect(shaping().features[0]).toBe(before.features[0]);
});
