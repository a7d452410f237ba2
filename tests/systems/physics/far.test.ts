// Rapier works in Float32, and yet it makes no difference where in the world something happens.
import rapier from '@dimforge/rapier3d-compat';
import fc from 'fast-check';
import * as scarp from 'scarp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fieldOf, near, stage } from './support.js';

const { Collider, RigidBody, Transform } = scarp;
const KILOMETRES = [0, 8, 30, 100];
const WEIGHTLESS = { gravity: [0, 0, 0] };

test.each(KILOMETRES)('slow motion is kept %i km from the origin, with the player there or not', async (kilometres) => {
  const x = 1000 * kilometres;
  for (const playerX of [0, x]) {
    const { world, run, ball, character, place } = await stage();
    for (const at of [playerX, x]) world.spawn(Transform({ position: [at, -0.5, 0] }), Collider({ size: [40, 1, 40] }));
    character([playerX, 0, -10]);
    const walker = character([x, 0, 10], { move: [0.05, 0, 0] });
    const drifter = ball([x, 5, 0], { gravityScale: 0, velocity: [0.02, 0, 0] });
    const roller = ball([x, 0.5, 5], { velocity: [0.2, 0, 0], angularVelocity: [0, 0, -0.4] });
    const crate = world.spawn(Transform({ position: [x, 1, -5] }), RigidBody(), Collider());
    const raft = ball([x, 9, 0], { type: 'kinematic', velocity: [0.01, 0, 0] });
    run(3);
    const travels = [walker, drifter, roller, crate, raft].map((entity) => place(entity)[0] - x);
    expect(travels).toEqual([...near([0.15, 0.06], 3), ...near([0.6, 0, 0.03])]);
  }
});

test('a body that is teleported far away keeps its slow motion there', async () => {
  const { world, run, ball, place } = await stage(WEIGHTLESS);
  const [left, taken] = [0, 1.5].map((z) => ball([0, 0, z], { velocity: [0.05, 0, 0] }));
  run(1);
  world.set(taken, Transform, { position: [100_000, 0, 0] });
  run(2);
  expect([place(left)[0], place(taken)[0]]).toEqual(near([0.15, 100_000.1], 4));
});

test.each([20, 300, 900])('bodies that start far apart meet head on at %i m/s, once', async (speed) => {
  const { world, run, ball } = await stage(WEIGHTLESS);
  const started = world.reader(scarp.CollisionStarted);
  const target = ball([10 * speed, 0, 0], {}, { radius: speed / 20 });
  ball([0, 0, 0], { velocity: [speed, 0, 0] });
  run(10.5);
  expect(started.read().length).toBe(1);
  expect(world.get(target, RigidBody).velocity[0] / speed).toBeCloseTo(0.5, 1);
});

test('a train carries a character and a stack of crates for a kilometre, inside a trigger, with no event', async () => {
  const { world, run, character, place } = await stage();
  const velocity = [50, 0, 0];
  const train = world.spawn(Transform(), RigidBody({ type: 'kinematic', velocity }), Collider({ size: [30, 1, 9] }));
  world.spawn(Transform(), Collider({ size: [5000, 20, 20], trigger: true }));
  const crates = [1, 2].map((y) =>
    world.spawn(Transform({ position: [0, y, 0] }), RigidBody({ velocity }), Collider()),
  );
  const rider = character([5, 0.5, 0], { momentum: velocity });
  run(1);
  const offsets = () =>
    [rider, ...crates].flatMap((entity) => place(entity).map((at, axis) => at - place(train)[axis]));
  const before = offsets();
  const events = [scarp.CollisionStarted, scarp.CollisionEnded, scarp.TriggerEntered, scarp.TriggerExited];
  const readers = events.map((event) => world.reader(event));
  run(20);
  expect(offsets()).toEqual(near(before, 1));
  expect(readers.flatMap((reader) => reader.read())).toEqual([]);
});

test('far from every body, a ray meets a collider to the millimetre, and a trigger notices it', async () => {
  const { world, simulation, run, character } = await stage(WEIGHTLESS);
  const entered = world.reader(scarp.TriggerEntered);
  character([0, 5, 0]);
  world.spawn(Transform({ position: [100_000.123, 0, 0] }), Collider());
  world.spawn(Transform({ position: [98_000, 0, 0] }), Collider({ size: [4000, 1, 1], trigger: true }));
  run(0.1);
  expect(simulation.raycast({ origin: [0, 0, 0], direction: [1, 0, 0] }).distance).toBeCloseTo(99_999.623, 3);
  expect(entered.read().length).toBe(1);
});

test('a crate lands on the terrain 30 km from the player', async () => {
  const { app, world, run, character, place } = await stage({ field: fieldOf(() => 3, { size: 1001, cell: 32 }) });
  character([50, 3, 50]);
  const crate = world.spawn(Transform({ position: [30_000.3, 5, 30_000.3] }), RigidBody(), Collider());
  await app.settle();
  run(2);
  expect(place(crate)).toEqual(near([30_000.3, 3.5, 30_000.3]));
});

test("a long journey leaves none of Rapier's worlds behind", async () => {
  const { world, run, ball } = await stage(WEIGHTLESS);
  const [stepped, freed] = ['step', 'free'].map((name) => vi.spyOn(rapier.World.prototype, name));
  onTestFinished(() => vi.restoreAllMocks());
  world.spawn(Transform({ position: [0, -5, 0] }), Collider({ size: [20_000, 1, 20] }));
  ball([0, 0, 0], { velocity: [300, 0, 0] });
  run(20);
  expect(freed.mock.calls.length).toBeGreaterThan(20);
  expect(new Set(stepped.mock.contexts).size - freed.mock.calls.length).toBe(2);
});

test('through spawns, teleports and changes of kind, triggers hold just what lies within them', async () => {
  const kind = fc.constantFrom('dynamic', 'kinematic', 'fixed', 'gone');
  const x = fc.tuple(fc.constantFrom(0, 120, 260, 1100, 30_000), fc.nat(30)).map(([site, along]) => site + along);
  const edit = fc.record({ slot: fc.nat(7), kind, x, radius: fc.constantFrom(1.1, 8.1, 150.1) });
  const property = fc.asyncProperty(fc.array(fc.array(edit), { size: 'max', maxLength: 20 }), async (frames) => {
    const { world, run, place } = await stage(WEIGHTLESS);
    const inside = new Set();
    world.on(scarp.TriggerEntered, ({ trigger, other }) => inside.add(`${trigger.slot} ${other.slot}`));
    world.on(scarp.TriggerExited, ({ trigger, other }) => inside.delete(`${trigger.slot} ${other.slot}`));
    const slots = new Map();
    let spawned = 0;
    for (const edits of frames) {
      for (const { slot, kind, x, radius } of edits) {
        const handle = slots.get(slot) ?? Object.assign(world.handle(world.spawn()), { slot: spawned++ });
        const collider = Collider({ shape: 'sphere', radius, trigger: true });
        world.add(
          handle,
          Transform({ position: [x, 0, 0] }),
          collider,
          RigidBody(kind === 'gone' ? {} : { type: kind }),
        );
        slots.set(slot, handle);
        if (kind === 'gone' && slots.delete(slot)) world.despawn(handle);
      }
      run(2 / 60);
      const radiusOf = (handle) => world.get(handle, Collider).radius;
      const overlap = (a, b) => a !== b && Math.abs(place(a)[0] - place(b)[0]) < radiusOf(a) + radiusOf(b);
      const all = [...slots.values()];
      const pairs = all.flatMap((a) => all.filter((b) => overlap(a, b)).map((b) => `${a.slot} ${b.slot}`));
      expect(inside).toEqual(new Set(pairs));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
