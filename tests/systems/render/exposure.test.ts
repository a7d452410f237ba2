import { CameraCut } from 'scarp';
import { AutoExposure, autoExposure } from 'scarp/render';
import { beforeAll, expect, test } from 'vitest';
import { glowing, useStudio } from '../../support/gpu.js';

const studio = useStudio();
beforeAll(() => studio.app.use(autoExposure()));

const light = (radiance) => studio.setSky({ color: [radiance, radiance, radiance] });

/** The exposure after a cut to a sky of that radiance, in a game that has chosen `chosen`. */
async function cutTo(radiance, chosen = 1) {
  light(radiance);
  studio.settings.exposure = chosen;
  await studio.next(2);
  studio.world.emit(CameraCut);
  await studio.next(3);
  return studio.settings.exposure;
}

test('a readable picture keeps the exposure that its game chose, whatever small lamp is in it', async () => {
  studio.box([0, 0, 0], [0.2, 0.2, 0.2], glowing([5000, 5000, 5000]));
  expect(await cutTo(0.25, 2)).toBe(2);
});

test('one that is too bright or too dark is made readable at once after a cut, and night stays dark', async () => {
  expect(600 * (await cutTo(600))).toBeCloseTo(0.9, 1);
  expect(0.05 * (await cutTo(0.05))).toBeCloseTo(0.2, 2);
  expect(await cutTo(0.0005)).toBe(32);
});

test('without a cut it adapts over time, and not while it is off', async () => {
  await cutTo(0.5);
  light(90);
  await studio.next(6);
  expect(studio.settings.exposure).toBeLessThan(1);
  expect(studio.settings.exposure).toBeGreaterThan(0.5);
  for (let frame = 0; frame < 60; frame++) await studio.app.advance(0.08);
  expect(90 * studio.settings.exposure).toBeCloseTo(0.9, 1);
  studio.world.resource(AutoExposure).enabled = false;
  expect(await cutTo(600, 3)).toBe(3);
});
