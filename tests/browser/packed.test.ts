import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sphereMesh } from 'scarp';
import { build, preview } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { saved } from '../assets/formats/files.js';
import {
  dracoBytes,
  flag,
  ktx2,
  meshoptBytes,
  savedDraco,
  savedMeshopt,
  texturedJson,
  webp,
} from '../assets/formats/packed.js';
import { newPage } from '../support/browser.js';
import { ROOT } from '../support/cli.js';

const entry = (name) => JSON.stringify(join(ROOT, 'dist', name, 'index.js'));

// It waits at the top level, where a module that loads on demand must not wait for it in turn.
const MAIN = `
  import { boxMesh, Camera, createApp, Mesh, Sky, Transform } from ${entry('')};
  import { loadModel, spawnModel } from ${entry('systems/models')};
  import { captureFrame, rendering, settleScene } from ${entry('systems/render')};
  const app = await createApp({ plugins: [rendering({ canvas: document.querySelector('canvas'), quality: 'low' })] });
  const { world } = app;
  world.spawn(Sky({ color: [0, 0, 0] }));
  world.spawn(Transform({ position: [0.2, 0.2, 3] }), Camera({ fieldOfView: 2 }));
  const pane = (z, material) => world.spawn(Transform({ position: [0, 0, z], scale: [1, 1, 0.01] }), Mesh({ geometry: boxMesh(), material }));
  window.trianglesOf = async (name) => (await loadModel(name)).nodes[0].parts[0].mesh.indices.length / 3;
  window.colorOf = async (name) => {
    const root = spawnModel(world, await loadModel(name));
    await settleScene(app);
    await app.advance();
    const { data } = await captureFrame(app, { linear: true });
    world.despawn(root);
    return [...data.subarray(0, 3)];
  };
  pane(1, { roughness: 0, physical: { transmission: 1 } });
  pane(0.5, { unlit: true, baseColor: [0, 0, 1, 0.5], alphaMode: 'blend' });
  await settleScene(app);
  document.body.dataset.ready = '';
`;

test('a page fetches each decoder when a file needs it, and draws through glass and what is blended', async () => {
  const html =
    '<link rel="icon" href="data:,"><canvas style="width: 32px; height: 32px"></canvas><script type="module" src="main.js"></script>';
  const root = dirname(saved({ 'index.html': html, 'main.js': MAIN }));
  const ball = sphereMesh({ segments: 12 });
  const files = {
    'draco.gltf': readFileSync(savedDraco(await dracoBytes(ball), ball.positions.length / 3)),
    'meshopt.gltf': readFileSync(savedMeshopt(await meshoptBytes(new Float32Array(90_000)), 30_000)),
    'webp.gltf': texturedJson('EXT_texture_webp', 'flag.webp'),
    'ktx2.gltf': texturedJson('KHR_texture_basisu', 'flag.ktx2'),
    'flag.webp': await webp(flag()),
    'flag.ktx2': await ktx2(flag()),
  };
  mkdirSync(join(root, 'public'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(root, 'public', name), content);
  await build({ root, configFile: false, logLevel: 'error' });
  const server = await preview({ root, configFile: false, preview: { host: '127.0.0.1', port: 0 } });
  onTestFinished(() => server.close());
  const { page, problems } = await newPage();
  const fetched = new Set();
  page.on('worker', (worker) => fetched.add(/(\w+)\.worker/.exec(worker.url())[1]));
  await page.goto(server.resolvedUrls.local[0]);
  await page.waitForSelector('body[data-ready]', { state: 'attached', timeout: 100_000 });

  expect(await page.evaluate(() => trianglesOf('draco.gltf'))).toBe(ball.indices.length / 3);
  expect([...fetched]).toEqual(['draco']);
  for (const name of ['webp.gltf', 'ktx2.gltf']) {
    expect(await page.evaluate((file) => colorOf(file), name)).toEqual(
      [0.48, 0, 0.48].map((part) => expect.closeTo(part, 1)),
    );
  }
  expect(await page.evaluate(() => trianglesOf('meshopt.gltf'))).toBe(10_000);
  expect([...fetched]).toEqual(['draco', 'webp', 'ktx2', 'meshopt']);
  expect(problems).toEqual([]);
}, 240_000);
