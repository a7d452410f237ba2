import { Camera, createApp, InstancedMesh, Mesh, Sky, Transform } from 'scarp';
import { captureFrame, DeviceLost, finishFrames, RenderSettings, rendering } from 'scarp/render';
import { expect, onTestFinished, test } from 'vitest';
import { CurrentSession } from '../../../systems/render/session.js';
import { BOX, expectColor, GREEN, glowing, RED, SKY } from '../../support/gpu.js';

async function appShowing(material, options = {}) {
  const app = await createApp({ plugins: [rendering({ size: [3, 3], quality: 'low', fog: 0, bloom: 0, ...options })] });
  onTestFinished(() => app.dispose());
  app.world.spawn(Sky({ color: SKY }));
  app.world.spawn(Transform({ position: [0, 0, 1] }), Camera());
  app.world.spawn(Transform(), Mesh({ geometry: BOX, material }));
  return app;
}

const firstPixel = async (app) => (await captureFrame(app, { linear: true })).data;
const gpuOf = (app) => app.world.resource(CurrentSession).renderer.gpu;

test('two apps draw side by side, and disposing one frees all of its GPU objects and none of the other’s', async () => {
  const apps = [await appShowing(glowing(RED)), await appShowing(glowing(GREEN))];
  for (const app of apps) await app.advance();
  expectColor(await firstPixel(apps[0]), RED);
  const gpu = gpuOf(apps[0]);
  expect(gpu.allocations).toBeGreaterThan(10);
  await apps[0].dispose();
  expect([gpu.allocations, gpu.bytes]).toEqual([0, 0]);
  await apps[1].advance();
  expectColor(await firstPixel(apps[1]), GREEN);
});

test('after a lost device the same world is drawn again', async () => {
  const app = await appShowing(glowing(RED));
  const losses = app.world.reader(DeviceLost);
  await app.advance();
  const lost = gpuOf(app);
  lost.device.destroy();
  await app.advance();
  await lost.device.lost;
  await finishFrames(app);
  await app.advance();
  expect(losses.read()).toHaveLength(1);
  expect(gpuOf(app)).not.toBe(lost);
  expectColor(await firstPixel(app), RED);
});

test('a mistake in a surface function is a ScarpError that names the material and the line', async () => {
  const wgsl = 'fn surface(input: SurfaceInput, base: Surface) -> Surface {\n  return bass;\n}';
  const app = await appShowing({ name: 'moss', surface: { wgsl } });
  const error = await app
    .advance()
    .then(() => finishFrames(app))
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'ScarpError', code: 'gpu' });
  expect(error.message).toMatch(/:2:\d+.*bass[\s\S]*moss/);
});

test('with no camera nothing is drawn, and a capture says why', async () => {
  const app = await appShowing({});
  app.world.despawn(app.world.query(Camera)[0]);
  await app.settle();
  expect(app.profiler.counters.get('drawCalls')).toBe(0);
  await expect(captureFrame(app)).rejects.toThrow('Spawn a Camera');
});

test('with no driver, frames are still checked and counted', async () => {
  const app = await appShowing({}, { driver: 'none' });
  await app.advance();
  expect(app.profiler.adapter).toBeNull();
  expect(app.profiler.counters.get('drawCalls')).toBeGreaterThan(0);
});

test('what could not be uploaded holds nothing on the GPU once it has gone', async () => {
  const app = await appShowing({}, { driver: 'none', draw: 'none' });
  await app.advance();
  const before = gpuOf(app).allocations;
  const texture = (bytes) => ({ image: { width: 1, height: 1, data: new Uint8Array(bytes) } });
  const broken = [
    Mesh({ geometry: { ...BOX }, material: { baseColorTexture: texture(4), emissiveTexture: texture(3) } }),
    InstancedMesh({
      shapes: [{ levels: [{ mesh: { ...BOX, normals: new Float32Array(3) }, error: 0 }] }],
      instances: new Float32Array(14),
      material: { baseColorTexture: texture(4) },
    }),
  ];
  for (const component of broken) {
    const entity = app.world.spawn(Transform(), component);
    await expect(app.advance()).rejects.toThrow(/cannot hold 3 bytes|normals must be/);
    app.world.despawn(entity);
    await app.advance();
    expect(gpuOf(app).allocations).toBe(before);
  }
});

test('bad settings are refused by name, at the start or later', async () => {
  await expect(appShowing({}, { quality: 'ultra' })).rejects.toThrow('quality must be one of low, medium, high');
  await expect(appShowing({}, { fogTint: 'red' })).rejects.toThrow('fogTint must be [r, g, b]');
  await expect(appShowing({}, { antiAlias: false })).rejects.toThrow('no option "antiAlias"');
  await expect(appShowing({}, { size: [0, 10] })).rejects.toThrow('not 0x10');
  const app = await appShowing({});
  app.world.resource(RenderSettings).renderScale = Number.NaN;
  expect(() => app.step()).toThrow('renderScale must be a number from 0.1 to 2');
});
