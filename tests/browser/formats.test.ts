import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import jpeg from 'jpeg-js';
import { decodeRadiance, loadHeightmap, loadMeshes } from 'scarp/formats';
import { build, preview } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { bytesOf, dataUri, gltf, png, saved } from '../assets/formats/files.js';
import { flag, webp } from '../assets/formats/packed.js';
import { newPage } from '../support/browser.js';
import { ROOT } from '../support/cli.js';

const tiff = (name) => readFileSync(join(ROOT, `tests/fixtures/geotiff/${name}.tif`));
const exr = (name) => readFileSync(join(ROOT, `tests/fixtures/exr/${name}.exr`));
const HEIGHTMAPS = {
  'deep.png': png({
    depth: 16,
    rows: [
      [1, 2],
      [40_000, 65_535],
    ],
  }),
  'grid.asc': 'ncols 2 nrows 2 cellsize 5 1.1 2.2 -9999 4e1',
  'N43E007.hgt': bytesOf(new Int16Array([1, 2, 3, 4])),
  'deflate.tif': tiff('float32-tiled-deflate'),
  'zstd.tif': tiff('float64-zstd-bigtiff'),
  'mercator.tif': tiff('mercator'),
  'lerc.tif': tiff('bare-nan-lerc_zstd'),
  'polar.tif': tiff('polar'),
  // The padding makes it worth a worker.
  'hill.exr': Buffer.concat([exr('grey'), Buffer.alloc(4096)]),
  'feet.asc': 'ncols 2 nrows 2 cellsize 5 1 2 3 4',
};
const SIDECARS = { 'feet.prj': 'LOCAL_CS["site",UNIT["foot",0.3048]]' };
const ORANGE = [200, 100, 50, 255];
/** White on the left and black on the right, with an EXIF segment that asks for a quarter turn. */
function turnedJpeg() {
  const data = Buffer.from(Array.from({ length: 16 * 8 * 4 }, (_, at) => (at % 64 < 32 ? 255 : 0)));
  const exif = Buffer.from(
    'ffe10022457869660000' + '4d4d002a00000008' + '0001011200030000000100060000' + '00000000',
    'hex',
  );
  const file = jpeg.encode({ width: 16, height: 8, data }, 100).data;
  return Buffer.concat([file.subarray(0, 2), exif, file.subarray(2)]);
}
const MODELS = {
  'turned.gltf': JSON.stringify(
    gltf({
      images: [{ uri: dataUri(turnedJpeg()) }],
      textures: [{ source: 0 }],
      materials: [{ normalTexture: { index: 0 } }],
    }),
  ),
  'rock.obj': 'v 0 0 0\nv 1 0 0.1\nv 1 1 0\nv 0 1 0.3\nf 1 2 3 4',
  'sign.gltf': JSON.stringify(
    gltf({
      images: [
        {
          uri: dataUri(
            jpeg.encode({ width: 8, height: 8, data: Buffer.from(Array(64).fill(ORANGE).flat()) }, 100).data,
          ),
        },
        { uri: dataUri(png({ colorType: 6, rows: [[9, 8, 7, 0]] })) },
      ],
      textures: [{ source: 0 }, { source: 1 }],
      materials: [{ emissiveTexture: { index: 0 }, normalTexture: { index: 1 } }],
    }),
  ),
};

const entry = (name) => JSON.stringify(join(ROOT, 'dist', name, 'index.js'));
const PAGE = {
  'index.html': '<link rel="icon" href="data:,"><script type="module" src="main.js"></script>',
  'main.js': `
    import { loadModel } from ${entry('systems/models')};
    import { decodeRadiance, loadHeightmap } from ${entry('assets/formats')};
    const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    const inWorker = (request) => new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(JSON.stringify(data));
      worker.postMessage(request);
    });
    Object.assign(window, { decodeRadiance, loadHeightmap, loadModel, inWorker });`,
  'worker.js': `
    import { loadHeightmap, loadMeshes } from ${entry('assets/formats')};
    onmessage = async ({ data: [reader, ...given] }) =>
      postMessage(await { loadHeightmap, loadMeshes }[reader](...given).catch(String));`,
};

test('a bundled page and its worker read each format as Node does', async () => {
  const root = dirname(saved(PAGE));
  const files = join(root, 'public');
  mkdirSync(files);
  // As Terrain-RGB, this is −10,000 + 0.1 × (65,536 + 256 × 200 + 4) m.
  const level = { ...flag(), data: flag().data.map((_, at) => [1, 200, 4, 255][at % 4]) };
  const others = { 'level.webp': await webp(level), 'sky.exr': exr('none') };
  for (const [name, content] of Object.entries({ ...HEIGHTMAPS, ...SIDECARS, ...MODELS, ...others }))
    writeFileSync(join(files, name), content);
  const config = { root, configFile: false, logLevel: 'error', preview: { host: '127.0.0.1', port: 0 } };
  await build(config);
  const server = await preview(config);
  onTestFinished(() => server.close());
  const { page, problems } = await newPage();
  await page.goto(server.resolvedUrls.local[0]);

  const started = [];
  page.on('worker', (worker) => started.push(/(\w+)\.worker/.exec(worker.url())?.[1] ?? []));
  const sky = await page.evaluate(async () => {
    const bytes = new Uint8Array(await (await fetch('sky.exr')).arrayBuffer());
    return [...(await window.decodeRadiance(bytes)).data];
  });
  expect([sky, started.flat()]).toEqual([[...(await decodeRadiance(exr('none'))).data], ['images']]);
  const packed = ['/level.webp', { encoding: 'terrain-rgb', cellSize: 1 }];
  const height = await page.evaluate(async (given) => (await window.loadHeightmap(...given)).heights[0], packed);
  expect([height, started.flat()]).toEqual([1674, ['images', 'webp']]);
  const nested = await page.evaluate((given) => window.inWorker(['loadHeightmap', ...given]), packed);
  expect(JSON.parse(nested).heights[0]).toBe(1674);

  for (const [read, samples] of [
    [loadHeightmap, HEIGHTMAPS],
    [loadMeshes, MODELS],
  ]) {
    for (const name of Object.keys(samples)) {
      const inWorker = await page.evaluate((request) => window.inWorker(request), [read.name, `/${name}`]);
      expect(inWorker, name).toBe(JSON.stringify(await read(join(files, name))));
    }
  }
  const [photo, clear] = await page.evaluate(async () => {
    const [{ material }] = (await window.loadModel('sign.gltf')).nodes[0].parts;
    return [material.emissiveTexture, material.normalTexture].map(({ image }) => [...image.data.subarray(0, 4)]);
  });
  expect(photo).toEqual(ORANGE.map((code) => expect.closeTo(code, -0.7)));
  expect(clear).toEqual([9, 8, 7, 0]);
  const turned = await page.evaluate(async () => {
    const { width, height, data } = (await window.loadModel('turned.gltf')).nodes[0].parts[0].material.normalTexture
      .image;
    return [width, height, data[0], data[4 * 15]];
  });
  expect(turned).toEqual([16, 8, expect.closeTo(255, -1), expect.closeTo(0, -1)]);
  expect(problems).toEqual([]);
});
