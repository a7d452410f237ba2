import { Animator, createApp, Mesh, MorphWeights, Transform, worldMatrixOf } from 'scarp';
import { animation, createClip, playClip } from 'scarp/animation';
import { createModel, findModelNode, loadModel, ModelRoot, spawnModel } from 'scarp/models';
import { openScene } from 'scarp/scenes';
import { expect, test } from 'vitest';
import { bytesOf, dataUri, savedGltf } from '../../assets/formats/files.js';
import { LEAN, puppetGltf } from './puppet.js';

const tipOf = (world, root) => world.get(findModelNode(world, root, 'tip'), Transform).position[0];

test("a file's clips move its joints and each copy's own weights, and one without a name goes by its number", async () => {
  const app = await createApp({ plugins: [animation()] });
  const { world } = app;
  const model = await loadModel(savedGltf(puppetGltf()));
  const roots = ['lean', '1'].map((clip) => {
    const root = spawnModel(world, model);
    playClip(world, root, clip, { time: 0.25 });
    return root;
  });
  app.step(0);
  expect(roots.map((root) => tipOf(world, root))).toEqual([LEAN.metres / 4, 0]);
  expect(roots.map((root) => world.get(findModelNode(world, root, 'cube'), MorphWeights).weights)).toEqual([
    [0.25],
    [0],
  ]);
});

test("a file's clip plays on another model whose nodes have the same names", async () => {
  const json = puppetGltf();
  json.animations = [{ ...json.animations[0], channels: json.animations[0].channels.slice(0, 2) }];
  const { clips } = await loadModel(savedGltf(json));
  const app = await createApp({ plugins: [animation()] });
  const root = spawnModel(app.world, createModel([{ name: 'tip' }, { name: 'other' }]));
  app.world.add(root, Animator({ clips, clip: 'lean', time: 0.5 }));
  app.step(0);
  expect(tipOf(app.world, root)).toBe(LEAN.metres / 2);
});

test("a skinned mesh is found by its name, and its node's pose and clips move only what is below that", async () => {
  const app = await createApp({ plugins: [animation()] });
  const { world } = app;
  const xOf = (entity) => worldMatrixOf(world, entity)[12];
  const json = puppetGltf();
  json.animations[0].channels.push({ sampler: 0, target: { node: 0, path: 'translation' } });
  const bare = spawnModel(world, await loadModel(savedGltf(json)));
  json.nodes[0].children = [json.nodes.push({ name: 'hat' }) - 1];
  const hatted = spawnModel(world, await loadModel(savedGltf(json)));
  for (const root of [bare, hatted]) playClip(world, root, 'lean', { time: 0.5 });
  app.step(0);
  expect(world.has(findModelNode(world, bare, 'cube'), Mesh)).toBe(true);
  expect(Array.from(world.query(Mesh), xOf)).toEqual([0, 0]);
  expect(xOf(findModelNode(world, hatted, 'hat'))).toBe(LEAN.metres / 2);
});

test("another file's clip moves a joint, and not the skinned mesh that has the same name", async () => {
  const app = await createApp({ plugins: [animation()] });
  const { world } = app;
  const json = puppetGltf();
  json.nodes[0].name = 'tip';
  const root = spawnModel(world, await loadModel(savedGltf(json)));
  const clips = [createClip('nod', [{ node: 'tip', property: 'position', times: [0], values: [3, 0, 0] }])];
  world.add(root, Animator({ clips, clip: 'nod' }));
  app.step(0);
  expect(world.get(root, ModelRoot).nodes.map((node) => world.get(node, Transform).position[0])).toEqual([0, 0, 3]);
});

test.each([
  [{}, ['lean', 0.05]],
  [{ clip: '1', time: 0.75 }, ['1', 0.75]],
])('a model as a scene with the options %j plays or holds a clip', async (options, expected) => {
  const scene = await openScene(savedGltf(puppetGltf()), options);
  const app = await createApp({ plugins: scene.plugins() });
  await scene.setup(app);
  app.step(0.05);
  const { clip, time } = app.world.get(app.world.query(Animator)[0], Animator);
  expect([clip, time]).toEqual(expected);
});

/** Puts other numbers in the place of an accessor's. */
const refill = (accessor, make) => (json) => {
  json.buffers[accessor].uri = dataUri(bytesOf(make(json.buffers[accessor].byteLength)));
};

test.each([
  [(json) => json.skins[0].joints.push(7), /skins.0.joints.2 must be <3/],
  [(json) => json.skins[0].joints.push(0), /fewer inverse bind matrices than joints/],
  [(json) => json.scenes[0].nodes.pop(), /a joint that is not in its scene/],
  [refill(5, (bytes) => new Uint8Array(bytes).fill(2)), /follows joint 2, which its skin lacks/],
  [refill(6, (bytes) => new Float32Array(bytes / 4).fill(-1)), /a weight below 0/],
  [(json) => json.accessors[7].count--, /morph target's POSITION is not 3 finite numbers/],
  [(json) => json.animations[0].samplers.pop(), /animations.0.channels.2.sampler must be <2/],
  [refill(9, () => new Float32Array([1, 0])), /model.gltf: .*node "tip" in clip "lean", the times .* never fall/],
  [(json) => Object.assign(json.animations[1].samplers[0], { output: 10 }), /one weight for each morph target/],
])('a bad skin, target or clip is refused with its cause (%#)', async (damage, cause) => {
  const json = puppetGltf();
  damage(json);
  await expect(loadModel(savedGltf(json))).rejects.toMatchObject({
    code: 'bad-input',
    message: expect.stringMatching(cause),
  });
});
