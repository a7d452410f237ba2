import { Interpolated, NavAgent, NavArrived, Transform } from 'scarp';
import { NavGrid, navigation } from 'scarp/navigation';
import { expect, test } from 'vitest';
import { distance, room, stage, TICKS_A_SECOND } from './agents.js';
import { clearance } from './reference.js';

const degreesOf = ([, y, , w]) => (360 * Math.atan2(y, w)) / Math.PI;

test('an agent goes through the door, keeps its radius from the walls, and arrives once', async () => {
  const grid = room({ gap: 2 });
  const { spawn, at, finish, steps, events, solved, world } = await stage({ grid });
  const agent = spawn([5, 5], [55, 5], { speed: 4 });
  let least = 1;
  const seconds = finish(() => {
    least = Math.min(least, clearance(grid, ...at(agent), 1));
  });
  steps(30);
  expect(least).toBeGreaterThan(0.49);
  expect(distance(at(agent), [55, 5])).toBeLessThan(0.11);
  expect(seconds).toBeLessThan((1.1 * (2 * Math.hypot(24, 14.5) + 2)) / 4);
  expect(events).toEqual([[agent, 'arrived']]);
  expect(solved()).toBe(1);
  expect(world.has(agent, Interpolated)).toBe(true);
});

test('speed, acceleration and turn rate are limits, and the agent faces the way it goes', async () => {
  const { spawn, finish, world } = await stage({ grid: room() });
  const agent = spawn([5, 20], [45, 20], { speed: 3, acceleration: 2, turnRate: 90 });
  const most = { speed: 0, acceleration: 0, turnRate: 0 };
  let [velocityBefore, degreesBefore] = [[0, 0], 0];
  finish(() => {
    const [x, , z] = world.get(agent, NavAgent).velocity;
    const degrees = degreesOf(world.get(agent, Transform).rotation);
    most.speed = Math.max(most.speed, Math.hypot(x, z));
    most.acceleration = Math.max(most.acceleration, distance([x, z], velocityBefore) * TICKS_A_SECOND);
    most.turnRate = Math.max(most.turnRate, (Math.abs(degrees - degreesBefore) % 360) * TICKS_A_SECOND);
    [velocityBefore, degreesBefore] = [[x, z], degrees];
  });
  expect(most).toEqual({ speed: expect.closeTo(3), acceleration: expect.closeTo(2), turnRate: expect.closeTo(90) });
  // -Z is forward, so facing +X is a quarter turn clockwise.
  expect(degreesBefore).toBeCloseTo(-90, 1);
});

test.each([0, 3])(
  'an agent stops %d m from its target when that is its stopping distance',
  async (stoppingDistance) => {
    const { spawn, at, finish, steps } = await stage({ grid: room() });
    const agent = spawn([5, 20], [25.3, 20.9], { stoppingDistance });
    finish();
    steps(30);
    expect(distance(at(agent), [25.3, 20.9])).toBeCloseTo(stoppingDistance, 1);
  },
);

test('a wide agent takes the wide door', async () => {
  const grid = room({ gap: 1 });
  grid.fill({ left: 29, top: 33, right: 31, bottom: 38 }, 1);
  const { spawn, at, finish, statusOf } = await stage({ grid });
  const agent = spawn([27.5, 10], [40, 19], { radius: 1.4 });
  let least = 2;
  finish(() => {
    least = Math.min(least, clearance(grid, ...at(agent), 2));
  });
  expect(statusOf(agent)).toBe('arrived');
  expect(least).toBeGreaterThan(1.39);
});

test('an agent walks round dear ground', async () => {
  const grid = room();
  grid.fill({ left: 20, top: 10, right: 40, bottom: 30 }, 20);
  const { spawn, at, finish } = await stage({ grid });
  const agent = spawn([5, 20], [55, 20]);
  let ticksInSwamp = 0;
  finish(() => {
    ticksInSwamp += Number(grid.get(...at(agent).map(Math.floor)) > 1);
  });
  expect(ticksInSwamp).toBeLessThan(20);
  expect(distance(at(agent), [55, 20])).toBeLessThan(0.2);
});

test.each([
  ['unreachable', [5, 5], [55, 5]],
  ['blocked-goal', [5, 5], [30, 5]],
  ['blocked-goal', [5, 5], [-9, 5]],
  ['blocked-start', [30, 5], [5, 5]],
])('an agent fails as %s from %j to %j, and stays where it is', async (reason, start, target) => {
  const { spawn, at, steps, events, statusOf } = await stage({ grid: room({ gap: 0 }) });
  const agent = spawn(start, target);
  steps(20);
  expect([statusOf(agent), events, at(agent)]).toEqual(['failed', [[agent, reason]], start]);
});

test('with allowPartial an agent goes as near as it can, and does not claim to have arrived', async () => {
  const { spawn, at, finish, events } = await stage({ grid: room({ gap: 0 }) });
  const agent = spawn([5, 5], [55, 30.5], { allowPartial: true });
  finish();
  expect(events).toEqual([[agent, 'stopped-short']]);
  expect(distance(at(agent), [28.5, 30.5])).toBeLessThan(0.2);
});

test('a blocked target is reached once the agent is within its stopping distance', async () => {
  const { spawn, at, finish, statusOf } = await stage({ grid: room({ gap: 0 }) });
  const agent = spawn([5, 5.5], [30, 5.5], { stoppingDistance: 3 });
  finish();
  expect(statusOf(agent)).toBe('arrived');
  expect(distance(at(agent), [30, 5.5])).toBeCloseTo(3, 1);
});

test('agents that are sent to a building stop on the side that they come from', async () => {
  const grid = new NavGrid({ width: 60, height: 60 });
  grid.fill({ left: 24, top: 24, right: 36, bottom: 36 }, 0);
  const { spawn, at, finish } = await stage({ grid });
  const starts = [
    [5, 30],
    [55, 30],
    [30, 5],
    [30, 55],
  ];
  const agents = starts.map((start) => spawn(start, [30, 30], { stoppingDistance: 10 }));
  finish();
  for (const [index, agent] of agents.entries()) {
    expect(distance(at(agent), [30, 30])).toBeCloseTo(10, 0);
    expect(distance(at(agent), starts[index])).toBeLessThan(20);
  }
});

test('a target is noticed when it is written to the store, set from an event, or cleared', async () => {
  const { spawn, at, finish, steps, statusOf, world } = await stage({ grid: room() });
  const agent = spawn([5, 5]);
  steps(2);
  expect(statusOf(agent)).toBe('idle');
  world.store(NavAgent).target.set([15, 0, 5], 3 * agent);
  world.on(NavArrived, (event) => world.set(event.agent, NavAgent, { target: [15, 0, 35] }));
  finish();
  steps(2 * TICKS_A_SECOND);
  world.set(agent, NavAgent, { target: null });
  steps(TICKS_A_SECOND);
  expect(world.get(agent, NavAgent)).toMatchObject({ status: 'idle', target: null, velocity: [0, 0, 0] });
  expect(at(agent)).toEqual([expect.closeTo(15, 0), expect.closeTo(12, -0.5)]);
});

test('setting the status to idle tries a failed target again', async () => {
  const grid = room({ gap: 0 });
  const { spawn, finish, statusOf, world } = await stage({ grid });
  const agent = spawn([5, 5], [55, 5]);
  finish();
  grid.fill({ left: 29, top: 5, right: 31, bottom: 7 }, 1);
  world.set(agent, NavAgent, { status: 'idle' });
  finish();
  expect(statusOf(agent)).toBe('arrived');
});

test('an agent catches a target that moves every tick, with few searches', async () => {
  const { spawn, at, steps, world, solved } = await stage({ grid: room({ gap: 3 }) });
  const agent = spawn([5, 5], [40, 2], { speed: 6, stoppingDistance: 0 });
  let z = 2;
  steps(10 * TICKS_A_SECOND, () => {
    z += 0.03;
    if (distance(at(agent), [40, z]) > 1) world.set(agent, NavAgent, { target: [40, 0, z] });
  });
  expect(distance(at(agent), [40, z])).toBeLessThan(1.5);
  expect(solved()).toBeLessThan(60);
});

test('an agent that the game teleports finds its way from there', async () => {
  const { spawn, at, steps, finish, world } = await stage({ grid: room({ gap: 2 }) });
  const agent = spawn([5, 5], [20, 5]);
  steps(30);
  world.set(agent, Transform, { position: [50, 0, 5] });
  finish();
  expect(distance(at(agent), [20, 5])).toBeLessThan(0.2);
});

test('a grid can be placed and scaled, and agents walk straight across large cells', async () => {
  const grid = new NavGrid({ width: 20, height: 20 });
  const { spawn, at, finish } = await stage({ grid, cellSize: 5, origin: [-50, 1000] });
  const agent = spawn([-41, 1003], [39, 1043], { speed: 10 });
  finish(() => expect(at(agent)[1] - 1003).toBeCloseTo((at(agent)[0] + 41) / 2, 3));
  expect(distance(at(agent), [39, 1043])).toBeLessThan(0.2);
});

test.each([
  [{ cellSize: 0 }, /cellSize must be a number above 0/],
  [{ maxSlope: Number.NaN }, /maxSlope must be a number from 0 to 90/],
  [{ workers: 1.5 }, /workers must be a whole number/],
  [{ grid: { width: 1, height: 1 } }, /new NavGrid/],
])('the options %j are refused', (options, message) => {
  expect(() => navigation(options)).toThrow(message);
});
