import { Animator, Camera, createApp, Mesh, SpotLight, Transform } from 'scarp';
import { animation, createClip, playClip } from 'scarp/animation';
import { createModel, loadModel, spawnModel } from 'scarp/models';
import { expect, onTestFinished, test } from 'vitest';
import { dataUri, png, savedGltf, TRIANGLE } from '../../assets/formats/files.js';

async function openApp() {
  const app = await createApp({ plugins: [animation()] });
  onTestFinished(() => app.dispose());
  return app;
}

/** Loads a model whose clip moves each pointer between two values in one second. */
function load(moves, extensions = {}) {
  const entries = Object.entries(moves);
  const typeOf = (values) => ['SCALAR', 'VEC2', 'VEC3', 'VEC4'][values.length / 2 - 1];
  const outputs = entries.map(([, values]) => [typeOf(values), Float32Array.from(values)]);
  const primitive = (material) => ({ attributes: { POSITION: 0 }, material });
  const json = {
    extensionsUsed: ['KHR_animation_pointer', 'KHR_lights_punctual'],
    extensionsRequired: ['KHR_animation_pointer'],
    extensions: { KHR_lights_punctual: { lights: [{ type: 'spot', spot: {} }] } },
    images: [{ uri: dataUri(png({ rows: [[7]] })) }],
    textures: [{ source: 0 }],
    materials: [
      { name: 'moved', emissiveFactor: [1, 0.5, 0], emissiveTexture: { index: 0 }, extensions },
      { name: 'left' },
    ],
    meshes: [{ primitives: [primitive(0), primitive(1), primitive(0)] }],
    cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }],
    scenes: [{ nodes: [0, 1] }],
    nodes: [{ mesh: 0 }, { camera: 0, extensions: { KHR_lights_punctual: { light: 0 } } }],
    animations: [
      {
        name: 'go',
        samplers: entries.map((_, at) => ({ input: 1, output: 2 + at })),
        channels: entries.map(([pointer], sampler) => ({
          sampler,
          target: { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } },
        })),
      },
    ],
  };
  return loadModel(savedGltf(json, [TRIANGLE, ['SCALAR', Float32Array.of(0, 1)], ...outputs]));
}

async function playHalfway(moves, extensions) {
  const model = await load(moves, extensions);
  const app = await openApp();
  const { world } = app;
  const root = spawnModel(world, model);
  playClip(world, root, 'go', { time: 0.5, speed: 0 });
  app.step();
  const materials = () => [...world.query(Mesh)].map((entity) => world.get(entity, Mesh).material);
  return { app, world, model, root, materials };
}

test('a clip moves a material on every part that has it, and leaves the model and other copies alone', async () => {
  const { app, world, model, root, materials } = await playHalfway({
    '/materials/0/pbrMetallicRoughness/baseColorFactor': [1, 0, 0, 1, 0, 0, 1, 1],
    '/materials/0/pbrMetallicRoughness/roughnessFactor': [0, 4],
    '/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset': [0, 0, 1, 2],
    '/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength': [0, 8],
    '/materials/0/extensions/KHR_materials_transmission/transmissionFactor': [0, 1],
  });
  expect([model.warnings, model.clips[0].duration]).toEqual([[], 1]);
  const [first, left, last] = materials();
  expect(first).toMatchObject({
    baseColor: [0.5, 0, 0.5, 1],
    roughness: 1,
    emissive: [4, 2, 0],
    emissiveTexture: { transform: { offset: [0.5, 1] } },
    physical: { transmission: 0.5 },
  });
  expect(last).toBe(first);
  expect(left).toBe(model.nodes[0].parts[1].material);
  expect(model.nodes[0].parts[0].material.baseColor).toEqual([1, 1, 1, 1]);
  app.step();
  expect(materials()[0]).toBe(first);
  playClip(world, root, null, { fade: 0 });
  app.step();
  expect(materials()[0]).toMatchObject({
    baseColor: [1, 1, 1, 1],
    emissive: [1, 0.5, 0],
    physical: { transmission: 0 },
  });
});

test('an emissive colour and its strength multiply', async () => {
  const { materials } = await playHalfway({
    '/materials/0/emissiveFactor': [0, 0, 0, 0, 1, 0],
    '/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength': [0, 8],
  });
  expect(materials()[0].emissive).toEqual([0, 2, 0]);
});

test('a clip moves a specular-glossiness material', async () => {
  const name = 'KHR_materials_pbrSpecularGlossiness';
  const moves = {
    [`/materials/0/extensions/${name}/diffuseFactor`]: [1, 0, 0, 1, 0, 0, 1, 1],
    [`/materials/0/extensions/${name}/specularFactor`]: [0, 0, 0, 0, 1, 0],
    [`/materials/0/extensions/${name}/diffuseTexture/extensions/KHR_texture_transform/offset`]: [0, 0, 1, 2],
  };
  const { materials } = await playHalfway(moves, { [name]: { diffuseTexture: { index: 0 } } });
  expect(materials()[0]).toMatchObject({
    baseColor: [0.5, 0, 0.5, 1],
    baseColorTexture: { transform: { offset: [0.5, 1] } },
    physical: { specularColor: [0, 0.5, 0] },
  });
});

test('a clip moves a light, a camera and a node', async () => {
  const { world } = await playHalfway({
    '/extensions/KHR_lights_punctual/lights/0/intensity': [10, 20],
    '/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle': [0, Math.PI / 3],
    '/cameras/0/perspective/yfov': [0, Math.PI / 2],
    '/nodes/1/translation': [0, 0, 0, 2, 4, 6],
  });
  const [entity] = world.query(SpotLight);
  expect(world.get(entity, SpotLight)).toMatchObject({ intensity: 15, outerAngle: expect.closeTo(30, 3) });
  expect(world.get(entity, Camera).fieldOfView).toBeCloseTo(45, 3);
  expect(world.get(entity, Transform).position).toEqual([1, 2, 3]);
});

test('a clip shows and hides the meshes and lights at and below a node', async () => {
  const flag = (visible) => ({ KHR_node_visibility: { visible } });
  const channel = (pointer, sampler) => ({
    sampler,
    target: { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } },
  });
  const json = {
    extensionsUsed: ['KHR_animation_pointer', 'KHR_lights_punctual', 'KHR_node_visibility'],
    extensions: { KHR_lights_punctual: { lights: [{ type: 'spot', spot: {} }] } },
    scenes: [{ nodes: [0] }],
    nodes: [
      { mesh: 0, extensions: flag(false), children: [1, 2] },
      { mesh: 0, extensions: { KHR_lights_punctual: { light: 0 } } },
      { mesh: 0, extensions: flag(false) },
    ],
    animations: [
      {
        name: 'blink',
        samplers: [
          { input: 1, output: 2, interpolation: 'STEP' },
          { input: 1, output: 1 },
        ],
        channels: [
          '/nodes/0/extensions/KHR_node_visibility/visible',
          '/extensions/KHR_lights_punctual/lights/0/intensity',
        ].map(channel),
      },
    ],
  };
  const keys = [
    ['SCALAR', Float32Array.of(0, 1, 2, 3)],
    ['SCALAR', Uint8Array.of(0, 255, 0, 0)],
  ];
  const model = await loadModel(savedGltf(json, [TRIANGLE, ...keys]));
  const app = await openApp();
  const { world } = app;
  const root = spawnModel(world, model);
  const at = (time) => {
    playClip(world, root, 'blink', { time, speed: 0, fade: 0 });
    app.step();
    const [light] = world.query(SpotLight);
    return [
      ...[...world.query(Mesh)].map((mesh) => world.get(mesh, Mesh).visible),
      world.get(light, SpotLight).intensity,
    ];
  };
  expect(model.warnings).toEqual([]);
  expect([0.5, 1.5, 2.5].map(at)).toEqual([
    [false, false, false, 0],
    [true, true, false, 1.5],
    [false, false, false, 0],
  ]);
});

test('what has no value to move is left out by name, and a value of the wrong size is refused', async () => {
  const pointers = [
    '/materials/1/normalTexture/scale',
    '/cameras/0/perspective/aspectRatio',
    '/materials/0/extensions/KHR_materials_volume_scatter/scatterAnisotropy',
    '/materials/0/__proto__/x',
  ];
  const { warnings } = await load(Object.fromEntries(pointers.map((pointer) => [pointer, [0, 1]])));
  expect(warnings).toEqual(pointers.map((pointer) => expect.stringContaining(pointer)));
  await expect(load({ '/materials/0/emissiveFactor': [0, 1] })).rejects.toThrow('wrong size of value');
});

test('a borrowed clip with a bone that the model lacks plays the rest', async () => {
  const app = await openApp();
  const { world } = app;
  const keys = { property: 'position', times: [0, 1], values: [0, 0, 0, 4, 0, 0] };
  const clips = [
    createClip('wag', [
      { node: 'tail', ...keys },
      { node: 'hips', ...keys },
    ]),
  ];
  const root = spawnModel(world, createModel([{ name: 'hips' }, { name: 'head', parent: 'hips' }]));
  world.add(root, Animator({ clips }));
  playClip(world, root, 'wag', { time: 0.5, speed: 0 });
  app.step();
  expect([...world.query(Transform)].map((entity) => world.get(entity, Transform).position[0])).toEqual([0, 2, 0]);
});
