import {
  CharacterController,
  Collider,
  CollisionEnded,
  CollisionStarted,
  planeMesh,
  RigidBody,
  Transform,
  TriggerEntered,
  TriggerExited,
  worldMatrixOf,
} from 'scarp';
import { expect, test } from 'vitest';
import { fieldOf, GRAVITY, near, stage } from './support.js';

const slope = (degrees) => Math.tan((degrees * Math.PI) / 180);

test('a character crosses level tiles at its own speed, without a hitch', async () => {
  const { app, world, run, character, place } = await stage({ field: fieldOf(() => 7) });
  const hero = character([5, 7, 5.3]);
  await app.settle();
  run(0.2);
  world.set(hero, CharacterController, { move: [4, 0, 3] });
  run(10, () => {
    expect(world.get(hero, CharacterController)).toMatchObject({ grounded: true, velocity: near([4, 0, 3], 0) });
  });
  expect(place(hero)).toEqual(near([45, 7, 35.3], 1));
});

test('a jump is as high as its speed says, and cannot be repeated in the air', async () => {
  const { world, run, floor, character, place } = await stage();
  floor();
  const hero = character([0, 0.2, 0]);
  run(0.5);
  let top = 0;
  world.set(hero, CharacterController, { jump: 5 });
  run(0.9, () => {
    top = Math.max(top, place(hero)[1]);
    world.set(hero, CharacterController, { jump: 5 });
  });
  expect(top).toBeCloseTo(25 / (2 * GRAVITY), 1);
  run(0.5);
  expect(place(hero)[1]).toBeCloseTo(0, 1);
});

test('a ceiling ends a jump, and a ledge ends in a fall', async () => {
  const { world, run, character, place } = await stage();
  for (const y of [-0.5, 2.8]) world.spawn(Transform({ position: [0, y, 0] }), Collider({ size: [4, 1, 4] }));
  const hero = character([0, 0, 0]);
  run(0.2);
  world.set(hero, CharacterController, { jump: 9 });
  run(0.5);
  expect(world.get(hero, CharacterController).grounded).toBe(true);
  world.set(hero, CharacterController, { move: [3, 0, 0] });
  run(2);
  expect(place(hero)[1]).toBeLessThan(-5);
});

test.each([
  [0.3, true],
  [0.6, false],
])('a step %f m high is climbed: %s', async (height, climbed) => {
  const { world, run, floor, character, place } = await stage();
  floor();
  world.spawn(Transform({ position: [12, height / 2, 0] }), Collider({ size: [20, height, 9] }));
  const hero = character([0, 0, 0], { move: [2, 0, 0] });
  run(3);
  expect(place(hero)[1]).toBeCloseTo(climbed ? height : 0, 1);
  expect(place(hero)[0] > 5).toBe(climbed);
});

test.each([0.2, 0.6, 2])(
  'an overhang that falls by %f m a metre stops a character that runs and jumps',
  async (fall) => {
    const { world, run, character, place } = await stage({ field: fieldOf(() => 0, { size: 17, cell: 4 }) });
    const half = -Math.atan(fall) / 2;
    world.spawn(
      Transform({ position: [20, 1.8, 20], rotation: [0, 0, Math.sin(half), Math.cos(half)] }),
      Collider({ shape: 'mesh', geometry: planeMesh({ size: [20, 40] }) }),
    );
    const hero = character([14, 0, 10], { move: [8, 0, 1] });
    run(2);
    run(2, () => world.set(hero, CharacterController, { jump: 5 }));
    expect(place(hero)[0]).toBeCloseTo(19.9, 0);
  },
);

test('a character stands still on a gentle slope, and keeps to it both ways', async () => {
  const { world, run, character, place } = await stage({ field: fieldOf((x) => x * slope(40)) });
  const hero = character([30, 0, 30]);
  run(1);
  const start = place(hero);
  run(2);
  expect(place(hero)).toEqual(near(start));
  for (const speed of [5, -5]) {
    const [from] = place(hero);
    world.set(hero, CharacterController, { move: [speed, 0, 0] });
    run(2, () => expect(world.get(hero, CharacterController).grounded).toBe(true));
    expect((place(hero)[0] - from) / speed).toBeGreaterThan(1);
  }
});

test('steep ground cannot be stood on, walked up or jumped up', async () => {
  const { world, run, character, place } = await stage({ field: fieldOf((x) => Math.max(0, x - 10) * slope(60)) });
  const hero = character([15, 0, 30]);
  run(3);
  expect(place(hero)[1]).toBeLessThan(0.1);
  world.set(hero, Transform, { position: [8, 0, 30] });
  run(6, () => {
    world.set(hero, CharacterController, { move: [4, 0, 0], jump: 4 });
    expect(place(hero)[1]).toBeLessThan(1.6);
  });
});

test('a character that is wedged between steep faces can jump', async () => {
  const { world, run, character, place } = await stage({ field: fieldOf((x) => Math.abs(x - 10) * slope(65)) });
  const hero = character([10.2, 3, 30]);
  run(2);
  run(0.5, () => expect(world.get(hero, CharacterController).grounded).toBe(true));
  const [, bottom] = place(hero);
  world.set(hero, CharacterController, { jump: 5 });
  run(0.5);
  expect(place(hero)[1] - bottom).toBeGreaterThan(1);
});

test.each([
  [1, 1, 0],
  [0, -1, 1],
  [2, 0, 0],
  [0, 4, 0],
])('a character rides a platform that moves at %f, %f, %f', async (...velocity) => {
  const { world, run, character, place } = await stage();
  const platform = world.spawn(Transform(), RigidBody({ type: 'kinematic' }), Collider({ size: [3, 1, 3] }));
  const hero = character([0, 0.5, 0]);
  run(0.5);
  world.set(platform, RigidBody, { velocity });
  run(3);
  const [x, y, z] = place(platform);
  expect(place(hero)).toEqual(near([x, y + 0.5, z], 1));
  world.set(hero, CharacterController, { move: [0, 0, 1] });
  run(1);
  const [laterX, laterY, laterZ] = place(platform);
  expect(place(hero)).toEqual(near([laterX, laterY + 0.5, laterZ + 1], 1));
});

test.each([
  [0.5, 0],
  [3, 0],
  [3, -5],
  [9, -2],
])('a wall that moves at %f m/s pushes a character that walks at %f', async (speed, walk) => {
  const { world, run, floor, character, place } = await stage();
  floor();
  const wall = world.spawn(
    Transform({ position: [-1, 2, 0] }),
    RigidBody({ type: 'kinematic', velocity: [speed, 0, 0] }),
    Collider({ size: [0.2, 4, 9] }),
  );
  const hero = character([0, 0, 0], { move: [walk, 0, 0], radius: 0.4 });
  run(3, () => expect(place(hero)[0] - place(wall)[0]).toBeGreaterThan(0.45));
  expect(place(hero)).toEqual(near([place(wall)[0] + 0.5, 0, 0], 1));
});

test('a moving wall does not push a character through a fixed one', async () => {
  const { world, run, floor, character, place } = await stage();
  floor();
  world.spawn(Transform({ position: [2, 2, 0] }), Collider({ size: [0.2, 4, 9] }));
  world.spawn(
    Transform({ position: [-1, 2, 0] }),
    RigidBody({ type: 'kinematic', velocity: [2, 0, 0] }),
    Collider({ size: [0.5, 4, 9] }),
  );
  const hero = character([0, 0, 0]);
  run(3, () => expect(place(hero)[0]).toBeLessThan(1.6));
  expect(place(hero)[1]).toBeCloseTo(0, 1);
});

test('a character turns the short way towards its move at its turn rate, and stays so when it stops', async () => {
  const { world, run, floor, character } = await stage();
  floor();
  const hero = character([0, 0, 0], { move: [3, 0, 0], turnRate: 90 });
  const forward = () => [8, 10].map((at) => -worldMatrixOf(world, hero)[at]);
  run(0.5);
  expect(forward()).toEqual(near([Math.SQRT1_2, -Math.SQRT1_2]));
  run(1);
  world.set(hero, CharacterController, { move: [0, 0, 0] });
  run(1);
  expect(forward()).toEqual(near([1, 0]));
});

test('a character pushes a light crate', async () => {
  const { world, run, floor, character, place } = await stage();
  floor();
  const crate = world.spawn(Transform({ position: [2, 0.5, 0] }), RigidBody(), Collider({ mass: 5 }));
  character([0, 0, 0], { move: [2, 0, 0] });
  run(3);
  expect(place(crate)[0]).toBeGreaterThan(4);
});

test('a character sets off triggers, and reports the ground and the wall that stops it once each', async () => {
  const { world, run, character, place } = await stage({ field: fieldOf(() => 0) });
  const log = [];
  for (const event of [TriggerEntered, TriggerExited]) world.on(event, ({ other }) => log.push([event, other.entity]));
  for (const event of [CollisionStarted, CollisionEnded]) world.on(event, ({ b }) => log.push([event, b !== null]));
  world.spawn(Transform({ position: [15, 1, 5] }), Collider({ trigger: true }));
  world.spawn(Transform({ position: [20.5, 1, 5] }), Collider({ size: [1, 4, 9] }));
  const hero = character([10, 0, 5], { move: [5, 0, 0], radius: 0.4 });
  run(3);
  expect(place(hero)[0]).toBeCloseTo(19.6, 1);
  expect(log).toEqual([
    [CollisionStarted, false],
    [TriggerEntered, hero],
    [TriggerExited, hero],
    [CollisionStarted, true],
  ]);
});

test('a slow walk 16 km from the origin loses nothing', async () => {
  const { world, run, character, place } = await stage({ field: fieldOf(() => 900, { size: 200, cell: 90 }) });
  const hero = character([16_400, 900, 16_400]);
  run(0.5);
  world.set(hero, CharacterController, { move: [0.02, 0, 0] });
  run(2);
  expect(place(hero)).toEqual([expect.closeTo(16_400.04, 3), expect.closeTo(900, 1), expect.closeTo(16_400, 3)]);
});
