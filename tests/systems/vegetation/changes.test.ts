// What a biome's world does as its parts are changed, saved and swapped.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Biome, BiomeChanged, Biomes, Ground, InstancedMesh, Road, Saved, Terrain, Transform, Water } from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { loadWorld, saveWorld } from 'scarp/saves';
import { StreamingWarning } from 'scarp/streaming';
import { shapeTerrain } from 'scarp/terrain';
import { biomeLayers, suggestSeaLevel, Trees, vegetation } from 'scarp/vegetation';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.js';
import { drawnRocks, fieldOf, hills, square, streamedApp } from '../../support/worlds.js';

const WOOD = { plants: { spruce: { form: 'spruce', height: [15, 25], density: 200 } } };
const ALL = square(128, 128, 128);

async function forestApp(terrain = { source: fieldOf(129, 129, 2, hills) }) {
  const { app, world } = await streamedApp(terrain);
  await app.use(vegetation());
  const biome = world.spawn(Biome({ source: WOOD }), Saved());
  world.resource(Ground).hold(ALL);
  await app.settle();
  return { app, world, biome, trees: world.resource(Trees), biomes: world.resource(Biomes) };
}

const instanceSets = (world) =>
  Array.from(world.query(InstancedMesh), (one) => world.get(one, InstancedMesh).instances);

test('crossing roads lie the same whichever was made first', async () => {
  const across = Road({
    points: [
      [20, 128],
      [240, 128],
    ],
    maxSlope: 1,
  });
  const along = Road({
    points: [
      [128, 20],
      [128, 240],
    ],
    maxSlope: 1,
  });
  const crossings = [];
  for (const roads of [
    [across, along],
    [along, across],
  ]) {
    const { app, world } = await streamedApp({ source: fieldOf(65, 65, 4, (x, z) => 0.1 * x + 8 * Math.sin(z / 20)) });
    for (const road of roads) world.spawn(Transform(), road);
    await app.settle();
    crossings.push(
      [110, 128, 146].flatMap((at) =>
        [
          [at, 128],
          [128, at],
        ].map(([x, z]) => world.resource(Ground).heightAt(x, z)),
      ),
    );
  }
  expect(crossings[1]).toEqual(crossings[0]);
});

test('paint and felled trees go with their terrain, and a save keeps them until that opens', async () => {
  const { app, world, trees, biomes } = await forestApp();
  const [terrain] = world.query(Terrain);
  const { source } = world.get(terrain, Terrain);
  biomes.paint('bare', square(60, 60, 40), () => 1);
  expect(biomes.weightAt({ paint: 'bare' }, 60, 60)).toBe(1);
  trees.fell(trees.nearest(200, 200, 30));
  await app.settle();
  const [edited, save] = [trees.within(ALL).length, saveWorld(world)];

  world.set(terrain, Terrain, { source: fieldOf(129, 129, 2, (x, z) => hills(x, z) + 5) });
  await app.settle();
  const whole = trees.within(ALL).length;
  expect(whole).toBeGreaterThan(edited + 50);
  loadWorld(world, save);
  await app.settle();
  expect(trees.within(ALL)).toHaveLength(whole);
  world.set(terrain, Terrain, { source });
  await app.settle();
  expect(trees.within(ALL)).toHaveLength(edited);
  expect(() => biomes.paint('bare', ALL, () => undefined)).toThrow(/brush must return a weight/);
});

test('a pond that rises, and trees that fall far apart, rebuild only what is near them', async () => {
  const { app, world, biome, trees } = await forestApp({ source: fieldOf(129, 129, 8, hills) });
  world.set(biome, Biome, { source: { plants: { spruce: { ...WOOD.plants.spruce, density: 20 } } } });
  world.resource(Ground).hold(square(512, 512, 512));
  const pond = world.spawn(Transform({ position: [20, -50, 20] }), Water({ size: [10, 10] }));
  await app.settle();
  const [before, changes] = [instanceSets(world), world.reader(BiomeChanged)];
  world.set(pond, Transform, { position: [20, -49, 20] });
  for (const corner of [15, 1010]) trees.fell(trees.nearest(corner, corner, 60));
  await app.settle();
  expect(changes.read().map(({ region }) => region.maxX)).toEqual([25, 25]);
  expect(instanceSets(world).filter((set) => before.includes(set)).length).toBeGreaterThan(before.length / 3);
});

test('after a refused biome, a save has the one that the world kept', async () => {
  const { app, world, biome, trees } = await forestApp();
  const standing = trees.within(ALL).length;
  world.set(biome, Biome, { source: { biome: 'alpine', plants: { larche: null } } });
  await expect(app.settle()).rejects.toThrow(/larche.*larch/);
  loadWorld(world, saveWorld(world));
  await app.settle();
  expect(trees.within(ALL)).toHaveLength(standing);
});

test('no tree is baked under a surveyed sea', async () => {
  const coast = fieldOf(65, 65, 4, (x) => Math.max(x - 128, 0));
  const level = suggestSeaLevel(coast);
  const out = scratchFolder();
  await bakeWorld(coast, { out, layout: [], workers: 1, layers: await biomeLayers(WOOD, { waters: [{ level }] }) });
  const { app, world } = await streamedApp({ source: `${out}/`, loadGround: false });
  world.resource(Ground).hold(ALL);
  await app.settle();
  const eastings = drawnRocks(world).map(({ instances, position }) => position[0] + instances[0]);
  expect(eastings.length).toBeGreaterThan(0);
  expect(Math.min(...eastings)).toBeGreaterThan(128);
});

test.each([true, false])('a baked forest warns that it cannot be built again only with no Biome (%s)', async (has) => {
  const out = scratchFolder();
  const field = shapeTerrain(fieldOf(17, 17, 12, hills), { erosion: {} });
  await bakeWorld(field, { out, workers: 1, layers: await biomeLayers(WOOD) });
  const { app, world } = await streamedApp({ source: `${out}/` });
  const warnings = [];
  world.on(StreamingWarning, ({ message }) => warnings.push(message));
  await app.use(vegetation());
  // Its model takes longer to load than the ground does.
  const plants = { spruce: { ...WOOD.plants.spruce, form: undefined, model: join(out, 'post.obj') } };
  writeFileSync(plants.spruce.model, 'v 0 0 0\nv 1 0 0\nv 0 9 0\nf 1 2 3\n');
  if (has) world.spawn(Biome({ source: { plants, erosion: {} } }));
  world.resource(Ground).hold(square(90, 90, 5));
  await app.settle();
  expect(warnings).toEqual(has ? [] : [expect.stringContaining('"plants" will be missing')]);
});

test('no hidden chunk keeps the plants of a biome that has gone', async () => {
  const { app, world } = await streamedApp({ source: fieldOf(17, 17, 12, hills) });
  await app.use(vegetation());
  const biome = world.spawn(Biome({ source: { ...WOOD, erosion: {} } }));
  world.resource(Ground).hold(square(90, 90, 5));
  const plants = () =>
    [...world.query(InstancedMesh)].filter((one) => world.get(one, InstancedMesh).material.name === 'plant').length;
  await app.settle();
  expect(plants()).toBeGreaterThan(1);
  world.despawn(biome);
  await app.settle();
  expect(plants()).toBe(0);
});
