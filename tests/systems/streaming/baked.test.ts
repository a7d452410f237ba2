import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { boxMesh, CliffPatch, Ground, INSTANCE, meshFromArrays, Transform } from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { loadCliffStyle } from 'scarp/cliffs';
import { decodeImage } from 'scarp/formats';
import { ChunkFailed } from 'scarp/streaming';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { GltfWriter } from '../../../assets/formats/models/gltf-writer.js';
import { WorldFolder } from '../../../assets/world/bake/folder.node.js';
import { ArtStore } from '../../../assets/world/bake/store-art.node.js';
import { loadArt } from '../../../assets/world/tileset/load-art.js';
import { ROOT, scratchFolder } from '../../support/cli.js';
import { serveFolder } from '../../support/file-server.mjs';
import {
  butte,
  drawn,
  drawnHeights,
  drawnRocks,
  fieldOf,
  hills,
  spawnCamera,
  square,
  streamedApp,
} from '../../support/worlds.js';

const field = fieldOf(257, 65, 4, (x, z) => (x > 1000 && z > 240 ? Number.NaN : butte(x, z)));
const folder = mkdtempSync(join(tmpdir(), 'scarp-test-'));
const FINEST = { maxErrorPixels: 0.01, retrySeconds: 0.01 };
const rockCount = (world) =>
  drawnRocks(world).reduce((sum, { instances }) => sum + instances.length / INSTANCE.stride, 0);

beforeAll(async () => bakeWorld(field, { out: folder, workers: 1, layout: [{ style: await loadCliffStyle() }] }));
afterAll(() => rmSync(folder, { recursive: true }));

async function viewed(terrain, options = FINEST) {
  const opened = await streamedApp(terrain, options);
  spawnCamera(opened.world, [0, 300, 128], [500, 100, 128]);
  return opened;
}

async function served(misbehave, options = FINEST) {
  const server = await serveFolder(folder, misbehave);
  onTestFinished(server.close);
  const opened = await viewed({ source: server.url }, options);
  return { ...opened, ...server, failures: opened.world.reader(ChunkFailed) };
}

test('a baked world is the live one, to within the rounding of its files', async () => {
  const [baked, live] = await Promise.all([viewed({ source: folder }), viewed({ source: field })]);
  live.world.spawn(CliffPatch());
  await Promise.all([baked.app.settle(), live.app.settle()]);
  expect(baked.app.profiler.counters).toEqual(live.app.profiler.counters);
  const [ground, original] = [baked, live].map(({ world }) => world.resource(Ground));
  expect(ground.obstructed).toEqual(original.obstructed);
  expect(field.heights.filter((height, at) => !(Math.abs(height - ground.field.heights[at]) < 0.002))).toEqual(
    ground.field.heights.filter(Number.isNaN),
  );
  for (let z = 80; z < 120; z += 2) {
    const ray = { origin: [170, 115, z], direction: [-1, 0, 0] };
    const [hit, expected] = [baked, live].map(({ streamed }) => streamed.raycast(ray));
    expect([hit.surface, hit.distance]).toEqual([expected.surface, expect.closeTo(expected.distance, 1)]);
  }
});

test('a slow, failing, cut-off or corrupt chunk keeps its parent on screen, and is retried until it comes', async () => {
  const faults = {
    '0-0-0': () => undefined,
    '0-1-0': (_, response) => response.writeHead(503).end(),
    '0-0-1': (bytes, response) => {
      response
        .writeHead(200, { 'content-length': bytes.length })
        .write(bytes.subarray(0, 99), () => response.destroy());
    },
    '0-1-1': (bytes, response) => response.end(bytes.map((byte, at) => (at === bytes.length - 40 ? byte ^ 4 : byte))),
  };
  const misbehave = (name, bytes, response) => {
    const leaf = name.slice('chunks/'.length).split('.')[0];
    const fault = faults[leaf];
    delete faults[leaf];
    fault?.(bytes, response);
    return fault !== undefined;
  };
  const { app, world, streamed, failures } = await served(misbehave, { ...FINEST, timeoutSeconds: 2 });
  const covers = new Set();
  app.addSystem('render', 'look', () => {
    if (streamed.progress.visible) covers.add(drawnHeights(world, 200.5, 201).length);
  });
  await app.settle();
  const events = failures.read();
  for (const cause of [/nothing arrived for 2 s/, /answered 503/, /download failed/, /cut off or damaged/]) {
    expect(events.find(({ error }) => cause.test(error.message))).toMatchObject({ attempt: 1, willRetry: true });
  }
  expect(covers).toEqual(new Set([1]));
  expect(streamed.progress.loaded).toBe(readdirSync(join(folder, 'chunks')).length);
});

test('a missing chunk is asked for once, and a region that needs it says so', async () => {
  const missing = (name) => name.startsWith('chunks/0-0-0.');
  const { app, world, streamed, failures, requests } = await served(
    (name, _, response) => missing(name) && response.writeHead(404).end(),
  );
  await Promise.all([expect(streamed.whenLoaded(square(50, 50, 1))).rejects.toThrow(/0-0-0.*404/), app.settle()]);
  expect(failures.read()).toMatchObject([{ willRetry: false, region: square(64, 64, 64) }]);
  expect(requests.filter(missing).length).toBe(1);
  expect(drawnHeights(world, 10.5, 11).length).toBe(1);
});

test('retries back off while a server is down, and the chunk comes when it is back', async () => {
  const times = [];
  const down = (name, _, response) =>
    name.startsWith('chunks/0-0-0.') && times.push(performance.now()) <= 6 && response.writeHead(500).end();
  const { app, streamed } = await served(down);
  await app.settle();
  expect(streamed.progress.loaded).toBe(streamed.progress.wanted - 1);
  while (streamed.progress.loaded < streamed.progress.wanted) await app.advance();
  for (let retry = 1; retry <= 6; retry++)
    expect(times[retry] - times[retry - 1]).toBeGreaterThan(10 * 2 ** (retry - 1));
});

test('a region that was given up on loads when it is awaited again and the server is back', async () => {
  let down = true;
  const server = await serveFolder(
    folder,
    (name, _, response) => down && name.startsWith('chunks/0-1-0.') && response.writeHead(503).end(),
  );
  onTestFinished(server.close);
  const { app, world, streamed } = await streamedApp({ source: server.url }, FINEST);
  const region = square(50, 50, 1);
  await Promise.all([expect(streamed.whenLoaded(region)).rejects.toThrow(/503/), app.settle()]);
  down = false;
  await Promise.all([streamed.whenLoaded(region), app.settle()]);
  expect(drawnHeights(world, 48.01, 48.02)).toEqual([expect.closeTo(hills(48, 48), 1)]);
});

test('waiting for a world that has already failed to open rejects with the cause', async () => {
  const { app, streamed } = await streamedApp({ source: join(folder, 'nowhere') });
  await expect(app.settle()).rejects.toThrow(/nowhere/);
  const waits = [streamed.whenGroundReady(), streamed.whenLoaded(square(0, 0, 1))];
  await Promise.all([...waits.map((wait) => expect(wait).rejects.toThrow(/nowhere/)), app.settle()]);
});

test("the server never has more requests than the budget, the ground's included", async () => {
  let [open, most] = [0, 0];
  const counting = (name, bytes, response) => {
    most = Math.max(most, ++open);
    const answer = () => {
      // The first chunks wait until the budget is full, however slow the machine is.
      if (most < 3 && name.startsWith('chunks/')) setTimeout(answer, 20);
      else if (open--) response.end(bytes);
    };
    return setTimeout(answer, 20);
  };
  const { app } = await served(counting, { ...FINEST, maxRequestsInFlight: 3 });
  await app.settle();
  expect(most).toBe(3);
});

test.each([
  ['a newer format', (text) => text.replace('"format":1', '"format":7'), /format version 7.*up to version 2/],
  ['a cut-off tileset', (text) => text.slice(0, 500), /tileset.json: .*cut off/],
  ["another tool's tileset", () => '{"asset":{"version":"1.1"}}', /not a world that `scarp bake` made/],
  ['a tileset that names a file outside it', (text) => text.replace('"chunks/', '"../'), /damaged at root.content.uri/],
])('%s is refused by name', async (_, change, message) => {
  const { app } = await served(
    (name, bytes, response) => name === 'tileset.json' && response.end(change(String(bytes))),
  );
  await expect(app.settle()).rejects.toThrow(message);
});

test('editing a baked world builds the chunks that it touches in its own style, and keeps the rest', async () => {
  const { app, world, streamed } = await viewed({ source: join(folder, 'tileset.json') });
  await app.settle();
  const rocks = rockCount(world);
  const west = drawn(world).filter(({ position }) => position[0] < 256);
  streamed.sculpt(square(896, 100, 32), (height, x, z) => height + butte(x - 796, z) - hills(x - 796, z));
  await app.settle();
  expect(drawnHeights(world, 896.01, 100.02)).toEqual([expect.closeTo(hills(896, 100) + 30, 1)]);
  expect(world.resource(Ground).obstructed[25 * 257 + 230]).toBe(1);
  expect(drawnRocks(world).some(({ position }) => position[0] >= 768)).toBe(true);
  expect(new Set(drawnRocks(world).map(({ shapes }) => shapes)).size).toBe(1);
  expect(west.every(({ geometry }) => drawn(world).some((now) => now.geometry === geometry))).toBe(true);

  world.spawn(Transform({ position: [896, 0, 100] }), CliffPatch({ size: [200, 200], style: 'none' }));
  await app.settle();
  expect(rockCount(world)).toBe(rocks);
});

test('without its ground, a world answers from the chunks that are drawn', async () => {
  const { app, world, streamed } = await viewed({ source: folder, loadGround: false });
  await app.settle();
  expect(world.resource(Ground).field).toBeNull();
  expect(streamed.heightAt(600, 100)).toBeCloseTo(hills(600, 100), 2);
  expect(streamed.raycast({ origin: [601, 200, 101], direction: [0, -1, 0] }).surface).toBe('terrain');
  expect(() => streamed.sculpt(square(0, 0, 9), () => 0)).toThrow(/loadGround/);
});

test("an artist's textured rock is stored once, and comes back with its image", async () => {
  const [art, out] = [scratchFolder(), scratchFolder()];
  const image = { width: 2, height: 1, data: new Uint8Array([255, 0, 0, 255, 0, 90, 0, 255]) };
  const document = new Document();
  const rock = new GltfWriter(document).primitive(boxMesh(), { baseColorTexture: { image } });
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(rock)));
  writeFileSync(join(art, 'rock.glb'), await new NodeIO().writeBinary(document));
  const style = await loadCliffStyle({ method: 'stack', rocks: [join(art, 'rock.glb')] });
  await bakeWorld(fieldOf(65, 65, 4, butte), { out, workers: 1, layout: [{ style }] });
  const images = readdirSync(join(out, 'art')).filter((name) => name.endsWith('.png'));
  const [leaf] = readdirSync(join(out, 'chunks'));
  expect(images.length).toBe(1);
  expect(readFileSync(join(out, 'chunks', leaf), 'latin1')).toContain(`../art/${images[0]}`);

  const { app, world, streamed } = await viewed({ source: out });
  await app.settle();
  streamed.sculpt(square(100, 100, 4), (height) => height + 1);
  await app.settle();
  expect(drawnRocks(world).length).toBeGreaterThan(0);
  for (const { material } of drawnRocks(world)) expect(material.baseColorTexture.image).toEqual(image);
});

test('art comes back with its physical properties and their images, and lines come back as lines', async () => {
  const out = scratchFolder();
  const image = { width: 2, height: 1, data: new Uint8Array([255, 0, 0, 255, 0, 90, 0, 255]) };
  const physical = { transmission: 1, transmissionTexture: { image } };
  const mesh = meshFromArrays({ positions: [0, 0, 0, 0, 1, 0], topology: 'lines' });
  const material = { physical: { ...physical, attenuationDistance: Infinity } };
  const folder = new WorldFolder(out, []);
  const stored = await new ArtStore(folder).store({ wire: { material, shapes: [{ levels: [{ error: 0, mesh }] }] } });
  const buffer = async (name) => new Uint8Array(readFileSync(join(out, name)));
  const files = { buffer, image: async (name) => decodeImage(await buffer(name), name) };
  const { wire } = await loadArt(JSON.parse(JSON.stringify(stored)), files);
  expect(wire.material.physical).toEqual(physical);
  expect(wire.shapes[0].levels[0].mesh).toEqual(mesh);
});

test('the world that format version 1 baked still opens', async () => {
  const { app, world, streamed } = await viewed({ source: join(ROOT, 'tests/fixtures/world-v1') });
  await app.settle();
  expect(streamed.heightAt(100, 100)).toBeCloseTo(butte(100, 100), 2);
  expect(drawnHeights(world, 20.01, 160.02)).toEqual([expect.closeTo(hills(20, 160), 1)]);
  expect(world.resource(Ground).obstructed[25 * 41 + 31]).toBe(1);
  expect(app.profiler.counters.get('cliffTriangles')).toBeGreaterThan(0);
  expect(rockCount(world)).toBeGreaterThan(0);
});

test('the world that format version 1 baked can still be sculpted, and keeps its cliffs', async () => {
  const { app, world, streamed } = await viewed({ source: join(ROOT, 'tests/fixtures/world-v1') });
  await app.settle();
  streamed.sculpt({ minX: 0, minZ: 0, maxX: 200, maxZ: 200 }, (height) => height + 5);
  await app.settle();
  expect(drawnHeights(world, 20.01, 160.02)).toEqual([expect.closeTo(hills(20, 160) + 5, 1)]);
  expect(app.profiler.counters.get('cliffTriangles')).toBeGreaterThan(0);
  expect(rockCount(world)).toBeGreaterThan(0);
});

test('a patch with the style that format version 1 baked builds nothing again, and one with another does', async () => {
  const { app, world } = await viewed({ source: join(ROOT, 'tests/fixtures/world-v1') });
  await app.settle();
  const baked = Array.from(world.query(Transform), (entity) => world.handle(entity));
  const kept = () => baked.filter(({ alive }) => alive).length;
  const patch = world.spawn(CliffPatch({ style: 'sandstone', tileSize: 120 }));
  await app.settle();
  expect(kept()).toBe(baked.length);
  world.set(patch, CliffPatch, { seed: 2 });
  await app.settle();
  expect(kept()).toBeLessThan(baked.length);
});

test('under a held brush, a baked world asks its builder for few chunks at once, so that those are soon drawn', async () => {
  const { app, world, streamed } = await streamedApp({ source: folder }, FINEST);
  spawnCamera(world, [0, 300, 64], [100, 100, 64]);
  await app.settle();
  const dig = () => streamed.sculpt(square(300, 128, 250), (height) => height - 1);
  dig();
  await app.settle();
  dig();
  app.step();
  const { wanted, loaded, requestsInFlight } = streamed.progress;
  expect(wanted - loaded).toBeGreaterThan(4);
  expect(requestsInFlight).toBe(2);
});
