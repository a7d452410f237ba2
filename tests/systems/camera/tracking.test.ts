import {
  boxMesh,
  Camera,
  CliffPatch,
  createApp,
  FollowCamera,
  Ground,
  Input,
  InstancedMesh,
  Interpolated,
  lookAt,
  Mesh,
  Parent,
  sphereMesh,
  Terrain,
  TopDownCamera,
  Transform,
  WorldMatrices,
} from 'scarp';
import { cameraRelative, cameras, pick, worldToScreen } from 'scarp/camera';
import { input } from 'scarp/input';
import { Streaming, streaming } from 'scarp/streaming';
import { expect, onTestFinished, test } from 'vitest';
import { fieldOf, near } from '../physics/support.js';

const CENTRE = { x: 0.5, y: 0.5 };
/** Level ground at 0, a wall from x = 30 to 34, and level ground at 16. */
const mesa = () => fieldOf((x) => 4 * Math.min(4, Math.max(0, x - 30)), { size: 49 });

async function scene(...plugins) {
  const app = await createApp({ plugins: [input(), cameras(), ...plugins] });
  onTestFinished(() => app.dispose());
  const { world } = app;
  const camera = world.spawn(Transform(), Camera());
  return { app, world, camera, controls: world.resource(Input), place: () => world.get(camera, Transform).position };
}

test('a follow camera circles its target, and input walks the way that it looks', async () => {
  const { app, world, camera, controls, place } = await scene();
  const target = world.spawn(Transform({ position: [10, 0, 10] }));
  world.add(camera, FollowCamera({ target, offset: [0, 2, 0], distance: 5, pitch: 0 }));
  app.step();
  expect(place()).toEqual(near([10, 2, 15], 6));
  controls.move('DragX', 450);
  controls.move('DragY', 150);
  controls.move('Wheel', 1);
  app.step();
  expect(place()).toEqual(near([10 - 3 * Math.sqrt(3), 5, 10], 6));
  expect(Object.values(worldToScreen(world, camera, [10, 2, 10]))).toEqual(near([0.5, 0.5], 6));
  expect(cameraRelative(world, camera, 1, 1)).toEqual(near([Math.SQRT1_2, 0, Math.SQRT1_2], 6));
  world.despawn(target);
  app.step();
  expect(place()[1]).toBeCloseTo(5, 6);
});

test('a follow camera keeps pace with where its target is drawn, between steps', async () => {
  const { app, world, camera, place } = await scene();
  const target = world.spawn(Transform(), Interpolated());
  app.addSystem('fixed', 'walk', () => world.store(Transform).position[3 * target]++);
  world.add(camera, FollowCamera({ target }));
  app.step(2.25 / 60);
  expect([place()[0], world.resource(WorldMatrices).matrices[16 * target + 12]]).toEqual(near([1.25, 1.25], 6));
});

test('a follow camera comes in at once at a wall, and backs out gently', async () => {
  const { app, world, camera, place } = await scene();
  world.resource(Ground).field = mesa();
  const target = world.spawn(Transform({ position: [27, 0, 20] }));
  world.add(camera, FollowCamera({ target, offset: [0, 4, 0], heading: -90, pitch: 0, distance: 10 }));
  app.step();
  // At this height the wall is at x = 31.
  expect(place()[0]).toBeGreaterThan(30.4);
  expect(place()[0]).toBeLessThanOrEqual(30.7);
  world.set(target, Transform, { position: [5, 0, 20] });
  app.step();
  expect(place()[0]).toBeLessThan(10);
  for (let frame = 0; frame < 180; frame++) app.step();
  expect(place()).toEqual(near([15, 4, 20], 9));
});

test('a follow camera stays out of rocks, and picking tells them from entities', async () => {
  const { app, world, camera, place } = await scene(streaming({ workers: 1 }));
  world.spawn(Terrain({ source: mesa() }));
  world.spawn(CliffPatch({ method: 'strata+stack' }));
  const target = world.spawn(Transform({ position: [22, 4, 24] }));
  world.add(camera, FollowCamera({ target, distance: 20, pitch: 5 }));
  await app.settle();
  const ground = world.resource(Streaming);
  const blockers = new Set();
  for (let heading = -140; heading <= -40; heading += 4) {
    world.set(camera, FollowCamera, { heading });
    app.step(0);
    const direction = place().map((value, axis) => value - [22, 5.5, 24][axis]);
    const hit = ground.raycast({ origin: [22, 5.5, 24], direction });
    expect(hit.distance - Math.hypot(...direction)).toBeGreaterThan(0.299);
    blockers.add(hit.surface);
  }
  expect(blockers).toContain('rock');
  world.set(camera, FollowCamera, { heading: 90 });
  app.step(0);
  expect(pick(world, camera, CENTRE)).toMatchObject({ entity: null, surface: expect.stringMatching(/rock|cliff/) });
});

test('a top-down camera pans over the terrain, zooms, turns and tracks', async () => {
  const { app, world, camera, controls, place } = await scene();
  world.resource(Ground).field = mesa();
  world.set(camera, Camera, { projection: 'orthographic', viewHeight: 36 });
  world.add(camera, TopDownCamera({ focus: [22, 0, 20], pitch: 90, distance: 50 }));
  controls.set('KeyD', 1);
  app.step(0.5);
  controls.set('KeyD', 0);
  app.step(0);
  expect(place()).toEqual(near([40, 66, 20], 6));
  controls.move('DragY', 72);
  app.step();
  expect(worldToScreen(world, camera, [40, 16, 20]).y).toBeCloseTo(0.6, 6);
  controls.move('Wheel', 1);
  controls.set('KeyE', 1);
  world.set(camera, TopDownCamera, { target: world.spawn(Transform({ position: [5, 1, 5] })), pitch: 30 });
  app.step(0.5);
  app.step(0.5);
  expect(place()).toEqual(near([5 - 30 * Math.sqrt(3), 31, 5], 6));
  expect(world.get(camera, Camera).viewHeight).toBeCloseTo(43.2, 6);
});

test('picking finds the nearest visible mesh by its triangles, and else the ground', async () => {
  const { world, camera } = await scene();
  world.resource(Ground).field = mesa();
  world.set(camera, Transform, { position: [0, 4, 20], rotation: lookAt([0, 0, 0], [1, 0, 0]) });
  const put = (position, mesh) => world.spawn(Transform({ position }), Mesh(mesh));
  put([3, 4, 20], { geometry: boxMesh(), visible: false });
  put([5, 4.45, 20.45], { geometry: sphereMesh() });
  put([40, 4, 20], { geometry: boxMesh() });
  const parent = world.spawn(Transform({ position: [14, 4, 20], scale: [-4, 1, 1] }));
  const crate = world.spawn(
    Transform({ position: [1, 0, 0] }),
    Parent({ entity: parent }),
    Mesh({ geometry: boxMesh() }),
  );
  expect(pick(world, camera, CENTRE)).toEqual({
    entity: world.handle(crate),
    surface: 'mesh',
    point: near([8, 4, 20], 6),
    normal: near([-1, 0, 0], 6),
    distance: expect.closeTo(8, 6),
  });
  const behind = pick(world, camera, CENTRE, { filter: (entity) => entity !== crate });
  expect(behind).toMatchObject({ entity: null, surface: 'terrain', point: near([31, 4, 20], 6) });
  expect(pick(world, camera, { x: 0.5, y: -2 })).toBeNull();
});

test('picking tells which instance of a scaled InstancedMesh was hit', async () => {
  const { world, camera } = await scene();
  const box = (x, z) => [x, 0, z, 0, 0, 0, 1, 1, 1, 2, 1, 1, 1, 0];
  const boxes = world.spawn(
    Transform({ position: [0, 0, -10], scale: [3, 3, 3] }),
    InstancedMesh({
      shapes: [{ levels: [{ mesh: boxMesh(), error: 0 }] }],
      instances: Float32Array.from([box(0, -4), box(2, 1), box(0, -1), box(0, -7)].flat()),
    }),
  );
  world.set(camera, Transform, { position: [0, 0, 0] });
  expect(pick(world, camera, CENTRE)).toMatchObject({
    entity: world.handle(boxes),
    instance: 2,
    point: near([0, 0, -10], 5),
    normal: near([0, 0, 1], 5),
  });
  expect(pick(world, camera, CENTRE, { filter: () => false })).toBeNull();
});

test("the camera actions that a game gives to input() outlast the cameras' defaults", async () => {
  const app = await createApp({ plugins: [input({ actions: { 'camera.dragX': ['MiddleDragX'] } }), cameras()] });
  const controls = app.world.resource(Input);
  for (const [control, amount] of Object.entries({ DragX: 1, MiddleDragX: 2, DragY: 4 }))
    controls.move(control, amount);
  app.step();
  expect([controls.value('camera.dragX'), controls.value('camera.dragY')]).toEqual([2, 4]);
});

test('a top-down pan stops at the edge of the map, but a focus beyond it is not pulled in', async () => {
  const { app, world, camera, controls } = await scene();
  world.resource(Ground).field = mesa();
  world.add(camera, TopDownCamera({ focus: [22, 0, -10], distance: 500 }));
  controls.set('KeyD', 1);
  controls.set('KeyW', 1);
  app.step(0.5);
  expect(world.get(camera, TopDownCamera).focus).toEqual([48, 0, -10]);
});
