import rapier from '@dimforge/rapier3d-compat';
import { Camera, Collider, Ground, Parent, RigidBody, Saved, Transform, TriggerEntered } from 'scarp';
import { loadWorld, saveWorld } from 'scarp/saves';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fieldOf, near, stage } from './support.js';

const SIDE = 30;
const FAR = 10 + 8 * (SIDE - 1);

/** Crates a metre above level ground. The last is at `FAR`, and so is the last to get its turn. */
async function yard(options = {}) {
  const scene = await stage({ field: fieldOf(() => 0, { size: 129, cell: 2 }), ...options });
  const crates = Array.from({ length: SIDE ** 2 }, (_, at) => {
    const position = [10 + 8 * (at % SIDE), 1.5, 10 + 8 * Math.floor(at / SIDE)];
    return scene.world.spawn(Transform({ position }), RigidBody(), Collider(), Saved());
  });
  const waiting = () => crates.filter((crate) => scene.world.get(crate, RigidBody).waiting);
  return { ...scene, crates, last: crates.at(-1), waiting };
}

test('of many new crates, few are made in one frame, and all land in the end', async () => {
  const { run, crates, place, waiting } = await yard();
  const create = vi.spyOn(rapier.World.prototype, 'createRigidBody');
  onTestFinished(() => create.mockRestore());
  run(1 / 60);
  expect(create.mock.calls.length).toBeLessThan(100);
  expect(waiting().length).toBeGreaterThan(800);
  run(3);
  expect(crates.map((crate) => place(crate)[1])).toEqual(
    near(
      crates.map(() => 0.5),
      1,
    ),
  );
});

test('those round a camera fall within a sixth of a second, wherever it goes', async () => {
  const { world, run, place, waiting } = await yard();
  const camera = world.spawn(Transform(), Camera());
  for (const [x, z] of [
    [FAR, FAR],
    [60, 150],
  ]) {
    world.set(camera, Transform, { position: [x, 5, z] });
    run(1 / 6);
    expect(waiting().filter((crate) => Math.hypot(place(crate)[0] - x, place(crate)[2] - z) < 32)).toEqual([]);
  }
});

test('a ray, an impulse, a trigger and a child collider find a crate whose turn has not come', async () => {
  const { world, simulation, run, crates, last } = await yard();
  const [pushed, sensed, compound, moved] = [3, 6, 9, 12].map((back) => crates.at(-back));
  const entered = [];
  world.on(TriggerEntered, ({ other }) => entered.push(other.entity));
  world.spawn(Transform({ position: world.get(sensed, Transform).position }), Collider({ trigger: true }));
  run(1 / 60);
  expect(entered).toEqual([sensed]);
  const hit = simulation.raycast({ origin: [FAR, 1.5, 1000], direction: [0, 0, -1] });
  expect([hit.entity.entity, hit.point[2]]).toEqual([last, expect.closeTo(FAR + 0.5)]);
  world.spawn(Transform({ position: [0, 1, 0] }), Collider(), Parent({ entity: compound }));
  for (const crate of [pushed, compound]) simulation.applyImpulse(crate, [0, 4, 0]);
  expect([pushed, compound].map((crate) => world.get(crate, RigidBody).velocity[1])).toEqual(near([4, 2]));
  world.store(Transform).position.set([-50, 9, -50], 3 * moved);
  run(1 / 60);
  expect(simulation.raycast({ origin: [-50, 20, -50], direction: [0, -1, 0] }).entity.entity).toBe(moved);
});

test('a thrown ball strikes such a crate', async () => {
  const { run, ball, place, last } = await yard();
  run(1 / 60);
  ball([FAR + 3, 1.5, FAR], { velocity: [-20, 0, 0] });
  run(0.4);
  expect(place(last)[0]).toBeLessThan(FAR - 1);
});

test('such crates are saved, despawned and refused like any other, and fall when the ground goes', async () => {
  const { world, run, place } = await yard();
  run(1 / 60);
  loadWorld(world, saveWorld(world));
  run(1 / 60);
  const crates = [...world.query(RigidBody)];
  world.despawn(crates.pop());
  world.set(crates.at(-1), Collider, { size: [1, 0, 1] });
  expect(() => run(1 / 60)).toThrow(/size must be finite and above 0/);
  world.despawn(crates.pop());
  world.resource(Ground).field = null;
  run(1);
  expect(crates.filter((crate) => place(crate)[1] > 0)).toEqual([]);
});

test('`settle`, or no limit on triangles, has them all fall at once', async () => {
  const [settled, unlimited] = [await yard(), await yard({ trianglesPerFrame: Infinity })];
  await settled.app.settle();
  for (const { run, waiting } of [settled, unlimited]) {
    run(1 / 60);
    expect(waiting()).toEqual([]);
  }
});
