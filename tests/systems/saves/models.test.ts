import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Mesh, ModelRoot, Saved, sphereMesh, Transform, World } from 'scarp';
import { createModel, loadModel, spawnModel } from 'scarp/models';
import { loadWorld, modelsInSave, saveWorld } from 'scarp/saves';
import { expect, test } from 'vitest';
import { Encoder } from '../../../systems/saves/values.js';
import { ROOT, run, scratchFolder } from '../../support/cli.js';
import { sealed } from './support.js';

function objFile(name) {
  const path = join(scratchFolder(), name);
  const strip = Array.from(
    { length: 3000 },
    (_, at) => `v ${at} ${at % 2} ${Math.sin(at)}\n${at > 1 ? 'f -1 -2 -3\n' : ''}`,
  );
  writeFileSync(path, strip.join(''));
  return path;
}

function saveWith(model, options = {}) {
  const world = new World();
  world.add(spawnModel(world, model), Saved());
  world.spawn(Saved(), Transform(), Mesh({ geometry: model.nodes[0].parts[0].mesh }));
  return saveWorld(world, options);
}

function expectMeshesOf(model, save, options = {}) {
  const world = new World();
  loadWorld(world, save, options);
  const same = [...world.query(Mesh)].map(
    (entity) => world.get(entity, Mesh).geometry === model.nodes[0].parts[0].mesh,
  );
  expect(same).toEqual([true, true]);
}

test('a model that is left out of `assets`, and its parts, are saved by the name of its file', async () => {
  const path = objFile('fence.obj');
  const model = await loadModel(path);
  const save = saveWith(model);
  expect([save.length < 1500, modelsInSave(save)]).toEqual([true, [path]]);
  expectMeshesOf(model, save);
  const successor = await loadModel(objFile('fence-2.obj'));
  expectMeshesOf(successor, save, { assets: { [path]: successor } });
});

test('a new run is told which model to load, and finds it though the game has moved', async () => {
  const [path, moved] = [objFile('wall.obj'), join(scratchFolder(), 'wall.obj')];
  copyFileSync(path, moved);
  const program = `
    import { World } from 'scarp';
    import { loadModel } from 'scarp/models';
    import { loadWorld } from 'scarp/saves';
    const [world, save] = [new World(), ${JSON.stringify(saveWith(await loadModel(path)))}];
    try { loadWorld(world, save); } catch (error) { console.log(error.message); }
    const model = await loadModel(${JSON.stringify(moved)});
    loadWorld(world, save);
    console.log(world.entityCount, model.nodes.length);`;
  const { stdout } = await run(process.execPath, ['--input-type=module', '-e', program], { cwd: ROOT });
  expect(stdout).toMatch(/wall\.obj, which is not loaded.*\n2 1\n/);
});

test('a large model that was made in code must be listed, and a small one need not be', () => {
  const ball = (segments) => createModel([{ name: 'ball', geometry: sphereMesh({ segments }) }]);
  const large = ball(256);
  expect(() => saveWith(large)).toThrow(/from no file.*List it in `assets`/);
  expect(saveWith(large, { assets: { large } }).length).toBeLessThan(1500);
  const [small, world] = [ball(8), new World()];
  loadWorld(world, saveWith(small));
  expect(world.get(world.query(Mesh)[0], Mesh).geometry).toEqual(small.nodes[0].parts[0].mesh);
});

test('a game can go on saving after it has loaded a large model by value', () => {
  const large = createModel([{ name: 'ball', geometry: sphereMesh({ segments: 128 }) }]);
  expect(() => saveWith(large)).toThrow('from no file');
  // A version 1 save holds any model that was not listed in this way.
  const encoder = new Encoder((value) => ('alive' in value ? null : undefined));
  const root = { model: encoder.encode(large), nodes: encoder.encode([null]) };
  const body = { gameVersion: 1, entities: [{ Saved: {}, Transform: {}, ModelRoot: root }], resources: {} };
  const old = sealed({ ...body, shared: encoder.shared }, 1);
  const world = new World();
  loadWorld(world, old);
  for (let run = 0; run < 2; run++) loadWorld(world, saveWorld(world));
  const { model } = world.get(world.query(ModelRoot)[0], ModelRoot);
  expect(model.nodes[0].parts[0].mesh.positions.join()).toBe(large.nodes[0].parts[0].mesh.positions.join());
});
