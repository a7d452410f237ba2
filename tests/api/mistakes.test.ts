// Each public way in refuses a newcomer's mistake by name.

import * as scarp from 'scarp';
import { animation, createClip, playClip } from 'scarp/animation';
import { bakeWorld } from 'scarp/bake';
import { cameras, pick } from 'scarp/camera';
import { cliffMask, cliffMaterials, dressMesh, dressTerrain, exportCliffs, loadCliffStyle } from 'scarp/cliffs';
import { inspectFile, loadHeightmap, loadMeshes, readHeightmap } from 'scarp/formats';
import { input, showTouchControls } from 'scarp/input';
import { createModel, loadModel, spawnModel } from 'scarp/models';
import { NavGrid, navigation, Pathfinder } from 'scarp/navigation';
import { physics } from 'scarp/physics';
import { formatHtml, record } from 'scarp/profile';
import { captureFrame, rendering } from 'scarp/render';
import { loadWorld, saveWorld } from 'scarp/saves';
import { openScene, profileScene } from 'scarp/scenes';
import { streaming } from 'scarp/streaming';
import { describeCanyon, generateTerrain, rockMaterial, terrainMaterial, waterMaterial } from 'scarp/terrain';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';

const { boxMesh, CliffPatch, createApp, InstancedMesh, Mesh, Terrain, Transform, World } = scarp;
const FIELD = generateTerrain({ size: 3 });
const MODEL = createModel([{ name: 'root' }]);
const grid = new NavGrid({ width: 2, height: 2 });

async function appWith(...plugins) {
  const app = await createApp({ plugins });
  onTestFinished(() => app.dispose());
  return app;
}

const CALLS = {
  ...Object.fromEntries(
    ['box', 'plane', 'sphere', 'capsule', 'cylinder'].map((name) => [name, Reflect.get(scarp, `${name}Mesh`)]),
  ),
  ...{ createApp, generateTerrain, describeCanyon, terrainMaterial, rockMaterial, waterMaterial, loadCliffStyle },
  ...Object.fromEntries(
    [rendering, streaming, navigation, physics, input].map((plugin) => [
      plugin.name,
      (options) => appWith(plugin(options)),
    ]),
  ),
  meshFromArrays: (options) => scarp.meshFromArrays({ positions: [], ...options }),
  defineComponent: (options) => scarp.defineComponent('A', {}, options),
  defineResource: (options) => scarp.defineResource('A', options),
  field: (options) => scarp.field.number(0, options),
  trackChanges: (options) => scarp.trackChanges(new World(), Transform, options),
  addSystem: async (options) => (await appWith()).addSystem('update', 'a', () => {}, options),
  settle: async (options) => (await appWith()).settle(options),
  record: async (options) => record(await appWith(), options),
  formatHtml: (options) => formatHtml(undefined, options),
  captureFrame: (options) => captureFrame(undefined, options),
  showTouchControls: (options) => showTouchControls(undefined, options),
  pick: (options) => pick(new World(), 1, { x: 0, y: 0 }, options),
  playClip: (options) => playClip(new World(), 1, null, options),
  createClip: (options) => createClip('a', [{ node: 0, property: 'weights', times: [0], values: [0], ...options }]),
  createModel: (options) => createModel([{ name: 'a', ...options }]),
  spawnModel: (options) => spawnModel(new World(), MODEL, options),
  loadModel: (options) => loadModel('a.glb', options),
  loadMeshes: (options) => loadMeshes('a.glb', options),
  loadHeightmap: (options) => loadHeightmap('a.png', options),
  readHeightmap: (options) => readHeightmap(new Uint8Array(8), { name: 'a.r16', ...options }),
  inspectFile: (options) => inspectFile('a.glb', options),
  cliffMask: (options) => cliffMask(FIELD, { layout: [], ...options }),
  cliffMaterials: async (options) => cliffMaterials(await loadCliffStyle(), options),
  dressTerrain: (options) => dressTerrain(FIELD, { layout: [], ...options }),
  dressMesh: (options) => dressMesh(boxMesh(), undefined, options),
  exportCliffs: (options) => exportCliffs(FIELD, undefined, options),
  bakeWorld: (options) => bakeWorld(FIELD, { out: scratchFolder(), ...options }),
  Pathfinder: (options) => new Pathfinder(grid, options),
  find: (options) => new Pathfinder(grid).find([0, 0], [1, 1], options),
  isWalkable: async (options) =>
    (await appWith(navigation({ grid, workers: 0 }))).world.resource(scarp.Navigation).isWalkable([0, 0, 0], options),
  raycast: async (options) =>
    (await appWith(physics())).world
      .resource(scarp.Physics)
      .raycast({ origin: [0, 0, 0], direction: [0, 1, 0] }, options),
  saveWorld: (options) => saveWorld(new World(), options),
  loadWorld: (options) => loadWorld(new World(), '', options),
  openScene: (options) => openScene('canyon', options),
  profileScene: (options) => profileScene(undefined, options),
};

test.each(Object.keys(CALLS))('%s refuses an option that it does not have', async (name) => {
  await expect(async () => CALLS[name]({ mistaken: 1 })).rejects.toThrow(/has no (option|field) "mistaken"/);
});

test.each([
  [Mesh({ material: { transparent: true } }), 'Mesh.material has no field "transparent"'],
  [Mesh({ material: { color: [1, 0, 0] } }), 'Did you mean "baseColor"?'],
  [Mesh({ material: { metalness: 1 } }), 'Did you mean "metallic"?'],
  [Mesh({ material: { baseColor: '#ff0000' } }), 'Mesh.material.baseColor must be [r, g, b] or [r, g, b, a]'],
  [Mesh({ material: { roughness: 50 } }), 'Mesh.material.roughness must be a number from 0 to 1, not 50.'],
  [Mesh({ material: { baseColorTexture: { image: 'a.png' } } }), 'Mesh.material.baseColorTexture.image must be'],
  [Mesh({ geometry: boxMesh }), /Mesh.geometry must be .* not a function/],
  [InstancedMesh({ shapes: [boxMesh()] }), 'InstancedMesh.shapes[0].levels must be'],
  [InstancedMesh({ instances: new Float32Array(16) }), 'a Float32Array of 14 numbers for each instance'],
  [Transform({ rotation: [0, 90, 0, 1] }), 'Transform.rotation must be a unit quaternion'],
  [Transform({ rotation: [0, 0.5, 0] }), 'Transform.rotation must be a unit quaternion'],
  [CliffPatch({ depth: 'banana' }), /CliffPatch.depth must be a number .* not "banana"/],
  [Terrain({ heightRange: ['1488', '2504'] }), /Terrain.heightRange must be .* not \["1488", "2504"\]/],
  [Terrain({ heightRange: [2504, 1488] }), 'the lower first'],
])('a bad value is refused at the spawn (%#)', (init, message) => {
  expect(() => new World().spawn(Transform(), init)).toThrow(message);
});

test.each([
  ['Terrain', 'streaming'],
  ['CliffPatch', 'streaming'],
  ['Water', 'streaming'],
  ['RigidBody', 'physics'],
  ['CharacterController', 'physics'],
  ['NavAgent', 'navigation'],
  ['Animator', 'animation'],
  ['FlyCamera', 'cameras'],
  ['OrbitCamera', 'cameras'],
  ['FollowCamera', 'cameras'],
  ['TopDownCamera', 'cameras'],
])('a frame with a %s and no %s() says so, until the entity goes', async (name, plugin) => {
  const app = await appWith();
  const entity = spawnModel(app.world, MODEL);
  app.world.add(entity, Reflect.get(scarp, name)());
  expect(() => app.step()).toThrow(`Nothing will act on ${name}: add the ${plugin}() plugin.`);
  app.world.despawn(entity);
  app.step();
});

test('a plugin may come after its entities, or be declared missing, and a server needs no renderer', async () => {
  const app = await appWith();
  const { Animator, Camera, FlyCamera, PointLight, RigidBody, Sky } = scarp;
  app.world.spawn(Transform(), Mesh({ geometry: boxMesh() }), PointLight(), Sky(), Camera(), FlyCamera(), RigidBody());
  app.world.add(spawnModel(app.world, MODEL), Animator());
  for (const plugin of [input(), cameras(), animation()]) await app.use(plugin);
  expect(() => app.step()).toThrow('physics()');
  app.allowMissingPlugin('physics');
  expect(() => app.step()).not.toThrow();
});
