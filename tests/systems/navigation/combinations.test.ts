import { NavAgent, NavLink, NavLinkEntered, NavObstacle, NavPosts, Saved, Transform } from 'scarp';
import { loadWorld, saveWorld } from 'scarp/saves';
import { expect, test } from 'vitest';
import { distance, formation, room, stage, TICKS_A_SECOND } from './agents.js';
import { scene, terrain } from './level.js';

/** Two rooms with only a link between them. */
async function linkedRooms(link) {
  const staged = await stage({ grid: room({ gap: 0 }) });
  staged.world.spawn(Transform({ position: [28, 0, 18] }), NavLink({ to: [4, 0, 0], ...link }));
  return staged;
}

test("an agent that is pushed past a ramp's foot does not arrive under its target", async () => {
  const { box, ramp, send, world, steps, finish, statusOf, placeOf } = await scene();
  box([45, 2.9, 20], [20, 0.2, 20]);
  ramp([25, 0, 20], 10, 3, 3);
  const agent = send([20, 0, 20], [46, 3, 20]);
  steps(30);
  for (let shove = 0; shove < 20; shove++) {
    const [x, y, z] = placeOf(agent);
    world.set(agent, Transform, { position: [x, y, z - 0.4] });
    steps(1);
  }
  finish();
  expect([statusOf(agent), placeOf(agent)[1]]).toEqual(['arrived', expect.closeTo(3)]);
});

test.each([
  ['terrain', 2],
  ['a collider', 0],
  ['a collider', 10],
])('a building on %s is gone up to by a target at a y of %d within it', async (ground, y) => {
  const { box, send, finish, statusOf, at } = await scene(ground === 'terrain' ? terrain(65) : null);
  if (ground !== 'terrain') box([16, -0.5, 16], [24, 1, 24]);
  const height = Math.max(4, 2 * y);
  box([20, height / 2, 20], [6, height, 6]);
  const agent = send([6, 0, 20], [20, y, 20], { stoppingDistance: 4 });
  const climber = send([6, 0, 14], [20, height, 20], { stoppingDistance: 4 });
  finish();
  expect([statusOf(agent), statusOf(climber)]).toEqual(['arrived', 'failed']);
  expect(distance(at(agent), [20, 20])).toBeLessThan(4.01);
});

test.each([0, 33])('a cart at a y of %d is dodged on ground 30 m high that has colliders', async (y) => {
  const { box, send, world, steps, placeOf } = await scene(terrain(65, 1, () => 30));
  box([40, 30.5, 10], [1, 1, 1]);
  const agent = send([45, 30, 20], null);
  const cart = world.spawn(Transform({ position: [45, y, 8] }), NavObstacle({ size: [3, 4] }));
  for (let z = 8; z < 20; z += 0.08) {
    world.set(cart, Transform, { position: [45, y, z] });
    steps(1);
  }
  expect(Math.abs(placeOf(agent)[0] - 45)).toBeGreaterThan(1.9);
});

test('an agent that is too wide for a link does not join a field that crosses it', async () => {
  const { spawn, steps, statusOf, app } = await linkedRooms({ maxRadius: 0.4 });
  for (const place of formation(100, 10, [4, 12])) spawn(place, [48, 20], { radius: 0.3 });
  steps(5);
  const wide = spawn([24, 18], [48, 20], { radius: 0.5 });
  steps(5);
  expect([app.profiler.counters.get('flowFieldsMade'), statusOf(wide)]).toEqual([1, 'failed']);
});

test("an agent goes on though an obstacle has landed on its link's far end", async () => {
  const { world, spawn, finish, events } = await linkedRooms({ seconds: 1 });
  const agent = spawn([24, 18], [40, 20]);
  world.on(NavLinkEntered, () => world.spawn(Transform({ position: [32.5, 0, 18] }), NavObstacle({ size: [3, 3] })));
  finish();
  expect(events).toEqual([[agent, 'arrived']]);
});

test('a post on a route does not make an edit beside it count as a cut', async () => {
  const { world, spawn, steps, finish, solved, statusOf } = await scene();
  const post = { position: [50, 0, 50], radius: 0.4 };
  const within = ({ minX, minZ, maxX, maxZ }) => (Math.max(minX, minZ) < 50 && Math.min(maxX, maxZ) > 50 ? [post] : []);
  world.setResource(NavPosts, { within });
  const agent = spawn([5, 5], [60, 60], { speed: 8 });
  steps(5);
  world.spawn(Transform({ position: [40, 0, 15] }), NavObstacle());
  finish();
  expect([statusOf(agent), solved()]).toEqual(['arrived', 1]);
});

test('a link passes an agent of just its greatest radius', async () => {
  const { spawn, finish, events } = await linkedRooms({ maxRadius: 0.42 });
  const agent = spawn([24, 18], [36, 18], { radius: 0.42 });
  finish();
  expect(events).toEqual([[agent, 'arrived']]);
});

test.each([
  [true, 'arrived'],
  [false, 'failed'],
])('an agent that is saved before a covered goal waits out the rest (cleared: %s)', async (clears, status) => {
  const { world, spawn, steps, finish, statusOf } = await scene();
  world.add(spawn([25, 20], [30, 20], { patience: 4 }), Saved());
  steps(5);
  const cover = world.spawn(Transform({ position: [30, 0, 20] }), NavObstacle({ size: [4, 4] }));
  steps(180);
  loadWorld(world, saveWorld(world));
  const [agent] = world.query(NavAgent);
  let waited = 0;
  finish(() => {
    if (statusOf(agent) === 'waiting' && ++waited === 30 && clears) world.despawn(cover);
  });
  expect([statusOf(agent), waited >= 30, waited < 2 * TICKS_A_SECOND]).toEqual([status, true, true]);
});

test.each([1, 100])('%d agents that have set out make for a floor that comes to be at their target', async (count) => {
  const { app, box, ramp, send, steps, queries } = await scene();
  const agents = formation(count, 10, [3, 12]).map(([x, z]) => send([x, 0, z], [54, 3, 20], { speed: 1 }));
  steps(10);
  expect(app.profiler.counters.get('flowFields')).toBe(count === 1 ? 0 : 1);
  box([54, 2.9, 20], [10, 0.2, 10]);
  ramp([39, 0, 24], 10, 3, 2);
  steps(60);
  expect(agents.map((agent) => queries.pathOf(agent).at(-1)[1])).toEqual(agents.map(() => expect.closeTo(3)));
});
