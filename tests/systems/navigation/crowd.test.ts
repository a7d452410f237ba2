import { NavObstacle, Transform } from 'scarp';
import { NavGrid } from 'scarp/navigation';
import { expect, test } from 'vitest';
import { closestPair, distance, formation, room, stage } from './agents.js';
import { randomBox, wholeNumbers } from './reference.js';

test.each([
  ['head on', [45, 20], [15, 20]],
  ['at a crossing', [30, 5], [30, 35]],
  ['with one standing in the way', [30, 20], undefined],
])('two agents that meet %s pass without touching or much delay', async (_, start, target) => {
  const { spawn, at, finish } = await stage({ grid: room() });
  const agents = [spawn([15, 20], [45, 20]), spawn(start, target)];
  let closest = Infinity;
  const seconds = finish(() => {
    closest = Math.min(closest, closestPair(agents.map(at)));
  });
  expect(closest).toBeGreaterThan(0.97);
  expect(seconds).toBeLessThan(30 / 3.5 + 2);
});

test('two agents whose ways are mirror images do not both step to the same side', async () => {
  const { spawn, at, finish } = await stage({ grid: room() });
  const agents = [spawn([24, 20], [36, 20.001]), spawn([36, 20], [24, 20.001])];
  let closest = Infinity;
  finish(() => {
    closest = Math.min(closest, closestPair(agents.map(at)));
  });
  expect(closest).toBeGreaterThan(0.97);
});

test('a crowd spreads out round a shared goal, and comes to rest', async () => {
  const { spawn, at, finish, steps, events } = await stage({ grid: room() });
  const agents = formation(80, 8, [4, 12]).map((start) => spawn(start, [40, 20]));
  finish();
  steps(120);
  const places = agents.map(at);
  steps(60);
  expect(events.map(([, outcome]) => outcome)).toEqual(agents.map(() => 'arrived'));
  expect(closestPair(places)).toBeGreaterThan(0.95);
  expect(Math.max(...places.map((place) => distance(place, [40, 20])))).toBeLessThan(9);
  expect(Math.max(...agents.map((agent, i) => distance(at(agent), places[i])))).toBeLessThan(0.01);
});

test('agents spawned on one spot move apart', async () => {
  const { spawn, at, steps } = await stage({ grid: room() });
  const agents = Array.from({ length: 30 }, () => spawn([30, 20]));
  steps(400);
  expect(closestPair(agents.map(at))).toBeGreaterThan(0.9);
});

test('a small agent goes round a giant', async () => {
  const { spawn, at, finish } = await stage({ grid: room() });
  for (const start of formation(20, 5, [2, 2])) spawn(start, undefined, { radius: 0.2 });
  const giant = spawn([30, 20], undefined, { radius: 6, speed: 0 });
  const agent = spawn([10, 21], [50, 21], { radius: 0.2 });
  finish(() => expect(distance(at(agent), at(giant))).toBeGreaterThan(6));
});

test.each([
  ['a door two agents wide', { gap: 2 }, 30],
  ['a corridor one agent wide', { gap: 1, thickness: 8 }, 8],
])('two crowds swap sides through %s, and none stands in another', async (_, shape, count) => {
  const grid = room(shape);
  const { spawn, at, finish, events } = await stage({ grid });
  const agents = formation(count, 4, [8, 14]).flatMap(([x, z]) => [
    spawn([x, z], [x + 44, z]),
    spawn([x + 36, z], [x - 6, z]),
  ]);
  let [inWall, closest] = [0, Infinity];
  finish(() => {
    closest = Math.min(closest, closestPair(agents.map(at)));
    for (const agent of agents) inWall += Number(grid.get(...at(agent).map(Math.floor)) === 0);
  });
  expect(inWall).toBe(0);
  expect(closest).toBeGreaterThan(0.3);
  expect(events.filter(([, outcome]) => outcome === 'arrived')).toHaveLength(2 * count);
});

test.each([0, 1, 2, 3])(
  'among random walls and a roaming obstacle, no agent enters a wall or hangs (seed %d)',
  async (seed) => {
    const pick = wholeNumbers(seed);
    const grid = new NavGrid({ width: 48, height: 40 });
    const cellSize = [1, 0.5, 2.5, 1][seed % 4];
    for (let wall = 0; wall < 50; wall++) grid.fill(randomBox(grid, pick, 4), 0);
    const { spawn, at, steps, finish, queries, world, events } = await stage({ grid, cellSize });
    const middle = queries.nearestWalkable([24 * cellSize, 0, 20 * cellSize]);
    const anywhere = () => queries.randomPoint(middle, { seed: pick(1e9) }).filter((_, axis) => axis !== 1);
    const agents = Array.from({ length: 40 }, () =>
      spawn(anywhere(), anywhere(), { radius: (2 + pick(4)) / 10, speed: 2 + pick(3) ** 5, allowPartial: true }),
    );
    const obstacle = world.spawn(Transform({ position: [-3, 0, middle[2]] }), NavObstacle({ size: [2, 3] }));
    const isInWall = (agent) => !queries.isWalkable([at(agent)[0], 0, at(agent)[1]], { radius: 0 });
    let inWall = 0;
    const count = () => {
      inWall += agents.filter(isInWall).length;
    };
    steps(200, () => {
      count();
      world.store(Transform).position[3 * obstacle] += 0.2 * cellSize;
    });
    finish(count);
    expect(inWall).toBe(0);
    expect(new Set(events.map(([agent]) => agent)).size).toBe(agents.length);
  },
);

test('a crowd queues for a door one agent wide', async () => {
  const { spawn, at, finish, events } = await stage({ grid: room({ gap: 1 }) });
  const agents = formation(40, 5, [18, 14]).map(([x, z]) => spawn([x, z], [x + 28, z]));
  let closest = Infinity;
  finish(() => {
    closest = Math.min(closest, closestPair(agents.map(at)));
  });
  expect(closest).toBeGreaterThan(0.55);
  expect(events.map(([, outcome]) => outcome)).toEqual(agents.map(() => 'arrived'));
});

test('an agent gets past one that stands in a corridor and cannot be pushed', async () => {
  const { spawn, at, finish, statusOf } = await stage({ grid: room({ gap: 1, thickness: 8 }) });
  const [post, agent] = [spawn([33, 19.5], undefined, { speed: 0 }), spawn([25, 19.5], [45, 19.5])];
  expect(finish(() => expect(distance(at(agent), at(post))).toBeGreaterThan(0.15))).toBeLessThan(30);
  expect([statusOf(agent), at(post)]).toEqual(['arrived', [33, 19.5]]);
});
