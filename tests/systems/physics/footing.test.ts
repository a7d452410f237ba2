import { CharacterController, Collider, RigidBody, seededRandom, Transform, worldMatrixOf } from 'scarp';
import { expect, test } from 'vitest';
import { fieldOf, GRAVITY, near, stage } from './support.js';

const slope = (degrees) => Math.tan((degrees * Math.PI) / 180);
const JUMP_METRES = 25 / (2 * GRAVITY);
const deck = (world, body, collider = {}) =>
  world.spawn(Transform({ position: [0, -0.25, 0] }), RigidBody(body), Collider({ size: [12, 0.5, 12], ...collider }));

test('a rider keeps its place and its bearing on a turntable that travels', async () => {
  const { world, run, character, place } = await stage();
  const table = deck(world, { type: 'kinematic' });
  const rider = character([3, 0, 0]);
  run(0.2);
  world.set(table, RigidBody, { velocity: [1, 0, 0], angularVelocity: [0, Math.PI / 2, 0] });
  run(9);
  // Two turns and a quarter, anticlockwise from above.
  expect(place(rider)).toEqual(near([9, 0, -3], 1));
  expect([8, 10].map((at) => -worldMatrixOf(world, rider)[at])).toEqual(near([-1, 0]));
});

test.each([
  ['kinematic', [5, 0, -2]],
  ['kinematic', [2, 6, 0]],
  ['kinematic', [0, -3, 2]],
  ['dynamic', [4, 0, 1]],
])('a jump from a %s deck that moves at %j is as high as ever, and lands where it began', async (type, velocity) => {
  const { world, run, character, place } = await stage();
  const platform = deck(world, { type, gravityScale: 0 }, { mass: 5000 });
  const rider = character([1, 0, 1]);
  const onDeck = () => place(rider).map((value, axis) => value - place(platform)[axis]);
  run(0.2);
  world.set(platform, RigidBody, { velocity });
  run(1);
  world.set(rider, CharacterController, { jump: 5 });
  const heights = [];
  run(2, () => heights.push(onDeck()[1] - 0.25));
  expect([Math.min(...heights), Math.max(...heights)]).toEqual(near([0, JUMP_METRES], 1));
  expect(onDeck()).toEqual([expect.closeTo(1, 0.5), expect.closeTo(0.25, 1), expect.closeTo(1, 0.5)]);
  expect(world.get(rider, CharacterController).grounded).toBe(true);
});

test("a platform's speed lasts until a landing, a wall or a teleport", async () => {
  const { world, run, character, place } = await stage();
  world.spawn(Transform({ position: [0, -20.5, 0] }), Collider({ size: [200, 1, 200] }));
  world.spawn(Transform({ position: [6, -4, 4] }), Collider({ size: [1, 10, 3] }));
  const platform = deck(world, { type: 'kinematic' });
  const [lander, stopped, moved] = [0, 4, -4].map((z) => character([0, 0, z]));
  run(0.2);
  world.set(platform, RigidBody, { velocity: [4, 0, 0] });
  run(1);
  world.despawn(platform);
  run(0.2);
  world.set(moved, Transform, { position: [0, 0, -4] });
  run(4);
  expect(place(lander)[0]).toBeCloseTo(4 + 4 * Math.sqrt(40 / GRAVITY), 0);
  expect(place(stopped)[0]).toBeCloseTo(5.15, 1);
  expect(place(moved)).toEqual(near([0, -20, -4], 1));
});

test.each([
  { stepHeight: 0.4, radius: 0.35 },
  { stepHeight: 0.2, radius: 0.6 },
  { stepHeight: 0.6, radius: 0.25 },
])('ledges are climbed up to the step height and no higher, at any speed and angle: %j', async (size) => {
  const { world, run, floor, character, place } = await stage();
  floor();
  const moves = [1.5, 5, 12].flatMap((speed) => [0, 0.6].map((aside) => [speed, 0, aside * speed]));
  const lanes = [0, 0.03].flatMap((over) => moves.map((move) => ({ height: size.stepHeight + over, move })));
  const walkers = lanes.map(({ height, move }, lane) => {
    const z = 16 * lane - 98;
    world.spawn(Transform({ position: [21.5, height / 2, z + 7] }), Collider({ size: [40, height, 15.5] }));
    return character([0, 0, z], { ...size, move });
  });
  run(1.8);
  for (const [lane, { height, move }] of lanes.entries()) {
    const [, y, z] = place(walkers[lane]);
    expect(y).toBeCloseTo(height <= size.stepHeight ? height : 0, 1);
    expect(z - (16 * lane - 98)).toBeGreaterThanOrEqual(move[2] - 0.2);
  }
});

test.each([2, 8, 20])('stairs and a ramp are climbed at %f m/s', async (speed) => {
  const { world, run, floor, character, place } = await stage();
  floor();
  for (let stair = 1; stair <= 10; stair++) {
    world.spawn(
      Transform({ position: [51 + 0.3 * stair, 0.125 * stair, 0] }),
      Collider({ size: [100, 0.25 * stair, 4] }),
    );
  }
  const rotation = [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)];
  world.spawn(Transform({ position: [1, 0, 9], rotation }), Collider({ size: [400, 1, 4], offset: [0, -0.5, 0] }));
  const walkers = [0, 9].map((z) => character([0, 0, z], { move: [speed, 0, 0] }));
  run(4);
  expect(place(walkers[0])[1]).toBeCloseTo(2.5, 1);
  expect(place(walkers[1])[1]).toBeGreaterThan(speed);
});

const random = seededRandom(7);
test.each([
  ['a slope just too steep', (x) => (x - 10) * slope(52)],
  ['a gully', (x, z) => (x - 10) * slope(55) + Math.abs((z % 8) - 4)],
  ['a rough face', (x) => (x - 10) * slope(70) + 0.6 * random()],
])('jumping does not climb %s', async (_, heightOf) => {
  const field = fieldOf((x, z) => (x > 10 ? heightOf(x, z) : 0), { size: 33 });
  const { world, run, character, place } = await stage({ field });
  const jumpers = [12, 15.3, 20.6].map((z) => character([9, 0, z], { move: [6, 0, 0] }));
  let top = 0;
  run(6, () => {
    for (const jumper of jumpers) {
      world.set(jumper, CharacterController, { jump: 5 });
      top = Math.max(top, place(jumper)[1]);
    }
  });
  expect(top).toBeGreaterThan(1);
  expect(top).toBeLessThan(JUMP_METRES + 0.5);
});

test('a character slides out of a steep gully', async () => {
  const field = fieldOf((x, z) => Math.max(0, x - 10) * slope(55) + (x > 10 ? Math.abs(z - 16) : 0), { size: 33 });
  const { run, character, place } = await stage({ field });
  const hero = character([20, 0, 16.1]);
  run(5);
  expect(place(hero)[1]).toBeLessThan(0.1);
});

test('a character that is put into a boulder comes out on top, and into the edge of a wall, beside it', async () => {
  const { world, run, floor, character, place } = await stage();
  floor();
  world.spawn(Transform({ position: [0, 1.5, 0] }), Collider({ size: [4, 3, 4] }));
  const [buried, grazing] = [character([0.3, 0, 0]), character([2.1, 0, 0])];
  run(1);
  expect(place(buried)).toEqual(near([0.3, 3, 0], 1));
  expect(place(grazing)).toEqual([expect.closeTo(2.4, 0.5), expect.closeTo(0, 1), expect.closeTo(0, 0)]);
});

test.each([20, 30, 50, 144])(
  'a jump from a deck that the game moves %d times a second lands on its spot',
  async (rate) => {
    for (const jumpStep of [60, 61, 62]) {
      const { world, run, character, place } = await stage();
      const platform = deck(world, { type: 'kinematic' });
      const rider = character([0, 0, 0]);
      run(0.2);
      let step = 0;
      run(2.5, () => {
        world.set(platform, Transform, { position: [(2 * Math.floor((++step * rate) / 60)) / rate, -0.25, 0] });
        if (step === jumpStep) world.set(rider, CharacterController, { jump: 5 });
      });
      expect(Math.abs(place(rider)[0] - place(platform)[0])).toBeLessThan(0.3);
    }
  },
);

test.each([0, 2])(
  'a deck at %d m/s that is put elsewhere does not fling a rider who jumps just then',
  async (speed) => {
    const { world, run, character, place } = await stage();
    const platform = deck(world, { type: 'kinematic', velocity: [speed, 0, 0] });
    const rider = character([0, 0, 0]);
    run(1);
    world.set(platform, Transform, { position: [place(platform)[0] - 3, -0.25, 0] });
    world.set(rider, CharacterController, { jump: 5 });
    run(0.5);
    expect(world.get(rider, CharacterController).momentum).toEqual(near([speed, 0, 0]));
  },
);

test('a character steps on to a heavy dynamic body', async () => {
  const { world, run, floor, character, place } = await stage();
  floor();
  world.spawn(Transform({ position: [3, 0.175, 0] }), RigidBody(), Collider({ size: [3, 0.35, 3], mass: 5000 }));
  const walker = character([0, 0, 0], { move: [1, 0, 0] });
  run(3);
  expect(place(walker)[1]).toBeCloseTo(0.35, 1);
});

test('a character walks out from under another that has landed on it', async () => {
  const { run, floor, character, place } = await stage();
  floor();
  const [lower, upper] = [character([0, 0, 0], { move: [1, 0, 0] }), character([0.2, 2, 0])];
  run(3);
  expect(place(lower)[0]).toBeGreaterThan(2.5);
  expect(place(upper)[1]).toBeCloseTo(0, 1);
});

test.each([
  ['wall', [0.2, 2.4, 20]],
  ['table', [1, 0.8, 2]],
])('a character that is put into a %s indoors comes out beside it, and not on the roof', async (_, size) => {
  const { world, run, floor, character, place } = await stage();
  floor();
  world.spawn(Transform({ position: [0, 2.5, 0] }), Collider({ size: [20, 0.2, 20] }));
  world.spawn(Transform({ position: [0, size[1] / 2, 0] }), Collider({ size }));
  const one = character([0.02, 0, 0]);
  run(0.5);
  expect(place(one)[1]).toBeCloseTo(0, 1);
  expect(Math.abs(place(one)[0]) - size[0] / 2).toBeCloseTo(0.4, 0.5);
});
