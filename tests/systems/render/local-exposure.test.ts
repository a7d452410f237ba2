import { LocalExposure, localExposure } from 'scarp/render';
import { beforeAll, expect, test } from 'vitest';
import { glowing, useStudio } from '../../support/gpu.js';

const studio = useStudio({ antialias: false });
beforeAll(() => studio.app.use(localExposure()));

const grey = (radiance) => glowing([radiance, radiance, radiance]);

/** How much each of three places is brightened: a bright wall on the left, and a dark one with a paler spot on the right. */
async function gains(bright, dark) {
  studio.look([0, 0, 6], [0, 0, 0]);
  studio.box([-5, 0, -1], [10, 10, 1], grey(bright));
  studio.box([5, 0, -1], [10, 10, 1], grey(dark));
  studio.box([3, 1, -0.5], [0.4, 0.4, 0.1], grey(2 * dark));
  const picture = await studio.shoot();
  const at = (x, y) => picture.at([x, y, -0.5])[1];
  return { wall: at(-3, 0) / bright, rim: at(-0.2, 0) / bright, shade: at(3, -1) / dark, spot: at(3, 1) / (2 * dark) };
}

test('shade is brightened, with its contrast kept, and what is lit is left alone', async () => {
  const { wall, rim, shade, spot } = await gains(0.5, 0.008);
  expect(wall).toBeCloseTo(1, 2);
  expect(rim).toBeLessThan(1.05);
  expect(shade).toBeGreaterThan(2);
  expect(spot / shade).toBeGreaterThan(0.9);
});

test('a picture that is dark all over stays dark', async () => {
  expect((await gains(0.01, 0.008)).shade).toBeLessThan(1.35);
});

test('a strength of 0 turns it off, and a wrong one is refused by name', async () => {
  const state = studio.world.resource(LocalExposure);
  state.strength = 0;
  expect((await gains(0.5, 0.008)).shade).toBeCloseTo(1, 2);
  state.strength = 2;
  await expect(studio.next()).rejects.toThrow(/strength/);
});
