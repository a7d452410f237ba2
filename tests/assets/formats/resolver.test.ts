import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { seededRandom } from 'scarp';
import { loadCliffStyle, resolveCliffSettings } from 'scarp/cliffs';
import { encodePng, loadMeshes, packModel } from 'scarp/formats';
import { loadModel } from 'scarp/models';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.js';

const pixel = (...color) => ({ width: 1, height: 1, data: new Uint8Array([...color, 255]) });
const [RED, BLUE] = [pixel(255, 0, 0), pixel(0, 0, 255)];
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];
const CORNERS = new Uint8Array(Float32Array.from(TRIANGLE).buffer);
const OBJ = 'mtllib looks\\my 100%.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nusemtl b\nf 3 2 1';
const MTL = 'newmtl a\nmap_Kd -s 1 1 1 ../../a.png\nnewmtl b\nmap_Kd ../a.png';

const gltf = (uri) =>
  JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ byteLength: 36, uri }],
  });

/** Writes the files, and gives a function from a name to its path. */
function written(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return (name) => join(folder, name);
}

const imagesOf = (parts) => parts.map(({ material }) => material.baseColorTexture?.image);

test('a resolver is asked for each plain path, with the file that holds it, and may leave one alone', async () => {
  const at = written({ 'in/hut.obj': OBJ, 'x/y/1.mtl': MTL, '2.png': encodePng(RED), 'x/a.png': encodePng(BLUE) });
  const moved = { 'looks/my 100%.mtl': at('x/y/1.mtl'), '../../a.png': at('2.png') };
  const asked = [];
  async function resolve(path, from) {
    asked.push([path, from.href]);
    return moved[path];
  }
  expect(imagesOf(await loadMeshes(at('in/hut.obj'), { resolve }))).toEqual([RED, BLUE]);
  const [model, library] = ['in/hut.obj', 'x/y/1.mtl'].map((name) => pathToFileURL(at(name)).href);
  expect(asked).toEqual([
    ['looks/my 100%.mtl', model],
    ['../../a.png', library],
    ['../a.png', library],
  ]);
});

test('one model with two resolvers is two models, and neither stands for the file', async () => {
  const at = written({
    'a.gltf': gltf('my%20data.bin'),
    '1.bin': CORNERS,
    '2.bin': new Uint8Array(Float32Array.from(TRIANGLE, (value) => 2 * value).buffer),
  });
  const widthWith = async (name) =>
    (await loadModel(at('a.gltf'), { resolve: (path) => ({ 'my data.bin': at(name) })[path] })).bounds.max[0];
  expect([await widthWith('1.bin'), await widthWith('2.bin')]).toEqual([1, 2]);
  await expect(loadModel(at('a.gltf'))).rejects.toThrow('my data.bin');
});

test("a resolver's own error comes through", async () => {
  const at = written({ 'a.gltf': gltf('a.bin'), 'a.obj': OBJ });
  const resolve = () => Promise.reject(new Error('not in the manifest'));
  for (const name of ['a.gltf', 'a.obj']) {
    await expect(loadMeshes(at(name), { resolve })).rejects.toThrow('not in the manifest');
  }
});

test('a packed model is whole elsewhere, and files of one name in different folders stay apart', async () => {
  const at = written({
    'in/hut.obj': OBJ,
    'in/looks/my 100%.mtl': MTL,
    'a.png': encodePng(RED),
    'in/a.png': encodePng(BLUE),
  });
  const { bytes, zipped } = await packModel(at('in/hut.obj'));
  expect(zipped).toBe(true);
  expect(Object.keys(unzipSync(bytes)).sort()).toEqual([
    'a.png',
    'model/a.png',
    'model/hut.obj',
    'model/looks/my 100%.mtl',
  ]);
  const again = await packModel(written({ 'hut.zip': bytes })('hut.zip'));
  expect(imagesOf(await loadMeshes(written({ 'hut.zip': again.bytes })('hut.zip')))).toEqual([RED, BLUE]);
});

test('a model that needs no other file is not zipped', async () => {
  const text = gltf(`data:application/octet-stream;base64,${Buffer.from(CORNERS).toString('base64')}`);
  expect(await packModel(written({ 'a.gltf': text })('a.gltf'))).toEqual({ bytes: strToU8(text), zipped: false });
});

test.each([
  [zipSync({ 'notes.txt': strToU8('') }), 'must hold one model, and this holds 0'],
  [zipSync({ 'a.obj': strToU8(OBJ), 'b.obj': strToU8(OBJ) }), 'holds 2'],
  [
    zipSync({ 'a.gltf': strToU8(gltf('a.bin')), '__MACOSX/._a.gltf': strToU8('') }),
    'it needs "a.bin", which is not in it',
  ],
  [zipSync({ 'a.obj': strToU8(OBJ) }).subarray(0, 40), 'could not be unzipped'],
])('a bad zip is refused with its cause (%#)', async (bytes, cause) => {
  // What lies beside a zip is not its own.
  const at = written({ 'a.zip': bytes, 'a.bin': CORNERS });
  await expect(loadMeshes(at('a.zip'))).rejects.toMatchObject({
    code: 'bad-input',
    message: expect.stringContaining(cause),
  });
});

test('a zip that claims over 1 GiB is refused before it is unpacked', async () => {
  // No deflated file is a thousandth of its size, so a smaller one would be refused as damaged.
  const random = seededRandom(1);
  const bytes = Buffer.from(zipSync({ 'a.obj': new Uint8Array(2 ** 21).map(() => 256 * random()) }));
  const SIZE_IN_DIRECTORY = 24;
  bytes.writeUInt32LE(2 ** 30 + 1, bytes.lastIndexOf('PK\x01\x02') + SIZE_IN_DIRECTORY);
  await expect(loadMeshes(written({ 'a.zip': bytes })('a.zip'))).rejects.toMatchObject({ code: 'limit' });
});

test("a style's resolver finds its base, its masks and what its models refer to", async () => {
  const tetrahedron = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4';
  const at = written({
    'style.json': JSON.stringify({ style: 'base.json', exclude: 'masks\\north.png' }),
    '1.json': JSON.stringify({ style: 'basalt', method: 'stack', depth: 1.5, rocks: ['rock.obj'] }),
    '2.png': encodePng(pixel(255, 255, 255)),
    '3.obj': `mtllib rock.mtl\nusemtl a\n${tetrahedron}`,
    '4.mtl': 'newmtl a\nPr 0.25',
  });
  const names = { 'base.json': '1.json', 'masks/north.png': '2.png', 'rock.obj': '3.obj', 'rock.mtl': '4.mtl' };
  const resolve = (path) => at(names[path]);
  const { exclude } = await resolveCliffSettings(at('style.json'), { resolve });
  expect(exclude).toBe(pathToFileURL(at('2.png')).href);
  expect(await loadCliffStyle(at('style.json'), { resolve })).toMatchObject({
    depth: 1.5,
    masks: { exclude: { values: new Uint8Array([1]) } },
    stacking: { materials: [{ roughness: 0.25 }] },
  });
});
