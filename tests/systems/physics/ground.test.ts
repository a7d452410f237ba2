import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  CharacterController,
  CliffPatch,
  Collider,
  CollisionEnded,
  CollisionStarted,
  RigidBody,
  seededRandom,
  Terrain,
  Transform,
} from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { loadCliffStyle } from 'scarp/cliffs';
import { Streaming, streaming } from 'scarp/streaming';
import { heightAt } from 'scarp/terrain';
import { expect, onTestFinished, test } from 'vitest';
import { fieldOf, near, stage } from './support.js';

/** Level ground at 0, a wall from x = 30 to 34, and level ground at 16. */
const mesa = () => fieldOf((x) => 4 * Math.min(4, Math.max(0, x - 30)), { size: 49 });
const streamed = () => stage({ plugins: [streaming({ workers: 1 })] });

/** Throws weightless pellets at the wall, and gives the x at which each first touches the ground. */
async function impactsOnWall({ app, world, run, ball, place }, rays) {
  const body = { gravityScale: 0, velocity: [3, 0, 0] };
  const pellets = rays.map(({ origin }) => ball(origin, body, { shape: 'sphere', radius: 0.02 }));
  const impacts = new Map();
  const stop = world.on(CollisionStarted, ({ a }) => {
    if (!world.has(a, RigidBody)) return;
    impacts.set(a.entity, place(a)[0]);
    world.despawn(a);
  });
  await app.settle();
  run(5);
  stop();
  return pellets.map((pellet) => impacts.get(pellet));
}

const WALL_RAYS = [5, 8, 11].flatMap((y) =>
  [13, 15.9, 22, 27, 33].map((z) => ({ origin: [22, y, z], direction: [1, 0, 0] })),
);
const bareWall = WALL_RAYS.map(({ origin }) => 30 + origin[1] / 4);
const medianGap = (values, others) =>
  values.map((value, at) => Math.abs(value - others[at])).sort((a, b) => a - b)[values.length >> 1];

test('bodies land on the very triangles of heightAt', async () => {
  const random = seededRandom(5);
  const field = fieldOf(() => 2 * random(), { size: 17, cell: 4 });
  const { app, world, run, ball, place } = await stage({ field });
  const landings = [];
  world.on(CollisionStarted, ({ a }) => {
    const [x, y, z] = place(a);
    landings.push(y - heightAt(field, x, z));
    world.despawn(a);
  });
  const body = { gravityScale: 0, velocity: [0, -1, 0] };
  for (let count = 0; count < 40; count++) ball([2 + 1.5 * count, 2.2, 2 + 60 * random()], body, { radius: 0.05 });
  await app.settle();
  run(3);
  expect(landings).toEqual(near(Array(40).fill(0.055), 1));
});

test('a void is a hole, and what falls through is not put back on top', async () => {
  const field = fieldOf((x, z) => (x === 20 && z === 20 ? Number.NaN : 0), { size: 11, cell: 4 });
  const { run, ball, place } = await stage({ field });
  const [inside, beside] = [ball([19, 1, 20], { velocity: [2, 0, 0] }), ball([26, 1, 20])];
  run(4);
  expect(place(inside)[0]).toBeGreaterThan(25);
  expect(place(inside)[1]).toBeLessThan(-50);
  expect(place(beside)[1]).toBeCloseTo(0.5, 1);
});

test('a box slides across tiles as one collision, and the ground behind it is freed', async () => {
  const { app, world, run, place } = await stage({ field: fieldOf(() => 0, { size: 257 }) });
  const [started, ended] = [world.reader(CollisionStarted), world.reader(CollisionEnded)];
  const box = world.spawn(Transform({ position: [8, 0.5, 40] }), RigidBody(), Collider({ friction: 0 }));
  await app.settle();
  run(20, () => {
    world.set(box, RigidBody, { velocity: [10, world.get(box, RigidBody).velocity[1], 0] });
    expect(place(box)[1]).toBeCloseTo(0.5, 1);
  });
  expect(place(box)[0]).toBeGreaterThan(200);
  expect([started.read().length, ended.read().length]).toEqual([1, 0]);
  // It has needed a strip 200 m long and three tiles wide, at two triangles a square metre.
  expect(app.profiler.counters.get('groundColliderTriangles')).toBeLessThan(0.6 * 2 * 200 * 48);
});

test('the ground is built over several frames, and bodies wait for it with their velocities', async () => {
  const { app, world, run, ball, place } = await stage({ field: fieldOf(() => 0), trianglesPerFrame: 500 });
  const entity = ball([32, 3, 32], { velocity: [0, -2, 0] });
  const built = [];
  run(3 / 60, () => built.push(app.profiler.counters.get('groundColliderTriangles')));
  // A tile of 16 by 16 cells and its apron have 648 triangles, and the ball is over the corner of four.
  expect(built).toEqual([648, 1296, 1944]);
  expect(place(entity)).toEqual([32, 3, 32]);
  expect(world.get(entity, RigidBody)).toMatchObject({ waiting: true, velocity: [0, -2, 0] });
  run(1 / 60);
  expect(place(entity)[1]).toBeCloseTo(3 - 2 / 60, 2);
});

test('nothing falls while a terrain loads, with no camera, and sculpting moves what rests on it', async () => {
  const { app, world, run, ball, character, place } = await streamed();
  world.spawn(Terrain({ source: mesa() }));
  const movers = [ball([10, 0.5, 10]), character([14, -5, 10])];
  const heights = () => movers.map((entity) => place(entity)[1]);
  run(2);
  expect(heights()).toEqual([0.5, -5]);
  await app.settle();
  run(4);
  expect(heights()).toEqual(near([0.5, 0], 1));
  for (const level of [3, -2]) {
    world.resource(Streaming).sculpt({ minX: 0, minZ: 0, maxX: 20, maxZ: 20 }, () => level);
    run(4);
    expect(heights()).toEqual(near([level + 0.5, level], 1));
  }
});

test('cliffs and rocks are solid where they are drawn, and follow their patch', async () => {
  const scene = await streamed();
  const { world, simulation } = scene;
  world.spawn(Terrain({ source: mesa() }));
  scene.character([5, 0, 5]);
  const patch = world.spawn(CliffPatch());
  for (const [method, surface] of [
    ['strata', 'cliff'],
    ['stack', 'rock'],
  ]) {
    world.set(patch, CliffPatch, { method });
    const impacts = await impactsOnWall(scene, WALL_RAYS);
    expect(WALL_RAYS.map((ray) => world.resource(Streaming).raycast(ray).surface)).toContain(surface);
    const drawn = WALL_RAYS.map((ray) => simulation.raycast(ray).point[0]);
    expect(medianGap(impacts, drawn)).toBeLessThan(0.08);
    expect(medianGap(impacts, bareWall)).toBeGreaterThan(0.2);
  }
  world.despawn(patch);
  expect(await impactsOnWall(scene, WALL_RAYS)).toEqual(near(bareWall, 1));
});

test('what is spawned inside a rock, or has one built over it, comes out', async () => {
  const { app, world, run, ball, character, place } = await streamed();
  world.spawn(Terrain({ source: mesa() }));
  const spawnAt = (z) => [character([29.8, 0, z]), ball([29.8, 0.2, z + 1], {}, { radius: 0.2 })];
  const coverOf = ([x, y, z]) =>
    world.resource(Streaming).raycast({ origin: [x, y + 0.2, z], direction: [0, 1, 0] })?.normal[1] ?? 0;
  const earlier = [12, 18, 24, 30].flatMap(spawnAt);
  await app.settle();
  run(1.5);
  const starts = earlier.map(place);
  world.spawn(CliffPatch({ method: 'stack' }));
  await app.settle();
  // A ray from inside leaves by a surface that faces up.
  expect(starts.filter((start) => coverOf(start) > 0).length).toBeGreaterThan(2);
  const later = [15, 21, 27, 33].flatMap(spawnAt);
  await app.settle();
  run(2);
  expect([...earlier, ...later].filter((entity) => coverOf(place(entity)) > 0)).toEqual([]);
});

test('a baked world is solid, with its heights or without', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'scarp-physics-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const layout = [{ style: await loadCliffStyle({ method: 'strata' }) }];
  await bakeWorld(mesa(), { out: join(folder, 'world'), layout, workers: 1 });
  for (const loadGround of [true, false]) {
    const scene = await streamed();
    scene.world.spawn(Terrain({ source: join(folder, 'world'), loadGround }));
    const hero = scene.character([44, 17, 10]);
    scene.run(1);
    const impacts = await impactsOnWall(scene, WALL_RAYS);
    const drawn = WALL_RAYS.map((ray) => scene.simulation.raycast(ray).point[0]);
    expect(medianGap(impacts, drawn)).toBeLessThan(0.08);
    expect(medianGap(impacts, bareWall)).toBeGreaterThan(0.2);
    expect(scene.place(hero)).toEqual(near([44, 16, 10], 1));
    expect(scene.world.get(hero, CharacterController).grounded).toBe(true);
  }
});

test('a terrain that nothing will load is an error, not an endless wait', async () => {
  const { world, run } = await stage();
  world.spawn(Terrain());
  expect(() => run(0.1)).toThrow(/add the streaming\(\) plugin/);
});

test('a crate is undisturbed while a character runs far from it', async () => {
  const { app, world, run, character, place } = await stage({ field: fieldOf(() => 3, { size: 200, cell: 4 }) });
  const ended = world.reader(CollisionEnded);
  const hero = character([5, 3, 30], { move: [40, 0, 0] });
  const crate = world.spawn(Transform({ position: [9, 3.5, 50] }), RigidBody(), Collider());
  await app.settle();
  run(14, () => expect(place(crate)).toEqual(near([9, 3.5, 50])));
  expect(place(hero)).toEqual(near([565, 3, 30], 1));
  expect(ended.read()).toEqual([]);
});
