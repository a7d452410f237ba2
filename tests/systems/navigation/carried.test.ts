import {
  CharacterController,
  Collider,
  Ground,
  NavAgent,
  NavLink,
  NavLinkEntered,
  NavLinkExited,
  Parent,
  RigidBody,
  Saved,
  Transform,
} from 'scarp';
import { physics } from 'scarp/physics';
import { loadWorld, saveWorld } from 'scarp/saves';
import { expect, test } from 'vitest';
import { closestPair, distance, formation, room, stage, TICKS_A_SECOND } from './agents.js';
import { builder, terrain, turn } from './level.js';

/** Flat ground with a tower of 4 m, whose only way up is a ladder. */
async function tower(link = {}) {
  const scene = await stage();
  const { world } = scene;
  world.resource(Ground).field = terrain(65);
  builder(world).box([40, 2, 20], [16, 4, 16]);
  const ladder = world.spawn(Transform(), NavLink({ from: [31, 0, 20], to: [33, 4, 20], kind: 'ladder', ...link }));
  const crossings = [];
  world.on(NavLinkEntered, ({ agent, link }) => crossings.push(['entered', agent.entity, link.entity]));
  world.on(NavLinkExited, ({ agent, link }) => crossings.push(['exited', agent.entity, link.entity]));
  const send = (position, target) => world.spawn(Transform({ position }), NavAgent({ target }));
  return { ...scene, ladder, crossings, send, placeOf: (agent) => world.get(agent, Transform).position };
}

test('an agent climbs a ladder in the time that it takes, and the game hears of both ends', async () => {
  const { send, finish, placeOf, crossings, ladder, statusOf } = await tower({ seconds: 2 });
  const agent = send([20, 0, 10], [40, 4, 20]);
  let [ticksOnIt, longestStep, before] = [0, 0, [20, 0, 10]];
  finish(() => {
    ticksOnIt += Number(crossings.length === 1);
    longestStep = Math.max(longestStep, Math.hypot(...placeOf(agent).map((part, axis) => part - before[axis])));
    before = placeOf(agent);
  });
  expect(crossings).toEqual([
    ['entered', agent, ladder],
    ['exited', agent, ladder],
  ]);
  expect(Math.abs(ticksOnIt - 2 * TICKS_A_SECOND)).toBeLessThan(2);
  expect(longestStep).toBeLessThan(0.1);
  expect([statusOf(agent), placeOf(agent)[1]]).toEqual(['arrived', expect.closeTo(4)]);
});

test.each([6, 110])('%d agents go up a ladder one behind the other, while one comes down', async (count) => {
  const { send, finish, placeOf, crossings, statusOf } = await tower();
  const agents = formation(count, 10, [12, 12]).map(([x, z]) => send([x, 0, z], [42, 4, 20]));
  const other = send([40, 4, 14], [10, 0, 40]);
  finish(() => {
    const onIt = agents.map(placeOf).filter(([, y]) => y > 0.2 && y < 3.8);
    expect(closestPair(onIt.map(([x, y]) => [x, y]))).toBeGreaterThan(0.8);
  });
  expect([...agents, other].filter((agent) => statusOf(agent) !== 'arrived')).toEqual([]);
  expect(agents.filter((agent) => placeOf(agent)[1] < 3.9)).toEqual([]);
  expect(crossings).toHaveLength(2 * (count + 1));
});

test('an agent waits at a link that is off, and finishes one that goes while it is on it', async () => {
  const { send, steps, finish, world, ladder, crossings, statusOf, placeOf } = await tower();
  const agent = send([20, 0, 20], [40, 4, 20]);
  steps(30);
  world.set(ladder, NavLink, { enabled: false });
  steps(6 * TICKS_A_SECOND);
  expect([statusOf(agent), crossings, placeOf(agent)[0] > 28]).toEqual(['waiting', [], true]);
  world.set(ladder, NavLink, { enabled: true });
  for (let tick = 0; tick < 300 && placeOf(agent)[1] < 1; tick++) steps(1);
  world.despawn(ladder);
  finish();
  expect([statusOf(agent), crossings.length]).toEqual(['arrived', 2]);
});

test('an agent that is saved on a ladder, or sent back from it, first climbs to its top', async () => {
  const first = await tower();
  const agent = first.send([28, 0, 20], [40, 4, 20]);
  first.world.add(agent, Saved());
  for (let tick = 0; tick < 300 && first.placeOf(agent)[1] < 2; tick++) first.steps(1);
  const second = await tower();
  loadWorld(second.world, saveWorld(first.world));
  await second.app.settle();
  const [restored] = second.world.query(NavAgent);
  second.finish(() => expect(second.placeOf(restored)[1]).toBeGreaterThan(1.9));
  expect([second.statusOf(restored), second.crossings.map(([what]) => what)]).toEqual(['arrived', ['exited']]);
  first.world.set(agent, NavAgent, { target: [20, 0, 20] });
  first.finish();
  expect([first.statusOf(agent), first.crossings.length]).toEqual(['arrived', 4]);
});

test('agents on two floors pass over each other, and gather apart', async () => {
  const { world, finish, at, statusOf } = await stage();
  world.resource(Ground).field = terrain(65);
  builder(world).box([32, 2.9, 32], [30, 0.2, 12]);
  const send = (x, y, z, toX) => world.spawn(Transform({ position: [x, y, z] }), NavAgent({ target: [toX, y, 32] }));
  const pair = [send(20, 3, 32, 44), send(44, 0, 32, 20)];
  finish(() => expect(pair.map((agent) => at(agent)[1])).toEqual([expect.closeTo(32, 1), expect.closeTo(32, 1)]));
  const crowds = [0, 3].map((y) => formation(20, 5, [22, 29]).map(([x, z]) => send(x, y, z, 36)));
  finish();
  for (const agent of crowds.flat())
    expect([statusOf(agent), distance(at(agent), [36, 32]) < 4.5]).toEqual(['arrived', true]);
});

test('an agent drives its character up stairs and round a wall, and then leaves it to the game', async () => {
  const { app, world, finish, steps, statusOf } = await stage();
  await app.use(physics());
  const { box, stairs } = builder(world);
  box([16, -0.5, 16], [32, 1, 32]);
  box([8, 1.5, 14], [0.4, 3, 12]);
  stairs([14, 0, 16], 10, 0.2, 3);
  box([21, 1, 16], [8, 2, 8]);
  const agent = world.spawn(
    Transform({ position: [3, 0, 15] }),
    NavAgent({ target: [22, 2, 18] }),
    CharacterController(),
  );
  await app.settle();
  let fastest = 0;
  finish(() => {
    fastest = Math.max(fastest, Math.hypot(...world.get(agent, CharacterController).move));
  }, 30);
  steps(30);
  const [x, y, z] = world.get(agent, Transform).position;
  expect([statusOf(agent), distance([x, z], [22, 18]) < 0.3, y]).toEqual(['arrived', true, expect.closeTo(2, 1)]);
  expect([fastest, world.get(agent, CharacterController).move]).toEqual([expect.closeTo(3.5, 0), [0, 0, 0]]);
  world.set(agent, CharacterController, { move: [0, 0, -1] });
  steps(TICKS_A_SECOND);
  expect(world.get(agent, Transform).position[2]).toBeCloseTo(z - 1, 1);
});

test('an agent under a parent that is moved and turned walks in world space, and faces its way', async () => {
  const { world, finish, statusOf } = await stage({ grid: room({ gap: 2 }) });
  const parent = world.spawn(Transform({ position: [10, 0, 10], rotation: turn(Math.PI / 2) }));
  const agent = world.spawn(Transform(), Parent({ entity: parent }), NavAgent({ target: [50, 0, 20] }));
  finish();
  const { position, rotation } = world.get(agent, Transform);
  // The parent's +Z is the world's +X, and its +X is the world's -Z.
  expect([statusOf(agent), position]).toEqual(['arrived', [-10, 0, 40].map((part) => expect.closeTo(part, 0))]);
  expect(Math.abs(rotation[1])).toBeCloseTo(1, 2);
});

/** A deck of 8×4 m that sails along x, from the bank of a room over blocked water to the other bank. */
async function ferry() {
  const scene = await stage({ grid: room({ gap: 0, thickness: 22 }) });
  const { app, world } = scene;
  const deck = world.spawn(
    Transform({ position: [32, 0, 20] }),
    Collider({ size: [8, 0.4, 4] }),
    RigidBody({ type: 'kinematic' }),
  );
  app.allowMissingPlugin('physics');
  const sail = ({ time }) => world.set(deck, Transform, { position: [Math.min(54, 32 + 2.5 * time), 0, 20] });
  app.addSystem('fixed', 'sail', sail, { before: ['navigation.map'] });
  const board = (position, target) =>
    world.spawn(Transform({ position }), Parent({ entity: deck }), NavAgent({ target }));
  return { ...scene, board };
}

test('a rider keeps its place on its parent, and walks off when that comes to ground', async () => {
  const { board, steps, finish, world, statusOf } = await ferry();
  const [seated, leaving] = [board([1, 0.2, 1]), board([0, 0.2, -1], [57, 0, 5])];
  steps(5 * TICKS_A_SECOND);
  expect([statusOf(leaving), world.get(leaving, Transform).position]).toEqual(['waiting', [0, 0.2, -1]]);
  finish();
  expect([statusOf(leaving), world.get(seated, Transform).position]).toEqual(['arrived', [1, 0.2, 1]]);
});

test('riders walk about a moving deck, round each other, to the spots that their targets were on', async () => {
  const { board, finish, at, statusOf } = await ferry();
  const crew = [board([-3, 0.2, 0], [35, 0.2, 20]), board([3, 0.2, 0], [29, 0.2, 20])];
  expect(finish(() => expect(closestPair(crew.map(at))).toBeGreaterThan(0.9))).toBeLessThan(4);
  expect(crew.map(statusOf)).toEqual(['arrived', 'arrived']);
  expect([distance(at(crew[0]), [3, 0]), distance(at(crew[1]), [-3, 0])]).toEqual([
    expect.closeTo(0, 0),
    expect.closeTo(0, 0),
  ]);
});
