import { Camera, lookAt, NavAgent, NavObstacle, Transform } from 'scarp';
import { NavGrid, Pathfinder } from 'scarp/navigation';
import { afterEach, expect, test, vi } from 'vitest';
import { WorkerClient } from '../../../engine/workers/client.js';
import { closestPair, distance, formation, room, stage, TICKS_A_SECOND } from './agents.js';
import { randomBox, wholeNumbers } from './reference.js';

afterEach(() => vi.restoreAllMocks());

const lengthOf = (points) => points.reduce((sum, point, i) => sum + distance(point, points[Math.max(0, i - 1)]), 0);
const counter = ({ app }, name) => app.profiler.counters.get(name) ?? 0;
const flat = ([x, , z]) => [x, z];

/** Agents all over a square with blocks in it. `targetOf` is given a random place. */
async function army({ count, side, targetOf, seed = 1, ...options }) {
  const pick = wholeNumbers(seed);
  const grid = new NavGrid({ width: side, height: side });
  for (let block = 0; block < (side * side) / 400; block++) grid.fill(randomBox(grid, pick, 8), 0);
  const scene = await stage({ grid, ...options });
  const middle = scene.queries.nearestWalkable([side / 2, 0, side / 2]);
  const anywhere = () => flat(scene.queries.randomPoint(middle, { seed: pick(1e9) }));
  const agents = Array.from({ length: count }, () => scene.spawn(anywhere(), targetOf?.(anywhere) ?? flat(middle)));
  return { ...scene, grid, agents, goal: flat(middle) };
}

test.each([1, 2, 3])(
  'agents with one goal share a field, whose ways are as short as searches (seed %d)',
  async (seed) => {
    const scene = await army({ count: 150, side: 100, seed });
    const { agents, at, steps, queries, goal, grid, statusOf } = scene;
    steps(3);
    expect([counter(scene, 'flowFields'), scene.solved()]).toEqual([1, 0]);
    const finder = new Pathfinder(grid);
    for (const agent of agents) {
      const { length } = finder.find(at(agent).map(Math.floor), goal.map(Math.floor));
      const way = lengthOf([at(agent), ...queries.pathOf(agent).map(flat)]);
      // Eight directions are up to 8.3% longer than any direction.
      expect(way).toBeGreaterThan(length / 1.083 - 2);
      expect(way).toBeLessThan(1.02 * length + 2);
    }
    scene.finish();
    steps(5 * TICKS_A_SECOND);
    expect(agents.filter((agent) => statusOf(agent) !== 'arrived' || distance(at(agent), goal) > 16)).toEqual([]);
    expect(counter(scene, 'flowFields')).toBe(0);
  },
);

test('a field leads round dear ground, and leaves out those who are shut in or too wide', async () => {
  const grid = room({ gap: 2 });
  grid.fill({ left: 36, top: 12, right: 46, bottom: 28 }, 30);
  grid.fill({ left: 0, top: 34, right: 29, bottom: 35 }, 0);
  const { spawn, at, finish, events, solved } = await stage({ grid });
  const agents = formation(100, 10, [5, 10]).map((start) => spawn(start, [54, 20]));
  const [shutIn, wide] = [spawn([5, 38], [54, 20]), spawn([22, 5], [54, 20], { radius: 1.6 })];
  let deepest = 0;
  finish(() => {
    for (const [x, z] of agents.map(at)) deepest = Math.max(deepest, Math.min(x - 36, 46 - x, z - 12, 28 - z));
  });
  expect(deepest).toBeLessThan(2.5);
  expect(events.filter(([, outcome]) => outcome !== 'arrived').sort()).toEqual(
    [shutIn, wide].map((agent) => [agent, 'unreachable']).sort(),
  );
  expect(solved()).toBeLessThan(10);
});

test('a field follows a door that shuts and another that opens', async () => {
  const grid = room({ gap: 4 });
  const scene = await stage({ grid });
  const agents = formation(120, 10, [2, 10]).map((start) => scene.spawn(start, [50, 20]));
  scene.steps(TICKS_A_SECOND);
  grid.fill({ left: 29, top: 19, right: 31, bottom: 23 }, 0);
  scene.steps(TICKS_A_SECOND);
  grid.fill({ left: 29, top: 1, right: 31, bottom: 5 }, 1);
  scene.finish();
  expect(agents.map(scene.statusOf)).toEqual(agents.map(() => 'arrived'));
});

test('an army whose goal is walled in for good fails, and one sent to a building stops round it', async () => {
  const { spawn, steps, finish, world, statusOf, at } = await stage({ grid: room() });
  const agents = formation(100, 10, [2, 10]).map((start) => spawn(start, [50, 20], { patience: 1 }));
  steps(10);
  world.spawn(Transform({ position: [50, 0, 20] }), NavObstacle({ size: [6, 6] }));
  finish();
  expect(new Set(agents.map(statusOf))).toEqual(new Set(['failed']));
  for (const agent of agents) world.set(agent, NavAgent, { status: 'idle', stoppingDistance: 5 });
  finish();
  expect(agents.filter((agent) => statusOf(agent) !== 'arrived' || distance(at(agent), [50, 20]) > 16)).toEqual([]);
});

test('a large crowd is steered in turns, and yet glides on every tick, keeps apart and keeps out of walls', async () => {
  const scene = await army({ count: 3300, side: 260, targetOf: (anywhere) => anywhere() });
  const { agents, at, steps, grid, statusOf } = scene;
  steps(2 * TICKS_A_SECOND);
  const steeringsBefore = counter(scene, 'steerings');
  let places = agents.map(at);
  const seen = { standing: 0, longestStep: 0, inWall: 0, closest: Infinity };
  steps(TICKS_A_SECOND, () => {
    const before = places;
    places = agents.map(at);
    places.forEach((place, i) => {
      seen.standing += Number(statusOf(agents[i]) === 'moving' && distance(place, before[i]) === 0);
      seen.longestStep = Math.max(seen.longestStep, distance(place, before[i]));
      seen.inWall += Number(grid.get(...place.map(Math.floor)) === 0);
    });
    seen.closest = Math.min(seen.closest, closestPair(places));
  });
  expect((counter(scene, 'steerings') - steeringsBefore) / TICKS_A_SECOND).toBeCloseTo(3300 / 4, -2);
  expect(seen).toEqual({ ...seen, inWall: 0 });
  expect(seen.standing / TICKS_A_SECOND).toBeLessThan(3);
  expect(seen.longestStep).toBeLessThan((1.1 * 3.5) / TICKS_A_SECOND);
  expect(seen.closest).toBeGreaterThan(0.6);
});

test('a gliding agent obeys a teleport, a stop, and an obstacle that lands on it', async () => {
  const { spawn, at, steps, world, queries } = await stage({ grid: new NavGrid({ width: 200, height: 200 }) });
  const agents = Array.from({ length: 1800 }, (_, i) => [3 * (i % 30) + 2, 3 * Math.floor(i / 30) + 2]).map(([x, z]) =>
    spawn([x, z], [x + 100, z]),
  );
  steps(TICKS_A_SECOND);
  const [moved, stopped, buried] = [agents[0], agents[929], agents[1500]];
  world.set(moved, Transform, { position: [190, 0, 190] });
  world.set(stopped, NavAgent, { target: null });
  world.spawn(Transform({ position: [at(buried)[0], 0, at(buried)[1]] }), NavObstacle({ size: [3, 3] }));
  steps(1);
  expect(distance(at(moved), [190, 190])).toBeLessThan(0.1);
  expect(agents.filter((agent) => !queries.isWalkable([at(agent)[0], 0, at(agent)[1]]))).toEqual([]);
  steps(TICKS_A_SECOND / 2);
  expect(world.get(stopped, NavAgent).velocity[0]).toBeLessThan(1);
  expect(world.get(moved, NavAgent).velocity[2]).toBeLessThan(0);
});

test('agents that a camera sees from near are steered on every tick', async () => {
  const scene = await army({ count: 1800, side: 200 });
  const steeredIn = (ticks) => {
    scene.steps(10);
    const before = counter(scene, 'steerings');
    scene.steps(ticks);
    return (counter(scene, 'steerings') - before) / ticks;
  };
  const look = (target) => ({ position: [0, 20, 0], rotation: lookAt([0, 20, 0], target) });
  const camera = scene.world.spawn(Transform(look([-50, 0, -50])), Camera());
  expect(steeredIn(30)).toBeLessThan(620);
  scene.world.set(camera, Transform, look([50, 0, 50]));
  expect(steeredIn(30)).toBeGreaterThan(680);
  expect(steeredIn(30)).toBeLessThan(900);
});

async function march(workers, ticksInFrame, dies = false) {
  const calls = vi.spyOn(WorkerClient.prototype, 'call');
  const scene = await army({ count: 3200, side: 160, lockstep: true, workers });
  const { app, world, agents, at } = scene;
  const obstacle = world.spawn(Transform({ position: [60, 0, 60] }), NavObstacle({ size: [2, 2] }));
  let [ticks, places] = [0, []];
  app.addSystem('fixed', 'script', () => {
    world.store(Transform).position[3 * obstacle] += 0.1;
    if (++ticks === 90) places = agents.map(at);
  });
  for (let frame = 0; ticks < 90; frame++) {
    app.step(ticksInFrame(frame) * app.fixedStep);
    if (dies && frame % 40 === 3)
      await Promise.all([...new Set(calls.mock.contexts)].map((client) => client.restart()));
    await app.advance(0);
    // Gives the steering worker time to start, and to answer.
    if (workers > 0) await Promise.allSettled(calls.mock.results.map(({ value }) => value));
  }
  vi.restoreAllMocks();
  return { places, inWorkers: counter(scene, 'steeringsInWorkers') };
}

test('an army in lockstep has the same positions with workers, without, and when they die', async () => {
  const alone = await march(0, (frame) => frame % 4);
  const helped = await march(1, () => 1, true);
  expect([alone.inWorkers, helped.inWorkers > 10_000]).toEqual([0, true]);
  expect(helped.places).toEqual(alone.places);
});
