import { NavAgent, NavObstacle, Saved, Transform } from 'scarp';
import { NavGrid } from 'scarp/navigation';
import { loadWorld, saveWorld } from 'scarp/saves';
import { expect, test } from 'vitest';
import { distance, formation, stage, TICKS_A_SECOND } from './agents.js';

const wallWithDoor = (width) => (x, z) => x > 29 && x < 31 && (z < 19 || z > 19 + width);
const closet = (x, z) => wallWithDoor(2)(x, z) || (x > 31 && (x > 35 || z < 18 || z > 22));
const pastWall = ([x]) => x >= 31;

/** 60×40 metres, blocked wherever `isWall` holds at a cell's centre. */
function ground(isWall, cellSize = 1) {
  const grid = new NavGrid({ width: 60 / cellSize, height: 40 / cellSize });
  for (let y = 0; y < grid.height; y++) {
    for (let x = 0; x < grid.width; x++) if (isWall((x + 0.5) * cellSize, (y + 0.5) * cellSize)) grid.set(x, y, 0);
  }
  return { grid, cellSize };
}

async function gather({ isWall, goal, cellSize, count = 40, values = () => ({}) }) {
  const scene = await stage(ground(isWall, cellSize));
  const agents = formation(count, 6, [14, 14]).map((start, i) => scene.spawn(start, goal, values(i)));
  return { ...scene, agents };
}

/** The furthest that any agent walks in a second, once the crowd has had time to settle. */
function unrest({ agents, at, steps }) {
  steps(15 * TICKS_A_SECOND);
  let places = agents.map(at);
  let walked = 0;
  steps(TICKS_A_SECOND, () => {
    walked += Math.max(...agents.map((agent, i) => distance(at(agent), places[i])));
    places = agents.map(at);
  });
  return walked;
}

test.each([
  ['just past a door', { isWall: wallWithDoor(2), goal: [33, 20] }, pastWall],
  ['past a door one agent wide', { isWall: wallWithDoor(1), goal: [31.6, 19.5] }, pastWall],
  ['past a gate', { isWall: wallWithDoor(6), goal: [33, 22] }, pastWall],
  ['beside a door', { isWall: wallWithDoor(3), goal: [32, 24] }, pastWall],
  [
    'past a door, for agents of three sizes',
    { isWall: wallWithDoor(3), goal: [34, 20], values: (i) => ({ radius: [0.3, 0.5, 0.7][i % 3] }) },
    ([x]) => x > 30,
  ],
  [
    'past a door in a slanting wall',
    { isWall: (x, z) => Math.abs(x + z - 52) < 1.1 && Math.abs(x - z - 12) > 2.2, goal: [34.5, 22.5] },
    ([x, z]) => x + z > 52,
  ],
  [
    'behind a thin fence',
    { isWall: (x, z) => x > 29.75 && x < 30 && z < 28, goal: [31, 20], cellSize: 0.25 },
    ([x]) => x > 30,
  ],
  [
    'behind posts too close to pass',
    { isWall: (x, z) => x > 29.75 && x < 30 && z < 28 && z % 0.75 < 0.25, goal: [31, 20], cellSize: 0.25 },
    ([x]) => x > 30,
  ],
  ['round a corner', { isWall: (x, z) => x < 30 && z > 25, goal: [31, 30] }, ([x]) => x > 29],
  ['just inside a corridor', { isWall: (x, z) => x > 29 && (z < 19 || z > 22), goal: [32, 20.5] }, ([x]) => x >= 29],
  [
    'in a room whose floor is mostly round a corner',
    {
      isWall: (x, z) => wallWithDoor(2)(x, z) || (x > 31 && (x > 39 || z < 18 || (x < 35 && z > 22))),
      goal: [32, 20],
    },
    pastWall,
  ],
])('a crowd whose goal is %s arrives on that side, once each, and comes to rest', async (_, layout, isOnSide) => {
  const scene = await gather(layout);
  const { agents, at, finish, events } = scene;
  finish();
  expect(unrest(scene)).toBeLessThan(0.01);
  expect(events.map(([, outcome]) => outcome)).toEqual(agents.map(() => 'arrived'));
  expect(agents.map(at).filter((place) => !isOnSide(place))).toEqual([]);
});

test('agents that come one by one all get past those that came before', async () => {
  const { spawn, steps, finish, at, statusOf } = await stage(ground(wallWithDoor(2)));
  const agents = Array.from({ length: 20 }, () => {
    const agent = spawn([24, 20], [32, 20]);
    finish();
    steps(30);
    return agent;
  });
  expect(agents.filter((agent) => statusOf(agent) !== 'arrived' || !pastWall(at(agent)))).toEqual([]);
});

test('trees do not divide a crowd', async () => {
  const { agents, at, finish, statusOf } = await gather({
    isWall: (x, z) => x > 24 && x % 3 < 1 && z % 3 < 1,
    goal: [35, 20],
  });
  finish();
  expect(agents.filter((agent) => statusOf(agent) !== 'arrived' || distance(at(agent), [35, 20]) > 9)).toEqual([]);
});

test.each([
  ['a closet', { isWall: closet, goal: [33, 20] }, 16],
  ['a blind alley', { isWall: (x, z) => x > 29 && (x > 37 || z < 19 || z > 21), goal: [36.5, 20] }, 16],
])('those for whom %s has no room stop short outside, and come to rest', async (_, layout, squareMetres) => {
  const scene = await gather(layout);
  const { agents, at, finish, statusOf, events } = scene;
  expect(finish()).toBeLessThan(30);
  expect(unrest(scene)).toBeLessThan(0.01);
  const arrived = agents.filter((agent) => statusOf(agent) === 'arrived');
  expect(arrived.length).toBeGreaterThan(0.7 * squareMetres);
  expect(arrived.length).toBeLessThan(1.2 * squareMetres);
  expect(arrived.map(at).filter(([x]) => x < 29)).toEqual([]);
  expect(events.filter(([, outcome]) => outcome === 'stopped-short')).toHaveLength(agents.length - arrived.length);
});

test('those shut out get in when they try again after the room has emptied', async () => {
  const { agents, at, finish, statusOf, world } = await gather({ isWall: closet, goal: [33, 20], count: 22 });
  finish();
  const waiting = agents.filter((agent) => statusOf(agent) === 'stopped-short');
  for (const agent of agents) {
    if (waiting.includes(agent)) world.set(agent, NavAgent, { status: 'idle' });
    else world.despawn(agent);
  }
  finish();
  expect(waiting.length).toBeGreaterThan(3);
  expect(waiting.filter((agent) => statusOf(agent) !== 'arrived' || !pastWall(at(agent)))).toEqual([]);
});

test('those behind a door that an immovable mate plugs give up, and it stays put', async () => {
  const { spawn, at, finish, statusOf, world } = await stage(ground(wallWithDoor(1)));
  const plug = spawn([34, 19.5], [31.4, 19.5]);
  finish();
  world.set(plug, NavAgent, { speed: 0 });
  const place = at(plug);
  const agents = formation(6, 3, [20, 18]).map((start) => spawn(start, [31.4, 19.5]));
  expect(finish()).toBeLessThan(30);
  expect(at(plug)).toEqual(place);
  expect(agents.filter((agent) => statusOf(agent) === 'arrived' && at(agent)[0] < 29)).toEqual([]);
});

test('a crowd that is shut in with too little room comes to rest', async () => {
  const scene = await stage(ground((x, z) => x < 10 || x > 16 || z < 10 || z > 16));
  const starts = Array.from({ length: 42 }, (_, i) => [10.6 + 0.8 * (i % 7), 10.6 + 0.9 * Math.floor(i / 7)]);
  const agents = starts.map((start) => scene.spawn(start, [13, 13]));
  scene.finish();
  expect(unrest({ ...scene, agents })).toBeLessThan(0.01);
});

test('a wall that is built beside a crowd counts for those who come later', async () => {
  const { spawn, at, finish, steps, world } = await stage(ground(() => false));
  for (const start of formation(4, 2, [40, 20])) spawn(start, [33, 20]);
  finish();
  world.spawn(Transform({ position: [30, 0, 9.5] }), NavObstacle({ size: [2, 19] }));
  world.spawn(Transform({ position: [30, 0, 30.5] }), NavObstacle({ size: [2, 19] }));
  steps(1);
  const agents = formation(40, 6, [14, 14]).map((start) => spawn(start, [33, 20]));
  finish();
  expect(agents.map(at).filter((place) => !pastWall(place))).toEqual([]);
});

test('a game saved while a crowd goes through a door ends with all inside, and nobody arrives twice', async () => {
  const first = await gather({ isWall: wallWithDoor(2), goal: [33, 20] });
  for (const agent of first.agents) first.world.add(agent, Saved());
  while (first.events.length < 20) first.steps(1);
  const { world, finish, events, at } = await stage(ground(wallWithDoor(2)));
  loadWorld(world, saveWorld(first.world));
  finish();
  expect(first.events.length + events.length).toBe(40);
  expect([...world.query(NavAgent)].map(at).filter((place) => !pastWall(place))).toEqual([]);
});

test('a crowd at a door ends in the same places on every run', async () => {
  const run = async () => {
    const { agents, at, finish } = await gather({ isWall: closet, goal: [33, 20] });
    finish();
    return agents.map(at);
  };
  expect(await run()).toEqual(await run());
});
