import { DirectionalLight, lookAt, Terrain, Transform } from 'scarp';
import { streaming } from 'scarp/streaming';
import { describe, expect, test, vi } from 'vitest';
import { BLACK, chalk, glowing, useStudio } from '../../support/gpu.js';

const studio = useStudio();
const SOOT = glowing(BLACK);
const SUN_RADIUS = 0.00465;
const towards = (from) => ({ rotation: lookAt(from, [0, 0, 0]) });

/** It gives level chalk a radiance of about 1. */
function sunFrom(from) {
  studio.setSky({ color: BLACK });
  studio.settings.view = 'direct';
  const intensity = (Math.PI * Math.hypot(...from)) / from[1];
  return studio.world.spawn(Transform(towards(from)), DirectionalLight({ intensity }));
}

describe.each(['low', 'medium'])('on %s, beyond the cascades', (quality) => {
  /** A ridge of 1 km, 10 km to the left. Under a sun that climbs 1 in 10, its shadow ends at x = 0. */
  function valley() {
    studio.settings.quality = quality;
    studio.look([0, 3000, 0], [0, 0, -12_000]);
    studio.floor(chalk(), { size: 60_000 });
    return { ridge: studio.box([-10_100, 500, -15_000], [200, 1000, 20_000], SOOT), sun: sunFrom([-10, 1, 0]) };
  }
  const isLit = (picture, x, z = -12_000) => picture.at([x, 0, z])[0] > 0.5;

  test('a ridge shades a valley 10 km off, as far as its height says, and the rest does not shade itself', async () => {
    valley();
    const picture = await studio.shoot();
    for (const z of [-8000, -12_000, -22_000]) {
      for (const x of [-4000, -900]) expect(picture.at([x, 0, z])[0]).toBeLessThan(0.01);
      for (let x = 900; x < 5000; x += 370) expect(picture.at([x, 0, z])[0]).toBeGreaterThan(0.85);
    }
  });

  test('the shadow costs nothing while all is still, and follows the sun and the ridge', async () => {
    const { ridge, sun } = valley();
    await studio.shoot();
    const passes = vi.spyOn(studio.renderer().gpu, 'renderPass');
    await studio.next(17);
    expect(passes.mock.calls.filter(([name]) => name === 'shadows')).toEqual([]);
    passes.mockRestore();
    studio.world.set(sun, Transform, towards([-7, 1, 0]));
    const later = await studio.next(6);
    expect([-4500, -1500].map((x) => isLit(later, x))).toEqual([false, true]);
    studio.world.despawn(ridge);
    expect(isLit(await studio.next(18), -4500)).toBe(true);
  });
});

test('an edge is as soft as the sun’s disc makes it, from the height of its caster', async () => {
  studio.settings.quality = 'medium';
  studio.look([0, 0.6, 0.8], [0, 0, 0]);
  studio.floor(chalk(), { size: 24 });
  sunFrom([0, 1, 0]);
  async function penumbraUnder(height) {
    const roof = studio.box([-2, height, 0], [4, 0.01, 8], SOOT);
    const picture = await studio.shoot(12);
    studio.world.despawn(roof);
    const open = picture.at([0.5, 0, 0])[0];
    const shares = Array.from({ length: 160 }, (_, step) => picture.at([0.005 * (step - 80), 0, 0])[0] / open);
    return 0.005 * shares.filter((share) => share > 0.1 && share < 0.9).length;
  }
  // A straight edge uncovers from a tenth to nine tenths of a disc over 1.37 radii.
  expect((await penumbraUnder(20)) / (1.37 * 20 * SUN_RADIUS)).toBeCloseTo(1, 0);
  expect(await penumbraUnder(1)).toBeLessThan(0.04);
});

test('a far caster’s penumbra lets no light into a near one’s shadow', async () => {
  studio.settings.quality = 'medium';
  studio.look([0, 0.6, 1.5], [0, 0, 0]);
  studio.floor(chalk(), { size: 24 });
  sunFrom([0, 2, -1]);
  studio.box([0, 1, -0.5], [3, 0.05, 2], SOOT);
  studio.box([0, 25, -12.5], [0.1, 0.1, 5], SOOT);
  const picture = await studio.shoot(4);
  for (let x = -0.3; x < 0.3; x += 0.02) expect(picture.at([x, 0, 0])[0]).toBe(0);
});

test('a step too low for the shadow map has a contact shadow, and open ground has none', async () => {
  studio.settings.quality = 'medium';
  studio.resize(240, 240);
  studio.look([0.3, 0.8, 0.5], [0, 0, 0]);
  studio.floor(chalk(), { size: 600 });
  sunFrom([-2, 1, 0]);
  studio.box([-0.2, 0.01, 0], [0.4, 0.02, 0.6], chalk());
  const picture = await studio.shoot(8);
  const open = picture.at([0.2, 0, 0])[0];
  expect(open).toBeGreaterThan(0.85);
  expect(picture.at([0.008, 0, 0])[0] / open).toBeLessThan(0.3);
  expect(picture.at([-0.1, 0.02, 0])[0] / open).toBeGreaterThan(0.95);
});

test('a streamed mountain that is out of view shades a plain 10 km off', async () => {
  await studio.app.use(streaming());
  const [side, cell] = [129, 200];
  // A ridge of 1,500 m along x = 2,000.
  const heights = Float32Array.from({ length: side * side }, (_, at) =>
    Math.max(0, 1500 - Math.abs((at % side) * cell - 2000)),
  );
  const source = { width: side, height: side, cellSize: [cell, cell], heights };
  const terrain = studio.world.spawn(Terrain({ source, material: chalk() }));
  studio.look([14_000, 2500, 24_000], [14_000, 0, 13_000]);
  sunFrom([-8, 1, 0]);
  const picture = await studio.shoot();
  studio.world.despawn(terrain);
  expect(picture.at([12_000, 0, 13_000])[0]).toBeLessThan(0.01);
  expect(picture.at([15_500, 0, 13_000])[0]).toBeGreaterThan(0.8);
});

test('a gliding sun has few maps drawn, its shadow keeps up, and it is exact once the sun stops', async () => {
  studio.setSky({});
  studio.settings.view = 'direct';
  studio.look([0, 9, 0.01], [0, 0, 0]);
  studio.floor(chalk(), { size: 2000 });
  studio.box([-20, 20, 0], [40, 0.01, 40], SOOT);
  const sun = sunFrom([0, 1, 0]);
  await studio.shoot();
  const edgeIn = (picture) =>
    Array.from({ length: 120 }, (_, step) => 0.05 * step - 1).find((x) => picture.at([x, 0, 0])[0] > 0.5);
  const [drawn, computed] = ['renderPass', 'computePass'].map((method) => vi.spyOn(studio.renderer().gpu, method));
  const frames = 96;
  for (let frame = 1; frame <= frames; frame++) {
    studio.world.set(sun, Transform, towards([-0.001 * frame, 1, 0]));
    await studio.app.advance();
  }
  expect(drawn.mock.calls.filter(([name]) => name === 'shadows').length).toBeLessThan(frames / 4);
  expect(computed.mock.calls.filter(([name]) => name === 'sky').length).toBeLessThan(4);
  vi.restoreAllMocks();
  const exact = 20 * 0.001 * frames;
  expect(exact - edgeIn(await studio.next(0))).toBeLessThan(0.7);
  expect(Math.abs(exact - edgeIn(await studio.next(8)))).toBeLessThan(0.15);
});
