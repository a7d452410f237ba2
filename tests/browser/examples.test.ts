import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWhenReady, screenshot, startSandbox } from '../support/browser.js';
import { ROOT } from '../support/cli.js';

const SOURCES = join(ROOT, 'sandbox/examples');

test('the sandbox lists every example, runs one beside its source, and leads to the reference', async () => {
  const { page, problems } = await openWhenReady(`${await startSandbox()}examples.html?name=chunk-layer`, {
    width: 960,
    height: 400,
  });
  const names = readdirSync(SOURCES).flatMap((file) => /^(.*)\.ts$/.exec(file)?.[1] ?? []);
  expect((await page.locator('#examples a').allTextContents()).sort()).toEqual(names.sort());
  expect(await page.locator('#sources pre').allTextContents()).toEqual(
    ['chunk-layer.ts', 'layers/forest.ts'].map((file) => readFileSync(join(SOURCES, file), 'utf8')),
  );
  expect(await page.evaluate('app.profiler.counters.get("forestInstances")')).toBeGreaterThan(1000);
  expect((await screenshot(page)).contrast([0.2, 0.2, 0.5, 0.8])).toBeGreaterThan(15);
  await page.goto(await page.evaluate('document.querySelector("#scenes a:last-child").href'));
  expect(await page.textContent('body')).toMatch(/Every export of Scarp.*scarp\/physics/s);
  expect(problems).toEqual([]);
});

test('on a canvas, a second camera fills its viewport, and a third the texture of a screen', async () => {
  const url = `${await startSandbox()}examples.html?name=two-cameras`;
  const { page, problems } = await openWhenReady(url, { width: 960, height: 400 });
  const [{ x, y, width, height }, picture] = [await page.locator('canvas').boundingBox(), await screenshot(page)];
  const colorAt = (u, v) => {
    const [left, top] = [(x + u * width) / 960, (y + v * height) / 400];
    return picture.mean([left, top, left + 0.005, top + 0.01]);
  };
  // The map and the screen both show the red court there.
  for (const [red, , blue] of [colorAt(0.85, 0.3), colorAt(0.5, 0.47)]) expect(red).toBeGreaterThan(1.2 * blue);
  expect(problems).toEqual([]);
});
