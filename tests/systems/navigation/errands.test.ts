import { NavAgent, NavObstacle, Transform } from 'scarp';
import { expect, test } from 'vitest';
import { closestPair, distance, formation, room, stage, TICKS_A_SECOND } from './agents.js';

const DOOR = { left: 29, top: 19, right: 31, bottom: 21 };

/** A cart of 2×4 m, whose place is a function of the seconds that have passed. */
function drive({ app, world }, placeAt) {
  const pose = (seconds) => ({ position: [placeAt(seconds)[0], 0, placeAt(seconds)[1]] });
  const cart = world.spawn(Transform(pose(0)), NavObstacle({ size: [2, 4] }));
  app.addSystem('fixed', 'cart', ({ time }) => world.set(cart, Transform, pose(time)), { before: ['navigation.map'] });
  /** From the cart's side to a point. */
  return ([x, z]) => {
    const [cartX, , cartZ] = world.get(cart, Transform).position;
    return Math.hypot(Math.max(0, Math.abs(x - cartX) - 1), Math.max(0, Math.abs(z - cartZ) - 2));
  };
}

test.each([
  ['crosses its goal while it is far off', (seconds) => [55, 8 + 8 * seconds]],
  [
    'stands on its goal when it comes there',
    (seconds) => [55, seconds < 18 ? Math.min(20, 5 * seconds) : 5 * seconds - 70],
  ],
  ['is leaving its goal as it sets out', (seconds) => [55, 20 + 0.5 * seconds]],
  ['stops in the only door', (seconds) => [28, seconds < 12 ? Math.min(20, 8 * seconds) : 8 * seconds - 76]],
])('an agent arrives though a cart %s', async (_, placeAt) => {
  for (const allowPartial of [false, true]) {
    const scene = await stage({ grid: room({ gap: 2 }) });
    drive(scene, placeAt);
    const agent = scene.spawn([5, 20], [55, 20], { allowPartial });
    scene.finish();
    expect(scene.events).toEqual([[agent, 'arrived']]);
    expect(distance(scene.at(agent), [55, 20])).toBeLessThan(0.2);
  }
});

test.each([0, 3])(
  'an agent with %d s of patience waits that long at a door that has shut, and fails',
  async (patience) => {
    const grid = room({ gap: 2 });
    const { spawn, steps, finish, at, statusOf, events } = await stage({ grid });
    const agent = spawn([20, 20], [55, 20], { patience });
    steps(40);
    grid.fill(DOOR, 0);
    let waited = 0;
    finish(() => {
      waited += Number(statusOf(agent) === 'waiting') / TICKS_A_SECOND;
    });
    expect(waited).toBeCloseTo(patience, 0);
    expect(events).toEqual([[agent, 'unreachable']]);
    expect(at(agent)[0] > 26).toBe(patience > 0);
  },
);

test('agents queue at a door that has shut, and go on when it opens', async () => {
  const grid = room({ gap: 2 });
  const { spawn, steps, finish, at, statusOf, events } = await stage({ grid });
  const agents = formation(20, 4, [14, 17]).map(([x, z]) => spawn([x, z], [x + 30, z]));
  steps(30);
  grid.fill(DOOR, 0);
  steps(9 * TICKS_A_SECOND);
  expect(agents.map(statusOf)).toEqual(agents.map(() => 'waiting'));
  expect(closestPair(agents.map(at))).toBeGreaterThan(0.9);
  grid.fill(DOOR, 1);
  finish();
  expect(events.map(([, outcome]) => outcome)).toEqual(agents.map(() => 'arrived'));
});

test('a target in a building fails at once, whatever drives past', async () => {
  const scene = await stage({ grid: room() });
  drive(scene, (seconds) => [20 + seconds, 30]);
  scene.world.spawn(Transform({ position: [50, 0, 10] }), NavObstacle({ size: [6, 6] }));
  const agent = scene.spawn([5, 10], [50, 10]);
  scene.steps(10);
  expect(scene.events).toEqual([[agent, 'blocked-goal']]);
});

test.each([
  ['across its way', [10, 20], [50, 20], (seconds) => [24, 20 + 5 * (seconds - 4.2)]],
  ['fast across its way', [10, 20], [50, 20], (seconds) => [17, 20 + 9 * (seconds - 2.1)]],
  ['straight at it', [30, 5], [30, 35], (seconds) => [30.2, 36 - 4 * seconds]],
  ['up from behind', [30, 12], [30, 38], (seconds) => [30, 2 + 7 * seconds]],
  ['over where it stands', [30.3, 20], undefined, (seconds) => [30, 2 + 5 * seconds]],
])('an agent keeps clear of a cart that drives %s', async (_, start, target, placeAt) => {
  const scene = await stage({ grid: room() });
  const gapTo = drive(scene, placeAt);
  const agent = scene.spawn(start, target);
  let [least, longestStep, before] = [Infinity, 0, start];
  scene.steps(16 * TICKS_A_SECOND, () => {
    least = Math.min(least, gapTo(scene.at(agent)));
    longestStep = Math.max(longestStep, distance(before, scene.at(agent)));
    before = scene.at(agent);
  });
  expect(least).toBeGreaterThan(0.5);
  // It has walked, and not been lifted out of the way.
  expect(longestStep).toBeLessThan(0.3);
  expect(scene.statusOf(agent)).toBe(target ? 'arrived' : 'idle');
});

test.each([
  ['a door opens', (grid) => grid.fill({ left: 29, top: 2, right: 31, bottom: 5 }, 1)],
  ['an obstacle goes', (_, world, obstacle) => world.despawn(obstacle)],
])('an agent takes the short cut when %s', async (how, open) => {
  const grid = how === 'a door opens' ? room({ gap: 0 }) : room();
  grid.fill({ left: 29, top: 36, right: 31, bottom: 40 }, 1);
  const { spawn, steps, finish, at, world, statusOf } = await stage({ grid });
  const obstacle = world.spawn(Transform({ position: [30, 0, 18] }), NavObstacle({ size: [2, 36] }));
  if (how === 'a door opens') world.despawn(obstacle);
  const agent = spawn([10, 3], [50, 3]);
  steps(TICKS_A_SECOND);
  open(grid, world, obstacle);
  finish(() => expect([at(agent)[1] < 10, statusOf(agent)]).toEqual([true, expect.stringMatching(/moving|arrived/)]));
});

test('an agent that was going as near as it could goes all the way once it can', async () => {
  const grid = room({ gap: 0 });
  const { spawn, steps, finish, events } = await stage({ grid });
  const agent = spawn([5, 5], [55, 5], { allowPartial: true });
  steps(TICKS_A_SECOND);
  grid.fill(DOOR, 1);
  finish();
  expect(events).toEqual([[agent, 'arrived']]);
});

test('a cart in the open has nobody look for a short cut', async () => {
  const scene = await stage({ grid: room({ gap: 2 }) });
  drive(scene, (seconds) => [40 + 0.5 * seconds, 5]);
  scene.spawn([5, 3], [57, 3], { speed: 6 });
  scene.steps(2 * TICKS_A_SECOND);
  expect([scene.solved(), scene.world.query(NavAgent).length]).toEqual([1, 1]);
});
