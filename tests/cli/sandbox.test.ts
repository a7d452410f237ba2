import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join, posix, win32 } from 'node:path';
import { expect, test } from 'vitest';
import { addressOf, fileAt } from '../../cli/server/file-addresses.js';
import { flag, ktx2, texturedJson, webp } from '../assets/formats/packed.js';
import { startSandbox } from '../support/browser.js';
import { scarp, scratchFolder } from '../support/cli.js';

/** The status of a request whose path is sent exactly as given. */
function statusOf(url, path, headers = {}) {
  return new Promise((resolve, reject) => {
    get({ host: '127.0.0.1', port: new URL(url).port, path, headers }, (response) =>
      resolve(response.resume().statusCode),
    ).on('error', reject);
  });
}

async function served(source) {
  const url = await startSandbox(source);
  return { url, path: (await (await fetch(`${url}source.json`)).json()).source };
}

test('the server gives out the page, a module and its imports, and nothing beside them', async () => {
  const folder = join(scratchFolder(), 'mön jeu');
  mkdirSync(folder);
  writeFileSync(join(folder, 'game.mjs'), "import './rules.mjs';\nexport default () => {};");
  writeFileSync(join(folder, 'rules.mjs'), '');
  writeFileSync(join(folder, 'diary.mjs'), '');
  const { url, path } = await served(join(folder, 'game.mjs'));
  const paths = [
    '/',
    path,
    path.replace('game', 'rules'),
    path.replace('game', 'diary'),
    '/../cli/main.js',
    '/..%2fcli/main.js',
    '/files/%',
  ];
  expect(await Promise.all(paths.map((one) => statusOf(url, one)))).toEqual([200, 200, 200, 404, 404, 404, 404]);
  expect(await statusOf(url, path, { host: 'elsewhere.test' })).toBe(403);
});

test.each(['world', 'world/tileset.json', 'game.mjs'])(
  'given %s, the server gives out the baked files, and neither what lies among them nor what a link points to',
  async (source) => {
    const folder = scratchFolder();
    const [chunk, link] = ['0-0-0', '0-0-1'].map((label) => `chunks/${label}.d554eba5208a6a42.9af2d59a.glb`);
    mkdirSync(join(folder, 'world/chunks'), { recursive: true });
    for (const name of ['tileset.json', chunk, '.env', 'chunks/notes.txt', '../world-notes.txt']) {
      writeFileSync(join(folder, 'world', name), '{}');
    }
    writeFileSync(join(folder, 'game.mjs'), "export const source = new URL('./world/', import.meta.url);");
    symlinkSync(join(folder, 'world-notes.txt'), join(folder, 'world', link));
    const { url } = await served(join(folder, source));
    const names = ['tileset.json', chunk, link, '.env', 'chunks/notes.txt', '../world-notes.txt', ''];
    const statuses = await Promise.all(names.map((name) => statusOf(url, `/files${folder}/world/${name}`)));
    expect(statuses).toEqual([200, 200, 404, 404, 404, 404, 404]);
  },
);

test('a port that is taken is named', async () => {
  const { port } = new URL(await startSandbox());
  expect(await scarp('sandbox', '--port', port)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Port ${port} is in use`),
  });
});

test('a damaged heightmap is refused before anything is served', async () => {
  const file = join(scratchFolder(), 'cut.asc');
  writeFileSync(file, 'ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n');
  expect(await scarp('sandbox', file)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('cut.asc'),
  });
});

test("the server gives out a module's model with every library and texture that the loader will ask for", async () => {
  const folder = scratchFolder();
  const files = {
    'game.mjs': "export const hut = new URL('hut.obj', import.meta.url);",
    'hut.obj': 'mtllib walls.mtl the roof.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl walls\nf 1 2 3\nusemtl roof\nf 3 2 1',
    'walls.mtl': 'newmtl walls\nmap_Kd C:\\art\\brick.png\n',
    'the roof.mtl': 'newmtl roof\nmap_Kd -imfchan r -s 2 2 1 "red tile.png"\n',
    'brick.png': 'bricks',
    'red tile.png': 'tiles',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const { url, path } = await served(join(folder, 'game.mjs'));
  for (const [name, text] of Object.entries(files)) {
    const response = await fetch(new URL(name, new URL(path, url)));
    expect([await response.text(), response.headers.get('content-length')]).toEqual([text, String(text.length)]);
  }
});

test.each([
  ['EXT_texture_webp', 'flag.webp', webp],
  ['KHR_texture_basisu', 'flag.ktx2', ktx2],
])('the server gives out the image that a glTF names in %s', async (extension, name, encode) => {
  const image = await encode(flag());
  const folder = scratchFolder();
  writeFileSync(join(folder, 'flag.gltf'), texturedJson(extension, name));
  writeFileSync(join(folder, name), image);
  const { url, path } = await served(join(folder, 'flag.gltf'));
  const response = await fetch(new URL(name, new URL(path, url)));
  expect([...new Uint8Array(await response.arrayBuffer())]).toEqual([...image]);
});

test("only a module's imports of Scarp are rewritten, and an import in a comment shares nothing", async () => {
  const folder = scratchFolder();
  const game = (main, terrain) => `import { Sky } from '${main}'; // import './diary.mjs';
    export const späť = ["from 'scarp'", import("${terrain}"), import('scarper')];`;
  writeFileSync(join(folder, 'game.mjs'), game('scarp', 'scarp/terrain'));
  writeFileSync(join(folder, 'diary.mjs'), '');
  const { url, path } = await served(join(folder, 'game.mjs'));
  const entries = ['/entries/scarp.js', '/entries/scarp/terrain.js'];
  expect(await (await fetch(new URL(path, url))).text()).toBe(game(...entries));
  const paths = [...entries, path.replace('game', 'diary')];
  expect(await Promise.all(paths.map((one) => statusOf(url, one)))).toEqual([200, 200, 404]);
});

test("the page is given a heightmap's sidecars and its height unit, and no other file beside it", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'a.asc'), 'ncols 2 nrows 2 cellsize 5 1 2 3 4');
  for (const name of ['a.PRJ', 'b.prj']) writeFileSync(join(folder, name), 'LOCAL_CS["site",UNIT["foot",0.3048]]');
  const url = await startSandbox(join(folder, 'a.asc'), '--height-unit', 'ft');
  const { source, options } = await (await fetch(`${url}source.json`)).json();
  const [own, other] = ['a.PRJ', 'b.prj'].map((name) => source.replace('a.asc', name));
  expect(options.heightmap).toEqual({ heightUnit: 'ft', sidecars: [own] });
  expect([await statusOf(url, own), await statusOf(url, other)]).toEqual([200, 404]);
});

test.each([
  [win32, '\\\\NAS\\maps\\Höhe #1\\'],
  [win32, '\\\\localhost\\c$\\'],
  [win32, '\\\\wsl$\\Ubuntu\\home\\'],
  [win32, '\\\\?\\UNC\\nas\\maps\\'],
  [win32, 'D:\\50% maps\\'],
  [posix, '/maps/a\\b?/'],
])('a page finds a file, and what it refers to, through its address (%#)', (paths, folder) => {
  const fetched = (reference, file) =>
    fileAt(new URL(reference, new URL(addressOf(file, paths), 'http://127.0.0.1/')).pathname, paths);
  expect(fetched('', `${folder}hut.gltf`)).toBe(`${folder}hut.gltf`);
  expect(fetched('art/wall.png', `${folder}hut.gltf`)).toBe(`${folder}art${paths.sep}wall.png`);
  expect(fetched('tileset.json', `${folder}world/`)).toBe(`${folder}world${paths.sep}tileset.json`);
});
