import { DirectionalLight, lookAt, Mesh, seededRandom, Transform } from 'scarp';
import { beforeEach, expect, test } from 'vitest';
import { CurrentSession } from '../../../systems/render/session.js';
import { BLACK, chalk, PLANE, useStudio } from '../../support/gpu.js';

const studio = useStudio();
const SIDE = 256;
/** Turns a floor to face +Z. */
const UPRIGHT = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];

/** Green squares of four texels with this alpha, on `share` of a red and transparent image. */
function leavesOf(share, alphaOf = () => 255) {
  const random = seededRandom(5);
  const alphas = Array.from({ length: (SIDE / 4) ** 2 }, () => (random() < share ? alphaOf(random()) : 0));
  const data = new Uint8Array(4 * SIDE * SIDE);
  for (let at = 0; at < SIDE * SIDE; at++) {
    const alpha = alphas[Math.floor(at / SIDE / 4) * (SIDE / 4) + Math.floor((at % SIDE) / 4)];
    data.set(alpha ? [0, 255, 0, alpha] : [255, 0, 0, 0], 4 * at);
  }
  return { alphaMode: 'mask', unlit: true, baseColorTexture: { image: { width: SIDE, height: SIDE, data } } };
}

const hang = (material, pixels, z = 0) =>
  studio.world.spawn(
    Transform({ position: [0, 0, z], rotation: UPRIGHT, scale: [pixels, 1, pixels] }),
    Mesh({ geometry: PLANE, material }),
  );

/** The mean of a square in the middle of the picture. */
function meanOf(picture, pixels) {
  const sum = [0, 0, 0];
  for (let at = 0; at < pixels ** 2; at++) {
    const color = picture.pixel(80 - pixels / 2 + (at % pixels), 45 - pixels / 2 + Math.floor(at / pixels));
    for (const channel of [0, 1, 2]) sum[channel] += color[channel] / pixels ** 2;
  }
  return sum;
}

const expectNear = (actual, expected, share = 0.15) =>
  expect(Math.abs(actual / expected - 1), `${actual} against ${expected}`).toBeLessThan(share);

beforeEach(() => {
  studio.setSky({ color: BLACK });
  studio.look([0, 0, 10], [0, 0, 0], 90);
});

test.each([
  [0.3, 64, true],
  [0.3, 16, true],
  [0.7, 16, true],
  [0.1, 32, true],
  [0.3, 16, false],
])('leaves keep a cover of %f and their colour at %i pixels, with anti-aliasing %s', async (share, pixels, smooth) => {
  studio.settings.antialias = smooth;
  hang(leavesOf(share), pixels);
  const [red, green] = meanOf(await studio.shoot(36), pixels - 2);
  expectNear(green, share);
  expect(red).toBeLessThan(0.01);
});

test.each([
  [{ alphaCutoff: 0.2 }, 0.8],
  [{ alphaCutoff: 0.7 }, 0.3],
  [{ alphaCutoff: 0.3, baseColor: [1, 1, 1, 0.5] }, 0.4],
])('with %o, the cover from afar is the share of texels that pass', async (values, share) => {
  hang({ ...leavesOf(1, (even) => 1 + 254 * even), ...values }, 24);
  expectNear(meanOf(await studio.shoot(24), 22)[1], share);
});

test('leaves keep their cover while the camera travels', async () => {
  hang(leavesOf(0.4), 32);
  for (let frame = -24; frame <= 0; frame++) {
    studio.look([0.4 * frame, 0, 10], [0.4 * frame, 0, 0], 90);
    await studio.app.advance();
  }
  expectNear(meanOf(await studio.next(0), 28)[1], 0.4);
});

test('distant cards do not share their holes', async () => {
  const material = leavesOf(0.3);
  for (const z of [0, 1, 2]) hang(material, 16, z);
  expect(meanOf(await studio.shoot(24), 14)[1]).toBeGreaterThan(0.5);
});

test.each([0.3, 0.7])('the shadow of leaves too fine for its map takes %f of the sun', async (share) => {
  studio.look([0, 3, 6], [0, 0, 0], 12);
  studio.floor(chalk());
  studio.world.spawn(Transform({ rotation: lookAt([0, 1, 0.01], [0, 0, 0]) }), DirectionalLight());
  const [open] = meanOf(await studio.shoot(), 20);
  const material = leavesOf(share);
  material.baseColorTexture.transform = { offset: [0, 0], rotation: 0, scale: [50, 50] };
  studio.floor(material, { position: [0, 5, 0], size: 10 });
  expectNear(1 - meanOf(await studio.shoot(12), 20)[0] / open, share);
});

test('what a mask holds on the GPU is freed with its material', async () => {
  await studio.shoot();
  const { gpu } = studio.world.resource(CurrentSession).renderer;
  const cycle = async () => {
    const card = hang(leavesOf(0.5), 16);
    await studio.next();
    studio.world.despawn(card);
    await studio.next(2);
    return gpu.bytes;
  };
  expect(await cycle()).toBe(await cycle());
});
