// What a player downloads, gzipped: for the pathfinder alone, for a page that only draws, and for the starter game.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build, preview } from 'vite';
import { launchChromium } from '../support/chromium.mjs';
import { report } from './measure.mjs';
import { pathfinderBytes } from './navigation/bundle.mjs';
import { buildPage } from './render/build-page.mjs';

const START_MS = 400_000;

/** Starts a built game in a browser, since only that shows which of its lazy scripts and workers it loads. */
async function filesLoadedBy(outDir) {
  const files = new Set();
  const noteRequest = ({ url }, _response, next) => {
    files.add(url === '/' ? 'index.html' : url.slice(1));
    next();
  };
  const plugins = [{ name: 'requests', configurePreviewServer: (server) => void server.middlewares.use(noteRequest) }];
  const address = { host: '127.0.0.1', port: 0 };
  const server = await preview({ configFile: false, plugins, build: { outDir }, preview: address });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 160, height: 90 } });
    await page.goto(server.resolvedUrls.local[0]);
    await page.waitForSelector('body[data-ready]', { state: 'attached', timeout: START_MS });
    await page.waitForLoadState('networkidle');
    return [...files];
  } finally {
    await browser.close();
    await server.close();
  }
}

const gzippedKilobytes = (folder, file) => gzipSync(readFileSync(join(folder, file))).length / 1000;
const sum = (sizes) => sizes.reduce((total, size) => total + size);

report('The pathfinder alone', (await pathfinderBytes()) / 1000, 'kB', { atMost: 20 });

const outDir = mkdtempSync(join(tmpdir(), 'scarp-download-'));
try {
  report('A page with a lit scene and all three tiers', (await buildPage(outDir)) / 1000, 'kB', { atMost: 80 });
  const fetched = (await filesLoadedBy(outDir)).map((file) => gzippedKilobytes(outDir, file));
  report('  with the light that it fetches after its first frame', sum(fetched), 'kB');

  const root = fileURLToPath(new URL('../../template', import.meta.url));
  await build({ root, logLevel: 'error', build: { outDir, emptyOutDir: true } });
  const files = await filesLoadedBy(outDir);
  const sizes = files.map((file) => gzippedKilobytes(outDir, file));
  report('The starter game: all that it loads before play', sum(sizes), 'kB');
  for (const [index, file] of files.entries()) report(`  ${file}`, sizes[index], 'kB');
} finally {
  rmSync(outDir, { recursive: true });
}
