// A step costs what moves and what the game has changed, and misses none of it.
import rapier from '@dimforge/rapier3d-compat';
import { boxMesh, Collider, Mesh, Parent, RigidBody, Still, Transform, trackChanges } from 'scarp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fieldOf, near, stage } from './support.js';

/** The height at which a ray down the line x, z = 0 meets something. */
const topAt = (simulation, x) => simulation.raycast({ origin: [x, 50, 0], direction: [0, -1, 0] })?.point[1];

test('writes through the store reach a sleeping body, its collider and a fixed collider', async () => {
  const { world, run, floor, ball, place } = await stage();
  const [ground, body] = [floor(), ball([0, 0.5, 0])];
  const writes = [
    [() => world.store(Transform).position.set([5, 3, 0], 3 * body), [5, 0.5, 0]],
    [() => world.store(Collider).radius.set([1], body), [5, 1, 0]],
    [() => world.store(Transform).position.set([0, -2.5, 0], 3 * ground), [5, -1, 0]],
    [() => world.store(Transform).scale.fill(2, 3 * body, 3 * body + 3), [5, 0, 0]],
  ];
  run(3);
  for (const [write, expected] of writes) {
    write();
    run(3);
    expect(place(body)).toEqual(near(expected, 1));
  }
  world.store(RigidBody).velocity[3 * body + 1] = 9.81;
  run(1);
  expect(place(body)[1]).toBeCloseTo(9.81 / 2, 1);
});

test('a Still collider follows world.set, its ancestors and its mesh, and the store once it is not Still', async () => {
  const { world, simulation, run } = await stage();
  const root = world.spawn(Transform());
  const middle = world.spawn(Transform(), Parent({ entity: root }), Still());
  const mesh = Mesh({ geometry: boxMesh(), material: {} });
  const box = world.spawn(Transform(), Parent({ entity: middle }), mesh, Collider({ shape: 'convex' }), Still());
  const edits = [
    [() => world.set(box, Transform, { position: [0, 1, 0] }), 1.5],
    [() => world.store(Transform).position.set([0, 2, 0], 3 * root), 3.5],
    [() => world.set(middle, Parent, { entity: world.spawn(Transform({ position: [0, 7, 0] })) }), 8.5],
    [() => world.set(box, Mesh, { geometry: boxMesh({ size: [1, 3, 1] }) }), 9.5],
    [() => world.remove(box, Still), 9.5],
    [() => world.store(Transform).position.set([0, 2, 0], 3 * box), 10.5],
  ];
  run(0.05);
  for (const [edit, top] of edits) {
    edit();
    run(0.05);
    expect(topAt(simulation, 0)).toBeCloseTo(top, 4);
  }
});

test('a kinematic body follows the dynamic body that it hangs from, and trackers see both fall', async () => {
  const { world, simulation, run, ball, place } = await stage();
  const body = ball([0, 0, 0]);
  world.spawn(
    Transform({ position: [5, 0, 0] }),
    Parent({ entity: body }),
    RigidBody({ type: 'kinematic' }),
    Collider(),
  );
  const trackers = [Transform, RigidBody].map((component) => trackChanges(world, component));
  for (const tracker of trackers) tracker.read();
  run(1);
  const before = place(body)[1];
  run(1 / 60);
  expect(topAt(simulation, 5)).toBeCloseTo(before + 0.5, 4);
  expect(trackers.map((tracker) => tracker.read().changed)).toEqual([[body], [body]]);
});

test('a character pushes a crate in a game that has taken the stores', async () => {
  const { world, run, floor, character, place } = await stage();
  for (const component of [Transform, RigidBody]) world.store(component);
  floor();
  const crate = world.spawn(Transform({ position: [2, 0.5, 0] }), RigidBody(), Collider());
  character([0, 0, 0], { move: [2, 0, 0] });
  run(2);
  expect(place(crate)[0]).toBeGreaterThan(3);
});

test('crates on hills are set going a few at a time, all fall asleep, and then Rapier has no work', async () => {
  const heightAt = (x, z) => 2 * Math.sin(x / 20) * Math.cos(z / 17);
  const { world, run } = await stage({ field: fieldOf(heightAt, { cell: 2 }) });
  for (let crate = 0; crate < 225; crate++) {
    const [x, z] = [crate % 15, Math.floor(crate / 15)].map((cell) => 10 + 6.06 * cell);
    world.spawn(Transform({ position: [x, heightAt(x, z) + 1, z] }), RigidBody(), Collider());
  }
  let waiting = 225;
  run(8, () => {
    const now = world.query(RigidBody).filter((crate) => world.columns(RigidBody).waiting[crate]).length;
    expect(waiting - now).toBeLessThan(30);
    waiting = now;
  });
  const step = vi.spyOn(rapier.World.prototype, 'step');
  onTestFinished(() => step.mockRestore());
  run(1);
  expect([waiting, step.mock.calls.length]).toEqual([0, 0]);
});

test('a crate on a very slow lift is not left behind asleep', async () => {
  const { world, run, place } = await stage();
  world.spawn(Transform(), RigidBody({ type: 'kinematic', velocity: [0, -0.02, 0] }), Collider());
  const crate = world.spawn(Transform({ position: [0, 1, 0] }), RigidBody(), Collider());
  run(10);
  expect(place(crate)).toEqual(near([0, 0.8, 0], 1));
});

test('a velocity that is written through the store before each step holds, though it is always the same', async () => {
  const { world, run, place, floor } = await stage();
  floor();
  const crate = world.spawn(Transform({ position: [0, 0.5, 0] }), RigidBody({ lockRotation: true }), Collider());
  run(3, () => world.store(RigidBody).velocity.set([2, 0, 0], 3 * crate));
  expect(place(crate)[0]).toBeGreaterThan(5.5);
});

test("a game's first write through the store puts a body back where it was spawned", async () => {
  const { world, run, place, ball } = await stage();
  const falling = ball([0, 5, 0]);
  run(0.5);
  world.store(Transform).position[3 * falling + 1] = 5;
  run(1 / 60);
  expect(place(falling)[1]).toBeGreaterThan(4.8);
});

test.each([
  ['despawned', (world, pillar) => world.despawn(pillar)],
  ['moved', (world, pillar) => world.set(pillar, Transform, { position: [-1.8, 1, 0] })],
  ['pulled away', (world, pillar) => world.set(pillar, RigidBody, { velocity: [60, 0, 0] })],
])('a plank that has long lain still, but awake, tips over once its pillar is %s', async (_, takeAway) => {
  const { world, run, place, floor } = await stage();
  floor();
  const box = (position, size, type) =>
    world.spawn(Transform({ position }), RigidBody({ type }), Collider({ size, friction: 0 }));
  box([-0.55, 1, 0], [1, 2, 1], 'fixed');
  const pillar = box([1.5, 1, 0], [1, 2, 1], 'kinematic');
  const plank = box([0, 2.1, 0], [4, 0.2, 1], 'dynamic');
  const fidget = box([0, 2.4, 0], [0.4, 0.4, 0.4], 'dynamic');
  run(3, () => world.set(fidget, RigidBody, { damping: 0.001 - world.get(fidget, RigidBody).damping }));
  world.despawn(fidget);
  takeAway(world, pillar);
  run(4);
  expect(place(plank)[1]).toBeLessThan(1.9);
});
