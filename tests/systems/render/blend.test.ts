import { INSTANCE, InstancedMesh, Mesh, meshFromArrays, seededRandom, Transform } from 'scarp';
import { beforeEach, expect, test } from 'vitest';
import { CurrentSession } from '../../../systems/render/session.js';
import { BLUE, expectColor, GREEN, glowing, RED, SKY, useStudio, WHITE } from '../../support/gpu.js';

const studio = useStudio();
const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];
const veil = (color, alpha) => ({ baseColor: [...color, alpha], unlit: true, alphaMode: 'blend' });

/** Squares that face +Z, in one mesh. */
const meshOf = (layers) =>
  meshFromArrays({
    positions: layers.flatMap(({ z }) => CORNERS.flatMap((corner) => [...corner, z])),
    colors: layers.flatMap(({ color, alpha }) => CORNERS.flatMap(() => [...color, alpha])),
    indices: layers.flatMap((_, layer) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * layer + corner)),
  });
const SQUARE = meshOf([{ z: 0, color: WHITE, alpha: 1 }]);

function randomLayers(count, alpha, seed) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => ({ z: 2 * random() - 1, color: [random(), random(), random()], alpha }));
}

/** The painter's algorithm. */
const painted = (layers, behind = SKY) =>
  layers
    .toSorted((a, b) => a.z - b.z)
    .reduce((under, { color, alpha }) => under.map((part, at) => part + alpha * (color[at] - part)), behind);

const show = (layers, pose = {}) =>
  studio.world.spawn(Transform(pose), Mesh({ geometry: meshOf(layers), material: veil(WHITE, 1) }));

beforeEach(() => studio.look([0, 0, 5], [0, 0, 0]));

test('a picture with nothing blended holds no memory for layers', async () => {
  studio.box([0, 0, 0], [1, 1, 1], glowing(RED));
  const { width, height } = await studio.shoot();
  const { gpu } = studio.world.resource(CurrentSession).renderer;
  const opaque = gpu.bytes;
  show(randomLayers(1, 0.5, 1));
  await studio.next();
  expect((gpu.bytes - opaque) / (width * height)).toBeCloseTo(56, 0);
});

test.each([
  [2, 1, 0.01],
  [5, 0.5, 0.01],
  [11, 0.2, 0.01],
  [60, 0.2, 0.03],
])('%i layers of alpha %f in one mesh are laid from back to front', async (count, alpha, tolerance) => {
  const layers = randomLayers(count, alpha, count);
  show(layers);
  expectColor((await studio.shoot()).at([0, 0, 0]), painted(layers), tolerance);
});

test('layers are in order through an orthographic camera', async () => {
  studio.look([0, 0, 5], [0, 0, 0], 4);
  const layers = randomLayers(6, 0.5, 2);
  show(layers);
  expectColor((await studio.shoot()).at([0, 0, 0]), painted(layers), 0.01);
});

test('what is opaque hides the layers behind it, however many', async () => {
  const layers = randomLayers(20, 0.4, 3);
  show(layers);
  studio.box([0, 0, 0.4], [1, 1, 0.0001], glowing(RED));
  const inFront = layers.filter(({ z }) => z > 0.4);
  expectColor((await studio.shoot()).at([0, 0, 0]), painted(inFront, RED), 0.01);
});

test('instances are laid from back to front, and give the same pixels in any order', async () => {
  studio.settings.antialias = false;
  const layers = randomLayers(8, 0.5, 4);
  const values = { shapes: [{ levels: [{ mesh: SQUARE, error: 0 }] }], material: veil(WHITE, 0.5) };
  const pictures = [];
  for (const order of [layers, layers.toReversed()]) {
    const instances = new Float32Array(INSTANCE.stride * order.length);
    for (const [index, { z, color }] of order.entries())
      instances.set([0, 0, z, 0, 0, 0, 1, 1, 1, 1, ...color, 0], INSTANCE.stride * index);
    const entity = studio.world.spawn(Transform(), InstancedMesh({ ...values, instances }));
    pictures.push(await studio.shoot());
    studio.world.despawn(entity);
  }
  expectColor(pictures[0].at([0, 0, 0]), painted(layers), 0.01);
  // Sums of 16-bit floats are rounded in the order in which they come.
  expect(Math.max(...pictures[0].data.map((value, at) => Math.abs(value - pictures[1].data[at])))).toBeLessThan(0.004);
});

test('of two panes that cross, each is in front on its own side', async () => {
  const pane = (color, turn) => show([{ z: 0, color, alpha: 1 }], { rotation: [0, Math.sin(turn), 0, Math.cos(turn)] });
  pane(RED, 0.3);
  pane(GREEN, -0.3);
  const picture = await studio.shoot();
  expectColor(picture.at([-0.4, 0, 0]), RED, 0.01);
  expectColor(picture.at([0.4, 0, 0]), GREEN, 0.01);
});

test('layers in one plane are mixed evenly, with no speckle', async () => {
  studio.settings.antialias = false;
  studio.look([1, 1.5, 6], [0, 0, 0]);
  studio.floor(glowing(BLUE), { position: [0, -0.1, 0] });
  studio.floor(veil(RED, 0.5), { size: 7 });
  studio.floor(veil(GREEN, 0.5), { size: 9.3, position: [0.37, 0, 0.11] });
  const picture = await studio.shoot();
  for (let at = 0; at < 400; at++) {
    expectColor(picture.at([(at % 20) / 5 - 2, 0, Math.floor(at / 20) / 5 - 2]), [0.375, 0.375, 0.25], 0.01);
  }
});

test('a picture whose layers outgrow one buffer is right from top to bottom', async () => {
  Object.assign(studio.settings, { antialias: false, ambientOcclusion: false });
  studio.resize(1700, 1700);
  const layers = randomLayers(3, 0.5, 5);
  show(layers, { scale: [0.1, 5, 1] });
  const picture = await studio.shoot(1);
  for (const y of [1, 849, 850, 1698]) expectColor(picture.pixel(850, y), painted(layers), 0.01);
});

const sheet = (z, material) =>
  studio.world.spawn(Transform({ position: [0, 0, z] }), Mesh({ geometry: SQUARE, material }));

test('additive layers hide nothing, and are dimmed by a layer in front but not by one behind', async () => {
  studio.setSky({ color: [0, 0, 1] });
  sheet(1, { ...veil([2, 0, 0], 0.5), alphaMode: 'additive' });
  sheet(0, veil([0, 0, 0], 0.75));
  for (const z of [-0.5, -1]) sheet(z, { ...veil(GREEN, 1), alphaMode: 'additive' });
  expectColor((await studio.shoot()).at([0, 0, 0]), [1, 0.5, 0.25], 0.01);
});

test('a premultiplied layer gives all of its light, and covers its alpha of what is behind', async () => {
  studio.setSky({ color: [0, 0, 1] });
  sheet(1, { ...veil([0.8, 0, 0], 0.25), alphaMode: 'premultiplied' });
  sheet(0, { ...veil([0, 0.4, 0], 0), alphaMode: 'premultiplied' });
  expectColor((await studio.shoot()).at([0, 0, 0]), [0.8, 0.3, 0.75], 0.01);
});

test('in fog, an additive layer is dimmed and adds no fog of its own, and a premultiplied one is as its blended twin', async () => {
  Object.assign(studio.settings, { fog: 0.1, fogHeight: Infinity });
  const through = async (material) => {
    const layer = sheet(0, material);
    return (await studio.shoot().finally(() => studio.world.despawn(layer))).at([0, 0, 0]);
  };
  expectColor(
    await through({ ...veil(GREEN, 1), alphaMode: 'additive' }),
    [SKY[0], SKY[1] + Math.exp(-0.5), SKY[2]],
    0.01,
  );
  expectColor(
    await through({ ...veil([0.5, 0, 0], 0.5), alphaMode: 'premultiplied' }),
    await through(veil(RED, 0.5)),
    0.01,
  );
});
