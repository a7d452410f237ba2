import {
  Camera,
  createApp,
  FlyCamera,
  Ground,
  Input,
  lookAt,
  OrbitCamera,
  Transform,
  Viewport,
  WorldMatrices,
} from 'scarp';
import { cameras, screenRay, worldToScreen } from 'scarp/camera';
import { input } from 'scarp/input';
import { expect, test } from 'vitest';

const near = (values) => values.map((value) => expect.closeTo(value, 6));

async function rig(...components) {
  const app = await createApp({ plugins: [input(), cameras()] });
  const camera = app.world.spawn(...components);
  return {
    app,
    world: app.world,
    camera,
    controls: app.world.resource(Input),
    place: () => app.world.get(camera, Transform).position,
  };
}

test('a fly camera goes where it has been turned to face', async () => {
  const { app, controls, place } = await rig(Transform(), FlyCamera({ speed: 10 }));
  controls.move('DragX', 450);
  controls.set('KeyW', 1);
  app.step(0.5);
  expect(place()).toEqual(near([5, 0, 0]));
  controls.set('KeyW', 0);
  controls.set('KeyD', 1);
  app.step(0.5);
  expect(place()).toEqual(near([5, 0, 5]));
});

test('a fly camera stays above the terrain', async () => {
  const { app, world, controls, place } = await rig(Transform({ position: [5, 14, 5] }), FlyCamera({ clearance: 3 }));
  world.resource(Ground).field = { width: 2, height: 2, cellSize: [10, 10], heights: new Float32Array(4).fill(10) };
  controls.set('KeyQ', 1);
  app.step(0.5);
  expect(place()).toEqual(near([5, 13, 5]));
});

test('an orbit camera circles its target, and the wheel moves it away', async () => {
  const { app, controls, place } = await rig(Transform({ position: [1, 0, 10] }), OrbitCamera({ target: [1, 0, 0] }));
  controls.move('DragX', 450);
  controls.move('Wheel', 1);
  app.step();
  expect(place()).toEqual(near([-11, 0, 0]));
});

test.each([FlyCamera(), OrbitCamera()])('a rig with no input leaves its camera exactly still (%#)', async (kind) => {
  const { app, world } = await rig(Transform({ position: [3, 4, 5], rotation: lookAt([3, 4, 5], [0, 0, 0]) }), kind);
  app.step();
  app.step();
  expect(world.resource(WorldMatrices).changedCount).toBe(0);
});

test('the top right corner of a square 90° view lies at 45° each way', async () => {
  const { world, camera } = await rig(Transform({ position: [0, 2, 0] }), Camera({ fieldOfView: 90 }));
  Object.assign(world.resource(Viewport), { width: 500, height: 500 });
  const third = Math.sqrt(1 / 3);
  expect(screenRay(world, camera, { x: 1, y: 0 })).toEqual({
    origin: [0, 2, 0],
    direction: near([third, third, -third]),
  });
  expect(worldToScreen(world, camera, [0, 2, 1])).toBeNull();
});

test.each(['perspective', 'orthographic'])('a point on a %s ray is seen where the ray was cast', async (projection) => {
  const position = [9000, 40, -7000];
  const { world, camera } = await rig(
    Transform({ position, rotation: lookAt(position, [0, 0, 0]) }),
    Camera({ projection }),
  );
  const { origin, direction } = screenRay(world, camera, { x: 0.2, y: 0.9 });
  const { x, y } = worldToScreen(
    world,
    camera,
    origin.map((start, axis) => start + 70 * direction[axis]),
  );
  expect([x, y]).toEqual(near([0.2, 0.9]));
});
