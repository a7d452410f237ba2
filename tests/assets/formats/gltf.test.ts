import { Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import validator from 'gltf-validator';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { loadMeshes } from 'scarp/formats';
import { loadModel } from 'scarp/models';
import { expect, test } from 'vitest';
import { GltfWriter } from '../../../assets/formats/models/gltf-writer.js';
import { boxMesh } from '../../../assets/geometry/shapes.js';
import { dot, facetsOf } from '../../support/geometry.js';
import { bytesOf, dataUri, glb, gltf, png, saved, savedGltf, TRIANGLE } from './files.js';

const partOf = async (json, accessors) => (await loadMeshes(savedGltf(json, accessors)))[0];
const withPrimitive = (primitive, mesh = {}) => ({ meshes: [{ primitives: [primitive], ...mesh }] });
const near = (numbers) => numbers.map((number) => expect.closeTo(number, 5));
const QUARTER_TURN_ABOUT_Z = [0, 0, Math.SQRT1_2, Math.SQRT1_2];

test('meshes are flattened through their ancestors', async () => {
  const nodes = [
    { children: [1], translation: [10, 0, 0], rotation: QUARTER_TURN_ABOUT_Z },
    { name: 'leaf', mesh: 0, matrix: [2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 1, 0, 5, 1] },
  ];
  const { name, mesh, material } = await partOf({ nodes });
  expect([name, ...mesh.positions]).toEqual(['leaf', ...near([10, 1, 5, 10, 3, 5, 7, 1, 5])]);
  expect(material).toEqual({ metallic: 1, roughness: 1 });
});

test('a mirrored and stretched mesh still has normals square to its front', async () => {
  const slanted = ['VEC3', new Float32Array([1, 0, 0, 0, 1, 0, 0, 0, 1])];
  const [{ area, normals }] = facetsOf((await partOf({ nodes: [{ mesh: 0, scale: [-1, 5, 2] }] }, [slanted])).mesh);
  expect(dot(area, normals[0])).toBeCloseTo(Math.hypot(...area));
  expect(area.map(Math.sign)).toEqual([-1, 1, 1]);
});

test.each([
  ['strip', 5, [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0]],
  ['fan', 6, [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]],
])('a %s becomes triangles that face one way', async (_, mode, points) => {
  const { mesh } = await partOf(withPrimitive({ attributes: { POSITION: 0 }, mode }), [
    ['VEC3', new Float32Array(points)],
  ]);
  expect(facetsOf(mesh).map(({ area }) => area[2])).toEqual([0.5, 0.5]);
});

test('quantised, interleaved and sparse accessors become floats', async () => {
  const json = gltf(
    { ...withPrimitive({ attributes: { POSITION: 0, COLOR_0: 1 } }), extensionsRequired: ['KHR_mesh_quantization'] },
    [
      ['VEC3', new Int16Array([0, 0, 0, 99, 7, 0, 0, 99, 0, 7, 0, 99]), { count: 3 }],
      ['VEC3', new Uint8Array([255, 51, 0, 0, 0, 0, 0, 0, 0]), { normalized: true }],
      ['SCALAR', new Uint8Array([2])],
      ['VEC3', new Int16Array([0, -9, 0])],
    ],
  );
  json.bufferViews[0].byteStride = 8;
  json.accessors[0].sparse = { count: 1, indices: { bufferView: 2, componentType: 5121 }, values: { bufferView: 3 } };
  const { mesh } = await partOf(json);
  expect([...mesh.positions]).toEqual([0, 0, 0, 7, 0, 0, 0, -9, 0]);
  expect([...mesh.colors.subarray(0, 8)]).toEqual(near([1, 0.2, 0, 1, 0, 0, 0, 1]));
});

test('a material may read any two UV sets', async () => {
  const sets = [0, 1, 2, 3].map((set) => ['VEC2', new Float32Array(6).fill(set)]);
  const attributes = { POSITION: 0, TEXCOORD_0: 1, TEXCOORD_1: 2, TEXCOORD_2: 3, TEXCOORD_3: 4 };
  const moved = { index: 0, extensions: { KHR_texture_transform: { texCoord: 3 } } };
  const json = {
    ...withPrimitive({ attributes, material: 0 }),
    extensionsUsed: ['KHR_texture_transform'],
    images: [{ uri: dataUri(png({ rows: [[7]] })) }],
    textures: [{ source: 0 }],
    materials: [{ emissiveTexture: moved, occlusionTexture: { index: 0, texCoord: 1 } }],
  };
  const { mesh, material } = await partOf(json, [TRIANGLE, ...sets]);
  const setOf = ({ uvSet }) => [mesh.uvs, mesh.uvs2][uvSet][0];
  expect([material.emissiveTexture, material.occlusionTexture].map(setOf)).toEqual([3, 1]);
});

test('meshopt buffers are unpacked', async () => {
  await MeshoptEncoder.ready;
  const packed = MeshoptEncoder.encodeGltfBuffer(bytesOf(TRIANGLE[1]), 3, 12, 'ATTRIBUTES');
  const extension = { buffer: 0, byteLength: packed.length, byteStride: 12, count: 3, mode: 'ATTRIBUTES' };
  const { mesh } = await partOf({
    extensionsUsed: ['EXT_meshopt_compression'],
    extensionsRequired: ['EXT_meshopt_compression'],
    buffers: [
      { byteLength: packed.length, uri: dataUri(packed) },
      { byteLength: 36, extensions: { EXT_meshopt_compression: { fallback: true } } },
    ],
    bufferViews: [{ buffer: 1, byteLength: 36, extensions: { EXT_meshopt_compression: extension } }],
  });
  expect(mesh.positions).toEqual(TRIANGLE[1]);
});

test("a skinned mesh stands where its joints hold it, whatever its own node's pose", async () => {
  const json = {
    ...withPrimitive({ attributes: { POSITION: 0, JOINTS_0: 1, WEIGHTS_0: 2 }, indices: 4 }),
    scenes: [{ nodes: [0, 1] }],
    nodes: [{ mesh: 0, skin: 0, translation: [99, 0, 0] }, { children: [2] }, { translation: [0, 0, 6] }],
    skins: [{ joints: [1, 2], inverseBindMatrices: 3 }],
  };
  const lowered = (z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, z, 1];
  const { mesh } = await partOf(json, [
    TRIANGLE,
    ['VEC4', new Uint8Array([0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0])],
    ['VEC4', new Float32Array([1, 0, 0, 0, 0.5, 0.5, 0, 0, 0, 1, 0, 0])],
    ['MAT4', new Float32Array([...lowered(0), ...lowered(-2)])],
    ['SCALAR', new Uint8Array([1, 2, 0])],
  ]);
  expect([...mesh.positions]).toEqual([1, 0, 2, 0, 1, 4, 0, 0, 0]);
});

test('morph targets stand at their default weights', async () => {
  const json = withPrimitive({ attributes: { POSITION: 0 }, targets: [{ POSITION: 0 }] }, { weights: [0.5] });
  expect([...(await partOf(json)).mesh.positions]).toEqual([0, 0, 0, 1.5, 0, 0, 0, 1.5, 0]);
});

const TEXTURED = {
  extensionsUsed: ['KHR_texture_transform', 'KHR_materials_emissive_strength', 'KHR_materials_unlit'],
  images: [{ uri: dataUri(png({ rows: [[10]] })) }, { uri: dataUri(png({ rows: [[20]] })) }],
  samplers: [{ wrapS: 33071, wrapT: 33648, magFilter: 9728 }],
  textures: [{ source: 1, sampler: 0 }, { source: 0 }],
  materials: [
    {
      alphaMode: 'MASK',
      alphaCutoff: 0.25,
      doubleSided: true,
      emissiveFactor: [1, 0.5, 0],
      pbrMetallicRoughness: {
        baseColorFactor: [0.1, 0.2, 0.3, 0.4],
        roughnessFactor: 0.3,
        baseColorTexture: {
          index: 0,
          extensions: { KHR_texture_transform: { offset: [1, 2], rotation: 3, texCoord: 1 } },
        },
        metallicRoughnessTexture: { index: 1 },
      },
      normalTexture: { index: 1, scale: 2 },
      occlusionTexture: { index: 1, strength: 0.5, texCoord: 1 },
      emissiveTexture: { index: 0 },
      extensions: { KHR_materials_emissive_strength: { emissiveStrength: 8 }, KHR_materials_unlit: {} },
      extras: { lightmap: { index: 0, texCoord: 1, intensity: 3 } },
    },
  ],
};

test('a material keeps every factor, texture and sampler, and an image is decoded once', async () => {
  const { material } = await partOf(TEXTURED);
  const image = (code) => ({ data: new Uint8Array([code, code, code, 255]) });
  const sampler = { wrap: ['clamp-to-edge', 'mirror-repeat'], filter: 'nearest' };
  expect(material).toMatchObject({
    baseColor: [0.1, 0.2, 0.3, 0.4],
    metallic: 1,
    roughness: 0.3,
    emissive: [8, 4, 0],
    alphaMode: 'mask',
    alphaCutoff: 0.25,
    doubleSided: true,
    unlit: true,
    baseColorTexture: {
      image: image(20),
      uvSet: 1,
      ...sampler,
      transform: { offset: [1, 2], rotation: 3, scale: [1, 1] },
    },
    metallicRoughnessTexture: { image: image(10), uvSet: 0, wrap: ['repeat', 'repeat'], filter: 'linear' },
    normalTexture: { scale: 2 },
    occlusionTexture: { strength: 0.5, uvSet: 1 },
    lightmap: { image: image(20), uvSet: 1, intensity: 3, ...sampler },
  });
  expect(material.lightmap.image).toBe(material.emissiveTexture.image);
});

test('what the writer writes is valid, and reads back the same', async () => {
  const { lightmap: _, ...material } = (await partOf(TEXTURED)).material;
  const box = boxMesh();
  const mesh = { ...box, uvs2: box.uvs.toReversed(), colors: new Float32Array(96).fill(0.5) };
  const document = new Document();
  const writer = new GltfWriter(document);
  const written = document.createMesh().addPrimitive(writer.primitive(mesh, material));
  document
    .createScene()
    .addChild(document.createNode().setMesh(written.addPrimitive(writer.primitive(mesh, material))));
  const bytes = await new NodeIO().registerExtensions(ALL_EXTENSIONS).writeBinary(document);
  const { issues, info } = await validator.validateBytes(bytes);
  expect([issues.numErrors, info.materialCount, document.getRoot().listTextures().length]).toEqual([0, 1, 2]);
  const [part] = await loadMeshes(saved({ 'a.glb': bytes }));
  expect(part.material).toEqual(material);
  expect(facetsOf(part.mesh).map(({ corners }) => corners)).toEqual(facetsOf(mesh).map(({ corners }) => corners));
  expect([part.mesh.uvs2, part.mesh.colors]).toEqual([mesh.uvs2, mesh.colors]);
});

test('a glb and a glTF may refer to files beside them', async () => {
  const image = {
    materials: [{ emissiveTexture: { index: 0 } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'gr%C3%BCn 1.png' }],
  };
  const files = { 'grün 1.png': png({ rows: [[7]] }), 'a.bin': bytesOf(TRIANGLE[1]) };
  const binary = glb(gltf({ ...image, buffers: [{ byteLength: 36 }] }), files['a.bin']);
  const text = `\ufeff${JSON.stringify(gltf({ ...image, buffers: [{ byteLength: 36, uri: 'a.bin' }] }))}`;
  for (const path of [saved({ 'A.GLB': binary, ...files }), saved({ 'a.gltf': text, ...files })]) {
    const [{ mesh, material }] = await loadMeshes(path);
    expect([mesh.positions, material.emissiveTexture.image.data[0]]).toEqual([TRIANGLE[1], 7]);
  }
  await expect(loadMeshes(saved({ 'a.glb': binary.subarray(0, -1) }))).rejects.toThrow('cut off');
  const short = saved({ 'a.gltf': text, ...files, 'a.bin': Buffer.alloc(35) });
  await expect(loadMeshes(short)).rejects.toThrow('"a.bin" is cut off');
});

test('what is left out is named in a warning', async () => {
  const { warnings } = await loadModel(savedGltf({ extensionsUsed: ['ACME_glitter'] }));
  expect(warnings).toEqual([expect.stringMatching('ACME_glitter')]);
});

test.each([
  [{ extensionsRequired: ['ACME_glitter'] }, /model.gltf: it requires "ACME_glitter"/],
  [{ asset: { version: '1.0' } }, /glTF "1.0"/],
  [{ nodes: [{ mesh: 3 }] }, /nodes.0.mesh must be <1/],
  [{ nodes: [{ translation: [0, null, 0] }] }, /nodes.0.translation.1/],
  [{ nodes: [{ children: [1] }, { children: [0] }] }, /own ancestor/],
  [{ nodes: [{ children: [1, 1] }, {}] }, /two parents/],
  [{ asset: { version: '3.0' } }, /glTF "3.0"/],
  [{ asset: { version: '2.1', minVersion: '2.1' } }, /needs a reader of glTF "2.1"/],
  [{ accessors: [{ bufferView: 0, type: 'VEC3', componentType: 5126, count: 6 }] }, /accessor 0 runs past/],
  [{ accessors: [{ type: 'VEC3', componentType: 5126, count: 3e9 }] }, /more than the limit/],
  [{ buffers: [{ byteLength: 36, uri: 'gone.bin' }] }, /gone.bin: there is no such file/],
  [{ nodes: [{}] }, /no triangles/],
])('a bad file is refused with its cause (%#)', async (json, cause) => {
  await expect(partOf(json)).rejects.toThrow(cause);
});

test.each([{ version: '2.1' }, { version: '2.10', minVersion: '2.0' }])(
  'a later minor version is read (%o)',
  async (asset) => {
    expect([...(await partOf({ asset })).mesh.positions]).toEqual([...TRIANGLE[1]]);
  },
);

const LOST_IMAGE = { images: [{ uri: 'lost.png' }], textures: [{ source: 0 }] };
const withLostBuffer = (json) => {
  const whole = gltf(json, [TRIANGLE, TRIANGLE]);
  return { ...whole, buffers: whole.buffers.with(1, { byteLength: 36, uri: 'lost.bin' }) };
};
const TWO_MESHES = [0, 1].map((POSITION) => ({ primitives: [{ attributes: { POSITION } }] }));

test.each([
  ['an image of no texture', { images: [{ uri: 'lost.png' }, { uri: 'file://elsewhere/a.png' }, {}] }],
  ['a texture of no material', LOST_IMAGE],
  ['a material of no mesh', { ...LOST_IMAGE, materials: [{}, { normalTexture: { index: 0 } }] }],
  ['a texture of an ignored extension', { ...LOST_IMAGE, materials: [{ extensions: { X_coat: { index: 0 } } }] }],
  ['a buffer of no mesh', withLostBuffer({})],
  [
    "another scene's mesh",
    withLostBuffer({ meshes: TWO_MESHES, nodes: [{ mesh: 0 }, { mesh: 1 }], scenes: [{ nodes: [0] }, { nodes: [1] }] }),
  ],
])('a file that is missing, but is only for %s, is not needed', async (_, json) => {
  const { nodes, warnings } = await loadModel(savedGltf(json));
  expect([[...nodes[0].parts[0].mesh.positions], warnings]).toEqual([[...TRIANGLE[1]], []]);
});

test.each([
  ['lost.png', { ...LOST_IMAGE, materials: [{ normalTexture: { index: 0 } }] }],
  ['lost.png', { ...LOST_IMAGE, materials: [{ extras: { lightmap: { index: 0 } } }] }],
  ['lost.bin', withLostBuffer({ meshes: TWO_MESHES, nodes: [{ children: [1] }, { mesh: 1 }] })],
])('a missing %s that the scene shows fails the load', async (name, json) => {
  await expect(loadModel(savedGltf(json))).rejects.toThrow(`${name}: there is no such file`);
});

test('a texture whose only image is in an optional extension is left out', async () => {
  const { nodes, warnings } = await loadModel(
    savedGltf({ textures: [{}], materials: [{ normalTexture: { index: 0 } }] }),
  );
  expect([nodes[0].parts[0].material.normalTexture, warnings]).toEqual([undefined, [expect.stringMatching('no PNG')]]);
});

test.each(
  [
    true,
    null,
    3,
    'baked.png',
    [0],
    { uri: 'a.exr' },
    { index: 4 },
    { index: 0, scaleOffset: [1, 1, 0, 0] },
    { size: [1, -1, 1] },
  ].map((value) => [value]),
)("another tool's extras of %j are left out with a warning, and kept as data", async (value) => {
  const nodes = [{ name: 'Hall', mesh: 0, extras: { reflectionProbe: value } }];
  const model = await loadModel(savedGltf({ ...LOST_IMAGE, nodes, materials: [{ extras: { lightmap: value } }] }));
  const [{ probe, extras, parts }] = model.nodes;
  expect([probe, parts[0].material.lightmap, extras]).toEqual([undefined, undefined, { reflectionProbe: value }]);
  expect(model.warnings).toEqual([
    expect.stringMatching('lightmap'),
    expect.stringMatching('reflectionProbe of node "Hall"'),
  ]);
});
