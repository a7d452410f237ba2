import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import validator from 'gltf-validator';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';
import { mesaHeight, terrain } from '../assets/cliffs/support.js';
import { saved } from '../assets/formats/files.js';
import { scarp } from '../support/cli.js';

const OCTAHEDRON = `v 1 0 0\nv 0 0 1\nv -1 0 0\nv 0 0 -1\nv 0 1 0\nv 0 -1 0
f 5 2 1\nf 5 3 2\nf 5 4 3\nf 5 1 4\nf 6 1 2\nf 6 2 3\nf 6 3 4\nf 6 4 1`;

function heightmap(heightOf) {
  const { heights } = terrain(51, 4, heightOf);
  return saved({ 'land.asc': `ncols 51\nnrows 51\ncellsize 4\nNODATA_value -9999\n${heights.join(' ')}` });
}

async function cliff(input, ...flags) {
  const out = join(dirname(input), 'out.glb');
  const result = await scarp('cliff', input, '--out', out, '--json', ...flags);
  if (!existsSync(out)) return result;
  const bytes = new Uint8Array(readFileSync(out));
  const { scene } = await new GLTFLoader().parseAsync(bytes.buffer, '');
  const errors = (await validator.validateBytes(bytes)).issues.messages.filter(({ severity }) => severity === 0);
  return { ...result, bytes, errors, scene, names: scene.children.map(({ name }) => name) };
}

test.each([
  ['tile+stack', ['terrain', 'cliff', 'rocks']],
  ['stack', ['terrain', 'rocks']],
  ['strata', ['terrain', 'cliff']],
  ['displace', ['terrain', 'cliff']],
])('%s on a map with voids gives a valid glb that three.js loads', async (method, expected) => {
  const input = heightmap((x, z) => (x < 50 && z < 110 ? -9999 : mesaHeight(x, z)));
  const { status, stdout, bytes, errors, scene, names } = await cliff(input, '--method', method);
  expect({ status, errors, names }).toEqual({ status: 0, errors: [], names: expected });
  const batches = scene.getObjectsByProperty('isInstancedMesh', true);
  expect(batches.every(({ instanceColor }) => instanceColor)).toBe(true);
  expect(JSON.parse(stdout)).toEqual({
    triangles: (scene.getObjectByName('cliff')?.geometry.index.count ?? 0) / 3,
    rocks: batches.reduce((sum, { count }) => sum + count, 0),
    bytes: bytes.length,
  });
});

test('a small mesh is dressed at sizes that suit it, which are named', async () => {
  const { stderr, errors, names } = await cliff(saved({ 'gem.obj': OCTAHEDRON }), '--min-slope', 0);
  expect({ errors, names }).toEqual({ errors: [], names: ['terrain', 'cliff', 'rocks'] });
  expect(stderr).toMatch(/using --depth 0\.0\d+ --tile-size 0\.\d+/);
});

test('flat terrain gives no cliffs, and says so', async () => {
  const { status, stderr, errors, names } = await cliff(heightmap(() => 12));
  expect({ status, errors, names }).toEqual({ status: 0, errors: [], names: ['terrain'] });
  expect(stderr).toMatch(/land\.asc: no cliffs, as no ground is 42° or steeper/);
});

test.each([
  [['--method', 'carve'], /style\.method must be one of tile/],
  [['--depth', '0'], /--depth.*above 0/],
  [['--out', 'cliffs.obj'], /must name a \.glb/],
  [['--tile-size', '0.05'], /million triangles/],
])('%s is refused, and nothing is written', async (flags, message) => {
  expect(await cliff(heightmap(mesaHeight), ...flags)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test('the input is never written over', async () => {
  const input = saved({ 'out.glb': 'mine' });
  expect(await scarp('cliff', input, '--out', input)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/also an input/),
  });
  expect(readFileSync(input, 'utf8')).toBe('mine');
});

test('art that a style file names is never written over', async () => {
  const style = saved({ 'style.json': '{ "method": "strata", "tile": "ledge.glb" }', 'ledge.glb': 'mine' });
  const tile = join(dirname(style), 'ledge.glb');
  expect(await scarp('cliff', heightmap(mesaHeight), '--style', style, '--out', tile)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/also an input/),
  });
  expect(readFileSync(tile, 'utf8')).toBe('mine');
});
