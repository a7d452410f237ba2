import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { exportCliffs, loadCliffStyle } from 'scarp/cliffs';
import { build, preview } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { greyPng, LEDGE, ledgeObj, mesa } from '../assets/cliffs/support.js';
import { saved } from '../assets/formats/files.js';
import { newPage } from '../support/browser.js';
import { ROOT } from '../support/cli.js';

const ART = { 'ledge.obj': ledgeObj(LEDGE), 'map.png': greyPng(32, (across, down) => (across * down * 7) % 1) };
const specsIn = (folder) => [
  ...['sandstone', 'granite', 'basalt'].map((style) => ({ style })),
  { method: 'strata' },
  { method: 'displace' },
  { method: 'displace', map: `${folder}/map.png`, exclude: `${folder}/map.png` },
  { method: 'tile', tile: `${folder}/ledge.obj`, tileSize: 12 },
];

const PAGE = {
  'index.html': '<link rel="icon" href="data:,"><script type="module" src="main.js"></script>',
  'main.js': `
    import { exportCliffs, loadCliffStyle } from ${JSON.stringify(join(ROOT, 'dist/assets/cliffs/index.js'))};
    window.digestOf = async ({ field, spec }) => {
      const style = await loadCliffStyle(spec);
      const { glb } = await exportCliffs({ ...field, heights: new Float32Array(field.heights) }, style);
      return [style.fingerprint, ...new Uint8Array(await crypto.subtle.digest('SHA-256', glb))];
    };`,
};

test('Chromium builds the same bytes as Node, with every method', async () => {
  const root = dirname(saved(PAGE));
  const folder = join(root, 'public');
  mkdirSync(folder);
  for (const [name, content] of Object.entries(ART)) writeFileSync(join(folder, name), content);
  const config = { root, configFile: false, logLevel: 'error', preview: { host: '127.0.0.1', port: 0 } };
  await build(config);
  const server = await preview(config);
  onTestFinished(() => server.close());
  const { page, problems } = await newPage();
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  await page.goto(server.resolvedUrls.local[0]);

  const field = mesa();
  for (const [index, spec] of specsIn('').entries()) {
    const style = await loadCliffStyle(specsIn(folder)[index]);
    const digest = createHash('sha256')
      .update((await exportCliffs(field, style)).glb)
      .digest();
    const request = { field: { ...field, heights: [...field.heights] }, spec };
    expect(await page.evaluate((given) => window.digestOf(given), request), JSON.stringify(spec)).toEqual([
      style.fingerprint,
      ...digest,
    ]);
    const hasArt = Boolean(spec.map ?? spec.tile);
    expect(
      requested.some((url) => url.includes('art-files')),
      'decoders load only for an artist',
    ).toBe(hasArt);
  }
  expect(problems).toEqual([]);
});
