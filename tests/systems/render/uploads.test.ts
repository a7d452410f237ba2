import { Mesh } from 'scarp';
import { encodePng } from 'scarp/formats';
import { loadModel, spawnModel } from 'scarp/models';
import { expect, onTestFinished, test } from 'vitest';
import { saved } from '../../assets/formats/files.js';
import { flag, ktx2, texturedJson } from '../../assets/formats/packed.js';
import { BLUE, expectColor, GREEN, glowing, RED, useStudio } from '../../support/gpu.js';

const studio = useStudio();
const bytesHeld = () => studio.app.profiler.counters.get('gpuBytes');
const load = (extension, image) => loadModel(saved({ 'model.gltf': texturedJson(extension, 'image'), image }));

function expectFlag(picture) {
  expectColor(picture.at([0.2, 0.2, 0]), RED);
  expectColor(picture.at([0.7, 0.1, 0]), GREEN);
}

/** What a model adds to the GPU's memory. */
async function drawn(model) {
  studio.look([0.5, 0.5, 2], [0.5, 0.5, 0]);
  const before = await studio.shoot().then(bytesHeld);
  const root = spawnModel(studio.world, model);
  expectFlag(await studio.shoot());
  const bytes = bytesHeld() - before;
  studio.world.despawn(root);
  return bytes;
}

test('a KTX2 texture takes a quarter of the memory of a PNG, in each format that is offered, and is RGBA with none', async () => {
  const image = flag(256);
  const packed = await ktx2(image);
  await drawn(await load(undefined, encodePng(flag())));
  const plain = await drawn(await load(undefined, encodePng(image)));
  const { device } = studio.renderer().gpu;
  const offered = [...device.features].filter((name) => name.startsWith('texture-compression'));
  expect(offered.length).toBeGreaterThan(0);
  onTestFinished(() => delete device.features);
  for (const feature of [...offered, undefined]) {
    Object.defineProperty(device, 'features', { value: new Set([feature]), configurable: true });
    expect((await drawn(await load('KHR_texture_basisu', packed))) / plain).toBeCloseTo(feature ? 0.25 : 1, 1);
  }
});

test('an image that is over the budget takes several frames, while its entity shows what it had', async () => {
  const { materials } = studio.renderer().scene;
  Object.defineProperty(materials, 'bytesPerFrame', { get: () => 100_000, set() {}, configurable: true });
  onTestFinished(() => Object.defineProperty(materials, 'bytesPerFrame', { value: Infinity, writable: true }));
  studio.settings.antialias = false;
  studio.look([0.5, 0.5, 2], [0.5, 0.5, 0]);
  const { mesh, material } = (await load(undefined, encodePng(flag(256)))).nodes[0].parts[0];
  const entity = studio.box([0, 0, 0], [1, 1, 1], glowing(BLUE), { geometry: mesh });
  await studio.shoot();
  studio.world.set(entity, Mesh, { material });
  expectColor((await studio.next(2)).at([0.2, 0.2, 0]), BLUE);
  expectFlag(await studio.next());
});
