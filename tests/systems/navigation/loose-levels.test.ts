import { CharacterController, Collider, createApp, NavAgent, NavLink, Transform } from 'scarp';
import { NavGrid, navigation } from 'scarp/navigation';
import { physics } from 'scarp/physics';
import { expect, onTestFinished, test } from 'vitest';
import { distance, room } from './agents.js';
import { level, scene, terrain } from './level.js';

test.each([
  ['wholly', () => 20],
  ['partly', (x) => 0.4 * x - 1],
])('a plane that is %s buried takes no spawn or target', async (_, heightAt) => {
  const { box, send, finish, statusOf, placeOf } = await scene(terrain(33, 1, heightAt));
  box([16, -0.5, 16], [32, 1, 32]);
  const agent = send([20, 0, 16], [25, 0, 16]);
  finish();
  expect([statusOf(agent), placeOf(agent)[1]]).toEqual(['arrived', expect.closeTo(heightAt(25), 1)]);
});

test('a cellar is a floor once a link leads to it', async () => {
  const { box, world, queries } = await scene(terrain(33));
  box([16, -5.5, 16], [8, 1, 8]);
  const heightNear = () => queries.nearestWalkable([16, -5, 16])[1];
  expect(heightNear()).toBe(0);
  world.spawn(Transform({ position: [14, 0, 16] }), NavLink({ to: [0, -5, 0], kind: 'lift' }));
  expect(heightNear()).toBeCloseTo(-5);
});

test('a target high over a roof that cannot be reached stands for the ground', async () => {
  const { box, send, finish, statusOf, queries } = await scene(terrain(33, 1, () => -20));
  box([16, -17, 8], [6, 0.2, 6]);
  box([16, -18, 22], [6, 4, 6]);
  const agents = [send([8, -20, 8], [16, 0, 8]), send([8, -20, 22], [16, 0, 22], { stoppingDistance: 4 })];
  finish();
  expect(agents.map(statusOf)).toEqual(['arrived', 'arrived']);
  expect([0, -16.9].map((y) => queries.isConnected([8, -20, 8], [16, y, 8]))).toEqual([true, false]);
});

test.each([
  ['a kill plane under terrain', terrain(65), {}, -50],
  ['a ground plane under a grid', null, { grid: new NavGrid({ width: 300, height: 300 }) }, -0.5],
])('%s makes no tiles', async (_, field, options, y) => {
  const { box, surface } = await level(field, options);
  box([30, y, 30], [10_000, 1, 10_000]);
  expect(surface().tiles.size).toBe(0);
});

test.each([
  ['nudged', 2, 0.05, 0],
  ['lifted', 20, 0, 0.1],
])('a floor that is %s keeps its agent', async (_, ticks, run, rise) => {
  const { box, send, world, steps, placeOf } = await scene(terrain(33));
  const floor = box([16, 2.9, 16], [6, 0.2, 6]);
  const agent = send([16, 3, 16], null);
  steps(2);
  for (let tick = 1; tick <= ticks; tick++) {
    world.set(floor, Transform, { position: [16 + tick * run, 2.9 + tick * rise, 16] });
    steps(1);
  }
  steps(20);
  expect(placeOf(agent)[1]).toBeCloseTo(3 + ticks * rise);
});

test.each([0, 0.5])('a small collider is reached at its edge by a target at a y of %d', async (y) => {
  const { box, send, finish, statusOf, at } = await scene(terrain(33));
  box([16, 0.5, 16], [0.5, 1, 0.5]);
  const agent = send([10, 0, 16], [16, y, 16]);
  finish();
  expect([statusOf(agent), distance(at(agent), [16, 16]) < 1.1]).toEqual(['arrived', true]);
});

test('the top of a crate is not reached from beside it', async () => {
  const { box, send, finish, events } = await scene(terrain(33));
  box([16, 0.5, 16], [2, 1, 2]);
  const agent = send([10, 0, 16], [16, 1, 16]);
  finish();
  expect(events).toEqual([[agent, 'unreachable']]);
});

test('a collider that is kept on an agent is no wall until the agent has left it', async () => {
  const { box, send, world, steps, finish, statusOf, at, queries } = await scene(terrain(33));
  const agent = send([10, 0, 16], [16, 0, 16]);
  const body = box([10, 1, 16], [0.8, 2, 0.8]);
  finish(() => world.set(body, Transform, { position: [at(agent)[0], 1, at(agent)[1]] }));
  steps(40);
  expect([statusOf(agent), distance(at(agent), [16, 16]) < 0.1]).toEqual(['arrived', true]);
  world.set(agent, NavAgent, { target: [22, 0, 16] });
  finish();
  expect([statusOf(agent), queries.isWalkable([16, 0, 16])]).toEqual(['arrived', false]);
});

test.each([
  [true, 'arrived'],
  [false, 'failed'],
])('a character on a grid arrives only if it has a floor (%s)', async (hasFloor, status) => {
  const app = await createApp({ plugins: [physics(), navigation({ workers: 0, grid: room() })] });
  onTestFinished(() => app.dispose());
  const { world } = app;
  if (hasFloor) world.spawn(Transform({ position: [30, -0.5, 20] }), Collider({ size: [100, 1, 100] }));
  const values = { target: [15, 0, 5], speed: 4, patience: 1 };
  const agent = world.spawn(Transform({ position: [5, 0, 5] }), NavAgent(values), CharacterController());
  await app.settle();
  for (let tick = 0; tick < 300; tick++) app.step();
  expect(world.get(agent, NavAgent).status).toBe(status);
});
