import { Camera, DirectionalLight, InstancedMesh, lookAt, renderTexture, Transform } from 'scarp';
import { screenRay, worldToScreen } from 'scarp/camera';
import { captureFrame } from 'scarp/render';
import { expect, test } from 'vitest';
import { CurrentSession } from '../../../systems/render/session.js';
import { BLACK, BLUE, BOX, chalk, expectColor, GREEN, glowing, RED, SKY, useStudio } from '../../support/gpu.js';

const studio = useStudio();
const LEFT = [0, 0, 0.5, 1];
const RIGHT = [0.5, 0, 0.5, 1];

/** A camera like the studio's, 1 km or more along x. */
const cameraAt = (x, values) =>
  studio.world.spawn(
    Transform({ position: [x, 2, 6], rotation: lookAt([0, 2, 6], [0, 0, 0]) }),
    Camera({ fieldOfView: 50, ...values }),
  );
const cubeAt = (x, color) => studio.box([x, 0, 0], [1, 1, 1], glowing(color));

test('of several plain cameras only the first is drawn', async () => {
  cubeAt(0, RED);
  const alone = await studio.shoot();
  const drawCalls = studio.app.profiler.counters.get('drawCalls');
  const other = cameraAt(1000, { order: -1 });
  // Ids are reused, so the newer entity may be the first.
  if (other < studio.camera) {
    studio.world.set(other, Transform, studio.world.get(studio.camera, Transform));
    studio.world.set(studio.camera, Transform, { position: [1000, 2, 6] });
  }
  expect((await studio.shoot()).data).toEqual(alone.data);
  expect(studio.app.profiler.counters.get('drawCalls')).toBe(drawCalls);
});

test('each half of a split screen is what its camera would draw alone, with its own instances, layers and shadows', async () => {
  const shapes = [{ levels: [{ mesh: BOX, error: 0 }] }];
  const veil = { baseColor: [0, 0, 1, 0.5], alphaMode: 'blend' };
  for (const [x, color] of [
    [0, RED],
    [1000, GREEN],
  ]) {
    studio.floor(chalk(color), { position: [x, 0, 0] });
    for (const [y, material] of [
      [1.5, chalk()],
      [0.5, veil],
    ]) {
      const instances = Float32Array.of(x / 1000, y, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0);
      studio.world.spawn(Transform({ position: [x, 0, 0] }), InstancedMesh({ shapes, instances, material }));
    }
  }
  studio.world.spawn(Transform({ rotation: lookAt([1, 2, 1], [0, 0, 0]) }), DirectionalLight({ intensity: 2 }));
  studio.world.despawn(studio.camera);
  studio.resize(600, 40);
  const cameras = [cameraAt(0, { viewport: LEFT }), cameraAt(1000, { viewport: RIGHT })];
  const both = await studio.shoot(3);
  studio.resize(300, 40);
  for (const [side, camera] of cameras.entries()) {
    for (const other of cameras) studio.world.set(other, Camera, { viewport: null, active: other === camera });
    const alone = await studio.shoot(3);
    const half = Array.from({ length: 300 * 40 }, (_, at) => both.pixel(300 * side + (at % 300), Math.floor(at / 300)));
    expect(half).toEqual(alone.pixels());
  }
});

test('viewports lie over the picture in their order, on screen too, and what none covers is black', async () => {
  for (const [index, color] of [RED, GREEN, BLUE].entries())
    studio.box([1000 * index, 0, -9], [200, 200, 1], glowing(color));
  cameraAt(1000, { viewport: [0.25, 0, 0.5, 0.5], order: 1 });
  cameraAt(2000, { viewport: [0.5, 0, 0.5, 0.5] });
  const places = [
    [10, 10],
    [100, 10],
    [150, 10],
    [150, 80],
  ];
  const picture = await studio.shoot();
  expect(places.map(([x, y]) => picture.pixel(x, y))).toEqual([RED, GREEN, BLUE, RED]);
  studio.world.set(studio.camera, Camera, { active: false });
  await studio.next();
  const { data } = await captureFrame(studio.app);
  const shown = places.map(([x, y]) => [0, 1, 2].map((channel) => Number(data[4 * (160 * y + x) + channel] > 128)));
  expect(shown).toEqual([BLACK, GREEN, BLUE, BLACK]);
});

test('a material shows a camera’s radiance in the same frame, the right way up, even where that camera sees it', async () => {
  studio.settings.antialias = false;
  const image = renderTexture({ width: 64, height: 64 });
  studio.look([0, 0, 6], [0, 0, 0]);
  const screen = { unlit: true, baseColorTexture: { image } };
  studio.box([0, 0, 0], [4, 4, 0.01], screen);
  studio.world.spawn(
    Transform({ position: [1000, 0, 6] }),
    Camera({ target: image, projection: 'orthographic', viewHeight: 4 }),
  );
  studio.box([999, 1, 0], [2, 2, 1], glowing([4, 0, 0]));
  studio.box([1001, -1, 0], [2, 2, 0.01], screen);
  const first = await studio.next();
  expectColor(first.at([-1, 1, 0]), [4, 0, 0]);
  expectColor(first.at([1, 1, 0]), SKY);
  expectColor((await studio.next()).at([0.5, -0.5, 0]), [4, 0, 0]);
});

test('a camera costs nothing once it is inactive, or while no material shows its texture', async () => {
  studio.floor(chalk());
  studio.world.spawn(Transform({ rotation: lookAt([1, 2, 1], [0, 0, 0]) }), DirectionalLight());
  const { gpu } = studio.world.resource(CurrentSession).renderer;
  const inset = cameraAt(0, { viewport: LEFT, active: false });
  const toggle = (active) => studio.world.set(inset, Camera, { active });
  // The picture keeps the texture that it is composed from.
  const allocationsAfterUse = async () => {
    toggle(true);
    await studio.shoot();
    const during = gpu.allocations;
    toggle(false);
    await studio.next();
    expect(gpu.allocations).toBeLessThan(during - 10);
    return gpu.allocations;
  };
  const before = await allocationsAfterUse();
  cameraAt(0, { target: renderTexture({ width: 8, height: 8 }) });
  expect(await allocationsAfterUse()).toBe(before);
});

test('places in the picture take a camera’s viewport into account', async () => {
  const camera = cameraAt(1000, { viewport: [0.5, 0.5, 0.4, 0.5] });
  const point = [1001.5, 1, 0];
  studio.box(point, [0.6, 0.6, 0.6], glowing(RED));
  const place = worldToScreen(studio.world, camera, point);
  expectColor((await studio.shoot()).pixel(Math.floor(160 * place.x), Math.floor(90 * place.y)), RED);
  const { origin, direction } = screenRay(studio.world, camera, place);
  expectColor(
    origin.map((part, axis) => part - (direction[axis] * origin[2]) / direction[2]),
    point,
    1e-3,
  );
});

test('a bad viewport or target is refused by name', () => {
  expect(() => cameraAt(0, { viewport: [0, 0, 640, 360] })).toThrow('Camera.viewport must be');
  expect(() => cameraAt(0, { viewport: [0.5, 0, 0.6, 1] })).toThrow('within the picture');
  expect(() => cameraAt(0, { target: { width: 8, height: 8 } })).toThrow('an image from renderTexture()');
  expect(() => renderTexture({ width: 0, height: 8 })).toThrow('width must be a whole number from 1 to 8192');
});
