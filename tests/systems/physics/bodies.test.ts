import {
  boxMesh,
  CharacterController,
  Collider,
  CollisionEnded,
  CollisionStarted,
  Mesh,
  Parent,
  planeMesh,
  RigidBody,
  Saved,
  Transform,
  TriggerEntered,
  TriggerExited,
  WorldMatrices,
} from 'scarp';
import { loadWorld, saveWorld } from 'scarp/saves';
import { expect, test } from 'vitest';
import { GRAVITY, near, stage } from './support.js';

const WEIGHTLESS = { gravity: [0, 0, 0] };

test('a body falls as far as gravity says, and is drawn between its steps', async () => {
  const { app, world, run, ball, place } = await stage();
  const entity = ball([0, 0, 0]);
  run(1);
  expect(place(entity)[1]).toBeCloseTo(-GRAVITY / 2, 1);
  expect(world.get(entity, RigidBody).velocity).toEqual(near([0, -GRAVITY, 0]));
  const before = place(entity)[1];
  app.step(1.5 / 60);
  expect(world.resource(WorldMatrices).matrices[16 * entity + 13]).toBeCloseTo((before + place(entity)[1]) / 2, 5);
});

test.each([
  [{ shape: 'box', size: [2, 0.6, 2] }, [1, 1, 1], 0.3],
  [{ shape: 'box' }, [3, 2, -3], 1],
  [{ shape: 'sphere', radius: 0.4, offset: [0, 1, 0] }, [2, 2, 2], -1.2],
  [{ shape: 'capsule', height: 3 }, [1, 1, 1], 1.5],
  [{ shape: 'cylinder' }, [1, 1, 1], 0.5],
  [{ shape: 'convex', geometry: boxMesh({ size: [2, 1.4, 2] }) }, [1, 1, 1], 0.7],
])('a collider rests on a floor at its own size (%#)', async (collider, scale, height) => {
  const { world, run, floor, place } = await stage();
  floor();
  const entity = world.spawn(Transform({ position: [0, 2, 0], scale }), RigidBody(), Collider(collider));
  run(2);
  expect(place(entity)[1]).toBeCloseTo(height, 1);
});

test("a mesh collider takes the entity's own mesh, and stops a bullet", async () => {
  const { world, run, ball, place } = await stage();
  world.spawn(Transform({ scale: [9, 1, 9] }), Mesh({ geometry: planeMesh() }), Collider({ shape: 'mesh' }));
  const bullet = ball([3, 20, 3], { velocity: [0, -300, 0] }, { radius: 0.1 });
  run(1);
  expect(place(bullet)[1]).toBeCloseTo(0.1, 1);
});

test("colliders on a body's children move with it", async () => {
  const { world, run, floor, place } = await stage();
  floor();
  const table = world.spawn(Transform({ position: [0, 3, 0] }), RigidBody());
  const legs = [-1, 1].map((x) =>
    world.spawn(Transform({ position: [x, -1, 0] }), Parent({ entity: table }), Collider()),
  );
  run(2);
  expect(place(table)).toEqual(near([0, 1.5, 0], 1));
  for (const leg of legs) world.despawn(leg);
  run(1);
  expect(place(table)[1]).toBeLessThan(-2);
});

test('forces and impulses obey the mass', async () => {
  const { world, simulation, run, ball } = await stage(WEIGHTLESS);
  const pushed = ball([0, 0, 0], { force: [6, 0, 0] }, { mass: 3 });
  const struck = ball([0, 0, 9], {}, { mass: 5, radius: 1 });
  simulation.applyImpulse(struck, [10, 0, 0], [0, 1, 9]);
  // A solid sphere's moment of inertia is 2/5 m r².
  const expected = { velocity: near([2, 0, 0]), angularVelocity: near([0, 0, -5]) };
  expect(world.get(struck, RigidBody)).toMatchObject(expected);
  run(1);
  expect(world.get(struck, RigidBody)).toMatchObject(expected);
  expect(world.get(pushed, RigidBody).velocity).toEqual(near([2, 0, 0]));
});

test('a sleeping body answers to its components', async () => {
  const { world, run, floor, ball, place } = await stage();
  const ground = floor();
  const entity = ball([0, 0.5, 0]);
  run(4);
  world.set(entity, RigidBody, { velocity: [0, GRAVITY / 2, 0] });
  run(0.5);
  expect(place(entity)[1]).toBeCloseTo(0.5 + GRAVITY / 8, 1);
  run(5);
  world.set(entity, Transform, { position: [7, 3, 0] });
  world.set(entity, Collider, { radius: 1 });
  run(5);
  expect(place(entity)).toEqual(near([7, 1, 0], 1));
  world.set(entity, RigidBody, { type: 'fixed' });
  world.despawn(ground);
  run(1);
  expect(place(entity)).toEqual(near([7, 1, 0], 1));
});

test('a kinematic lift carries a crate', async () => {
  const { world, run, place } = await stage();
  const lift = world.spawn(Transform(), RigidBody({ type: 'kinematic', velocity: [0, 1, 0] }), Collider());
  const crate = world.spawn(Transform({ position: [0, 1, 0] }), RigidBody(), Collider());
  run(2);
  expect(place(lift)).toEqual(near([0, 2, 0], 6));
  expect(place(crate)).toEqual(near([0, 3, 0], 1));
});

test('a save carries a tumbling body and a jumping character into another app', async () => {
  const [first, second] = await Promise.all([stage(), stage()]);
  const body = first.ball([0, 0, 0], { velocity: [3, 8, 0], angularVelocity: [1, 2, 3], damping: 0.2 });
  const hero = first.character([9, 0, 0], { velocity: [0, 6, 0], move: [0, 0, 2] });
  for (const entity of [body, hero]) first.world.add(entity, Saved());
  first.run(0.5);
  loadWorld(second.world, saveWorld(first.world));
  first.run(1);
  second.run(1);
  for (const component of [RigidBody, CharacterController]) {
    const [before, after] = [first, second].map(({ world }) => world.get(world.query(component)[0], Transform));
    expect(after).toMatchObject({ position: near(before.position, 4), rotation: near(before.rotation, 4) });
  }
});

test('a slow drift 16 km from the origin loses nothing, and carries on through a long flight', async () => {
  const { run, ball, place } = await stage(WEIGHTLESS);
  const slow = ball([16_400, 0, 16_400], { velocity: [0.1, 0, 0] });
  run(1);
  expect(place(slow)).toEqual(near([16_400.1, 0, 16_400], 5));

  const flight = await stage(WEIGHTLESS);
  flight.world.spawn(Transform({ position: [1001, 0, 0] }), Collider());
  const fast = flight.ball([0, 0, 0], { velocity: [250, 0, 0] });
  flight.run(5);
  expect(flight.place(fast)).toEqual(near([1000, 0, 0], 0));
});

test('a collision is announced once, and ends with a dead handle when one side is despawned', async () => {
  const { world, run, floor, ball } = await stage();
  const [started, ended] = [world.reader(CollisionStarted), world.reader(CollisionEnded)];
  const pair = [floor(), ball([0, 1, 0])].map((entity) => world.handle(entity));
  run(1);
  world.set(pair[1], Collider, { friction: 1 });
  run(1);
  expect(started.read().map(({ a, b }) => new Set([a, b]))).toEqual([new Set(pair)]);
  expect(ended.read()).toEqual([]);
  world.despawn(pair[1]);
  ball([50, 50, 0]);
  run(0.1);
  expect(ended.read().map(({ a, b }) => [a.alive, b.alive].sort())).toEqual([[false, true]]);
});

test('a trigger reports a body and a bare collider that pass through, and stops neither', async () => {
  const { world, run, ball, place } = await stage(WEIGHTLESS);
  const log = [];
  world.on(TriggerEntered, ({ trigger, other }) => log.push(['in', trigger.entity, other.entity]));
  world.on(TriggerExited, ({ trigger, other }) => log.push(['out', trigger.entity, other.entity]));
  const gate = world.spawn(Transform(), Collider({ trigger: true }));
  const body = ball([-3, 0, 0], { velocity: [6, 0, 0] });
  const drone = world.spawn(Transform({ position: [0, 9, 0] }), Collider());
  run(1);
  expect(place(body)).toEqual(near([3, 0, 0]));
  for (const y of [0, -9]) {
    world.set(drone, Transform, { position: [0, y, 0] });
    run(0.1);
  }
  expect(log).toEqual([body, drone].flatMap((other) => ['in', 'out'].map((way) => [way, gate, other])));
});

test('colliders meet only on layers that they agree on', async () => {
  const { run, floor, ball, place } = await stage();
  floor();
  const [solid, ghost] = [ball([0, 1, 0], {}, { layers: 0x8000 }), ball([5, 1, 0], {}, { meets: 2 })];
  run(1);
  expect(place(solid)[1]).toBeCloseTo(0.5, 1);
  expect(place(ghost)[1]).toBeLessThan(-3);
});

test.each([0, 0.1])('a ray finds the nearest collider that its options allow, after %f s', async (seconds) => {
  const { world, simulation, run, ball } = await stage(WEIGHTLESS);
  const at = (x) => [16_000 + x, 0, 0];
  const gate = world.spawn(Transform({ position: at(2) }), Collider({ trigger: true }));
  const [first, second] = [ball(at(5)), ball(at(9), {}, { layers: 4 })];
  run(seconds);
  const ray = { origin: at(0), direction: [3, 0, 0] };
  const hit = { entity: world.handle(first), point: near(at(4.5), 4), normal: near([-1, 0, 0]) };
  expect(simulation.raycast(ray)).toMatchObject(hit);
  expect(simulation.raycast(ray, { triggers: true }).entity.entity).toBe(gate);
  expect(simulation.raycast(ray, { ignore: first }).entity.entity).toBe(second);
  expect(simulation.raycast(ray, { layers: 4 }).entity.entity).toBe(second);
  expect(simulation.raycast({ ...ray, maxDistance: 4 })).toBeNull();
});

test.each([
  [{ shape: 'mesh' }, /needs a geometry/],
  [{ size: [1, 0, 1] }, /size must be finite and above 0/],
  [{ shape: 'mesh', geometry: { ...planeMesh(), indices: new Uint32Array([0, 1, 99]) } }, /whole triangles/],
  [{ shape: 'convex', geometry: { ...planeMesh(), positions: new Float32Array(12) } }, /no volume/],
])('a collider that cannot be made is refused by name, and physics goes on (%#)', async (collider, message) => {
  const { world, run, ball, place } = await stage();
  const bad = world.spawn(Transform(), Collider(collider));
  expect(() => run(0.1)).toThrow(message);
  world.despawn(bad);
  const good = ball([0, 0, 0]);
  run(1);
  expect(place(good)[1]).toBeCloseTo(-GRAVITY / 2, 1);
});

test('a dynamic body cannot have a parent', async () => {
  const { world, run } = await stage();
  world.spawn(Transform(), Parent({ entity: world.spawn(Transform()) }), RigidBody());
  expect(() => run(0.1)).toThrow(/Remove its Parent/);
});

test("a despawned entity's colliders go with it, and do not turn up at the origin", async () => {
  const { world, run } = await stage(WEIGHTLESS);
  const cart = world.spawn(Transform({ position: [50, 0, 0] }), RigidBody());
  const axle = world.spawn(Transform(), Parent({ entity: cart }));
  world.spawn(Transform(), Parent({ entity: axle }), Collider());
  world.spawn(Transform(), Parent({ entity: cart }), RigidBody({ type: 'kinematic' }), Collider());
  world.spawn(Transform(), Collider({ trigger: true }));
  const entered = world.reader(TriggerEntered);
  run(0.05);
  world.despawn(cart);
  run(0.05);
  expect([entered.read().length, world.entityCount]).toEqual([0, 1]);
});

test('a bullet keeps its speed and is stopped by a wall, while a slow ball beside it rolls on', async () => {
  const { world, run, ball, place } = await stage();
  world.spawn(Transform({ position: [2000, 0, 0] }), Collider({ size: [0.2, 9, 9] }));
  const weightless = (position, speed) => ball(position, { gravityScale: 0, velocity: [speed, 0, 0] });
  const [bullet, slow] = [weightless([0, 0, 0], 950), weightless([0, 20, 0], 0.2)];
  run(2);
  expect([bullet, slow].map((body) => place(body)[0])).toEqual(near([1900, 0.4], 1));
  run(0.5);
  expect(place(bullet)[0]).toBeLessThan(2000);
});

test.each([40, 200, 900])(
  'a shot at %i m/s strikes a sleeping crate, wherever that is between two steps',
  async (speed) => {
    const { world, run, place, floor, ball } = await stage();
    floor();
    const starts = [0, 1, 2, 3, 4, 5].map((lane) => [20 + (lane * speed) / 360, 0.5, 5 * lane]);
    const crates = starts.map((position) =>
      world.spawn(Transform({ position }), RigidBody(), Collider({ size: [0.2, 1, 1] })),
    );
    run(2);
    for (const [, y, z] of starts)
      ball([0, y, z], { velocity: [speed, 0, 0], gravityScale: 0 }, { radius: 0.05, mass: 0.1 });
    run(1);
    for (const [lane, crate] of crates.entries()) expect(place(crate)[0]).toBeGreaterThan(starts[lane][0] + 0.3);
  },
);
