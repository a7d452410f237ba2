import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import validator from 'gltf-validator';
import { sphereMesh } from 'scarp';
import { optimizeModel } from 'scarp/bake';
import { encodePng } from 'scarp/formats';
import { loadModel } from 'scarp/models';
import { expect, test } from 'vitest';
import { coarserLevels } from '../../assets/geometry/levels.js';
import { gltf, saved, savedGltf, TRIANGLE } from '../assets/formats/files.js';
import { flag } from '../assets/formats/packed.js';
import { scarp } from '../support/cli.js';

const BALL = sphereMesh({ segments: 64 });

function savedBall() {
  const pointer = { KHR_animation_pointer: { pointer: '/materials/0/pbrMetallicRoughness/roughnessFactor' } };
  const json = {
    extensionsUsed: ['KHR_animation_pointer', 'KHR_materials_clearcoat', 'ACME_glitter'],
    images: [{ uri: 'odd.png' }, { uri: 'flag.png' }, { uri: 'light.png' }],
    textures: [{ source: 2 }, { source: 0 }, { source: 1 }],
    materials: [
      {
        pbrMetallicRoughness: { baseColorTexture: { index: 2 } },
        occlusionTexture: { index: 1 },
        extensions: { KHR_materials_clearcoat: { clearcoatFactor: 1 } },
        extras: { lightmap: { index: 0, texCoord: 0, intensity: 3 } },
      },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, indices: 3, material: 0 }] }],
    animations: [
      {
        samplers: [{ input: 4, output: 5 }],
        channels: [{ sampler: 0, target: { path: 'pointer', extensions: pointer } }],
      },
    ],
  };
  const accessors = [
    ['VEC3', BALL.positions],
    ['VEC3', BALL.normals],
    ['VEC2', BALL.uvs],
    ['SCALAR', BALL.indices],
    ['SCALAR', Float32Array.of(0, 1)],
    ['SCALAR', Float32Array.of(0, 1)],
  ];
  const images = { 'odd.png': flag(6), 'flag.png': flag(32), 'light.png': flag(16) };
  const files = Object.entries(images).map(([name, image]) => [name, encodePng(image)]);
  return saved({ 'ball.gltf': JSON.stringify(gltf(json, accessors)), ...Object.fromEntries(files) });
}

test('a packed model is valid and smaller, keeps all that Scarp reads, and holds its levels, even when packed twice', async () => {
  const source = savedBall();
  const [once, twice] = ['once.glb', 'twice.glb'].map((name) => join(dirname(source), name));
  const { stdout, stderr } = await scarp('pack', source, '--out', once, '--json');
  const { bytesBefore, bytesAfter } = JSON.parse(stdout);
  expect(bytesAfter).toBe(readFileSync(once).length);
  expect(bytesAfter).toBeLessThan(bytesBefore / 3);
  expect(stderr).toMatch(/ACME_glitter.*left out.*odd.png.*kept as it is/s);
  expect((await scarp('pack', once, '--out', twice)).stdout).toMatch(/kB before, .* kB after/);

  for (const path of [once, twice]) {
    const { issues, info } = await validator.validateBytes(new Uint8Array(readFileSync(path)));
    expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
    expect(info.extensionsRequired).toEqual(expect.arrayContaining(['EXT_meshopt_compression', 'KHR_texture_basisu']));
    const { nodes, clips, warnings, bounds } = await loadModel(path);
    const { mesh, material } = nodes[0].parts[0];
    expect([warnings, mesh.indices.length, bounds.max]).toEqual([[], BALL.indices.length, [0.5, 0.5, 0.5]]);
    expect(material).toMatchObject({
      baseColorTexture: { image: { width: 32 } },
      occlusionTexture: { image: { width: 6 } },
      lightmap: { image: { width: 16 }, intensity: 3 },
      physical: { clearcoat: 1 },
    });
    expect(clips[0].settings).toMatchObject([{ path: 'roughness' }]);
    expect(coarserLevels.get(mesh).known.length).toBeGreaterThan(1);
  }
});

async function packed(path) {
  const { bytes, warnings } = await optimizeModel(path);
  return { model: await loadModel(saved({ 'packed.glb': bytes })), warnings };
}

test('a long path, and the slopes of a cubic rotation, are packed as they are', async () => {
  const samplers = [
    { input: 1, output: 2, interpolation: 'CUBICSPLINE' },
    { input: 1, output: 3 },
  ];
  const channels = ['rotation', 'translation'].map((path, sampler) => ({ sampler, target: { node: 0, path } }));
  const path = savedGltf({ animations: [{ samplers, channels }] }, [
    TRIANGLE,
    ['SCALAR', Float32Array.of(0, 1)],
    ['VEC4', Float32Array.of(0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0)],
    ['VEC3', Float32Array.of(0, 0, 0, 0.123, 5000.3, 1.37)],
  ]);
  expect((await packed(path)).model.clips).toEqual((await loadModel(path)).clips);
});

test('an image that is not shown may be missing', async () => {
  const materials = [{}, { emissiveTexture: { index: 0 } }];
  const { model, warnings } = await packed(
    savedGltf({ materials, images: [{ uri: 'gone.png' }], textures: [{ source: 0 }] }),
  );
  expect([model.bounds.max, warnings]).toEqual([[1, 1, 0], [expect.stringContaining('gone.png')]]);
});

test('an OBJ is packed, a bad file gets its usual message, and the input is never replaced', async () => {
  const obj = saved({ 'a.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3', 'bad.glb': 'glTF' });
  const [out, bad] = ['a.glb', 'bad.glb'].map((name) => join(dirname(obj), name));
  expect((await scarp('pack', obj, '--out', out)).status).toBe(0);
  expect((await loadModel(out)).bounds.max).toEqual([1, 1, 0]);
  expect(await scarp('pack', bad, '--out', out)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('cut off'),
  });
  expect(await scarp('pack', out, '--out', out)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('also an input'),
  });
});
