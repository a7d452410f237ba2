import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import {
  Camera,
  createApp,
  DirectionalLight,
  InstancedMesh,
  Mesh,
  PointLight,
  ReflectionProbeVolume,
  SpotLight,
  Transform,
  World,
  worldMatrixOf,
} from 'scarp';
import { findModelNode, loadModel, spawnModel } from 'scarp/models';
import { expect, onTestFinished, test } from 'vitest';
import { bytesOf, gltf, saved, savedGltf, TRIANGLE } from '../../assets/formats/files.js';

async function spawned(json, accessors, options) {
  const world = new World();
  const model = await loadModel(savedGltf(json, accessors));
  const root = spawnModel(world, model, options);
  const all = (component) => [...world.query(component)].map((entity) => world.get(entity, component));
  return { world, model, root, all };
}

/** Serves files on this machine until the calling test ends. A file given as a number is that status. */
async function serve(files) {
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const file = files[url] ?? 404;
    if (typeof file === 'number') response.writeHead(file).end();
    else response.end(file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}

test('nodes keep their hierarchy, and their precision 8 km out', async () => {
  const nodes = [
    { translation: [8000.0001, 0, 0], children: [1] },
    { name: 'Tip', mesh: 0, translation: [0.0001, 2, 0] },
  ];
  const { world, model, root } = await spawned({ nodes }, undefined, { position: [0, 0, 5] });
  const matrix = worldMatrixOf(world, findModelNode(world, root, 'Tip').entity);
  expect([...matrix.subarray(12, 15)]).toEqual([expect.closeTo(8000.0002, 9), 2, 5]);
  expect(model.bounds).toEqual({
    min: [expect.closeTo(8000.0002, 9), 2, 0],
    max: [expect.closeTo(8001.0002, 9), 3, 0],
  });
});

test("cameras, lights and probes become components, and only the file's first camera is active", async () => {
  const lights = [
    { type: 'directional', intensity: 3 },
    { type: 'point', color: [1, 0, 0], range: 9 },
    { type: 'spot', spot: { innerConeAngle: Math.PI / 6, outerConeAngle: Math.PI / 3 } },
  ];
  const json = {
    extensionsUsed: ['KHR_lights_punctual'],
    extensions: { KHR_lights_punctual: { lights } },
    cameras: [
      { type: 'perspective', perspective: { yfov: Math.PI / 2, znear: 0.5 } },
      { type: 'orthographic', orthographic: { xmag: 1, ymag: 4, znear: 1, zfar: 30 } },
    ],
    nodes: [
      { camera: 1, children: [1, 2, 3, 4] },
      { camera: 0, extras: { reflectionProbe: { size: [1, 2, 3], blend: 0, priority: 4 } } },
      ...lights.map((_, light) => ({ extensions: { KHR_lights_punctual: { light } } })),
    ],
  };
  const { model, all } = await spawned(json);
  expect(model.hasCamera).toBe(true);
  expect(all(Camera)).toMatchObject([
    { active: false, projection: 'orthographic', viewHeight: 8, near: 1, far: 30 },
    { active: true, projection: 'perspective', fieldOfView: 90, near: 0.5 },
  ]);
  expect(all(DirectionalLight)).toMatchObject([{ intensity: 3 }]);
  expect(all(PointLight)).toMatchObject([{ color: [1, 0, 0], intensity: 1, range: 9 }]);
  expect(all(SpotLight)).toMatchObject([{ innerAngle: expect.closeTo(30), outerAngle: expect.closeTo(60), range: 0 }]);
  expect(all(ReflectionProbeVolume)).toMatchObject([{ size: [1, 2, 3], blend: 0, priority: 4 }]);
  expect((await spawned(json, undefined, { camera: false })).all(Camera).some(({ active }) => active)).toBe(false);
});

test('instances become one batch, and a mirrored one its own entity', async () => {
  const attributes = { TRANSLATION: 1, SCALE: 2 };
  const json = {
    extensionsUsed: ['EXT_mesh_gpu_instancing'],
    nodes: [{ mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes } } }],
  };
  const placed = ['VEC3', new Float32Array([1, 2, 3, -4, 0, 0])];
  const { model, all } = await spawned(json, [TRIANGLE, placed, ['VEC3', new Float32Array([2, 2, 2, -1, 1, 1])]]);
  expect(all(InstancedMesh).map(({ instances }) => [...instances])).toEqual([
    [1, 2, 3, 0, 0, 0, 1, 2, 2, 2, 1, 1, 1, 0],
  ]);
  expect(all(Mesh)).toHaveLength(1);
  expect(model.bounds).toEqual({ min: [-5, 0, 0], max: [3, 4, 3] });
});

test('copies, and primitives with the same accessors, share one geometry', async () => {
  const primitives = [0, 1].map((material) => ({ attributes: { POSITION: 0 }, material }));
  const { world, model, all } = await spawned({ meshes: [{ primitives }], materials: [{}, {}] });
  spawnModel(world, model);
  expect(all(Mesh)).toHaveLength(4);
  expect(new Set(all(Mesh).map(({ geometry }) => geometry)).size).toBe(1);
  expect(new Set(all(Mesh).map(({ material }) => material)).size).toBe(2);
});

test('a model of one plain node is one entity', async () => {
  const { world, root } = await spawned({}, undefined, { scale: [2, 2, 2] });
  expect([world.entityCount, world.has(root, Mesh), world.get(root, Transform).scale]).toEqual([1, true, [2, 2, 2]]);
});

test('a model spawned inside a system is removed whole with its parent', async () => {
  const app = await createApp();
  onTestFinished(() => app.dispose());
  const model = await loadModel(savedGltf({ nodes: [{ children: [1] }, { mesh: 0 }] }));
  const parent = app.world.spawn(Transform());
  const remove = app.addSystem('update', 'spawn', ({ world }) => void spawnModel(world, model, { parent }));
  app.step();
  remove();
  expect(app.world.query(Mesh)).toHaveLength(1);
  app.world.despawn(parent);
  app.step();
  expect(app.world.entityCount).toBe(0);
});

test('a file is downloaded once, and each caller hears progress rise to 1', async () => {
  const json = gltf({ buffers: [{ byteLength: 36, uri: '../data/a.bin' }] });
  const { origin, requests } = await serve({ '/m/a.gltf': JSON.stringify(json), '/data/a.bin': bytesOf(TRIANGLE[1]) });
  const heard = [[], [], []];
  const load = (shares) => loadModel(`${origin}/m/a.gltf`, { onProgress: (share) => shares.push(share) });
  const models = [...(await Promise.all([load(heard[0]), load(heard[1])])), await load(heard[2])];
  expect(new Set(models).size).toBe(1);
  expect(requests).toEqual(['/m/a.gltf', '/data/a.bin']);
  expect(heard[0]).toEqual(heard[1].toSorted());
  expect(new Set(heard[0]).size).toBeGreaterThan(2);
  expect(heard.map((shares) => shares.at(-1))).toEqual([1, 1, 1]);
});

test('a failed load is tried again, and a reload sees an edit', async () => {
  const path = saved({ 'a.gltf': '{' });
  await expect(loadModel(path)).rejects.toMatchObject({ code: 'bad-input' });
  writeFileSync(path, JSON.stringify(gltf()));
  const first = await loadModel(path);
  writeFileSync(path, JSON.stringify(gltf({ nodes: [{ name: 'Edited' }] })));
  expect(await loadModel(pathToFileURL(path))).toBe(first);
  const edited = await loadModel(path, { reload: true });
  expect(edited.nodes[0].name).toBe('Edited');
  expect(await loadModel(path)).toBe(edited);
});

test('a model stays while an entity uses it, and is freed after', async () => {
  const world = new World();
  const path = savedGltf();
  async function spawn() {
    const model = await loadModel(path);
    return {
      root: spawnModel(world, model),
      held: [model, model.nodes[0].parts[0].mesh].map((data) => new WeakRef(data)),
    };
  }
  const { root, held } = await spawn();
  async function survivors() {
    await setTimeout(0);
    globalThis.gc();
    return held.filter((reference) => reference.deref()).length;
  }
  expect(await survivors()).toBe(2);
  world.despawn(root);
  expect(await survivors()).toBe(0);
});

test('a model from a server reads no local file, and a local one asks no server', async () => {
  const pointingAt = (uri) => JSON.stringify(gltf({ buffers: [{ byteLength: 36, uri }] }));
  const local = pathToFileURL(saved({ 'a.bin': bytesOf(TRIANGLE[1]) }));
  const { origin, requests } = await serve({ '/a.gltf': pointingAt(local), '/a.bin': bytesOf(TRIANGLE[1]) });
  await expect(loadModel(`${origin}/a.gltf`)).rejects.toThrow('not beside it');
  await expect(loadModel(saved({ 'a.gltf': pointingAt(`${origin}/a.bin`) }))).rejects.toThrow('not beside it');
  expect(requests).toEqual(['/a.gltf']);
});

test("a server's passing fault fails an OBJ, where a missing library does not", async () => {
  const obj = (library) => `mtllib ${library}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3`;
  const { origin } = await serve({ '/a.obj': obj('a.mtl'), '/a.mtl': 500, '/b.obj': obj('b.mtl') });
  await expect(loadModel(`${origin}/a.obj`)).rejects.toMatchObject({ code: 'io' });
  expect((await loadModel(`${origin}/b.obj`)).warnings).toEqual([expect.stringMatching('404')]);
});
