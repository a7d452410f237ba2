import {
  boxMesh,
  Collider,
  Ground,
  NavAgent,
  NavLink,
  NavObstacle,
  Parent,
  planeMesh,
  RigidBody,
  Saved,
  seededRandom,
  Transform,
} from 'scarp';
import { NavGrid } from 'scarp/navigation';
import { loadWorld, saveWorld } from 'scarp/saves';
import { expect, test } from 'vitest';
import { stage } from './agents.js';
import { builder, terrain, turn } from './level.js';

async function scene(field = terrain(65), options = {}) {
  const staged = await stage(options);
  const { world } = staged;
  world.resource(Ground).field = field;
  /** Gives the status that a trip ends with, and every place on the way. */
  function walk(position, target, values = {}) {
    const agent = world.spawn(Transform({ position }), NavAgent({ target, patience: 0, speed: 8, ...values }));
    const trail = [];
    staged.finish(() => trail.push(world.get(agent, Transform).position));
    const status = staged.statusOf(agent);
    world.despawn(agent);
    return { status, trail, end: trail.at(-1) };
  }
  return { ...staged, ...builder(world), walk };
}

const heightsOf = ({ trail }) => trail.map(([, y]) => y);

test('one agent crosses a bridge and another passes under it, by the y of their targets', async () => {
  const { box, walk } = await scene(terrain(65, 1, (x) => -4 * Math.max(0, 1 - Math.abs(x - 32) / 10)));
  box([32, -0.1, 31], [24, 0.2, 4]);
  const over = walk([18, 0, 31], [46, 0, 31]);
  expect([over.status, Math.min(...heightsOf(over))]).toEqual(['arrived', expect.closeTo(0, 1)]);
  const under = walk([32, -4, 20], [32, -4, 31]);
  expect([under.status, Math.max(...heightsOf(under))]).toEqual(['arrived', expect.closeTo(-4, 1)]);
  expect(walk([32, -4, 31], [32, 0, 31]).end[1]).toBeCloseTo(0, 2);
});

test('stairs are climbed up to the step height, and no higher', async () => {
  for (const [riser, status] of [
    [0.2, 'arrived'],
    [0.38, 'arrived'],
    [0.45, 'failed'],
  ]) {
    const { box, stairs, walk } = await scene();
    stairs([28, 0, 30], 10, riser, 1.5);
    box([34, 10 * riser - 0.1, 30], [6, 0.2, 6]);
    const trip = walk([35, 0, 30], [35, 10 * riser, 30]);
    expect(trip.status).toBe(status);
    expect(trip.end[1]).toBeCloseTo(status === 'arrived' ? 10 * riser : 0, 2);
  }
});

test('a beam shuts a passage only if it is lower than the headroom', async () => {
  const { box, queries, world } = await scene(terrain(33));
  const beam = box([16, 2.1, 16], [1, 0.4, 40]);
  const isOpen = () => queries.isConnected([5, 0, 16], [28, 0, 16]);
  expect(isOpen()).toBe(true);
  world.set(beam, Transform, { position: [16, 1.9, 16] });
  expect(isOpen()).toBe(false);
  world.despawn(beam);
  expect(isOpen()).toBe(true);
});

test('a spiral stair leads up three turns, in a level that has no terrain', async () => {
  const { box, walk } = await scene(null);
  box([0, -0.5, 0], [20, 1, 20]);
  const along = (step, y) => [2 * Math.cos((step * Math.PI) / 8), y, -2 * Math.sin((step * Math.PI) / 8)];
  for (let step = 0; step < 48; step++) box(along(step, 0.2 * step + 0.1), [2.6, 0.2, 1.4], turn((step * Math.PI) / 8));
  const trip = walk([-8, 0, 8], along(46, 9.4), { radius: 0.4 });
  expect(trip.status).toBe('arrived');
  expect(trip.end[1]).toBeGreaterThan(9.1);
  const heights = heightsOf(trip);
  expect(Math.max(...heights.slice(1).map((y, at) => Math.abs(y - heights[at])))).toBeLessThan(0.41);
});

test('a ramp through a hole in the terrain leads to a cave, whose floor is a mesh', async () => {
  const { world, ramp, walk } = await scene(
    terrain(65, 1, (x, z) => (x > 30 && x < 40 && Math.abs(z - 30) < 2 ? Number.NaN : 0)),
  );
  ramp([31, -4, 30], 9, 4, 3);
  world.spawn(
    Transform({ position: [24, -4, 30] }),
    Collider({ shape: 'mesh', geometry: planeMesh({ size: [16, 12] }) }),
  );
  const trip = walk([20, 0, 30], [20, -4, 30]);
  expect([trip.status, trip.end[1]]).toEqual(['arrived', expect.closeTo(-4, 2)]);
});

test('every shape is a wall, with its scale, offset and parent; triggers and moving bodies are not', async () => {
  const { world, queries } = await scene();
  const geometry = boxMesh({ size: [2, 2, 2] });
  const parent = world.spawn(Transform({ position: [0, 1, 30], scale: [1, 2, 1] }));
  const walls = [
    { size: [2, 2, 2] },
    ...['sphere', 'capsule', 'cylinder'].map((shape) => ({ shape, radius: 1 })),
    ...['convex', 'mesh'].map((shape) => ({ shape, geometry })),
  ];
  walls.forEach((values, at) => {
    world.spawn(
      Transform({ position: [8 * at + 8, 0, 0] }),
      Parent({ entity: parent }),
      Collider({ ...values, offset: [0, 0, 5] }),
    );
  });
  const ghosts = [
    [Collider({ trigger: true })],
    [Collider({ meets: 2 })],
    [Collider(), RigidBody({ type: 'kinematic' })],
  ];
  ghosts.forEach((parts, at) => void world.spawn(Transform({ position: [8 * at + 8, 0.5, 10] }), ...parts));
  const isReached = (x, z) => queries.isConnected([2, 0, 2], [x, 0, z]);
  expect(walls.map((_, at) => [isReached(8 * at + 8.7, 35), isReached(8 * at + 10, 35)])).toEqual(
    walls.map(() => [false, true]),
  );
  expect(ghosts.map((_, at) => isReached(8 * at + 8, 10))).toEqual([true, true, true]);
});

test('a convex collider fills the hollows of its geometry', async () => {
  const { world, queries } = await scene();
  const post = boxMesh({ size: [1, 3, 1] });
  const positions = Float32Array.from(
    [-4, 4].flatMap((x) => [...post.positions].map((value, at) => (at % 3 === 0 ? value + x : value))),
  );
  const indices = Uint32Array.from([
    ...post.indices,
    ...[...post.indices].map((index) => index + post.positions.length / 3),
  ]);
  for (const [shape, z] of [
    ['mesh', 20],
    ['convex', 40],
  ]) {
    world.spawn(Transform({ position: [30, 1.5, z] }), Collider({ shape, geometry: { positions, indices } }));
  }
  expect([20, 40].map((z) => queries.isWalkable([30, 0, z]))).toEqual([true, false]);
});

test('a collider that is moved on every tick is no wall until it rests, and a write to its store is noticed', async () => {
  const { world, box, steps, queries } = await scene();
  const wall = box([20, 1, 20], [4, 2, 4]);
  const { position } = world.store(Transform);
  const isClear = () => queries.isWalkable([position[3 * wall], 0, 20]);
  steps(1);
  expect(isClear()).toBe(false);
  steps(5, () => position[3 * wall]++);
  expect(isClear()).toBe(true);
  steps(20);
  expect([isClear(), queries.isWalkable([20, 0, 20])]).toEqual([false, true]);
});

test('an obstacle blocks only the floor that it stands on', async () => {
  const { world, box, queries, steps } = await scene();
  box([30, 2.9, 30], [20, 0.2, 20]);
  world.spawn(Transform({ position: [25, 3, 30] }), NavObstacle({ size: [2, 2] }));
  world.spawn(Transform({ position: [35, 1.5, 30] }), NavObstacle({ size: [2, 2] }));
  steps(1);
  expect([25, 35].flatMap((x) => [0, 3].map((y) => queries.isWalkable([x, y, 30])))).toEqual([
    true,
    false,
    false,
    true,
  ]);
  expect(queries.nearestWalkable([25, 3, 30])[1]).toBeCloseTo(3);
  const levels = Array.from({ length: 8 }, (_, seed) => queries.randomPoint([30, 3, 30], { seed })[1]);
  expect(levels).toEqual(levels.map(() => expect.closeTo(3)));
});

test('a floor overhead that has no way up is not reached from beneath it', async () => {
  const { box, walk } = await scene();
  box([30, 2.9, 30], [8, 0.2, 8]);
  expect(walk([10, 0, 30], [30, 3, 30], { stoppingDistance: 1 }).status).toBe('failed');
  const partway = walk([10, 0, 30], [30, 3, 30], { allowPartial: true });
  expect([partway.status, partway.end]).toEqual(['stopped-short', [expect.closeTo(30, 0), 0, expect.closeTo(30, 0)]]);
});

test('a link joins floors while it is on, one way if asked, for agents that fit; a bad one is ignored', async () => {
  const { world, box, queries, walk } = await scene();
  box([30, 1.5, 30], [8, 3, 8]);
  const ladder = world.spawn(
    Transform({ position: [25.9, 0, 30] }),
    NavLink({ to: [0, 3, 0], kind: 'ladder', maxRadius: 0.6 }),
  );
  world.spawn(Transform(), NavLink({ from: [10, 0, 10], to: [-500, 0, 9e9] }));
  world.store(NavLink).to[3 * world.spawn(Transform({ position: [12, 0, 30] }), NavLink())] = Number.NaN;
  const ways = (radius) => [
    queries.isConnected([10, 0, 30], [30, 3, 30], { radius }),
    queries.isConnected([30, 3, 30], [10, 0, 30], { radius }),
  ];
  expect([ways(0.5), ways(0.7)].flat()).toEqual([true, true, false, false]);
  expect(walk([10, 0, 30], [30, 3, 30]).end[1]).toBeCloseTo(3);
  world.set(ladder, NavLink, { twoWay: false });
  expect(ways(0.5)).toEqual([true, false]);
  world.set(ladder, NavLink, { enabled: false });
  expect(ways(0.5)).toEqual([false, false]);
});

test('a save brings back an agent on its floor, with its kind and its link', async () => {
  const first = await scene(terrain(65), { kinds: { cat: {} } });
  first.box([30, 2.9, 30], [20, 0.2, 8], turn(0), Saved());
  first.world.spawn(Transform({ position: [39, 3, 30] }), NavLink({ to: [3, -3, 0] }), Saved());
  first.world.spawn(Transform({ position: [22, 3, 30] }), NavAgent({ kind: 'cat', target: [30, 0, 30] }), Saved());
  first.steps(120);
  const { world, steps, finish } = await scene(terrain(65), { kinds: { cat: {} } });
  loadWorld(world, saveWorld(first.world));
  const [agent] = world.query(NavAgent);
  steps(1);
  expect(world.get(agent, Transform).position[1]).toBeCloseTo(3);
  finish();
  expect(world.get(agent, NavAgent)).toMatchObject({ kind: 'cat', status: 'arrived' });
  expect(world.get(agent, Transform).position[1]).toBe(0);
});

test("with the game's own grid, colliders are walls too, unless they are turned off", async () => {
  for (const colliders of [true, false]) {
    const { box, queries } = await scene(null, { grid: new NavGrid({ width: 20, height: 20 }), colliders });
    box([10, 1, 10], [0.1, 2, 30]);
    expect(queries.isConnected([2, 0, 2], [18, 0, 2])).toBe(!colliders);
  }
});

/** A square room with a door in the middle of one side. */
function room(world, [x, z], angle, door, isObstacle) {
  const parent = world.spawn(Transform({ position: [x, 0, z], rotation: turn(angle) }));
  const side = 5 - door / 2;
  for (const [atX, atZ, width, depth] of [
    [0, -5, 10, 0.4],
    [-5, 0, 0.4, 10],
    [5, 0, 0.4, 10],
    [side / 2 - 5, 5, side, 0.4],
    [5 - side / 2, 5, side, 0.4],
  ]) {
    const wall = isObstacle ? NavObstacle({ size: [width, depth] }) : Collider({ size: [width, 6, depth] });
    world.spawn(Transform({ position: [atX, 0, atZ] }), Parent({ entity: parent }), wall);
  }
}

test.each([1, 5, 32])(
  'a door of 1.5 m is open and one of 0.8 m shut, anywhere and at any angle, on %i m terrain',
  async (cell) => {
    const { world, queries, steps } = await scene(terrain(513, cell));
    const random = seededRandom(cell);
    const rooms = Array.from({ length: 16 }, (_, at) => ({
      centre: [(at + 0.5 + 0.2 * random()) * 32 * cell, (20 + 470 * random()) * cell],
      door: at % 4 === 3 ? 0.8 : 1.5,
    }));
    rooms.forEach(({ centre, door }, at) => void room(world, centre, 7 * random(), door, at % 3 === 0));
    steps(1);
    expect(rooms.map(({ centre: [x, z] }) => queries.isConnected([2, 0, 2], [x, 0, z]))).toEqual(
      rooms.map(({ door }) => door > 1),
    );
  },
);

test('with more doors than there is room for, those on the way are built, and a route crosses a 16 km world to one', async () => {
  const { world, walk, steps, queries } = await scene(terrain(513, 32), { maxTiles: 8 });
  for (let at = 0; at < 40; at++) room(world, [300 + 390 * at, 16_000 - 390 * at], at, 1.5, false);
  room(world, [15_000, 15_000], 1, 1.5, false);
  expect(walk([14_960, 0, 15_010], [15_000, 0, 15_000]).status).toBe('arrived');
  const agent = world.spawn(Transform({ position: [300, 0, 16_000] }), NavAgent({ target: [15_000, 0, 15_000] }));
  steps(10);
  expect(queries.pathOf(agent).at(-1)).toEqual([15_000, 0, 15_000].map((value) => expect.closeTo(value)));
});

test('a cart that drives among tiles is steered round with no search, and is a wall again once it stops', async () => {
  const { world, box, spawn, at, steps, solved, statusOf, queries } = await scene();
  box([32, 3, 32], [50, 0.2, 20]);
  const cart = world.spawn(Transform({ position: [44, 0, 32] }), NavObstacle({ size: [3, 2] }));
  const above = world.spawn(Transform({ position: [36, 3.1, 32] }), NavAgent());
  const agents = [31.5, 32, 32.6].map((z, i) => spawn([20 - 2 * i, z], [50, 30 + 2 * i]));
  let [x, least] = [44, Infinity];
  const drive = () => {
    x -= 0.03;
    world.set(cart, Transform, { position: [x, 0, 32] });
    for (const [agentX, z] of agents.map(at))
      least = Math.min(least, Math.max(Math.abs(agentX - x) - 1.5, Math.abs(z - 32) - 1));
  };
  steps(60, drive);
  const searches = solved();
  steps(700, drive);
  expect(agents.map(statusOf)).toEqual(['arrived', 'arrived', 'arrived']);
  expect([solved(), at(above)]).toEqual([searches, [36, 32]]);
  expect(least).toBeGreaterThan(0.3);
  expect([0, 3].map((y) => queries.isWalkable([x, y, 32]))).toEqual([false, true]);

  steps(10);
  const late = spawn([x - 5, 32], [x + 5, 32]);
  steps(5);
  expect(queries.pathOf(late).length).toBeGreaterThan(1);
});
