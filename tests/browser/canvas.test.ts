import { preview } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { buildPage } from '../bench/render/build-page.mjs';
import { openWhenReady, screenshot } from '../support/browser.js';
import { scratchFolder } from '../support/cli.js';

const SLOWLY = { timeout: 200_000, interval: 500 };

test('a lit page is under 80 kB, mirrors its box, outlives a freeze and a lost device, and follows its size and pixel ratio', async () => {
  const outDir = scratchFolder();
  expect(await buildPage(outDir)).toBeLessThan(80_000);
  const server = await preview({ configFile: false, build: { outDir }, preview: { host: '127.0.0.1', port: 0 } });
  onTestFinished(() => server.close());
  const { page, problems } = await openWhenReady(server.resolvedUrls.local[0], { width: 160, height: 90 });

  async function showsReflection() {
    const picture = await screenshot(page);
    const [inReflection, beside] = [0.47, 0.05].map((left) => picture.mean([left, 0.66, left + 0.06, 0.72]));
    return inReflection[0] > 2 * inReflection[2] && beside[2] > beside[0];
  }
  await expect.poll(showsReflection, SLOWLY).toBe(true);

  const session = await page.context().newCDPSession(page);
  for (const state of ['frozen', 'active']) await session.send('Page.setWebLifecycleState', { state });
  await page.$eval('canvas', (canvas) => canvas.getContext('webgpu').getConfiguration().device.destroy());
  // Resizing clears the canvas, so what it shows afterwards is the new device's work.
  await session.send('Emulation.setDeviceMetricsOverride', {
    width: 101,
    height: 55,
    deviceScaleFactor: 2,
    mobile: false,
  });
  const canvasSize = () => page.$eval('canvas', ({ width, height }) => [width, height]);
  await expect.poll(canvasSize, SLOWLY).toEqual([202, 110]);
  expect(await page.$eval('canvas', ({ style }) => [style.width, style.height])).toEqual(['100vw', '100vh']);
  await expect.poll(showsReflection, SLOWLY).toBe(true);
  expect(problems).toEqual([]);
});
