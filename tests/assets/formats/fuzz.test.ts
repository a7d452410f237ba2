import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { ScarpError, World } from 'scarp';
import { decodeHdr, readHeightmap } from 'scarp/formats';
import { loadModel, spawnModel } from 'scarp/models';
import { expect, test } from 'vitest';
import { bytesOf, dataUri, glb, gltf, hdr, png, saved, TRIANGLE } from './files.js';

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 7), numRuns: Number(process.env.FUZZ_RUNS ?? 200) };
const SCRAPS = ['', '-', '.', ',', '\n', ' ', '/', '\\', '0', '99999', '1e999', 'nan', '\0', '\xff\xff\xff\x7f'];

/** A file with a few stretches overwritten, dropped or put in. */
function damageTo(original) {
  const scrap = fc.oneof(
    fc.constantFrom(...SCRAPS).map((text) => Buffer.from(text, 'latin1')),
    fc.uint8Array({ maxLength: 3 }),
  );
  const edit = fc.tuple(fc.noBias(fc.nat(original.length)), scrap, fc.constantFrom('same', 'same', 0, 1, 9, 1e6));
  const apply = (bytes, [at, added, dropped]) =>
    Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + (dropped === 'same' ? added.length : dropped))]);
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => edits.reduce(apply, Buffer.from(original)));
}

/** `use` checks what it reads. Both ends must be seen, or the damage is too light or too heavy to show anything. */
async function fuzz(inputs, use) {
  const ends = new Set();
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await use(input);
      ends.add('read');
    } catch (error) {
      if (!(error instanceof ScarpError && ['bad-input', 'limit'].includes(error.code))) throw error;
      ends.add('refused');
    }
  });
  await fc.assert(property, RUNS);
  expect(ends).toEqual(new Set(['read', 'refused']));
}

const tiff = (name) => [`${name}.tif`, readFileSync(new URL(`../../fixtures/geotiff/${name}.tif`, import.meta.url))];

test.each([
  [
    'a.asc',
    Buffer.from('ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 5\nNODATA_value -1\n1.5 2e2 -1\n-4 5 6\n'),
  ],
  [
    'a.png',
    png({
      colorType: 3,
      depth: 2,
      rows: [
        [0, 1],
        [1, 0],
      ],
      palette: [0, 0, 0, 9, 9, 9],
    }),
  ],
  ['a.r16', Buffer.alloc(32, 5)],
  ['a.r32', Buffer.alloc(64, 66)],
  ['N10E010.hgt', Buffer.alloc(32, 5)],
  ...['float32-tiled-deflate', 'int16-lzw', 'int16-big-endian', 'degrees', 'plain-rgb'].map(tiff),
])('a damaged %s gives a sound field or a refusal', (name, original) =>
  fuzz(damageTo(original), async (bytes) => {
    const { width, height, cellSize, heights } = await readHeightmap(bytes, { name });
    expect(heights.length).toBe(width * height);
    expect(cellSize.every((metres) => metres > 0 && metres < Infinity)).toBe(true);
    expect(heights.includes(Infinity) || heights.includes(-Infinity)).toBe(false);
  }),
);

test('a damaged HDR gives finite radiance or a refusal', () =>
  fuzz(damageTo(hdr('EXPOSURE=0.5\n')), (bytes) => expect(decodeHdr(bytes).data.every(Number.isFinite)).toBe(true)));

const ONE_OF_EACH = gltf({
  extensionsUsed: ['KHR_lights_punctual', 'EXT_mesh_gpu_instancing'],
  extensions: { KHR_lights_punctual: { lights: [{ type: 'spot', intensity: 2, spot: { outerConeAngle: 1 } }] } },
  nodes: [
    { mesh: 0, children: [1, 2], rotation: [0, 0, 0, 1], extras: { reflectionProbe: { size: [1, 1, 1], blend: 1 } } },
    { camera: 0, scale: [1, 2, 3], extensions: { KHR_lights_punctual: { light: 0 } } },
    { mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 0 } } } },
  ],
  cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 1 } }],
  materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, extras: { lightmap: { index: 0 } } }],
  textures: [{ source: 0 }],
  images: [{ uri: dataUri(png({ rows: [[1]] })) }],
});
const FILES = {
  'a.obj':
    'mtllib a.mtl\nv 0 0 0\nv 4 0 0 1 0 0\nv 1 1 0\nv 0 4 0\nvt 0 1\nvn 0 0 1\nusemtl A\ns 1\nf 1/1 2/1/1 -2 4\n',
  'a.mtl': 'newmtl A\nKd 0.5 0.5 0.5\nNs 10\nd 1\nmap_Kd -s 1 1 1 a.png\n',
  'a.glb': glb({ ...ONE_OF_EACH, buffers: [{ byteLength: 36 }] }, bytesOf(TRIANGLE[1])),
};

async function spawnSoundModel(path) {
  const model = await loadModel(path, { reload: true });
  spawnModel(new World(), model);
  for (const { mesh } of model.nodes.flatMap((node) => node.parts)) {
    expect([...mesh.positions, ...mesh.normals].every(Number.isFinite)).toBe(true);
    expect(mesh.indices.every((index) => 3 * index < mesh.positions.length)).toBe(true);
  }
}

test.each(Object.keys(FILES))('a damaged %s gives a model that spawns, or a refusal', (name) => {
  const folder = dirname(saved(FILES));
  return fuzz(damageTo(FILES[name]), (bytes) => {
    writeFileSync(join(folder, name), bytes);
    return spawnSoundModel(join(folder, name.replace('mtl', 'obj')));
  });
});

test('a glTF with any one value replaced gives a model that spawns, or a refusal', () => {
  const path = saved({ 'a.gltf': '' });
  let values = 0;
  JSON.stringify(ONE_OF_EACH, (_, value) => (++values ? value : null));
  const wrong = fc.constantFrom(undefined, null, -1, 0, 0.5, 7, 4e9, 1e300, '', 'x', [], {}, [null], true);
  return fuzz(fc.noBias(fc.tuple(fc.integer({ min: 1, max: values }), wrong)), ([chosen, replacement]) => {
    let at = 0;
    writeFileSync(path, JSON.stringify(ONE_OF_EACH, (_, value) => (++at === chosen ? replacement : value)) ?? '');
    return spawnSoundModel(path);
  });
});
