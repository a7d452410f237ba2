import { createApp, Mesh } from 'scarp';
import { loadMeshes } from 'scarp/formats';
import { loadModel, selectVariant, spawnModel } from 'scarp/models';
import { loadWorld, saveWorld } from 'scarp/saves';
import { expect, test } from 'vitest';
import { dataUri, png, savedGltf } from './files.js';

const TEXTURED = { images: [{ uri: dataUri(png({ rows: [[7]] })) }], textures: [{ source: 0 }] };
const primitive = (more = {}) => ({ attributes: { POSITION: 0 }, material: 0, ...more });

async function read(extensions) {
  const names = Object.keys(extensions);
  const json = { ...TEXTURED, meshes: [{ primitives: [primitive()] }], materials: [{ extensions }] };
  const model = await loadModel(savedGltf({ ...json, extensionsUsed: names, extensionsRequired: names }));
  expect(model.warnings).toEqual([]);
  return model.nodes[0].parts[0].material;
}

test('material extensions become physical properties, with their textures, and within their ranges', async () => {
  const moved = { KHR_texture_transform: { scale: [2, 3], texCoord: 1 } };
  const { physical } = await read({
    KHR_materials_transmission: { transmissionFactor: 1.2, transmissionTexture: { index: 0, extensions: moved } },
    KHR_materials_volume: { thicknessFactor: 2, attenuationDistance: 0, attenuationColor: [1, -1, 0] },
    KHR_materials_clearcoat: { clearcoatFactor: 0.5, clearcoatNormalTexture: { index: 0, scale: 3 } },
    KHR_materials_anisotropy: { anisotropyStrength: 0.4, anisotropyRotation: 1 },
    KHR_materials_iridescence: { iridescenceFactor: 1, iridescenceThicknessMaximum: 900 },
    KHR_materials_ior: { ior: 0.5 },
  });
  expect(physical).toMatchObject({
    transmission: 1,
    transmissionTexture: { uvSet: 1, transform: { offset: [0, 0], scale: [2, 3] }, image: { width: 1 } },
    thickness: 2,
    attenuationDistance: Infinity,
    attenuationColor: [1, 0, 0],
    clearcoat: 0.5,
    clearcoatNormalTexture: { scale: 3 },
    anisotropy: 0.4,
    iridescenceThickness: [100, 900],
    ior: 1,
  });
});

test('those that change nothing leave a plain material', async () => {
  const idle = {
    KHR_materials_specular: {},
    KHR_materials_ior: { ior: 1.5 },
    KHR_materials_clearcoat: { clearcoatFactor: 0 },
  };
  expect(await read(idle)).not.toHaveProperty('physical');
});

test('one that Scarp lacks never refuses a file', async () => {
  const names = ['KHR_materials_volume_scatter'];
  const { warnings } = await loadModel(savedGltf({ extensionsUsed: names, extensionsRequired: names }));
  expect(warnings).toEqual([expect.stringContaining(names[0])]);
});

test('specular-glossiness takes the place of metal-rough', async () => {
  const given = {
    diffuseFactor: [1, 0, 0, 1],
    glossinessFactor: 0.75,
    diffuseTexture: { index: 0 },
    specularGlossinessTexture: { index: 0 },
  };
  expect(await read({ KHR_materials_pbrSpecularGlossiness: given })).toMatchObject({
    baseColor: [1, 0, 0, 1],
    metallic: 0,
    roughness: 0.25,
    baseColorTexture: {},
    physical: { ior: 0, specularColor: [1, 1, 1], specularColorTexture: {}, glossinessTexture: {} },
  });
});

test.each([{ sheenColorFactor: 'red' }, { sheenColorTexture: { index: 4 } }])(
  '%j is refused by name',
  async (sheen) => {
    await expect(read({ KHR_materials_sheen: sheen })).rejects.toThrow(`KHR_materials_sheen.${Object.keys(sheen)}`);
  },
);

test('a variant changes every part that has one, also after a save', async () => {
  const mapped = (material) => ({
    extensions: { KHR_materials_variants: { mappings: [{ material, variants: [1] }] } },
  });
  const path = savedGltf({
    ...TEXTURED,
    extensionsUsed: ['KHR_materials_variants'],
    extensions: { KHR_materials_variants: { variants: [{ name: 'plain' }, { name: 'gilt' }] } },
    meshes: [{ primitives: [primitive(mapped(1)), primitive(), primitive(mapped(2))] }],
    materials: [{ name: 'a' }, { name: 'b' }, { name: 'c', emissiveTexture: { index: 0 } }],
  });
  const model = await loadModel(path);
  const app = await createApp();
  const { world } = app;
  const materials = () => [...world.query(Mesh)].map((entity) => world.get(entity, Mesh).material);
  const names = () =>
    materials()
      .map(({ name }) => name)
      .sort();
  const root = spawnModel(world, model);
  expect(model.variants).toEqual(['plain', 'gilt']);
  selectVariant(world, root, 'gilt');
  expect(names()).toEqual(['a', 'b', 'c']);
  const before = materials();
  loadWorld(world, saveWorld(world));
  for (const material of materials()) expect(before).toContain(material);
  const loaded = [...world.query(Mesh)].find((entity) =>
    world.componentsOf(entity).some(({ name }) => name === 'ModelRoot'),
  );
  selectVariant(world, loaded, 'plain');
  expect(names()).toEqual(['a', 'a', 'a']);
  expect(() => selectVariant(world, loaded, 'gold')).toThrow('plain, gilt');
  await app.dispose();
});

test.each([
  [0, 'points', [0, 1, 2]],
  [2, 'lines', [0, 1, 1, 2, 2, 0]],
  [3, 'lines', [0, 1, 1, 2]],
])('mode %d is drawn as %s, unlit, and is no surface', async (mode, topology, ends) => {
  const path = savedGltf({ meshes: [{ primitives: [primitive({ mode })] }], materials: [{}] });
  const { nodes, warnings } = await loadModel(path);
  const { mesh, material } = nodes[0].parts[0];
  expect([mesh.topology, material.unlit, warnings]).toEqual([topology, true, []]);
  expect([...mesh.indices].filter((_, at) => at % 3 === 0)).toEqual(ends);
  await expect(loadMeshes(path)).rejects.toThrow('no triangles');
});
