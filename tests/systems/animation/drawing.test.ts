import {
  Animator,
  Deformable,
  DirectionalLight,
  lookAt,
  Mesh,
  MorphWeights,
  ReflectionProbeVolume,
  Saved,
  Transform,
} from 'scarp';
import { animation, playClip } from 'scarp/animation';
import { findModelNode, loadModel, spawnModel } from 'scarp/models';
import { finishFrames } from 'scarp/render';
import { loadWorld, saveWorld } from 'scarp/saves';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { slot } from '../../../engine/gpu/bindings.js';
import { TEXTURE } from '../../../engine/gpu/flags.js';
import { DrawPass } from '../../../engine/gpu/passes.js';
import { readTexture } from '../../../engine/gpu/readback.js';
import { CurrentSession } from '../../../systems/render/session.js';
import { MATH_WGSL } from '../../../systems/render/shaders/common.wgsl.js';
import { GBUFFER_WGSL } from '../../../systems/render/shaders/gbuffer.wgsl.js';
import { SURFACE } from '../../../systems/render/targets.js';
import { savedGltf } from '../../assets/formats/files.js';
import { chalk, difference, expectColor, RED, SKY, useStudio } from '../../support/gpu.js';
import { LEAN, leaningMesh, puppetGltf } from './puppet.js';

const studio = useStudio();
beforeAll(() => studio.app.use(animation()));

const MATTE_RED = { pbrMetallicRoughness: { baseColorFactor: [...RED, 1], metallicFactor: 0 } };
const GLOWING_RED = { pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1] }, emissiveFactor: RED };
const loadPuppet = (options) => loadModel(savedGltf(puppetGltf({ material: GLOWING_RED, ...options })));
const hold = (root, time) => playClip(studio.world, root, 'lean', { time, speed: 0, loop: false, fade: 0 });
const addSun = () =>
  studio.world.spawn(Transform({ rotation: lookAt([0, 2, 0.1], [0, 0, 0]) }), DirectionalLight({ intensity: 3 }));
const counter = (name) => studio.app.profiler.counters.get(name);
const renderer = () => studio.world.resource(CurrentSession).renderer;
const differing = (a, b) => a.filter((color, at) => difference(color, b[at]) > 0.05).length;

test.each([
  ['opaque', { material: MATTE_RED }],
  ['mirrored and cut-out', { material: { ...MATTE_RED, alphaMode: 'MASK' }, mirrored: true }],
  ['blended', { material: { ...MATTE_RED, alphaMode: 'BLEND' } }],
])('a skinned and morphed %s mesh looks as its plain twin does, in light, shadow, rays and probes', async (_, how) => {
  const { world } = studio;
  addSun();
  // A volume for each picture, since a second capture would hold the light of the first.
  async function shootAndRemove(entity) {
    const volume = world.spawn(Transform({ position: [0, 2, 3] }), ReflectionProbeVolume({ size: [20, 4, 20] }));
    const pixels = (await studio.shoot(3)).pixels();
    for (const spent of [entity, volume]) world.despawn(spent);
    return pixels;
  }
  studio.floor({ baseColor: [0.8, 0.8, 0.8], metallic: 0.7, roughness: 0.1 });
  const model = await loadPuppet(how);
  const position = [0, 1, 0];
  const root = spawnModel(world, model, { position });
  hold(root, 0.8);
  const deformed = await shootAndRemove(root);
  const { material } = model.nodes.flatMap((node) => node.parts)[0];
  const scale = [how.mirrored ? -1 : 1, 1, 1];
  const plain = await shootAndRemove(
    world.spawn(Transform({ position, scale }), Mesh({ geometry: leaningMesh(0.8), material })),
  );
  expect(plain.filter(([red, green]) => red > 4 * green).length).toBeGreaterThan(300);
  expect(differing(plain, deformed)).toBeLessThan(20);
});

test('weights that a game sets reshape a flat-shaded mesh, and turn its faces', async () => {
  const { world } = studio;
  studio.settings.view = 'normals';
  const root = spawnModel(world, await loadPuppet({ flat: true }));
  world.set(findModelNode(world, root, 'cube'), MorphWeights, { weights: [1] });
  // The front now leans out by 1 m over a height of 1.5 m.
  const normal = [0, -1, 1.5].map((part) => part / Math.hypot(1, 1.5));
  expectColor(
    (await studio.shoot()).at([0, 0.7, 1.3]),
    normal.map((part) => (part + 1) / 2),
  );
});

test('a copy that joins a large world has its own pose, and uploads nothing for the rest', async () => {
  const { world } = studio;
  studio.look([0, 0, 20], [0, 0, 0], 8);
  for (let index = 0; index < 50_000; index++) world.spawn(Transform());
  const model = await loadPuppet();
  const spawn = (y, time) => {
    const root = spawnModel(world, model, { position: [0, y, 0] });
    hold(root, time);
    return root;
  };
  spawn(-3, 0);
  const leaving = spawn(0, 0.5);
  const spare = Array.from({ length: 20 }, () => world.spawn(Transform()));
  spawn(100, 0);
  await studio.shoot();
  for (const entity of [leaving, ...spare]) world.despawn(entity);
  await studio.next();
  const write = vi.spyOn(renderer().gpu, 'write');
  onTestFinished(() => write.mockRestore());
  spawn(2, 1);
  const picture = await studio.shoot();
  expect(write.mock.calls.filter(([{ label }]) => label === 'pose starts').map((call) => call[4])).toEqual([2]);
  expect([picture.at([0, -3, 0]), picture.at([1.8, 2.2, 0])].map((color) => difference(color, RED) < 0.05)).toEqual([
    true,
    true,
  ]);
});

test('copies are one draw call, each in its own pose, far from the origin too, and free all their memory', async () => {
  const { world } = studio;
  const far = 1e6;
  studio.look([far, 0, 20], [far, 0, 0], 8);
  await studio.shoot();
  const [calls, bytes] = [counter('drawCalls'), counter('gpuBytes')];
  const model = await loadPuppet();
  const spawn = (y, time) => {
    const root = spawnModel(world, model, { position: [far, y, 0] });
    hold(root, time);
    return world.handle(root);
  };
  const roots = [spawn(-3, 0), spawn(0, 0.5), spawn(2, 1)];
  await studio.next();
  world.despawn(roots[1]);
  await studio.next();
  roots.push(spawn(-0.5, 1));
  const picture = await studio.shoot();
  expect(counter('drawCalls')).toBe(calls + 1);
  for (const [x, y] of [
    [0, -3],
    [1.8, -0.3],
    [1.8, 2.2],
  ]) {
    expectColor(picture.at([far + x, y, 0]), RED);
    expectColor(picture.at([far + 1.8 - x, y, 0]), SKY);
  }
  for (const root of roots) world.despawn(root);
  await studio.next();
  expect(counter('gpuBytes')).toBe(bytes);
});

test('a model that was drawn and played is garbage once its last copy is gone', async () => {
  async function showAndRemove() {
    const model = await loadPuppet();
    const root = spawnModel(studio.world, model);
    hold(root, 0.5);
    await studio.next();
    studio.world.despawn(root);
    const [part] = model.nodes.flatMap((node) => node.parts);
    return [model, model.clips[0], part.material, part.deformation.base.positions].map((data) => new WeakRef(data));
  }
  const held = await showAndRemove();
  await studio.next();
  globalThis.gc();
  expect(held.filter((reference) => reference.deref())).toEqual([]);
});

test('a mesh is culled by where its joints and weights put it, not by its rest pose', async () => {
  const { world } = studio;
  studio.look([40, 0, 6], [40, 0, 0]);
  const root = spawnModel(world, await loadPuppet());
  await studio.shoot();
  const calls = counter('drawCalls');
  const base = findModelNode(world, root, 'base');
  world.set(base, Transform, { position: [40, -20, 0] });
  await studio.next();
  expect(counter('drawCalls')).toBe(calls);
  world.set(base, Transform, { scale: [1, 1, 0.01] });
  world.set(findModelNode(world, root, 'cube'), MorphWeights, { weights: [44] });
  expectColor((await studio.shoot()).at([40, 0, 0]), RED);
});

test('a cached shadow follows the pose, while the entity and the camera keep still', async () => {
  addSun();
  studio.setSky({ color: [0, 0, 0] });
  studio.settings.antialias = false;
  studio.floor(chalk());
  const root = spawnModel(studio.world, await loadPuppet(), { position: [0, 2, 0] });
  const lit = (picture) => [0, 1.8].map((x) => picture.at([x, 0, -0.1])[1] > 0.4);
  expect(lit(await studio.shoot(3))).toEqual([false, true]);
  hold(root, 1);
  expect(lit(await studio.next(2))).toEqual([true, false]);
  hold(root, 0);
  expect(lit(await studio.next(2))).toEqual([false, true]);
});

test('a vertex function moves a posed mesh and its shadow as it does the plain twin', async () => {
  const { world } = studio;
  addSun();
  studio.floor(chalk());
  const wgsl = `fn vertex(input: VertexInput, base: VertexOutput) -> VertexOutput {
    var moved = base;
    moved.offset.x = input.position.y * input.values.x;
    return moved;
  }`;
  const look = { material: { ...chalk(RED), vertex: { wgsl, reach: 3 } }, values: [1, 0, 0, 0] };
  const position = [0, 1, 0];
  const root = spawnModel(world, await loadPuppet({ material: MATTE_RED }), { position });
  hold(root, 0.8);
  const unmoved = (await studio.shoot(3)).pixels();
  for (const part of world.query(Mesh)) if (world.has(part, Deformable)) world.set(part, Mesh, look);
  const posed = (await studio.shoot(3)).pixels();
  world.despawn(root);
  world.spawn(Transform({ position }), Mesh({ geometry: leaningMesh(0.8), ...look }));
  expect(differing(unmoved, posed)).toBeGreaterThan(300);
  expect(differing((await studio.shoot(3)).pixels(), posed)).toBeLessThan(20);
});

const READ_MOTION = new DrawPass({
  name: 'motion',
  slots: { surfaces: slot.texture('uint') },
  wgsl: `${MATH_WGSL}${GBUFFER_WGSL}
@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
  return vec4f(motionOf(textureLoad(surfaces, vec2u(pixel.position.xy), 0)), 0.0, 0.0);
}`,
});

test('motion vectors lead to where the pose was a frame ago, and stop when it does', async () => {
  const { world } = studio;
  const { gpu } = renderer();
  // The G-buffer is the renderer's own, so it is noted as it is made.
  const textures = vi.spyOn(gpu, 'texture');
  onTestFinished(() => textures.mockRestore());
  const [width, height, viewHeight] = [64, 32, 4];
  studio.resize(width, height);
  studio.look([0, 0, 6], [0, 0, 0], viewHeight);
  async function metresMovedAt(point) {
    const [x, y] = (await studio.next()).pixelOf(point);
    const surfaces = textures.mock.results.findLast(({ value }) => value.format === SURFACE.format).value.view;
    const usage = TEXTURE.attachment | TEXTURE.copySource;
    const target = gpu.texture('motion', { width, height, format: 'rgba32float', usage });
    await gpu.run(() => READ_MOTION.draw(gpu, target, { surfaces }));
    const [u, v] = new Float32Array((await readTexture(gpu, target)).buffer, 16 * (y * width + x));
    return [(-u * viewHeight * width) / height, v * viewHeight, 0];
  }
  const root = spawnModel(world, await loadPuppet());
  await studio.shoot();
  world.set(findModelNode(world, root, 'base'), Transform, { position: [0.25, 0, 0] });
  expectColor(await metresMovedAt([0.25, 0, 0]), [0.25, 0, 0], 0.01);
  expectColor(await metresMovedAt([0.25, 0, 0]), [0, 0, 0], 0.01);
  // The top rises by 0.5 m and the bottom stays, so what is now half-way up has risen by half of that.
  world.set(findModelNode(world, root, 'cube'), MorphWeights, { weights: [1] });
  expectColor(await metresMovedAt([0.25, 0.25, 0]), [0, 0.25, 0], 0.05);
});

test('the pose is drawn again after a load, and after a lost device', async () => {
  const { app, world } = studio;
  const options = { assets: { puppet: await loadPuppet() } };
  const root = spawnModel(world, options.assets.puppet);
  world.add(root, Saved());
  hold(root, 1);
  const text = saveWorld(world, options);
  hold(root, 0);
  await studio.shoot();
  loadWorld(world, text, options);
  const leans = (picture) => [0, LEAN.metres].map((x) => difference(picture.at([x - 0.2, 0.3, 0.5]), RED) < 0.05);
  expect(leans(await studio.shoot())).toEqual([false, true]);

  const { device } = renderer().gpu;
  device.destroy();
  await device.lost;
  await finishFrames(app);
  expect(leans(await studio.next())).toEqual([false, true]);
  hold(world.query(Animator)[0], 0);
  expect(leans(await studio.shoot())).toEqual([true, false]);
});
