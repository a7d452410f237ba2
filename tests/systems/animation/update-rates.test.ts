import fc from 'fast-check';
import { vec3 } from 'gl-matrix';
import {
  Animator,
  Camera,
  ClipFinished,
  Collider,
  createApp,
  DirectionalLight,
  defineComponent,
  lookAt,
  ModelRoot,
  Parent,
  PointLight,
  ReflectionProbeVolume,
  Saved,
  Still,
  Transform,
  WorldMatrices,
  worldMatrixOf,
} from 'scarp';
import { animation, createClip, playClip } from 'scarp/animation';
import { createModel, findModelNode, loadModel, spawnModel } from 'scarp/models';
import { rendering } from 'scarp/render';
import { saveWorld } from 'scarp/saves';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { extentOf } from '../../../systems/animation/extent.js';
import { Reach } from '../../../systems/animation/reach.js';
import { rigOf } from '../../../systems/animation/rig.js';
import { savedGltf } from '../../assets/formats/files.js';
import { LEAN, leaningMesh, puppetGltf } from './puppet.js';

const FRAME = 1 / 60;
const BEHIND = [0, 0, 500];
const AHEAD = [0, 0, -10];
const TIP = 2;
let puppet = null;
beforeEach(async () => {
  puppet ??= await loadModel(savedGltf(puppetGltf()));
});

/** A camera at the origin looks along -Z, and a puppet leans. It has played for three frames. */
async function stage(position, { model = puppet, drawn = true, camera: hasCamera = true, ...options } = {}) {
  const plugins = [...(drawn ? [rendering({ driver: 'none', size: [640, 360], draw: 'none' })] : []), animation()];
  const app = await createApp({ plugins });
  onTestFinished(() => app.dispose());
  const { world } = app;
  const camera = world.spawn(Transform(), Camera({ active: hasCamera }));
  const root = spawnModel(world, model, { position });
  playClip(world, root, 'lean', options);
  const state = world.resource(WorldMatrices);
  const tip = world.columns(ModelRoot).nodes[root][model === puppet ? TIP : 0].entity;
  const isListed = (entity) => state.changed.subarray(0, state.changedCount).includes(entity);
  /** In how many of these frames the tip moved. */
  function run(frames) {
    let moves = 0;
    for (let frame = 0; frame < frames; frame++) {
      app.step(FRAME);
      if (isListed(tip)) moves++;
    }
    return moves;
  }
  /** How far along x an entity is drawn from where the clip has the tip now. */
  const error = (entity = tip) =>
    Math.abs(state.matrices[16 * entity + 12] - state.matrices[16 * root + 12] - LEAN.metres * time());
  const time = () => world.get(root, Animator).time;
  run(3);
  return { app, world, camera, root, tip, run, error, time, state };
}

test('an unseen model is not posed, but keeps its time, and ends its clip in the last pose', async () => {
  const { world, run, error, time } = await stage(BEHIND, { loop: false });
  const ends = world.reader(ClipFinished);
  expect(run(27)).toBe(0);
  expect(time()).toBeCloseTo(0.5);
  expect(run(40)).toBe(1);
  expect(ends.read()).toHaveLength(1);
  expect(error()).toBeLessThan(1e-6);
});

test('a model is posed in every frame when large, less often when small, and exactly when time stops', async () => {
  expect((await stage(AHEAD)).run(30)).toBe(30);
  const { app, run, error } = await stage([0, 0, -2000]);
  expect(run(28)).toBeGreaterThanOrEqual(4);
  expect(run(28)).toBeLessThanOrEqual(5);
  app.step(0);
  expect(error()).toBeLessThan(1e-6);
});

test.each([
  ['no renderer', { drawn: false }],
  ['no camera', { camera: false }],
  [
    'no skin',
    {
      model: createModel(
        [{ name: 'lift' }],
        [createClip('lean', [{ node: 0, property: 'position', times: [0, 1], values: [0, 0, 0, 2, 0, 0] }])],
      ),
    },
  ],
])('with %s, a model is posed in every frame', async (_, options) => {
  expect((await stage(BEHIND, options)).run(10)).toBe(10);
});

test.each([
  ['the camera cuts to it', ({ world, camera }) => world.set(camera, Transform, { position: [0, 0, 510] })],
  ['it is teleported', ({ world, root }) => world.set(root, Transform, { position: AHEAD })],
  ['it grows round the camera', ({ world, root }) => world.set(root, Transform, { scale: [400, 400, 400] })],
  [
    'a second camera shows it',
    ({ world }) => world.spawn(Transform({ position: [0, 0, 510] }), Camera({ viewport: [0, 0, 0.5, 0.5] })),
  ],
  [
    'an orthographic camera shows it',
    ({ world }) =>
      world.spawn(
        Transform({ position: [0, 0, 9000] }),
        Camera({ viewport: [0, 0, 1, 1], projection: 'orthographic', viewHeight: 10 }),
      ),
  ],
  ['a probe shows it', ({ world }) => world.spawn(Transform({ position: [0, 0, 495] }), ReflectionProbeVolume())],
  [
    'its shadow falls in view',
    ({ world }) => world.spawn(Transform({ rotation: lookAt(BEHIND, AHEAD) }), DirectionalLight()),
  ],
  [
    'a lamp casts its shadow into view',
    ({ world }) => world.spawn(Transform({ position: [0, 0, 510] }), PointLight({ range: 600 })),
  ],
  ['a light is put on a joint', ({ world, tip }) => world.add(tip, PointLight())],
  ['a collider is put on a joint', ({ world, tip }) => world.add(tip, Collider())],
  ["a game's component is put on a joint", ({ world, tip }) => world.add(tip, defineComponent('Hitbox', {})())],
  ['something is hung from a joint', ({ world, tip }) => world.spawn(Transform(), Parent({ entity: tip }))],
  ['the game takes a joint', ({ world, root }) => findModelNode(world, root, 'tip')],
  ['the game gets the list of joints', ({ world, root }) => world.get(root, ModelRoot)],
  ['the game takes the store of those lists', ({ world }) => world.store(ModelRoot)],
  ['the game writes to a joint', ({ world, tip }) => world.store(Transform).scale.fill(2, 3 * tip, 3 * tip + 3)],
  ['it asks for it', ({ world, root }) => world.set(root, Animator, { alwaysPosed: true })],
])('when %s, an unseen model is right in that frame and the next ones', async (_, act) => {
  const scene = await stage(BEHIND);
  const { app, world, root, tip, run, state, time } = scene;
  expect(run(20)).toBe(0);
  const remove = app.addSystem('update', 'act', () => {
    act(scene);
    remove();
  });
  for (let frame = 0; frame < 130; frame++) {
    expect(run(1)).toBe(1);
    const scale = world.get(root, Transform).scale[0];
    expect((state.matrices[16 * tip + 12] - state.matrices[16 * root + 12]) / scale).toBeCloseTo(
      LEAN.metres * time(),
      5,
    );
    expect(new Set(state.changed.subarray(0, state.changedCount)).size).toBe(state.changedCount);
  }
});

test('a joint has its present matrix as soon as the game takes it, and the renderer is told', async () => {
  const { world, root, run, error } = await stage(BEHIND);
  run(20);
  world.set(root, Animator, { speed: 0 });
  expect(error()).toBeGreaterThan(0.1);
  findModelNode(world, root, 'tip');
  expect(error()).toBeLessThan(1e-6);
  expect(run(3)).toBe(1);
});

test('a save holds the present pose of an unseen model, and leaves it at rest', async () => {
  const { world, root, tip, run, time } = await stage(BEHIND);
  world.add(root, Saved());
  run(20);
  await saveWorld(world);
  expect(world.columns(Transform).position[3 * tip]).toBeCloseTo(LEAN.metres * time(), 5);
  run(1);
  expect(run(10)).toBe(0);
});

test('a shadow that falls out of view, or a sun that casts none, keeps no model posed', async () => {
  const { world, run } = await stage(BEHIND);
  const sun = world.spawn(Transform({ rotation: lookAt([0, 1, 0], [0, 0, 0]) }), DirectionalLight());
  expect(run(10)).toBe(0);
  world.set(sun, Transform, { rotation: lookAt(BEHIND, AHEAD) });
  world.set(sun, DirectionalLight, { castShadow: false });
  expect(run(10)).toBe(0);
});

test.each([
  ['casts no shadow', [0, 0, 510], { range: 600, castShadow: false }],
  ['does not reach the view', [0, 0, 510], { range: 400 }],
  ['does not reach the model', [0, 0, 10], { range: 400 }],
  ['casts its shadow away from the view', [0, 0, 400], { range: 600 }],
])('a lamp that %s keeps no model posed', async (_, position, values) => {
  const { world, run } = await stage(BEHIND);
  world.spawn(Transform({ position }), PointLight(values));
  expect(run(10)).toBe(0);
});

test('a sword is in the hand from its first frame, and the model rests again once it is gone', async () => {
  const { world, tip, run, error } = await stage(BEHIND);
  run(20);
  const sword = world.spawn(Transform(), Parent({ entity: tip }));
  run(1);
  expect(error(sword)).toBeLessThan(1e-6);
  world.despawn(sword);
  run(130);
  expect(run(10)).toBe(0);
});

test('worldMatrixOf and get give an unseen joint as they would a seen one, in a cross-fade too', async () => {
  const [unseen, seen] = [await stage(BEHIND), await stage(BEHIND, { drawn: false })];
  for (const { world, root, run } of [unseen, seen]) {
    run(20);
    playClip(world, root, null, { fade: 0.5 });
  }
  for (const frames of [10, 40]) {
    for (const { run } of [unseen, seen]) run(frames);
    expect(worldMatrixOf(unseen.world, unseen.tip)).toEqual(worldMatrixOf(seen.world, seen.tip));
    for (const { run } of [unseen, seen]) run(2);
    expect(unseen.world.get(unseen.tip, Transform)).toEqual(seen.world.get(seen.tip, Transform));
  }
});

test('a model that loses its Animator unseen is left in the pose that it had reached', async () => {
  const { world, root, tip, run, time } = await stage(BEHIND);
  run(20);
  const reached = LEAN.metres * time();
  world.remove(root, Animator);
  expect(world.get(tip, Transform).position[0]).toBeCloseTo(reached, 5);
});

test('what a game overrules stays overruled when an unseen model is caught up', async () => {
  const { app, world, tip, run, error } = await stage(BEHIND);
  run(20);
  app.addSystem('late', 'stare', () => world.set(tip, Transform, { rotation: [0, 1, 0, 0] }), { after: ['animation'] });
  for (let frame = 0; frame < 130; frame++) {
    run(1);
    expect(world.get(tip, Transform).rotation).toEqual([0, 1, 0, 0]);
    expect(error()).toBeLessThan(1e-6);
  }
});

test('a clip refuses to move what is Still', async () => {
  const { app, world, tip } = await stage(AHEAD);
  const prop = spawnModel(world, puppet, { still: true });
  expect(() => playClip(world, prop, 'lean')).toThrow('Animator may move its entity, so that cannot be Still');
  world.add(tip, Still());
  expect(() => app.step()).toThrow('A clip moves the node "tip", so that cannot be Still');
});

test('the deformer does nothing for a pose that stays the same, though the model travels', async () => {
  const { nodes } = puppet;
  const parts = nodes[0].parts.map((part) => ({ ...part, deformation: { ...part.deformation, targets: [] } }));
  const { world, root, run } = await stage(AHEAD, {
    speed: 0,
    model: { ...puppet, nodes: nodes.with(0, { ...nodes[0], parts }) },
  });
  const measure = vi.spyOn(Reach.prototype, 'measure');
  onTestFinished(() => measure.mockRestore());
  world.set(root, Transform, { position: [1, 0, -10] });
  run(2);
  expect(measure).toHaveBeenCalledTimes(0);
  world.set(root, Animator, { time: 0.5 });
  run(2);
  expect(measure).toHaveBeenCalledTimes(1);

  const [hook, joint] = [world.spawn(Transform()), world.columns(ModelRoot).nodes[root][TIP]];
  world.set(joint, Parent, { entity: hook });
  run(2);
  measure.mockClear();
  world.set(hook, Transform, { position: [0, 1, 0] });
  run(2);
  expect(measure).toHaveBeenCalledTimes(1);
});

test("a model's extent holds its skinned and morphed vertices at every time", () => {
  const { radius } = extentOf(puppet, rigOf(puppet, []));
  const farthest = [0, 0.25, 0.5, 0.75, 1].map((time) => {
    const { positions } = leaningMesh(time);
    return Math.max(
      ...Array.from({ length: positions.length / 3 }, (_, at) => vec3.length(positions.subarray(3 * at))),
    );
  });
  expect(radius).toBeGreaterThanOrEqual(Math.max(...farthest));
  expect(radius).toBeLessThan(2 * Math.max(...farthest));
});

test("a model's extent holds a chain under any cubic clip", async () => {
  const app = await createApp({ plugins: [animation()] });
  const { world } = app;
  const values = fc.array(fc.integer({ min: -4, max: 4 }), { minLength: 18, maxLength: 18 });
  const geometry = leaningMesh(0);
  const property = fc.property(values, values, fc.double({ min: 0, max: 3, noNaN: true }), (scales, places, time) => {
    const track = (node, property, values) => ({ node, property, values, times: [0, 3], interpolation: 'cubic' });
    const clip = createClip('wild', [track('arm', 'scale', scales), track('hand', 'position', places)]);
    const model = createModel([{ name: 'arm' }, { name: 'hand', parent: 'arm', geometry }], [clip]);
    const root = spawnModel(world, model);
    playClip(world, root, 'wild', { time, loop: false });
    app.step(0);
    const matrix = worldMatrixOf(world, findModelNode(world, root, 'hand'));
    const corner = vec3.transformMat4([], [0.5, 0.5, 0.5], matrix);
    expect(vec3.length(corner)).toBeLessThanOrEqual(extentOf(model, rigOf(model, [])).radius + 1e-9);
    world.despawn(root);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});
