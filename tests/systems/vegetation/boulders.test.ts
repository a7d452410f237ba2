import { Biome, Footprint, Ground, INSTANCE, Transform } from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { biomeLayers, resolveBiome, Trees, vegetation } from 'scarp/vegetation';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.js';
import { fieldOf, square, streamedApp } from '../../support/worlds.js';

const SLOPE = fieldOf(129, 129, 2, (x) => 100 + 0.1 * x);
const ROCKY = { rock: 'sandstone', boulders: { tors: { size: [5, 9], density: 20, where: { height: [112, null] } } } };
const ALL = square(128, 128, 128);

async function rockyApp(source) {
  const { app, world } = await streamedApp({ source });
  await app.use(vegetation());
  const biome = world.spawn(Biome({ source: ROCKY }));
  const ground = world.resource(Ground);
  ground.hold(ALL);
  const places = async () => {
    await app.settle();
    const all = ground.chunksIn(ALL).flatMap(({ origin, layers }) => {
      const instances = layers.find(({ name }) => name === 'boulders')?.parts[0]?.instances ?? [];
      return Array.from({ length: instances.length / INSTANCE.stride }, (_, at) =>
        [0, 2].map((axis) => origin[axis] + instances[at * INSTANCE.stride + axis]),
      );
    });
    return all.sort((a, b) => a[0] - b[0]);
  };
  return { world, biome, ground, places };
}

test('boulders lie where their rule says, are solid rock, and give way to a plot', async () => {
  const { world, biome, ground, places } = await rockyApp(SLOPE);
  const all = await places();
  // The rule holds on 3.5 hectares.
  expect(all.length).toBeGreaterThan(55);
  expect(all.length).toBeLessThan(85);
  expect(all[0][0]).toBeGreaterThanOrEqual(120);
  const [x, z] = all.find((place) => place.every((metres) => Math.abs(metres - 180) < 40));
  const hit = ground.raycast({ origin: [x, 200, z], direction: [0, -1, 0] });
  expect(hit.surface).toBe('rock');
  expect(hit.point[1]).toBeGreaterThan(ground.heightAt(x, z) + 1);
  expect(ground.obstructed[129 * Math.round(z / 2) + Math.round(x / 2)]).toBe(1);
  expect(world.resource(Trees).within(ALL)).toEqual([]);
  world.spawn(Transform({ position: [x + 5, ground.heightAt(x, z), z] }), Footprint({ size: [8, 8] }));
  expect(await places()).not.toContainEqual([x, z]);
  world.despawn(biome);
  expect(await places()).toEqual([]);
});

test('a bake has the same boulders, and a bad kind is refused by name', async () => {
  const out = scratchFolder();
  await bakeWorld(SLOPE, { out, workers: 1, layers: await biomeLayers(ROCKY) });
  const [live, baked] = [await rockyApp(SLOPE), await rockyApp(`${out}/`)];
  baked.world.despawn(baked.biome);
  expect(await baked.places()).toEqual((await live.places()).map((place) => place.map((at) => expect.closeTo(at, 1))));
  await expect(resolveBiome({ boulders: { tors: { size: [9, 5], density: 1 } } })).rejects.toThrow(
    'boulders.tors.size',
  );
});
