import { DirectionalLight, lookAt, Mesh, seededRandom, Transform } from 'scarp';
import { expect, test } from 'vitest';
import { BLACK, glowing, useStudio, WHITE } from '../../support/gpu.js';

const studio = useStudio();
const FRAMES = 24;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const redness = ([red, green]) => red - green;

/** Grey ground with so much contrast that the colours around a pixel say little of its history. */
function layGravel() {
  const random = seededRandom(7);
  const data = new Uint8Array(4 * 256 * 256).fill(255);
  for (let at = 0; at < data.length; at += 4) data.fill(70 + 130 * random(), at, at + 3);
  studio.setSky({ color: [0.5, 0.5, 0.5] });
  studio.floor({ roughness: 1, baseColorTexture: { image: { width: 256, height: 256, data } } }, { size: 30 });
  studio.look([0, 4, 6], [0, 0.9, 0]);
}

const standFigure = (x, alphaMode = 'opaque') =>
  studio.box([x, 0.9, 0], [0.7, 1.8, 0.3], { alphaMode, roughness: 1, baseColor: [0.8, 0.02, 0.02, 0.95] });

/** Brings a figure to the origin from the left. */
async function run(figure, stride, eachFrame = () => {}) {
  await studio.shoot(12);
  for (let frame = 1 - FRAMES; frame <= 0; frame++) {
    studio.world.set(figure, Transform, { position: [frame * stride, 0.9, 0] });
    eachFrame(frame * stride);
    await studio.app.advance();
  }
}

/** The pixels of a row, from one point to another. */
function between(picture, left, right) {
  const [[from, y], [to]] = [left, right].map(picture.pixelOf);
  return Array.from({ length: to - from + 1 }, (_, step) => picture.pixel(from + step, y));
}

test.each([
  ['opaque', 0.04, 'still'],
  ['opaque', 0.2, 'still'],
  ['opaque', 0.1, 'following'],
  ['blend', 0.1, 'still'],
  ['blend', 0.1, 'following'],
])('a figure that is %s and goes %f m a frame leaves no trail before a %s camera', async (mode, stride, camera) => {
  layGravel();
  const follow = (x) => studio.look([x, 4, 6], [x, 0.9, 0]);
  if (camera === 'following') follow(-FRAMES * stride);
  await run(standFigure(-FRAMES * stride, mode), stride, camera === 'following' ? follow : undefined);
  const picture = await studio.next(0);
  const trail = mean(between(picture, [-1.4, 1.2, 0], [-0.55, 1.2, 0]).map(redness));
  expect(trail / redness(picture.at([0, 1.2, 0]))).toBeLessThan(0.02);
});

test('a figure that is hidden is gone from the next frame', async () => {
  layGravel();
  const figure = standFigure(0);
  const shown = redness((await studio.shoot(FRAMES)).at([0, 1.2, 0]));
  studio.world.set(figure, Mesh, { visible: false });
  expect(mean(between(await studio.next(), [-0.5, 1.2, 0], [0.5, 1.2, 0]).map(redness)) / shown).toBeLessThan(0.02);
});

test('the ground is as bright as ever just behind a moving shadow', async () => {
  layGravel();
  studio.world.spawn(Transform({ rotation: lookAt([0, 1, -1], [0, 0, 0]) }), DirectionalLight());
  await run(standFigure(-FRAMES * 0.15), 0.15);
  const behind = (picture) => mean(between(picture, [-1.4, 0, 1], [-0.55, 0, 1]).map(([, green]) => green));
  const passing = behind(await studio.next(0));
  expect(passing / behind(await studio.next(FRAMES))).toBeGreaterThan(0.96);
});

test('a still wire that is thinner than a pixel is whole, and keeps its share of light in every frame', async () => {
  const WIDTH_PIXELS = 0.4;
  studio.setSky({ color: WHITE });
  studio.look([0, 0, 10], [0, 0, 0], 90);
  const wire = studio.box([0, 0, 0], [200, WIDTH_PIXELS, 0.01], { unlit: true, baseColor: BLACK });
  studio.world.set(wire, Transform, { rotation: [0, 0, Math.sin(0.02), Math.cos(0.02)] });
  await studio.shoot(40);
  for (let frame = 0; frame < 8; frame++) {
    const picture = await studio.next();
    for (let x = 40; x < 120; x++) {
      const darkness = Array.from({ length: 10 }, (_, row) => 1 - picture.pixel(x, 40 + row)[1]);
      expect(Math.abs(10 * mean(darkness) - WIDTH_PIXELS)).toBeLessThan(0.2);
    }
  }
});

test('fine detail is dark one round of the jitter after its light has gone', async () => {
  studio.setSky({ color: BLACK });
  studio.look([0, 0, 10], [0, 0, 0], 90);
  const wires = [-9.3, 0.1, 9.5].map((y) => studio.box([0, y, 0], [200, 0.4, 0.01], glowing(WHITE)));
  await studio.shoot(FRAMES);
  for (const wire of wires) studio.world.set(wire, Mesh, { material: glowing(BLACK) });
  expect(Math.max(...(await studio.next(8)).data)).toBeLessThan(0.01);
});
