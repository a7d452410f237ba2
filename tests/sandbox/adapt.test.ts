import { createApp } from 'scarp';
import { RenderSettings } from 'scarp/render';
import { expect, onTestFinished, test } from 'vitest';
import { adaptRenderScale } from '../../sandbox/page/adapt.js';

/** `play` runs frames whose length follows from the scale, and returns the scale of each. */
async function onRealGpu() {
  const app = await createApp();
  onTestFinished(() => app.dispose());
  const settings = { renderScale: 0 };
  app.world.setResource(RenderSettings, settings);
  adaptRenderScale(app);
  function play(seconds, secondsAt) {
    const scales = [];
    for (let left = seconds; left > 0; left -= secondsAt(settings.renderScale)) {
      app.step(secondsAt(settings.renderScale));
      scales.push(settings.renderScale);
    }
    return scales;
  }
  return { app, play };
}

test.each([30, 60, 144])('a GPU that keeps up with a %i Hz display stays at full scale', async (hertz) => {
  const { play } = await onRealGpu();
  expect(new Set(play(10, () => 1 / hertz))).toEqual(new Set([1]));
});

test('slow frames lower the scale at once after loading, and it is back soon after they end', async () => {
  const { app, play } = await onRealGpu();
  for (let frame = 0; frame < 500; frame++) app.step(0);
  expect(play(2, () => 0.1).at(-1)).toBeLessThan(1);
  expect(play(8, () => 0.1).at(-1)).toBe(0.5);
  expect(play(15, () => 1 / 144).at(-1)).toBe(1);
});

test('a scale that is too sharp is tried ever more rarely', async () => {
  const { play } = await onRealGpu();
  const secondsAt = (scale) => (scale === 1 ? 1 / 20 : 1 / 60);
  play(100, secondsAt);
  const later = play(100, secondsAt);
  expect(later.filter((scale, frame) => scale > later[frame - 1]).length).toBeLessThanOrEqual(1);
});
