import { spawn } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { validateBytes } from 'gltf-validator';
import { bakeWorld } from 'scarp/bake';
import { loadCliffStyle } from 'scarp/cliffs';
import { encodePng } from 'scarp/formats';
import { Raycaster, Vector3 } from 'three';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { writeWhole } from '../../../engine/io/write.node.js';
import { CLI, run, scarp, scratchFolder } from '../../support/cli.js';
import { serveFolder } from '../../support/file-server.mjs';
import { openInPeer } from '../../support/tiles-peer.mjs';
import { butte, fieldOf, hills } from '../../support/worlds.js';

const [WIDTH, HEIGHT] = [321, 49];
const twoButtes = (x, z) => butte(x, z) + butte(x - 1024, z) - hills(x - 1024, z);
const raised = (x, z) => twoButtes(x, z) + (x === 1276 && z === 188 ? 1 : 0);
const home = mkdtempSync(join(tmpdir(), 'scarp-test-'));
const baked = join(home, 'world');
let first: { built: number; reused: number };

/** An ESRI grid, which holds its own scale. */
function heightmap(heightOf, folder = scratchFolder()) {
  const header = `ncols ${WIDTH}\nnrows ${HEIGHT}\nxllcorner 0\nyllcorner 0\ncellsize 4\n`;
  writeFileSync(join(folder, 'map.asc'), header + fieldOf(WIDTH, HEIGHT, 4, heightOf).heights.join(' '));
  return join(folder, 'map.asc');
}

/** With one worker unless the flags say otherwise, since each has to warm up. */
async function bake(map, out, ...flags) {
  const { status, stdout, stderr } = await scarp('bake', map, '--out', out, '--json', '--workers', 1, ...flags);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

function filesOf(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'base64')]));
}

function copyOfWorld() {
  const folder = scratchFolder();
  cpSync(baked, folder, { recursive: true });
  return folder;
}

const expectSameFiles = (a, b) => expect(Object.keys(a).filter((name) => a[name] !== b[name])).toEqual([]);
const tilesOf = (tile) => [tile, ...(tile.children ?? []).flatMap(tilesOf)];
const tilesetOf = (folder) => JSON.parse(readFileSync(join(folder, 'tileset.json'), 'utf8'));

beforeAll(async () => {
  first = await bake(heightmap(twoButtes, home), baked, '--workers', 2);
});
afterAll(() => rmSync(home, { recursive: true }));

test('the tileset is 3D Tiles 1.1 in which each tile holds its children and has at least their error', () => {
  const { asset, root } = tilesetOf(baked);
  expect([asset.version, root.refine]).toEqual(['1.1', 'REPLACE']);
  expect(first).toEqual({ built: tilesOf(root).length, reused: 0 });
  for (const { boundingVolume, geometricError, children = [] } of tilesOf(root)) {
    for (const child of children) {
      const [outer, inner] = [boundingVolume.box, child.boundingVolume.box];
      expect(child.geometricError).toBeLessThanOrEqual(geometricError);
      for (const axis of [0, 1, 2]) {
        expect(Math.abs(inner[axis] - outer[axis]) + inner[3 + 4 * axis]).toBeLessThanOrEqual(outer[3 + 4 * axis]);
      }
    }
  }
});

test('each chunk is valid glTF, and all take their rocks from one shared file', async () => {
  const shared = new Set();
  for (const { content } of tilesOf(tilesetOf(baked).root)) {
    const externalResourceFunction = async (uri) => {
      shared.add(uri);
      return new Uint8Array(readFileSync(join(baked, 'chunks', uri)));
    };
    const { issues, info } = await validateBytes(new Uint8Array(readFileSync(join(baked, content.uri))), {
      externalResourceFunction,
    });
    expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
    expect(info.extensionsRequired).toContain('EXT_meshopt_compression');
  }
  expect(shared.size).toBe(1);
});

test('3d-tiles-renderer opens the world the right way up, with its rocks', async () => {
  const server = await serveFolder(baked);
  const peer = openInPeer(server.url, { errorPixels: 1 });
  onTestFinished(() => {
    peer.tiles.dispose();
    server.close();
  });
  peer.place([100, 260, 260], [100, 110, 100]);
  for (let quiet = 0; quiet < 5; quiet = peer.busy() ? 0 : quiet + 1) {
    peer.step();
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  expect(peer.errors).toEqual([]);
  peer.tiles.group.updateMatrixWorld(true);
  for (const [x, z] of [
    [100, 100],
    [60, 180],
    [172, 40],
  ]) {
    const hits = new Raycaster(new Vector3(x + 0.01, 500, z + 0.02), new Vector3(0, -1, 0)).intersectObject(
      peer.tiles.group,
    );
    expect(hits.find(({ object }) => object.name.startsWith('terrain')).point.y).toBeCloseTo(twoButtes(x, z), 1);
  }
  const rocks = peer.tiles.group.getObjectsByProperty('isInstancedMesh', true);
  const places = rocks.map((rock) => rock.localToWorld(new Vector3().fromArray(rock.instanceMatrix.array, 12)));
  const onButte = places.filter(({ x, y, z }) => Math.hypot(x - 100, z - 100) < 70 && y > 85 && y < 145);
  expect(onButte.length).toBeGreaterThan(5);
  expect(onButte.length).toBe(places.filter(({ x }) => x < 600).length);
});

test('shards, in any number of workers, merge to the same bytes as one bake', async () => {
  const merged = scratchFolder();
  for (const shard of ['2/2', '1/2']) {
    const folder = scratchFolder();
    expect((await bake(join(home, 'map.asc'), folder, '--shard', shard)).built).toBeLessThan(first.built);
    expect(readdirSync(folder)).not.toContain('tileset.json');
    cpSync(folder, merged, { recursive: true });
  }
  expect(await bake(join(home, 'map.asc'), merged)).toEqual({ built: 0, reused: first.built });
  expect(Object.keys(filesOf(merged))).toEqual(Object.keys(filesOf(baked)));
  expectSameFiles(filesOf(merged), filesOf(baked));
});

test("an edit rebuilds only the chunks near it, repairs damage, and deletes nothing of a user's", async () => {
  const folder = copyOfWorld();
  const chunks = readdirSync(join(folder, 'chunks'));
  const own = {
    'notes.txt': 'mine',
    'chunks/0-0-0.0123456789abcdef.01234567.glb': 'mine too',
    'art/x.partial': 'and this',
  };
  for (const [name, text] of Object.entries(own)) writeFileSync(join(folder, name), text);
  writeFileSync(
    join(
      folder,
      'chunks',
      chunks.find((name) => name.startsWith('0-0-0')),
    ),
    'cut off',
  );
  const map = heightmap(raised);
  const west = chunks.filter((name) => /^0-[0-4]-/.test(name));
  expect((await bake(map, folder, '--prune')).reused).toBeGreaterThanOrEqual(west.length - 1);
  expect(readdirSync(join(folder, 'chunks'))).toEqual(expect.arrayContaining(west));

  const fresh = scratchFolder();
  await bake(map, fresh);
  for (const [name, text] of Object.entries(own)) writeFileSync(join(fresh, name), text);
  expect(Object.keys(filesOf(folder)).sort()).toEqual(Object.keys(filesOf(fresh)).sort());
  expectSameFiles(filesOf(folder), filesOf(fresh));
});

test("a change to one region's style, or to part of a mask, rebuilds only the chunks there", async () => {
  const [out, art] = [scratchFolder(), scratchFolder()];
  const field = fieldOf(WIDTH, HEIGHT, 4, twoButtes);
  const leavesAfter = async (eastSeed, westShade) => {
    const data = new Uint8Array(4 * 32).fill(255).fill(westShade, 4 * 2, 4 * 3 - 1);
    writeFileSync(join(art, 'mask.png'), encodePng({ width: 32, height: 1, data }));
    const west = await loadCliffStyle({ method: 'tile', mask: join(art, 'mask.png') });
    const east = await loadCliffStyle({ method: 'tile', seed: eastSeed });
    const region = { minX: 1000, minZ: 0, maxX: 1280, maxZ: 400 };
    await bakeWorld(field, { out, workers: 1, keepDays: 0, layout: [{ style: west }, { region, style: east }] });
    return ['0-0-0', '0-8-0'].map((leaf) => readdirSync(join(out, 'chunks')).find((name) => name.startsWith(leaf)));
  };
  const [west, east] = await leavesAfter(1, 255);
  const restyled = await leavesAfter(2, 255);
  const painted = await leavesAfter(2, 0);
  expect([restyled[0] === west, restyled[1] === east]).toEqual([true, false]);
  expect([painted[0] === west, painted[1] === restyled[1]]).toEqual([false, true]);
});

test("deepening one region's cliffs leaves far chunks alone, and gives the bytes of a fresh bake", async () => {
  const [out, fresh] = [scratchFolder(), scratchFolder()];
  const field = fieldOf(513, HEIGHT, 4, (x, z) => butte(x % 1900, z));
  const region = { minX: 1900, minZ: 0, maxX: 2048, maxZ: 200 };
  const bakeAt = async (depth, folder) => {
    const [all, east] = await Promise.all([2, depth].map((depth) => loadCliffStyle({ method: 'stack', depth })));
    const layout = [{ style: all }, { region, style: east }];
    await bakeWorld(field, { out: folder, workers: 1, keepDays: 0, layout });
    return readdirSync(join(folder, 'chunks')).filter((name) => /^(0-[01]|1-[0-3])-/.test(name));
  };
  const west = await bakeAt(2, out);
  expect(west.length).toBeGreaterThan(4);
  expect(await bakeAt(8, out)).toEqual(west);
  await bakeAt(8, fresh);
  expectSameFiles(filesOf(out), filesOf(fresh));
});

test('a finished bake removes the drafts that a killed one left', async () => {
  const [out, elsewhere] = [scratchFolder(), scratchFolder()];
  const seen = new Promise<string>((resolve) => {
    const watcher = watch(elsewhere, (_, name) => name?.endsWith('.partial') && resolve(name));
    onTestFinished(() => watcher.close());
  });
  await writeWhole(join(elsewhere, 'tileset.json'), '{}');
  mkdirSync(join(out, 'chunks'));
  for (const folder of ['', 'chunks']) writeFileSync(join(out, folder, await seen), 'half');
  await bakeWorld(fieldOf(9, 9, 4, hills), { out, workers: 1 });
  expect(Object.keys(filesOf(out)).filter((name) => name.endsWith('.partial'))).toEqual([]);
});

test('a map too wide to be opened is refused before anything is written', async () => {
  const out = scratchFolder();
  await expect(bakeWorld(fieldOf(16_386, 2, 1, hills), { out })).rejects.toThrow(/at most 16385 samples/);
  expect(readdirSync(out)).toEqual([]);
});

test('killed part way, a bake leaves the previous world whole, and the next one resumes', async () => {
  const folder = copyOfWorld();
  const before = filesOf(folder);
  const flags = ['bake', join(home, 'map.asc'), '--out', folder, '--method', 'strata', '--workers', '1'];
  const child = spawn(process.execPath, [CLI, ...flags], { stdio: 'ignore' });
  const poll = setInterval(() => {
    const names = readdirSync(join(folder, 'chunks')).filter((name) => name.endsWith('.glb'));
    if (names.length > first.built) child.kill('SIGKILL');
  }, 2);
  const signal = await new Promise((resolve) => child.on('exit', (_, name) => resolve(name)));
  clearInterval(poll);
  expect(signal).toBe('SIGKILL');
  expectSameFiles(before, filesOf(folder));
  const { built, reused } = await bake(join(home, 'map.asc'), folder, '--method', 'strata', '--prune');
  expect(reused).toBeGreaterThan(0);
  expect(readdirSync(join(folder, 'chunks')).length).toBe(built + reused);
});

test.runIf(process.platform !== 'win32')('when a file cannot be written whole, the previous world stays', async () => {
  const folder = copyOfWorld();
  const before = filesOf(folder);
  // A limit on the size of files stands in for a full disk.
  const command = ['-c', 'ulimit -f 40; exec "$@"', 'sh', process.execPath, CLI, 'bake', join(home, 'map.asc')];
  const { status, stderr } = await run('sh', [...command, '--out', folder, '--method', 'strata']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('could not be written')]);
  expectSameFiles(before, filesOf(folder));
});

test("a tileset that is not Scarp's is left alone, and bad flags exit with 2", async () => {
  const folder = scratchFolder();
  const map = join(home, 'map.asc');
  mkdirSync(join(folder, 'theirs'));
  writeFileSync(join(folder, 'theirs/tileset.json'), '{"asset":{"version":"1.1"}}');
  const before = filesOf(folder);
  for (const [flags, message] of [
    [['--out', join(folder, 'theirs')], 'another folder'],
    [['--out', map], 'needs a folder'],
    [['--out', folder, '--shard', '3/2'], 'I from 1 to N'],
  ]) {
    expect(await scarp('bake', map, ...flags)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  }
  expect(filesOf(folder)).toEqual(before);
});
