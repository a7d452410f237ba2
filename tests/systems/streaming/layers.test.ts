import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { validateBytes } from 'gltf-validator';
import {
  CharacterController,
  ChunkLayers,
  defineChunkLayer,
  Ground,
  INSTANCE,
  InstancedMesh,
  Navigation,
  Transform,
} from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { navigation } from 'scarp/navigation';
import { physics } from 'scarp/physics';
import { ChunkFailed, StreamingWarning } from 'scarp/streaming';
import { expect, test } from 'vitest';
import { ROOT, scarp, scratchFolder } from '../../support/cli.js';
import { posts, signs } from '../../support/post-layers.mjs';
import { drawn, fieldOf, spawnCamera, square, streamedApp } from '../../support/worlds.js';

const flat = () => fieldOf(257, 257, 1, () => 10);
const ALL = square(128, 128, 128);
const spaced = (spacing) => ({ ...posts, settings: { ...posts.settings, spacing } });
const gridOf = (spacing, height = () => 10) =>
  Array.from({ length: (256 / spacing) ** 2 }, (_, at) => [at % (256 / spacing), Math.floor((at * spacing) / 256)])
    .map((cell) => cell.map((line) => (line + 0.5) * spacing))
    .map(([x, z]) => [x, height(x, z), z])
    .sort();

const postsDrawn = (world) =>
  drawn(world, InstancedMesh)
    .flatMap(({ instances, position }) =>
      Array.from({ length: instances.length / INSTANCE.stride }, (_, at) =>
        position.map((from, axis) => from + instances[at * INSTANCE.stride + axis]),
      ),
    )
    .sort();
const spawnedByPosts = (world) =>
  [...world.query(Transform)].filter((one) => world.get(one, Transform).position[1] === -99);
const dataOf = (world, name) =>
  world
    .resource(Ground)
    .chunksIn(ALL)
    .map(({ layers }) => layers.find((layer) => layer.name === name)?.data);
const isObstructed = (world, x, z) => world.resource(Ground).isObstructed(x, z);

async function withLayers(terrain, layers, options) {
  const scene = await streamedApp(terrain, options);
  for (const layer of layers) scene.world.resource(ChunkLayers).set(layer);
  scene.world.resource(Ground).hold(ALL);
  await scene.app.settle();
  return scene;
}

async function baked(layers) {
  const out = scratchFolder();
  await bakeWorld(flat(), { out, layers, workers: 1 });
  return out;
}

test("a game's layer is drawn, met by rays, bodies and agents, and follows sculpting", async () => {
  const { app, world, streamed } = await withLayers({ source: flat() }, [signs, posts]);
  expect(postsDrawn(world)).toEqual(gridOf(32));
  expect(drawn(world, InstancedMesh)[0]).toMatchObject({ castShadow: false, material: { baseColor: [1, 0, 0] } });
  expect(dataOf(world, 'signs')).toEqual(Array(16).fill(4));
  expect(spawnedByPosts(world)).toHaveLength(64);
  const hit = world.resource(Ground).raycast({ origin: [5, 12, 16], direction: [1, 0, 0] });
  expect(hit).toMatchObject({ surface: 'posts', point: [15.5, 12, 16] });

  await app.use(physics());
  await app.use(navigation({ workers: 0 }));
  const walker = world.spawn(Transform({ position: [12, 10, 16] }), CharacterController({ move: [4, 0, 0] }));
  await app.settle();
  for (let step = 0; step < 90; step++) app.step();
  expect(world.get(walker, Transform).position[0]).toBeCloseTo(15.15, 1);
  expect([17, 20].map((x) => world.resource(Navigation).isWalkable([x, 10, 16]))).toEqual([false, true]);

  streamed.sculpt(square(48, 48, 5), () => 14);
  await app.settle();
  expect(postsDrawn(world)).toEqual(gridOf(32, (x, z) => (x === 48 && z === 48 ? 14 : 10)));
  expect(spawnedByPosts(world)).toHaveLength(64);
});

test('new settings rebuild a layer and those that read it, but not the terrain; a removed layer leaves nothing', async () => {
  const { app, world } = await withLayers({ source: flat() }, [posts, signs]);
  const terrainMeshes = () =>
    new Set(
      world
        .resource(Ground)
        .chunksIn(ALL)
        .map(({ layers }) => layers[0].parts[0].mesh),
    );
  const before = terrainMeshes();
  world.resource(ChunkLayers).set(spaced(64));
  await app.settle();
  expect(postsDrawn(world)).toEqual(gridOf(64));
  expect(dataOf(world, 'signs')).toEqual(Array(16).fill(1));
  expect([isObstructed(world, 16, 16), isObstructed(world, 32, 32)]).toEqual([false, true]);
  expect([...terrainMeshes()].filter((mesh) => !before.has(mesh))).toEqual([]);

  world.resource(ChunkLayers).set(spaced(32), square(10, 10, 1));
  await app.settle();
  expect(dataOf(world, 'signs').filter((count) => count === 4)).toHaveLength(1);

  world.resource(ChunkLayers).delete('posts');
  await app.settle();
  expect([postsDrawn(world), spawnedByPosts(world), isObstructed(world, 32, 32)]).toEqual([[], [], false]);
  expect(app.profiler.counters.get('postsInstances')).toBe(0);
});

test('a layer refines level ground, and counts against the budget', async () => {
  const bytesWith = async (layers, options) => {
    const { app, world, streamed } = await streamedApp({ source: flat() }, options);
    for (const layer of layers) world.resource(ChunkLayers).set(layer);
    spawnCamera(world, [20, 12, 20], [100, 10, 100]);
    await app.settle();
    return { ...streamed.progress, finest: Math.min(...streamed.drawnChunks().map(({ level }) => level)) };
  };
  const [bare, dense] = [await bytesWith([]), await bytesWith([spaced(2)])];
  expect([bare.finest, dense.finest]).toEqual([2, 0]);
  expect(dense.residentBytes).toBeGreaterThan(dense.loaded * bare.residentBytes + 128 * 128 * INSTANCE.stride * 4);
  const maxResidentBytes = dense.residentBytes / 2;
  expect((await bytesWith([spaced(2)], { maxResidentBytes })).residentBytes).toBeLessThanOrEqual(maxResidentBytes);
});

test('a baked layer streams with no builder, with its code or without', async () => {
  const source = await baked([signs, posts]);
  const { root } = JSON.parse(readFileSync(join(source, 'tileset.json'), 'utf8'));
  const externalResourceFunction = async (uri) => new Uint8Array(readFileSync(join(source, 'chunks', uri)));
  const report = await validateBytes(new Uint8Array(readFileSync(join(source, root.content.uri))), {
    externalResourceFunction,
  });
  expect(report.issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);

  const { world } = await withLayers({ source, loadGround: false }, [posts, signs]);
  expect(postsDrawn(world)).toEqual(gridOf(32));
  expect(dataOf(world, 'signs')).toEqual(Array(16).fill(4));
  expect(spawnedByPosts(world)).toHaveLength(64);

  for (const { instances, values, position } of drawn(world, InstancedMesh)) {
    const place = [0, 2].map((axis) => position[axis] + instances[INSTANCE.stride + axis]);
    expect(values.slice(4, 8)).toEqual(Float32Array.of(...place, 1e6, 0.1));
  }

  const bare = await withLayers({ source }, []);
  expect(postsDrawn(bare.world)).toEqual(gridOf(32));
  expect(isObstructed(bare.world, 16, 16)).toBe(true);
  expect(bare.streamed.raycast({ origin: [5, 12, 16], direction: [1, 0, 0] }).point).toEqual([15.5, 12, 16]);
  const warnings = bare.world.reader(StreamingWarning);
  bare.streamed.sculpt(square(48, 48, 5), () => 14);
  await bare.app.settle();
  expect(warnings.read()).toContainEqual({ message: expect.stringMatching(/"posts" will be missing/) });
});

test("a layer's vertex function comes from its code, and a baked world alone brings none", async () => {
  const wgsl = 'fn vertex(input: VertexInput, base: VertexOutput) -> VertexOutput { return base; }';
  const look = { vertex: { wgsl, reach: 1 }, alphaMode: 'additive' };
  const swaying = { ...posts, settings: { ...posts.settings, look } };
  const source = await baked([swaying]);
  const materialWith = async (layers) => {
    const { world } = await withLayers({ source }, layers);
    return world.get(world.query(InstancedMesh)[0], InstancedMesh).material;
  };
  expect(await materialWith([swaying])).toMatchObject(look);
  expect(await materialWith([])).toEqual({ baseColor: [1, 0, 0], alphaMode: 'additive' });
});

test.each([
  ['no layer', []],
  ['other settings', [spaced(64)]],
  ['another version', [{ ...spaced(32), version: 2 }]],
])('over a world baked with %s, a layer is built live, and follows edits', async (_, layers) => {
  const source = await baked(layers);
  const { app, world, streamed } = await withLayers({ source }, [posts]);
  expect(postsDrawn(world)).toEqual(gridOf(32));
  expect([isObstructed(world, 16, 16), isObstructed(world, 32, 32)]).toEqual([true, false]);
  streamed.sculpt(square(48, 48, 5), () => 14);
  await app.settle();
  expect(postsDrawn(world)).toEqual(gridOf(32, (x, z) => (x === 48 && z === 48 ? 14 : 10)));
  await expect(withLayers({ source, loadGround: false }, [posts])).rejects.toThrow(/not baked with .*"posts"/);
});

test("scarp bake reuses a layer's chunks until a file of its code changes", async () => {
  const folder = scratchFolder();
  const [layer, helper, map] = ['layer.mjs', 'helper.mjs', 'map.asc'].map((name) => join(folder, name));
  writeFileSync(map, 'ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 9\n1 2\n3 4\n');
  writeFileSync(
    layer,
    `import { defineChunkLayer } from '${pathToFileURL(join(ROOT, 'dist/index.js'))}';
    import { data } from './helper.mjs';
    export default defineChunkLayer({ name: 'numbers', module: import.meta.url, build: () => ({ data }) });`,
  );
  const counts = [];
  for (const data of [1, 1, 2]) {
    writeFileSync(helper, `export const data = ${data};`);
    const { stdout } = await scarp(
      'bake',
      map,
      '--style',
      'none',
      '--layer',
      layer,
      '--out',
      join(folder, 'out'),
      '--json',
    );
    counts.push(JSON.parse(stdout).built);
  }
  expect(counts).toEqual([1, 0, 1]);
});

test.each([
  ['throws', /layer "posts" failed: .*undefined/],
  [{ parts: [{ art: 'pots', instances: new Float32Array(14) }] }, /"posts" failed: there is no art named "pots"/],
  [
    { parts: [{ art: 'post', instances: new Float32Array(13) }] },
    /"posts" failed: content.parts\[0\].instances must be .*14/,
  ],
  [{ parts: [{ art: 'post', instances: new Float32Array(14), values: [1] }] }, /4 finite numbers for each/],
  [{ parts: [{ art: 'post', instances: new Float32Array(14).fill(3) }] }, /"post" has no shape 3/],
  [
    { parts: [{ art: 'post', instances: Float32Array.of(0, 0, 0, 0, 90, 0, 0, 1, 1, 1, 1, 1, 1, 0) }] },
    /unit quaternion, not \[0, 90, 0, 0\]/,
  ],
])('a fault in a build is named (%#)', async (broken, message) => {
  const layer = { ...posts, settings: { ...posts.settings, broken } };
  await expect(withLayers({ source: flat() }, [layer])).rejects.toThrow(message);
});

test('a layer that misspells a built-in one in `after` is refused', async () => {
  const layers = [{ ...posts, after: ['cliffs'] }];
  await expect(withLayers({ source: flat() }, layers)).rejects.toThrow(/"posts" comes after "cliffs".*mean "cliff"/);
  await expect(baked(layers)).rejects.toThrow(/mean "cliff"/);
});

test('a layer that breaks while the game runs leaves the old chunks on screen, and says why', async () => {
  const { app, world } = await withLayers({ source: flat() }, [posts]);
  const failures = [];
  world.on(ChunkFailed, ({ error }) => failures.push(error.message));
  world.resource(ChunkLayers).set({ ...posts, settings: { ...posts.settings, broken: 'throws' } });
  await app.settle();
  expect(failures[0]).toMatch(/layer "posts" failed/);
  expect(postsDrawn(world)).toEqual(gridOf(32));
});

test.each([
  [{ name: 'rocks' }, /other than terrain, cliff, rocks/],
  [{ module: undefined }, /import\.meta\.url/],
  [{ build: () => null }, /as it was given to defineChunkLayer/],
  [{ obstuct() {} }, /Did you mean "obstruct"/],
  [{ settings: { kinds: new Map() } }, /only plain objects.*kinds is a Map/],
  [{ after: ['signs'] }, /signs, after posts, after signs/],
])('a mistake in a layer is refused at once (%#)', async (change, message) => {
  const { world } = await streamedApp({ source: flat() });
  world.resource(ChunkLayers).set(signs);
  expect(() => world.resource(ChunkLayers).set({ ...posts, ...change })).toThrow(message);
});

test('a module that also uses its layer is refused, and starts no workers without end', async () => {
  const folder = scratchFolder();
  const module = join(folder, 'game.mjs');
  writeFileSync(
    module,
    `import { ChunkLayers, defineChunkLayer, World } from '${pathToFileURL(join(ROOT, 'dist/index.js'))}';
    export const layer = defineChunkLayer({ name: 'greedy', module: import.meta.url, build: () => null });
    new World().resource(ChunkLayers).set(layer);`,
  );
  const { layer } = await import(pathToFileURL(module).href);
  await expect(withLayers({ source: flat() }, [layer])).rejects.toThrow(/module of its own/);
});

test('a game is told when the code of a baked layer builds something else than its files hold', async () => {
  const out = await baked([posts]);
  const warningsWith = async (layer) => {
    const { app, world } = await streamedApp({ source: out });
    const warnings = [];
    world.on(StreamingWarning, ({ message }) => warnings.push(message));
    world.resource(ChunkLayers).set(layer);
    await app.settle();
    return warnings;
  };
  const lifted = (metres) =>
    defineChunkLayer({
      ...posts,
      build: (chunk) => posts.build({ ...chunk, heightAt: (x, z) => chunk.heightAt(x, z) + metres }),
    });
  expect(await warningsWith(lifted(0))).toEqual([]);
  expect(await warningsWith(lifted(0.1))).toEqual([
    expect.stringMatching(/"posts" has changed since.*Bake the world again/),
  ]);
});
