// Forms that one format alone has, such as `xllcenter` or negative indices, are in that format's own tests.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadCliffStyle } from 'scarp/cliffs';
import { loadHeightmap, loadMeshes } from 'scarp/formats';
import { readGridMap, readScenario } from 'scarp/navigation';
import { parseBaseline } from 'scarp/profile';
import { expect, test } from 'vitest';
import { readTileset } from '../../../assets/world/tileset/manifest.js';
import { ROOT, scratchFolder } from '../../support/cli.js';
import { BASELINE, bytesOf, gltf, png, TRIANGLE } from './files.js';

const indented = (json) => JSON.stringify(json, null, 1);
const OBJ = 'mtllib é_m.mtl\nv 0 0 0\nv 2.5 0 0\nv 0 1 0\nusemtl A\nf 1 2 3\n';
const MTL = 'newmtl A\nKd 1 1 1\nKe 0 0 2.5\n';
const COMPANIONS = {
  'a.obj': OBJ,
  'é_m.mtl': MTL,
  'mon maillé.bin': bytesOf(TRIANGLE[1]),
  'ma_carté.png': png({ rows: [[0, 255]] }),
};

/** Each has a file's name and text, how to read it, and a part of the result that is known to be 2.5. */
const FORMATS = [
  ['a.asc', 'ncols 2\nnrows 2\ncellsize 5\n1 2.5\n3 4\n', loadHeightmap, ({ heights }) => heights[1]],
  ['a.obj', OBJ, loadMeshes, ([{ mesh }]) => mesh.positions[3]],
  ['é_m.mtl', MTL, (path) => loadMeshes(join(path, '../a.obj')), ([{ material }]) => material.emissive[2]],
  [
    'a.gltf',
    indented(
      gltf({ nodes: [{ mesh: 0, scale: [2.5, 1, 1] }], buffers: [{ byteLength: 36, uri: 'mon%20maillé.bin' }] }),
    ),
    loadMeshes,
    ([{ mesh }]) => mesh.positions[3],
  ],
  [
    'a.map',
    'type octile\nheight 2\nwidth 5\nmap\n..@..\n.....\n',
    (path) => readGridMap(readFileSync(path)),
    ({ width, height }) => width / height,
  ],
  [
    'a.scen',
    'version 1\n0 a.map 5 2 0 1 3 0 2.5\n',
    (path) => readScenario(readFileSync(path)),
    ([{ length }]) => length,
  ],
  [
    'style.json',
    indented({ method: 'strata', depth: 2.5, mask: 'ma_carté.png' }),
    async (path) => ({ ...(await loadCliffStyle(path)), relief: null }),
    ({ depth }) => depth,
  ],
  [
    'baseline.json',
    indented(BASELINE),
    (path) => parseBaseline(readFileSync(path, 'utf8'), path),
    ({ systems }) => systems[0].meanMs,
  ],
  [
    'tileset.json',
    indented(JSON.parse(readFileSync(join(ROOT, 'tests/fixtures/world-v1/tileset.json'), 'utf8'))).replace(
      /"cellSize": \[\s*4/,
      '"cellSize": [2.5',
    ),
    (path) => readTileset(readFileSync(path), path),
    ({ world }) => world.cellSize[0],
  ],
];

const SAVINGS = {
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'with CR alone': (text) => text.replaceAll('\n', '\r'),
  'with a byte-order mark': (text) => `\ufeff${text}`,
  'with tabs': (text) => text.replaceAll(' ', '\t'),
  'with blank lines, and no last newline': (text) => `\n${text.trimEnd().replaceAll('\n', ' \n\n\t\n')}`,
  'with exponents': (text) => text.replace(/\b2\.5\b/g, '0.25E+01'),
  'with keys in upper case': (text) => text.replace(/^[a-z]+\b/gim, (key) => key.toUpperCase()),
};

function saveAs(name, text, folderName = 'plain') {
  const folder = join(scratchFolder(), folderName);
  mkdirSync(folder);
  for (const [file, content] of Object.entries({ ...COMPANIONS, [name]: text }))
    writeFileSync(join(folder, file), content);
  return join(folder, name);
}

test.each(FORMATS)('%s gives the same result however it is saved, and wherever', async (name, text, read, partOf) => {
  const clean = await read(saveAs(name, text));
  expect(partOf(clean)).toBe(2.5);
  for (const [how, save] of Object.entries(SAVINGS)) expect(await read(saveAs(name, save(text))), how).toEqual(clean);
  // A library keeps the name by which its model knows it.
  const shouted = name.endsWith('.mtl') ? name : name.toUpperCase();
  expect(await read(saveAs(shouted, text, 'Mön jeu #2 (100%)'))).toEqual(clean);
});

test.each(FORMATS.filter(([name]) => /asc|obj|mtl|scen/.test(name)))(
  '%s with a decimal comma is refused with its line and the fix',
  async (name, text, read) => {
    const reading = async () => read(saveAs(name, text.replaceAll('2.5', '2,5')));
    await expect(reading).rejects.toThrow(/line \d.*decimal point/);
  },
);
