import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, preview } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { inPage, newPage, openWhenReady, startSandbox } from '../support/browser.js';
import { ROOT, scratchFolder } from '../support/cli.js';

const from = (path) => JSON.stringify(pathToFileURL(join(ROOT, 'dist', path)).href);
const GAME = `
  import { ChunkLayers, createApp, Ground, Terrain } from ${from('index.js')};
  import { streaming } from ${from('systems/streaming/index.js')};
  import { forest } from ${from('sandbox/examples/layers/forest.js')};
  globalThis.countTrees = async (change) => {
    const app = await createApp({ plugins: [streaming({ workers: 1 })] });
    const source = { width: 65, height: 65, cellSize: [2, 2], heights: new Float32Array(65 * 65) };
    app.world.resource(ChunkLayers).set({ ...forest, ...change });
    app.world.spawn(Terrain({ source }));
    app.world.resource(Ground).hold({ minX: 0, minZ: 0, maxX: 128, maxZ: 128 });
    await app.settle().catch((error) => app.dispose().then(() => Promise.reject(error)));
    const counts = [app.profiler.counters.get('forestInstances'), app.world.resource(Ground).obstructed.filter(Boolean).length];
    await app.dispose();
    return counts;
  };`;

test("a bundled page builds a game's layer in its worker, as Node does", async () => {
  const root = scratchFolder();
  writeFileSync(
    join(root, 'index.html'),
    '<link rel="icon" href="data:,"><script type="module" src="main.mjs"></script>',
  );
  writeFileSync(join(root, 'main.mjs'), GAME);
  const config = { root, configFile: false, logLevel: 'error', preview: { host: '127.0.0.1', port: 0 } };
  await build(config);
  const server = await preview(config);
  onTestFinished(() => server.close());
  const { page } = await newPage();
  await page.goto(server.resolvedUrls.local[0]);
  await import(pathToFileURL(join(root, 'main.mjs')).href);

  const change = { settings: { spacing: 5 } };
  const inNode = await globalThis.countTrees(change);
  expect(Math.min(...inNode)).toBeGreaterThan(100);
  expect(await page.evaluate((given) => globalThis.countTrees(given), change)).toEqual(inNode);
  await expect(page.evaluate(() => globalThis.countTrees({ worker: undefined }))).rejects.toThrow(
    /new Worker\(new URL/,
  );
});

const SIGNS = `
  import { defineChunkLayer } from 'scarp';
  export const signs = defineChunkLayer({
    name: 'signs',
    module: import.meta.url,
    worker: () => new Worker(new URL('./signs.js', import.meta.url), { type: 'module' }),
    async art() {
      const { loadMeshes } = await import('scarp/formats');
      const [{ mesh, material }] = await loadMeshes(new URL('./sign.gltf', import.meta.url));
      return { sign: { material, shapes: [{ levels: [{ mesh, error: 0 }] }] } };
    },
    build: () => ({ parts: [{ art: 'sign', instances: Float32Array.of(0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0) }] }),
  });`;
const MODULE = `
  import { ChunkLayers, Terrain } from 'scarp';
  import { streaming } from 'scarp/streaming';
  import { forest } from './forest.js';
  import { signs } from './signs.js';
  export default async function setup(app) {
    await app.use(streaming({ workers: 1 }));
    for (const layer of [forest, signs]) app.world.resource(ChunkLayers).set(layer);
    const source = { width: 33, height: 33, cellSize: [2, 2], heights: new Float32Array(33 * 33) };
    app.world.spawn(Terrain({ source, material: {}, rockMaterial: {} }));
  }`;

test("the sandbox runs a module's layers with no bundler, and one may load a model in its worker", async () => {
  const folder = scratchFolder();
  cpSync(join(ROOT, 'dist/sandbox/examples/layers/forest.js'), join(folder, 'forest.js'));
  cpSync(join(ROOT, 'tests/package/bundled/sign.gltf'), join(folder, 'sign.gltf'));
  writeFileSync(join(folder, 'signs.js'), SIGNS);
  writeFileSync(join(folder, 'game.mjs'), MODULE);
  const { page, problems } = await openWhenReady(await startSandbox(join(folder, 'game.mjs')), {
    width: 96,
    height: 54,
  });
  const counters = await inPage(page, 'await app.settle(); return Object.fromEntries(app.profiler.counters);');
  expect(counters.forestInstances).toBeGreaterThan(10);
  expect(counters.signsInstances).toBeGreaterThan(0);
  expect(problems).toEqual([]);
});
