import { CameraCut, Mesh, Transform, Viewport } from 'scarp';
import { captureFrame } from 'scarp/render';
import { expect, test } from 'vitest';
import {
  BLACK,
  BLUE,
  difference,
  expectColor,
  GREEN,
  glowing,
  mirrored,
  RED,
  SKY,
  silver,
  useStudio,
  WHITE,
} from '../../support/gpu.js';

const studio = useStudio();
/** The middle of the front of a box that stands at the origin. */
const FRONT = [0, 1, 1];
const standBox = (material) => studio.box([0, 1, 0], [2, 2, 2], material);
const range = (from, to, step = 1) =>
  Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, i) => from + i * step);

test('a mirror floor shows a box where its image lies, and the sky beside it, from the first frame', async () => {
  studio.floor(silver());
  standBox(glowing(RED));
  const picture = await studio.shoot(1);
  expectColor(picture.at(mirrored(FRONT)), RED);
  expectColor(picture.at([2, -1, 1]), SKY);
});

test.each([0, 0.15])('no sky shows through the reflection of a dark box, at roughness %f', async (roughness) => {
  studio.floor(silver(roughness));
  standBox(glowing(BLACK));
  const picture = await studio.shoot(8);
  for (const x of range(-0.6, 0.6, 0.1)) expectColor(picture.at([x, -0.8, 1]), BLACK, 0.03);
});

test.each([0, 0.3])('there is no bright line where a dark box meets the floor, at roughness %f', async (roughness) => {
  studio.floor(silver(roughness));
  standBox(glowing(BLACK));
  const picture = await studio.shoot(8);
  const [x, y] = picture.pixelOf([0, 0, 1]);
  for (const row of range(y - 3, y + 3))
    for (const column of range(x - 5, x + 5)) expectColor(picture.pixel(column, row), BLACK, 0.06);
});

test('a rough reflection is sharp at contact, softer with distance, and the same on both sides', async () => {
  studio.resize(240, 136);
  studio.setSky({ color: BLACK });
  studio.floor(silver(0.35));
  standBox(glowing(WHITE));
  const picture = await studio.shoot(24);
  const rowAt = (depth) => range(0, 239).map((x) => picture.pixel(x, picture.pixelOf([0, -depth, 1])[1])[0]);
  const softPixels = (row) =>
    row.filter((value) => value > 0.1 * Math.max(...row) && value < 0.9 * Math.max(...row)).length;
  expect(softPixels(rowAt(0.1))).toBeLessThanOrEqual(12);
  expect(softPixels(rowAt(1.5))).toBeGreaterThan(2 * softPixels(rowAt(0.1)));
  const row = rowAt(1.2);
  const centre = row.reduce((sum, value, x) => sum + value * (x + 0.5), 0) / row.reduce((a, b) => a + b);
  expect(Math.abs(centre - 120)).toBeLessThan(1.5);
});

test('a rough reflection at a grazing angle is stretched towards the viewer', async () => {
  studio.setSky({ color: BLACK });
  studio.look([0, 1, 6], [0, 0, 0]);
  studio.floor(silver(0.3));
  studio.box([0, 1.2, -2], [0.8, 0.8, 0.1], glowing(WHITE));
  const picture = await studio.shoot(24);
  const [x, y] = picture.pixelOf([0, -1.2, -2]);
  const lit = (color) => color[0] > 0.3 * picture.pixel(x, y)[0];
  const across = range(x - 20, x + 20).filter((column) => lit(picture.pixel(column, y))).length;
  const along = range(y - 14, y + 20).filter((row) => lit(picture.pixel(x, row))).length;
  expect(along).toBeGreaterThan(1.4 * across);
});

test('there is no band where rays give way to the sky, by coverage or by roughness', async () => {
  studio.setSky({ color: WHITE });
  const wgsl = `fn surface(input: SurfaceInput, base: Surface) -> Surface {
    var look = base;
    look.roughness = saturate(0.5 + input.position.x / 8.0);
    return look;
  }`;
  studio.floor({ ...silver(), surface: { wgsl } });
  studio.box([0, 3, -2], [30, 6, 1], glowing(WHITE));
  studio.settings.ambientOcclusion = false;
  for (const color of (await studio.shoot(4)).pixels()) expectColor(color, WHITE, 0.02);
});

test('a polished box is not black in a mirror: reflections bounce twice', async () => {
  studio.look([0, 2, 6], [0, 0, 0]);
  studio.setSky({ color: GREEN });
  studio.floor(silver());
  standBox({ ...silver(0.1), baseColor: [0.5, 0.5, 0.5] });
  expectColor((await studio.shoot(8)).at(mirrored(FRONT)), [0, 0.5, 0]);
});

test('a near-mirror has no noise, across pixels or between frames', async () => {
  studio.floor(silver(0.06));
  standBox(glowing(RED));
  const first = await studio.shoot(8);
  const second = await studio.next();
  for (const x of range(-0.7, 0.7, 0.07)) {
    for (const picture of [first, second]) expectColor(picture.at([x, -1, 1]), RED, 0.01);
  }
  const changes = first.pixels().map((color, at) => difference(color, second.pixel(at % 160, Math.floor(at / 160))));
  expect(changes.reduce((a, b) => a + b) / changes.length).toBeLessThan(0.002);
  expect(Math.max(...changes)).toBeLessThan(0.15);
});

test.each([0, 0.25])('a moving box leaves no trail, in the air or on a floor of roughness %f', async (roughness) => {
  studio.floor(silver(roughness));
  const box = studio.box([-2, 1, 0], [1, 2, 1], glowing(RED));
  await studio.shoot(12);
  for (const x of range(-1.6, 2, 0.4)) {
    studio.world.set(box, Transform, { position: [x, 1, 0] });
    await studio.app.advance();
  }
  const picture = await studio.next();
  const atRest = await studio.shoot(24);
  for (const x of range(-2, 0.5, 0.25)) {
    for (const y of [1, -1]) expectColor(picture.at([x, y, 0.5]), atRest.at([x, y, 0.5]), 0.06);
  }
  expect(picture.at([2, -0.7, 0.5])[0]).toBeGreaterThan(0.8);
});

test('a reflection stays in place while the camera moves', async () => {
  studio.floor(silver(0.12));
  standBox(glowing(RED));
  await studio.shoot(8);
  for (const x of range(0.2, 2, 0.2)) {
    studio.look([x, 2, 6], [x, 0, 0]);
    await studio.app.advance();
  }
  const picture = await studio.next();
  expectColor(picture.at([-0.6, -1, 1]), RED, 0.08);
  expectColor(picture.at([-1.5, -1, 1]), SKY, 0.08);
});

test.each([
  ['announced', 1.5, () => studio.world.emit(CameraCut, undefined)],
  ['unannounced', 200, () => {}],
])('the frame after an %s camera cut holds nothing of the view before', async (_, x, announce) => {
  studio.floor(silver(0.3), { size: 600 });
  standBox(glowing(RED));
  studio.box([200, 1, 0], [2, 2, 2], glowing(GREEN));
  await studio.shoot(8);
  studio.look([x, 2, 6], [x, 0, 0]);
  announce();
  const afterCut = await studio.next();
  expect(afterCut.data).toEqual((await studio.shoot(1)).data);
});

test.each([
  ['NaN', [0, 0]],
  ['infinite', [1, 0]],
  ['very bright', [1e30, 1]],
])('a surface that is %s does not spread, and is forgotten once it has gone', async (_, parameters) => {
  studio.floor(silver(0.3));
  standBox(glowing(BLUE));
  const clean = await studio.shoot(8);
  const wgsl = `fn surface(input: SurfaceInput, base: Surface) -> Surface {
    var look = base;
    look.roughness = parameters[0].x / parameters[0].y;
    look.emissive = vec3f(look.roughness);
    return look;
  }`;
  const bad = studio.box([0, 1, 1.1], [0.15, 0.15, 0.15], { ...glowing(BLUE), surface: { wgsl, parameters } });
  const during = await studio.next(4);
  expect(during.data.every(Number.isFinite)).toBe(true);
  expectColor(during.at([3, -1, 1]), clean.at([3, -1, 1]));
  studio.world.despawn(bad);
  const after = await studio.next(6);
  expect(Math.max(...after.pixels().map(([red]) => red))).toBeLessThan(0.35);
});

test('one very bright speck does not flood the screen through bloom or history', async () => {
  studio.settings.bloom = 0.04;
  studio.floor(silver(0.3));
  const onScreen = async () => {
    await studio.next(8);
    return (await captureFrame(studio.app)).data;
  };
  const clean = await onScreen();
  studio.box([0, 1, 0], [0.06, 0.06, 0.06], glowing([1e30, 1e30, 1e30]));
  const changed = (await onScreen()).filter((value, at) => at % 4 === 0 && Math.abs(value - clean[at]) > 12).length;
  expect(changed).toBeGreaterThan(0);
  expect(changed).toBeLessThan(0.02 * 160 * 90);
});

test('odd sizes, one pixel and resizing all give a whole picture', async () => {
  studio.floor(silver());
  standBox(glowing(RED));
  studio.settings.bloom = 0.04;
  for (const [width, height] of [
    [1, 1],
    [2, 1],
    [1, 7],
    [131, 77],
    [77, 131],
    [160, 90],
  ]) {
    studio.resize(width, height);
    const picture = await studio.next(2);
    expect([picture.width, picture.height]).toEqual([width, height]);
    for (const [red, , blue] of picture.pixels()) expect(red + blue).toBeGreaterThan(0.9);
    if (width > 50) expectColor(picture.at(mirrored(FRONT)), RED);
  }
  expect(studio.world.resource(Viewport)).toEqual({ width: 160, height: 90 });
});

test.each([
  ['at full resolution', { fullResolutionRays: true }],
  ['at half the render scale', { renderScale: 0.5 }],
  ['at high quality', { quality: 'high' }],
])('a mirror is right %s', async (_, settings) => {
  Object.assign(studio.settings, settings);
  studio.floor(silver());
  standBox(glowing(RED));
  const picture = await studio.shoot();
  expectColor(picture.at(mirrored(FRONT)), RED);
  expectColor(picture.at([2, -1, 1]), SKY);
});

test('a mirror is right through an orthographic camera', async () => {
  studio.look([0, 10, 20], [0, 0, 0], 8);
  studio.floor(silver());
  standBox(glowing(RED));
  const picture = await studio.shoot();
  expectColor(picture.at(mirrored(FRONT)), RED);
  expectColor(picture.at([2, -1, 1]), SKY);
});

test('each tier can be switched off, and the one below answers', async () => {
  studio.floor(silver());
  standBox(glowing(RED));
  studio.settings.screenSpace = false;
  expectColor((await studio.shoot()).at(mirrored(FRONT)), SKY);
  studio.settings.sky = false;
  expectColor((await studio.shoot()).at(mirrored(FRONT)), BLACK);
});

test.each([
  ['screen-space', RED, BLACK],
  ['probe', BLACK, SKY],
  ['coverage', WHITE, BLACK],
  ['tier', RED, BLUE],
  ['normals', [0.5, 1, 0.5], [0.5, 1, 0.5]],
  ['roughness', [0.04, 0.04, 0.04], [0.04, 0.04, 0.04]],
])('the %s view shows its layer alone', async (view, inReflection, beside) => {
  studio.floor(silver(0.04));
  standBox(glowing(RED));
  studio.settings.view = view;
  const picture = await studio.shoot();
  expectColor(picture.at(mirrored(FRONT)), inReflection, 0.02);
  expectColor(picture.at([2, -1, 1]), beside, 0.02);
});

test('passes with nothing to do are not run', async () => {
  const floor = studio.floor(glowing(RED));
  await studio.shoot();
  const passesOfFrame = async () => {
    const names = new Set();
    const stop = studio.app.profiler.listen(({ kind, name }) => kind === 'pass' && names.add(name));
    await studio.next();
    stop();
    return [...names];
  };
  expect(await passesOfFrame()).toEqual(['meshes', 'lighting', 'anti-aliasing', 'tone map']);
  studio.world.set(floor, Mesh, { material: silver() });
  expect(await passesOfFrame()).toContain('reflection rays');
});
