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
