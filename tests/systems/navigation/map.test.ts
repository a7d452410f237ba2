import { Ground, GroundChanged, NavObstacle, Parent, Transform } from 'scarp';
import { expect, test } from 'vitest';
import { distance, room, stage } from './agents.js';

const quarterTurns = (share) => [0, Math.sin((share * Math.PI) / 4), 0, Math.cos((share * Math.PI) / 4)];

/** 100 m square, in 5 m cells. */
function layGround(world, heightAt) {
  const heights = new Float32Array(21 * 21).map((_, i) => heightAt(5 * (i % 21), 5 * Math.floor(i / 21)));
  const ground = { field: { width: 21, height: 21, cellSize: [5, 5], heights }, obstructed: new Uint8Array(21 * 21) };
  Object.assign(world.resource(Ground), ground);
  world.emit(GroundChanged, {});
  return ground;
}

test('an agent waits for the ground, and then walks on it', async () => {
  const { spawn, steps, finish, statusOf, world, queries, app } = await stage();
  const agent = spawn([10, 10], [80, 60], { speed: 10 });
  steps(5);
  expect([statusOf(agent), queries.ready, app.busy]).toEqual(['waiting', false, []]);
  layGround(world, (x, z) => 1500 + 0.3 * x - 0.2 * z);
  finish(() => {
    const [x, y, z] = world.get(agent, Transform).position;
    expect(y).toBeCloseTo(1500 + 0.3 * x - 0.2 * z, 2);
  });
  expect(statusOf(agent)).toBe('arrived');
});

test('settling finds paths and puts agents on the ground, though no time passes', async () => {
  const { spawn, statusOf, world, app } = await stage();
  const agent = spawn([10, 10], [80, 60]);
  layGround(world, () => 7);
  await app.settle();
  expect([statusOf(agent), world.get(agent, Transform).position]).toEqual(['moving', [10, 7, 10]]);
});

test.each([
  [39, true],
  [41, false],
])('a slope of %d° is walkable: %s', async (degrees, walkable) => {
  const { world, queries } = await stage();
  layGround(world, (x, z) => ((x + z) / Math.SQRT2) * Math.tan((degrees * Math.PI) / 180));
  expect(queries.isWalkable([50, 0, 50])).toBe(walkable);
});

test('a void blocks the squares that touch it, and an obstructed sample the ground nearest to it', async () => {
  const { world, queries } = await stage();
  layGround(world, (x, z) => (x === 20 && z === 50 ? Number.NaN : 0)).obstructed[10 * 21 + 12] = 1;
  const walkable = [14.9, 15.1, 24.9, 25.1, 57.4, 57.6, 62.4, 62.6].map((x) => queries.isWalkable([x, 0, 51]));
  expect(walkable).toEqual([true, false, false, true, true, false, false, true]);
});

test('the grid follows ground that is edited', async () => {
  const { world, queries } = await stage();
  const { field } = layGround(world, () => 0);
  const connectedAfterRidgeOf = (height) => {
    for (let row = 0; row < 21; row++) field.heights[row * 21 + 10] = height;
    world.emit(GroundChanged, { region: { minX: 50, minZ: 0, maxX: 50.1, maxZ: 101 } });
    return [queries.isConnected([10, 0, 10], [90, 0, 10]), queries.isWalkable([45.1, 0, 10])];
  };
  expect([0, 30, 1].map(connectedAfterRidgeOf)).toEqual([
    [true, true],
    [false, false],
    [true, true],
  ]);
});

test('obstacles block what they overlap as they move, turn, overlap each other and go', async () => {
  const { world, queries, steps } = await stage({ grid: room() });
  const blocked = () => {
    steps(1);
    return [
      [13.5, 10.5],
      [10.5, 13.5],
      [10.5, 10.5],
      [33.5, 10.5],
    ].map(([x, z]) => +!queries.isWalkable([x, 0, z]));
  };
  const bar = world.spawn(Transform({ position: [10.5, 0, 10.5] }), NavObstacle({ size: [8, 1] }));
  expect(blocked()).toEqual([1, 0, 1, 0]);
  world.set(bar, Transform, { rotation: quarterTurns(1) });
  expect(blocked()).toEqual([0, 1, 1, 0]);
  const post = world.spawn(Transform({ position: [10.5, 0, 10.5] }), NavObstacle({ shape: 'cylinder' }));
  const cart = world.spawn(Transform({ position: [23, 0, 0] }));
  world.add(bar, Parent({ entity: cart }));
  expect(blocked()).toEqual([0, 0, 1, 1]);
  world.despawn(post);
  world.remove(bar, NavObstacle);
  expect(blocked()).toEqual([0, 0, 0, 0]);
});

test('a cylinder blocks exactly the cells that its circle overlaps', async () => {
  const { world, queries, steps } = await stage({ grid: room() });
  const pose = { position: [20.3, 0, 20.6], rotation: quarterTurns(0.3), scale: [2, 1, 2] };
  world.spawn(Transform(pose), NavObstacle({ shape: 'cylinder', size: [6, 6] }));
  steps(1);
  for (let cell = 0; cell < 40 * 40; cell++) {
    const [x, z] = [(cell % 40) + 0.5, Math.floor(cell / 40) + 0.5];
    const gap = Math.hypot(Math.max(0, Math.abs(x - 20.3) - 0.5), Math.max(0, Math.abs(z - 20.6) - 0.5));
    expect(queries.isWalkable([x, 0, z])).toBe(gap > 6);
  }
});

test('a thin slanting wall leaves no gap', async () => {
  const { world, queries, steps } = await stage({ grid: room() });
  world.spawn(Transform({ position: [30, 0, 20], rotation: quarterTurns(0.6) }), NavObstacle({ size: [99, 0.01] }));
  steps(1);
  expect(queries.isConnected([1, 0, 20], [59, 0, 20])).toBe(false);
});

test('only an agent whose path is cut searches again', async () => {
  const { spawn, at, world, steps, finish, solved } = await stage({ grid: room() });
  const agents = [spawn([5, 10], [55, 10]), spawn([5, 30], [55, 30])];
  steps(180);
  for (const position of [
    [30, 0, 20],
    [7, 0, 30],
  ])
    world.spawn(Transform({ position }), NavObstacle({ size: [3, 3] }));
  steps(20);
  expect(solved()).toBe(2);
  world.spawn(Transform({ position: [40, 0, 10] }), NavObstacle({ size: [3, 8] }));
  finish();
  expect(solved()).toBe(3);
  expect(distance(at(agents[0]), [55, 10])).toBeLessThan(0.2);
});

test('an agent is lifted out of an obstacle that lands on it', async () => {
  const { spawn, at, world, steps } = await stage({ grid: room() });
  const agent = spawn([21.5, 20.5]);
  steps(1);
  world.spawn(Transform({ position: [20, 0, 20] }), NavObstacle({ size: [6, 6] }));
  steps(1);
  expect(at(agent)).toEqual([23.5, 20.5]);
});

test('queries give the nearest walkable point, and the corners still ahead of an agent', async () => {
  const { queries, spawn, steps } = await stage({ grid: room({ gap: 1 }) });
  expect(queries.nearestWalkable([29.2, 3, 5.5])).toEqual([28.5, 3, 5.5]);
  expect(queries.nearestWalkable([29.2, 3, 5.5], { radius: 1.2 })).toEqual([27.5, 3, 5.5]);
  expect(queries.nearestWalkable([-20, 0, 5], { within: 10 })).toBeNull();
  expect([0.5, 0.6].map((radius) => queries.isConnected([5, 0, 5], [55, 0, 5], { radius }))).toEqual([true, false]);
  expect(() => queries.isWalkable([Number.NaN, 0, 0])).toThrow(/3 finite numbers/);
  const agent = spawn([5, 5], [55, 5]);
  steps(2);
  expect(queries.pathOf(agent).slice(-2)).toEqual([
    [31.5, 0, 19.5],
    [55, 0, 5],
  ]);
});

test('random points repeat with their seed, and are reachable, near enough and spread out', async () => {
  const { queries } = await stage({ grid: room({ gap: 0 }) });
  const draw = () => Array.from({ length: 100 }, (_, seed) => queries.randomPoint([25, 0, 20], { seed, within: 12 }));
  const points = draw();
  expect(draw()).toEqual(points);
  expect(points.filter(([x, , z]) => x >= 29 || distance([x, z], [25, 20]) > 12)).toEqual([]);
  expect(new Set(points.map(([x, , z]) => `${x >> 2},${z >> 2}`)).size).toBeGreaterThan(18);
  expect(queries.randomPoint([30, 0, 20], { seed: 1 })).toBeNull();
});
