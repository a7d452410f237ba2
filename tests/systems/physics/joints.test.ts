import { Collider, Joint, RigidBody, Saved, Transform } from 'scarp';
import { loadWorld, saveWorld } from 'scarp/saves';
import { expect, test } from 'vitest';
import { fieldOf, GRAVITY, near, stage } from './support.js';

const apart = (a, b) => Math.hypot(...a.map((part, axis) => part - b[axis]));

test.each([0, 50_000])('a pendulum keeps its length and its period, through a save, at x = %i', async (x) => {
  const { world, ball, run, place } = await stage();
  const [start, pivot] = [
    [x + 0.2, 8, 0],
    [x, 10, 0],
  ];
  const first = ball(start, {}, { radius: 0.05 });
  for (const part of [Saved(), Joint({ type: 'ball', anchor: [-0.2, 2, 0] })]) world.add(first, part);
  const quarter = (Math.PI / 2) * Math.sqrt(apart(start, pivot) / GRAVITY);
  run(quarter);
  loadWorld(world, saveWorld(world));
  const [bob] = world.query(Joint);
  run(quarter, () => expect(apart(place(bob), pivot)).toBeCloseTo(apart(start, pivot), 2));
  expect(place(bob)[0] - x).toBeCloseTo(-0.2, 1);
  world.remove(bob, Joint);
  run(1);
  expect(place(bob)[1]).toBeLessThan(4);
});

test('a motor turns a hinge, and moves a slider, up to their limits', async () => {
  const { world, run, place } = await stage();
  const driven = (position, values) =>
    world.spawn(Transform({ position }), RigidBody(), Collider(), Joint({ motorForce: 500, ...values }));
  const door = driven([0, 5, 0], { type: 'hinge', anchor: [-1, 0, 0], motorSpeed: 45, limits: [0, 90] });
  const lift = driven([9, 5, 0], { type: 'slider', motorSpeed: 1, limits: [0, 2] });
  run(1);
  expect(place(door)).toEqual(near([Math.SQRT1_2 - 1, 5, -Math.SQRT1_2], 1));
  expect(place(lift)).toEqual(near([9, 6, 0], 1));
  run(3);
  expect([place(door), place(lift)]).toEqual([near([-1, 5, -1], 1), near([9, 7, 0], 1)]);
  world.set(lift, Joint, { motorSpeed: -1 });
  run(1);
  expect(place(lift)[1]).toBeCloseTo(6, 1);
});

test('a rope tows its load through many spaces, a spring sags by its stiffness, and a weld lets go with its body', async () => {
  const { world, ball, run, place } = await stage();
  const tug = world.spawn(Transform({ position: [0, 30, 0] }), RigidBody({ type: 'kinematic', velocity: [40, 0, 0] }));
  const load = ball([0, 10, 0], { velocity: [40, 0, 0] });
  const tail = ball([0, 2, 0], { velocity: [40, 0, 0] });
  world.spawn(Joint({ type: 'rope', body: load, other: tug, otherAnchor: [0, 0, 0] }));
  world.add(tail, Joint({ other: load }));
  const hung = ball([0, 5, 50]);
  world.add(hung, Joint({ type: 'spring', otherAnchor: [0, 6, 50], stiffness: 20, damping: 4 }));
  run(10, () => expect(apart(place(load), place(tug))).toBeLessThan(20.2));
  expect(apart(place(load), place(tail))).toBeCloseTo(8, 1);
  expect(place(hung)[1]).toBeCloseTo(5 - GRAVITY / 20, 1);
  world.despawn(load);
  run(2);
  expect(place(tail)[1]).toBeLessThan(-10);
});

test('a joint on something that physics does not move is refused', async () => {
  const { app, world } = await stage();
  world.spawn(Transform(), Collider(), Joint());
  expect(() => app.step()).toThrow(/must be a dynamic RigidBody/);
});

test('a cast shape stops at a collider and at sloping ground, and an overlap finds what it touches', async () => {
  const { world, simulation, ball, run } = await stage({ field: fieldOf((x) => 0.3 * x), gravity: [0, 0, 0] });
  const wall = world.spawn(
    Transform({ position: [30, 40, 30], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] }),
    Collider({ size: [4, 4, 2] }),
  );
  const drifting = ball([20, 40, 31]);
  // Before a step and after one, which Rapier answers in different ways.
  for (const seconds of [0, 0.1]) {
    run(seconds);
    const ray = { origin: [10, 40, 30], direction: [2, 0, 0] };
    expect(simulation.castShape({ radius: 0.25 }, ray)).toEqual({
      entity: world.handle(wall),
      distance: expect.closeTo(18.75, 2),
      point: near([29, 40, 30], 1),
      normal: near([-1, 0, 0], 1),
    });
    expect(simulation.castShape({ radius: 1 }, ray).entity.entity).toBe(drifting);
    expect(simulation.castShape({ radius: 1 }, ray, { dynamic: false }).entity.entity).toBe(wall);
    expect(simulation.castShape({ shape: 'box' }, { ...ray, maxDistance: 5 })).toBeNull();
    const overlapping = (shape) => simulation.overlap(shape, [24, 40, 31]).map(({ entity }) => entity);
    expect([3, 4, 6].map((radius) => overlapping({ radius }))).toEqual([[], [drifting], [wall, drifting]]);
  }
  const down = { origin: [10, 20, 10], direction: [0, -1, 0] };
  expect(simulation.castShape({ radius: 1 }, down)).toMatchObject({
    entity: null,
    distance: expect.closeTo(17 - Math.hypot(1, 0.3), 3),
  });
  expect(simulation.castShape({ shape: 'box', size: [2, 1, 2] }, down).distance).toBeCloseTo(16.2, 3);
  expect(() => simulation.overlap({ radus: 1 }, [0, 0, 0])).toThrow(/radus/);
});
