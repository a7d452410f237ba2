import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  Biome,
  Biomes,
  Clearing,
  CliffPatch,
  Collider,
  Ground,
  INSTANCE,
  NavAgent,
  Navigation,
  RigidBody,
  Transform,
  Water,
} from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { navigation } from 'scarp/navigation';
import { physics } from 'scarp/physics';
import { loadWorld, saveWorld } from 'scarp/saves';
import { biomeLayers, Trees, vegetation } from 'scarp/vegetation';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.js';
import { butte, drawnRocks, fieldOf, hills, spawnCamera, square, streamedApp } from '../../support/worlds.js';

const SPRUCE = { form: 'spruce', height: [15, 25], density: 200, where: { slope: [0, 30] } };
const WOOD = { plants: { spruce: SPRUCE } };
const FIELD = fieldOf(129, 129, 2, hills);
const ALL = square(128, 128, 128);

async function forestApp({ terrain = FIELD, source = WOOD, hold = ALL, ...options } = {}) {
  const made = await streamedApp({ source: terrain }, options);
  const { app, world } = made;
  await app.use(vegetation());
  const biome = world.spawn(Biome({ source }));
  if (hold) world.resource(Ground).hold(hold);
  await app.settle();
  return { ...made, biome, trees: world.resource(Trees), ground: world.resource(Ground) };
}

/** The x, y and z of each instance that is shown, from west to east. */
function shown(world) {
  const all = drawnRocks(world).flatMap(({ instances, position }) =>
    Array.from({ length: instances.length / INSTANCE.stride }, (_, at) =>
      position.map((from, axis) => from + instances[at * INSTANCE.stride + axis]),
    ),
  );
  return all.sort((a, b) => a[0] - b[0]);
}

const atTrunk = ({ position: [x, y, z] }) => ({
  origin: [x - 0.7, y + 1.5, z],
  direction: [1, 0, 0],
  maxDistance: 0.7,
});

test('trees are as dense as asked, stand on the ground, and are the ones that a game finds', async () => {
  const { app, world, trees } = await forestApp();
  const found = trees.within(ALL).sort((a, b) => a.position[0] - b.position[0]);
  expect(found.length / ((200 * 256 * 256) / 10_000)).toBeCloseTo(1, 1);
  expect(shown(world).map(([x]) => x)).toEqual(found.map(({ position }) => expect.closeTo(position[0], 3)));
  for (const [x, y, z] of shown(world)) expect(Math.abs(y - hills(x, z))).toBeLessThan(0.3);
  expect(app.profiler.counters.get('plantInstances')).toBeGreaterThanOrEqual(found.length);
  expect(shown((await forestApp({ workers: 3 })).world)).toEqual(shown(world));
});

test('a trunk stops rays and agents until it is felled, and a save remembers that and paint', async () => {
  const { app, world, trees, ground } = await forestApp();
  const tree = trees.nearest(100, 100);
  const [x, , z] = tree.position;
  const before = await saveWorld(world);
  expect(ground.raycast(atTrunk(tree))).toMatchObject({
    surface: 'plant',
    distance: expect.closeTo(0.7 - tree.radius, 1),
  });
  expect(ground.isObstructed(x, z)).toBe(true);
  expect([trees.fell(tree), trees.fell(tree)]).toEqual([true, false]);
  world.resource(Biomes).paint('bare', square(200, 200, 30), () => 1);
  await app.settle();
  expect([ground.raycast(atTrunk(tree)), ground.isObstructed(x, z)]).toEqual([null, false]);
  expect(trees.within(square(200, 200, 28))).toEqual([]);

  const other = await forestApp();
  await loadWorld(other.world, await saveWorld(world));
  await other.app.settle();
  expect(shown(other.world)).toEqual(shown(world));
  await loadWorld(world, before);
  await app.settle();
  expect(trees.nearest(100, 100)).toEqual(tree);
  expect(ground.raycast(atTrunk(tree))).not.toBeNull();
});

test('a ball that is thrown at a trunk bounces back', async () => {
  const { app, world, trees } = await forestApp({ terrain: fieldOf(33, 33, 2, () => 0), hold: square(32, 32, 32) });
  await app.use(physics());
  const [x, , z] = trees.nearest(32, 32).position;
  const body = [RigidBody({ velocity: [5, 0, 0] }), Collider({ shape: 'sphere', radius: 0.3 })];
  const ball = world.spawn(Transform({ position: [x - 1, 2, z] }), ...body);
  await app.settle();
  for (let tick = 0; tick < 30; tick++) await app.advance();
  const { position } = world.get(ball, Transform);
  expect(position[1]).toBeLessThan(1.5);
  expect(position[0]).toBeLessThan(x + 0.3);
});

test('on a map of 5 m cells, trunks near an agent obstruct it, and the wood can still be crossed', async () => {
  const { app, world, trees } = await forestApp({ terrain: fieldOf(53, 53, 5, hills), hold: null });
  await app.use(navigation({ workers: 0 }));
  world.spawn(Transform({ position: [120, 100, 120] }), NavAgent());
  await app.settle();
  await app.settle();
  const map = world.resource(Navigation);
  const near = trees.within(square(120, 120, 20));
  expect(near.length).toBeGreaterThan(20);
  for (const { position } of near) expect(map.isWalkable(position)).toBe(false);
  expect(map.isConnected(map.nearestWalkable([120, 0, 120]), map.nearestWalkable([10, 0, 250]))).toBe(true);
});

test('on a 16 km map, agents cross a dense wood without touching a trunk, and stop beside one that is their target', async () => {
  const source = { plants: { spruce: { ...SPRUCE, density: 600 } } };
  const { app, world, trees } = await forestApp({ terrain: fieldOf(256, 256, 62, () => 100), source, hold: null });
  await app.use(navigation({ workers: 0 }));
  const wood = trees.within(square(180, 175, 45));
  const goal = trees.nearest(200, 175);
  const agents = Array.from({ length: 10 }, (_, i) => {
    const target = i === 0 ? goal.position : [210, 0, 150 + 5 * i];
    return world.spawn(Transform({ position: [150, 100, 150 + 5 * i] }), NavAgent({ target, speed: 6 }));
  });
  await app.settle();
  const map = world.resource(Navigation);
  const gapOf = ([x, , z], tree) => Math.hypot(tree.position[0] - x, tree.position[2] - z) - tree.radius;
  let least = Infinity;
  for (let tick = 0; tick < 800; tick++) {
    await app.advance();
    for (const agent of tick > 30 ? agents : []) {
      const { position } = world.get(agent, Transform);
      for (const tree of wood) least = Math.min(least, gapOf(position, tree));
    }
  }
  expect(map.cellSize).toBeGreaterThan(7);
  expect(least).toBeGreaterThan(0.1);
  expect(least).toBeLessThan(0.55);
  expect(agents.map((agent) => world.get(agent, NavAgent).status)).toEqual(agents.map(() => 'arrived'));
  expect(gapOf(world.get(agents[0], Transform).position, goal)).toBeLessThan(0.8);

  expect(map.isWalkable(map.nearestWalkable(goal.position))).toBe(true);
  expect(map.isWalkable(goal.position)).toBe(false);
  trees.fell(goal);
  await app.settle();
  expect(map.isWalkable(goal.position)).toBe(true);
});

test('plants follow sculpting, and keep off water and a clearing until that moves', async () => {
  const { app, world, trees, streamed } = await forestApp();
  const original = shown(world);
  const road = world.spawn(
    Transform(),
    Clearing({
      points: [
        [0, 60],
        [256, 60],
      ],
      radius: 10,
      feather: 0,
    }),
  );
  await app.settle();
  expect(shown(world)).toEqual(original.filter(([, , z]) => Math.abs(z - 60) > 10));
  world.set(road, Transform, { position: [0, 0, 1000] });
  await app.settle();
  expect(shown(world)).toEqual(original);

  streamed.sculpt(square(128, 128, 40), (height) => height + 30);
  world.spawn(Transform({ position: [0, 99, 0] }), Water());
  await app.settle();
  const raised = shown(world).filter(([x, , z]) => Math.max(Math.abs(x - 128), Math.abs(z - 128)) < 30);
  expect(raised.length).toBeGreaterThan(40);
  for (const [x, y, z] of raised) expect(Math.abs(y - 30 - hills(x, z))).toBeLessThan(0.3);
  expect(Math.min(...trees.within(ALL).map(({ position }) => position[1]))).toBeGreaterThan(99);
});

test('plants grow on the ledges of cliffs', async () => {
  const source = { plants: { spruce: { ...SPRUCE, density: 0, ledges: { density: 2000 } } } };
  const { app, world } = await forestApp({ terrain: fieldOf(81, 81, 2, butte), source });
  expect(shown(world)).toEqual([]);
  world.spawn(CliffPatch({ style: 'sandstone', method: 'strata' }));
  await app.settle();
  expect(shown(world).length).toBeGreaterThan(5);
  for (const [x, , z] of shown(world)) expect(Math.abs(Math.hypot(x - 100, z - 100) - 25)).toBeLessThan(12);
});

test('far chunks hold fewer of the same trees, within the byte budget', async () => {
  const terrain = fieldOf(257, 257, 16, () => 0);
  const { app, world, trees, streamed } = await forestApp({ terrain, hold: null, maxResidentBytes: 6e6 });
  spawnCamera(world, [2000, 50, 0], [2000, 0, 2000]);
  await app.settle();
  const far = shown(world).filter(([, , z]) => z > 3000);
  expect(far.length).toBeGreaterThan(1000);
  expect(far.length).toBeLessThan((0.3 * 200 * 4096 * 1096) / 10_000);
  for (const [x, , z] of far.slice(0, 20)) expect(trees.nearest(x, z, 0.01)).not.toBeNull();
  expect(streamed.progress.residentBytes).toBeLessThanOrEqual(6e6);
});

test("an artist's model takes the place of a form, with its own trunk", async () => {
  const { app, world, biome, trees } = await forestApp({ hold: square(50, 50, 10) });
  const model = join(scratchFolder(), 'post.obj');
  writeFileSync(model, 'v 0.1 0 0\nv 0 0 -0.1\nv -0.1 0 0\nv 0 0 0.1\nv 0 2 0\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n');
  world.set(biome, Biome, { source: { plants: { post: { model, height: [10, 10], density: 100 } } } });
  await app.settle();
  const { kind, height, radius } = trees.nearest(50, 50, 20);
  expect([kind, height]).toEqual(['post', 10]);
  expect(radius).toBeGreaterThan(0.4);
  expect(radius).toBeLessThan(0.7);
});

test('a bad biome or plant file is refused by name, and the world stays', async () => {
  const { app, world, biome } = await forestApp();
  const original = shown(world);
  const model = join(scratchFolder(), 'broken.glb');
  writeFileSync(model, 'not a model');
  for (const [source, message] of [
    ['lost.json', /lost.json/],
    [{ plants: { own: { model, height: [4, 5], density: 9 } } }, /broken.glb/],
  ]) {
    world.set(biome, Biome, { source });
    await expect(app.settle()).rejects.toThrow(message);
    await app.settle();
    expect(shown(world)).toEqual(original);
  }
  world.despawn(biome);
  await app.settle();
  expect(shown(world)).toEqual([]);
});

test('a baked forest is streamed from its files, and is the live one', async () => {
  const out = scratchFolder();
  await bakeWorld(FIELD, { out, layers: await biomeLayers(WOOD), workers: 1 });
  const { app, world } = await streamedApp({ source: `${out}/`, loadGround: false });
  await app.use(vegetation());
  world.spawn(Biome({ source: WOOD }));
  world.resource(Ground).hold(ALL);
  await app.settle();
  const live = shown((await forestApp()).world);
  expect(shown(world).map(([x]) => x)).toEqual(live.map(([x]) => expect.closeTo(x, 1)));
});
