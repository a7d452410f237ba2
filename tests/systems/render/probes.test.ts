import { CaptureProbe, Mesh, ReflectionProbeVolume, SceneryChanged, Transform } from 'scarp';
import { expect, test } from 'vitest';
import {
  BLACK,
  BLUE,
  chalk,
  expectColor,
  GREEN,
  glowing,
  RED,
  SKY,
  silver,
  useStudio,
  WHITE,
} from '../../support/gpu.js';

const studio = useStudio();
const add = (a, b) => a.map((part, axis) => part + b[axis]);
const volume = (position, values, rotation) =>
  studio.world.spawn(Transform({ position, ...(rotation && { rotation }) }), ReflectionProbeVolume(values));

/** Four walls and a ceiling, 20 m across and 6 m high, round a floor at the origin. */
function room(material) {
  studio.box([0, 6.5, 0], [22, 1, 22], material);
  for (const side of [-10.5, 10.5]) {
    studio.box([side, 3, 0], [1, 8, 22], material);
    studio.box([0, 3, side], [22, 8, 1], material);
  }
}

/** A mirror floor under a ceiling that is out of sight, so that only a probe can show it. */
function underCeiling(values) {
  studio.look([0, 2, 0.5], [0, 0, 0]);
  studio.floor(silver());
  const ceiling = studio.box([0, 6.5, 0], [20, 1, 20], glowing(RED));
  const probe = volume([0, 3, 0], { size: [20, 6, 20], ...values });
  const repaint = () => studio.world.set(ceiling, Mesh, { material: glowing(GREEN) });
  return { probe, ceiling, repaint };
}

const seen = async (picture) => (await picture).at([0, 0, 0]);

test.each([
  ['at the origin', [0, 0, 0], 0],
  ['16 km out', [16000, 1500, -16000], 0],
  ['in a box that is turned', [40, 0, 0], 0.5],
])('box projection puts a wall’s image in its place %s', async (_, origin, angle) => {
  const rotation = [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
  const place = ([x, y, z]) =>
    add(origin, [x * Math.cos(angle) + z * Math.sin(angle), y, z * Math.cos(angle) - x * Math.sin(angle)]);
  studio.settings.screenSpace = false;
  studio.look(place([4, 2, 3]), place([3, -2, -6]));
  studio.floor(silver(), { position: origin });
  for (const [x, color] of [
    [-1.5, RED],
    [4.5, GREEN],
  ]) {
    const wall = studio.box(place([x, 3, -6.5]), [x < 0 ? 9 : 3, 6, 1], glowing(color));
    studio.world.set(wall, Transform, { rotation });
  }
  volume(place([0, 3, 0]), { size: [12, 6, 12], blend: 0 }, rotation);
  const picture = await studio.shoot();
  expectColor(picture.at(place([2.4, -2, -6])), RED);
  expectColor(picture.at(place([3.6, -2, -6])), GREEN);
});

test.each([
  ['a mirror', silver()],
  ['a rough metal', silver(0.4)],
])('on %s, overlapping and nested volumes let in no sky and keep the brightness', async (_, material) => {
  studio.settings.screenSpace = false;
  studio.look([0, 4, 9], [0, 0, 0]);
  studio.floor(material);
  room(glowing([1, 0.5, 0]));
  volume([-5, 3, 0], { size: [10.2, 6, 20], blend: 3 });
  volume([5, 3, 0], { size: [10.2, 6, 20], blend: 3 });
  volume([1, 1, 1], { size: [3, 2, 3], blend: 2, priority: 1 });
  const picture = await studio.shoot();
  for (let x = -5; x <= 5; x += 0.25) expectColor(picture.at([x, 0, 1]), [1, 0.5, 0], 0.04);
});

test('a volume fades to the sky over its blend distance, with no step', async () => {
  studio.settings.screenSpace = false;
  studio.look([0, 5, 4], [0, 0, 0]);
  studio.floor(silver());
  room(glowing(RED));
  volume([-5, 3, 0], { size: [8, 6, 20], blend: 4 });
  const picture = await studio.shoot();
  expectColor(picture.at([-1.3, 0, 0]), RED, 0.02);
  expectColor(picture.at([1, 0, 0]), [0.625, 0.25, 0.5]);
  expectColor(picture.at([3.3, 0, 0]), SKY, 0.02);
  const [, row] = picture.pixelOf([0, 0, 0]);
  for (let x = 1; x < picture.width; x++) expectColor(picture.pixel(x, row), picture.pixel(x - 1, row), 0.04);
});

test('the higher priority wins, and among equals the smaller box', async () => {
  const { probe, repaint } = underCeiling({ capture: 'request' });
  studio.world.emit(CaptureProbe, { entity: probe });
  await studio.shoot();
  repaint();
  volume([0, 2, 0], { size: [6, 4, 6] });
  expectColor(await seen(studio.shoot()), GREEN);
  studio.world.set(probe, ReflectionProbeVolume, { priority: 1 });
  expectColor(await seen(studio.shoot()), RED);
});

test('a closed room is lit by what its probe sees, and not by the sky', async () => {
  studio.settings.ambientOcclusion = false;
  studio.floor(chalk([0.5, 0.5, 0.5]), { size: 22 });
  room(glowing(RED));
  volume([0, 3, 0], { size: [20, 6, 20] });
  expectColor(await seen(studio.shoot()), [0.51, 0, 0], 0.04);
  studio.settings.probes = false;
  expect((await seen(studio.shoot()))[2]).toBeGreaterThan(0.45);
});

test('a polished ceiling is not black in a probe’s reflection', async () => {
  studio.settings.screenSpace = false;
  studio.look([0, 2, 0.5], [0, 0, 0]);
  studio.floor(glowing(GREEN));
  studio.box([0, 0, 0], [0.5, 0.02, 0.5], silver());
  studio.box([0, 6.5, 0], [20, 1, 20], silver(0.1));
  volume([0, 3, 0], { size: [20, 6, 20] });
  expectColor(await seen(studio.shoot()), GREEN, 0.1);
});

test('a blended surface reflects its probe', async () => {
  studio.look([0, 2, 0.5], [0, 0, 0]);
  studio.floor(glowing(BLUE), { position: [0, -0.1, 0] });
  studio.floor({ ...silver(), baseColor: [1, 1, 1, 0.5], alphaMode: 'blend' });
  studio.box([0, 6.5, 0], [20, 1, 20], glowing(RED));
  volume([0, 3, 0], { size: [20, 6, 20] });
  expectColor(await seen(studio.shoot()), [0.5, 0, 0.5]);
});

test('a volume is captured once, and again when scenery arrives inside it', async () => {
  const { ceiling, repaint } = underCeiling();
  // What casts no shadow is not watched.
  studio.world.set(ceiling, Mesh, { castShadow: false });
  expectColor(await seen(studio.shoot()), RED);
  repaint();
  studio.world.emit(SceneryChanged, { region: { minX: 100, minZ: 0, maxX: 200, maxZ: 100 } });
  expectColor(await seen(studio.shoot()), RED);
  studio.world.emit(SceneryChanged, { region: { minX: 5, minZ: 0, maxX: 200, maxZ: 100 } });
  expectColor(await seen(studio.shoot()), GREEN);
});

test('a volume on request is captured only when asked', async () => {
  const { probe, repaint } = underCeiling({ capture: 'request' });
  expectColor(await seen(studio.shoot()), SKY);
  studio.world.emit(CaptureProbe, { entity: probe });
  expectColor(await seen(studio.shoot()), RED);
  repaint();
  studio.setSky({ color: WHITE });
  expectColor(await seen(studio.shoot()), RED);
  studio.world.emit(CaptureProbe, {});
  expectColor(await seen(studio.shoot()), GREEN);
});

test('a continuous volume follows the scene, a face in each frame', async () => {
  const { repaint } = underCeiling({ capture: 'continuous' });
  await studio.shoot(6);
  repaint();
  expectColor(await seen(studio.next(5)), RED);
  expectColor(await seen(studio.next(2)), GREEN);
});

test('of 64 volumes, those nearest the camera answer, in bounded memory', async () => {
  studio.floor(silver(), { size: 4000 });
  const colorOf = (index) => [index / 63, 1 - index / 63, 0];
  for (let index = 0; index < 64; index++) {
    studio.box([25 * index, 6.5, 0], [20, 1, 20], glowing(colorOf(index)));
    volume([25 * index, 3, 0], { size: [20, 6, 20] });
  }
  const bytes = [];
  for (const index of [3, 60]) {
    studio.look([25 * index, 2, 0.5], [25 * index, 0, 0]);
    expectColor((await studio.shoot()).at([25 * index, 0, 0]), colorOf(index), 0.01);
    bytes.push(studio.app.profiler.counters.get('gpuBytes'));
  }
  expect(bytes[1]).toBe(bytes[0]);
});

test('the tier view is green where a probe answers', async () => {
  underCeiling();
  studio.setSky({ color: BLACK });
  studio.settings.view = 'tier';
  expectColor(await seen(studio.shoot()), GREEN);
});

test.each([
  ['not scaled', [1, 1, 1], 0.5],
  ['stretched', [4, 1, 1], 0.5],
  ['mirrored', [-1, 1, 1], 0.5],
  ['scaled to nothing', [0, 0, 0], 0],
])('a narrow volume lies along its entity’s own axis when that is %s', async (_, scale, angle) => {
  studio.settings.view = 'tier';
  studio.look([0, 12, 1], [0, 0, 0]);
  studio.floor(silver());
  const probe = volume([0, 1, 0], { size: [10, 4, 1], blend: 0 }, [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)]);
  studio.world.set(probe, Transform, { scale });
  const picture = await studio.shoot();
  const along = (metres) => [metres * Math.cos(angle), 0, -metres * Math.sin(angle)];
  for (const metres of [-4.5, 4.5]) expectColor(picture.at(along(metres)), GREEN);
  expectColor(picture.at(along(5.5)), BLUE);
});

test.each(['screenSpace', 'probes'])(
  'left of a tier split only the sky reflects, and right of it %s too',
  async (tier) => {
    Object.assign(studio.settings, { screenSpace: false, probes: false, [tier]: true, tierSplit: 0.25 });
    studio.look([0, 2, 6], [0, 1, 0]);
    studio.floor(silver());
    studio.box([0, 4, -3.5], [30, 8, 1], glowing(RED));
    volume([0, 4, 2], { size: [30, 8, 10] });
    const picture = await studio.shoot(4);
    const [, row] = picture.pixelOf([0, 0, -1]);
    for (const column of [10, 39]) expectColor(picture.pixel(column, row), SKY);
    for (const column of [41, 120]) expectColor(picture.pixel(column, row), RED, 0.1);
  },
);
