import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  ChunkLayers,
  CliffPatch,
  Collider,
  createApp,
  Ground,
  NavAgent,
  Navigation,
  NavObstacle,
  RigidBody,
  seededRandom,
  Terrain,
  Transform,
  Water,
  waterAt,
} from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { navigation } from 'scarp/navigation';
import { physics } from 'scarp/physics';
import { loadWorld, saveWorld } from 'scarp/saves';
import { ChunkFailed, Streaming, StreamingWarning, streaming } from 'scarp/streaming';
import { heightAt, raycastField } from 'scarp/terrain';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { serveFolder } from '../../support/file-server.mjs';
import { posts } from '../../support/post-layers.mjs';
import { openInPeer } from '../../support/tiles-peer.mjs';
import { drawnHeights, drawnRocks, fieldOf, spawnCamera, square, streamedApp } from '../../support/worlds.js';

const BUDGET = 8 * 2 ** 20;
/** In steps that a bake keeps exactly. It has a butte at (6000, 20), and nothing from 3,000 to 3,400. */
const land = (x, z) => {
  const butte = 3 * Math.max(0, Math.min(6, 14 - Math.hypot(x - 6000, z - 20)));
  return x > 3000 && x < 3400
    ? Number.NaN
    : Math.round(64 * (100 + 6 * Math.sin(x / 90) * Math.cos(z / 31) + butte)) / 64;
};
/** Thirty-one pages in a row, of which the budget holds twenty-one. */
const field = fieldOf(7900, 60, 1, land);
const temporary = mkdtempSync(join(tmpdir(), 'scarp-paged-'));
const out = join(temporary, 'strip');

beforeAll(() => bakeWorld(field, { out, paged: true, workers: 1 }), 120_000);
afterAll(() => rmSync(temporary, { recursive: true }));

async function opened(source = out, options = {}) {
  const made = await streamedApp({ source, material: {}, rockMaterial: {} }, { maxGroundBytes: BUDGET, ...options });
  await made.app.settle();
  return { ...made, ground: made.world.resource(Ground) };
}

async function served(misbehave?) {
  const host = await serveFolder(out, misbehave);
  onTestFinished(host.close);
  return host;
}

async function load({ app, ground }, region) {
  ground.isLoaded(region);
  await app.settle();
}

/** Uses every page in turn, which evicts those that were used before. */
async function sweep(game, from = 1000) {
  for (let x = from; x < 7900; x += 1000) await load(game, { minX: x, minZ: 0, maxX: x + 1000, maxZ: 1 });
}

test('a paged world opens with no page and no subtree, and a camera brings only those near it', async () => {
  const host = await served();
  const { app, world, ground } = await opened(host.url);
  expect(ground.field).toBeNull();
  expect(ground.extent).toEqual({ minX: 0, minZ: 0, maxX: 7899, maxZ: 59 });
  expect(host.requests.map((name) => name.split('.')[0])).toEqual(['tileset', 'ground/overview']);
  spawnCamera(world, [600, 110, 30], [700, 100, 30]);
  await app.settle();
  const pages = host.requests.filter((name) => /^ground\/\d/.test(name)).map((name) => name.split('.')[0]);
  expect(pages.sort()).toEqual(['ground/256-0', 'ground/512-0', 'ground/768-0']);
  expect(host.requests.filter((name) => name.startsWith('tiles/')).length).toBeLessThan(3);
  expect(drawnHeights(world, 610.5, 30.25)[0]).toBeCloseTo(heightAt(field, 610.5, 30.25), 2);
});

test('a query says that it does not know, and then has the height of the source, within the budget', async () => {
  const game = await opened();
  const { app, ground, streamed } = game;
  expect([ground.heightAt(500, 9), ground.normalAt(500, 9), ground.read(square(500, 9, 3))]).toEqual([NaN, null, null]);
  expect(ground.isObstructed(500, 9)).toBe(true);
  const random = seededRandom(1);
  for (let x = 0; x < 7900; x += 128) {
    const z = 59 * random();
    ground.heightAt(x, z);
    await app.settle();
    expect(ground.heightAt(x, z)).toBe(heightAt(field, x, z));
    expect(ground.isObstructed(x, z)).toBe(false);
    expect(streamed.progress.groundBytes).toBeLessThanOrEqual(BUDGET);
  }
  expect(ground.heightAt(500, 9)).toBeNaN();
  await load(game, square(512, 9, 2));
  expect([...ground.read({ minX: 511, minZ: 9, maxX: 513, maxZ: 9 }).heights]).toEqual(
    [511, 512, 513].map((x) => land(x, 9)),
  );
  expect(() => ground.read(ground.extent)).toThrow(/maxGroundBytes/);
});

test('what is held is never evicted, and holding too much is said', async () => {
  const game = await opened();
  const warnings = game.world.reader(StreamingWarning);
  game.ground.hold(square(100, 30, 5));
  await sweep(game);
  expect(game.ground.heightAt(100, 30)).toBe(land(100, 30));
  expect(warnings.read()).toEqual([]);
  game.ground.hold(game.ground.extent);
  game.app.step(0);
  expect(warnings.read()[0].message).toMatch(/maxGroundBytes/);
});

test('a ray is exact over loaded pages, and says when it is not', async () => {
  const game = await opened();
  const ray = { origin: [200, 160, 10], direction: [1, -0.07, 0.02] };
  const exact = raycastField(field, ray);
  const rough = game.ground.raycast(ray);
  expect(rough.approximate).toBe(true);
  expect(Math.abs(rough.point[1] - heightAt(field, rough.point[0], rough.point[2]))).toBeLessThan(1);
  await load(game, { minX: 0, minZ: 0, maxX: 1500, maxZ: 59 });
  expect(game.ground.raycast(ray)).toEqual({ ...exact, surface: 'terrain' });
});

test('sculpting across two pages is drawn, and outlasts eviction and a save', async () => {
  const game = await opened();
  const { app, world, ground, streamed } = game;
  const pit = square(512, 30, 4);
  expect(() => streamed.sculpt(pit, () => 50)).toThrow(/has not loaded.*whenLoaded/);
  await Promise.all([streamed.whenLoaded(pit), app.settle()]);
  streamed.sculpt(pit, () => 50);
  await sweep(game);
  expect(ground.heightAt(512, 30)).toBeNaN();
  const save = saveWorld(world);

  const next = await opened();
  loadWorld(next.world, save);
  for (const one of [game, next]) {
    spawnCamera(one.world, [512, 120, 30], [520, 50, 30]);
    await one.app.settle();
    expect([509, 512, 515, 517].map((x) => one.ground.heightAt(x, 30))).toEqual([50, 50, 50, land(517, 30)]);
    for (const x of [510.5, 513.5]) expect(drawnHeights(one.world, x, 30.25)).toEqual([50]);
  }
});

test('a load undoes sculpting on a page that has been evicted', async () => {
  const game = await opened();
  const save = saveWorld(game.world);
  await load(game, square(100, 30, 4));
  game.streamed.sculpt(square(100, 30, 4), () => 50);
  await sweep(game);
  loadWorld(game.world, save);
  await game.app.settle();
  await load(game, square(100, 30, 4));
  expect(game.ground.heightAt(100, 30)).toBe(land(100, 30));
});

test('a mountain that is raised far off is seen, without the whole world being fetched', async () => {
  const host = await served();
  const game = await opened(host.url);
  spawnCamera(game.world, [7800, 200, 30], [0, 100, 30]);
  await load(game, square(500, 30, 100));
  game.streamed.sculpt(square(500, 30, 100), () => 600);
  await game.app.settle();
  expect(drawnHeights(game.world, 500.5, 30.25)[0]).toBeCloseTo(600);
  expect(new Set(host.requests.filter((name) => /^ground\/\d/.test(name))).size).toBeLessThan(12);
});

test('cliffs, paint, water and a layer that were not baked reach pages that arrive later', async () => {
  const game = await opened();
  const { app, world, ground, streamed } = game;
  world.spawn(CliffPatch({ style: 'granite', method: 'stack' }));
  world.spawn(Transform({ position: [5000, 120, 30] }), Water({ size: [40, 40] }));
  streamed.paintCliffs(square(5900, 30, 3), () => 'always');
  await app.settle();
  await load(game, { minX: 4900, minZ: 0, maxX: 6100, maxZ: 59 });
  const places = [
    [6011, 20],
    [5900, 30],
    [5000, 30],
    [5500, 30],
  ];
  expect(places.map(([x, z]) => ground.isObstructed(x, z))).toEqual([true, true, true, false]);
  expect(waterAt(world, 4990, 20, 0).level).toBe(120);
  spawnCamera(world, [5970, 115, 20], [6000, 110, 20]);
  await app.settle();
  const rocks = drawnRocks(world).length;
  expect(rocks).toBeGreaterThan(0);
  world.resource(ChunkLayers).set(posts);
  await app.settle();
  expect(drawnRocks(world).length).toBeGreaterThan(rocks);
});

test('a page that is lost fails the wait for it, and one that is late comes', async () => {
  let failures = 2;
  const host = await served((name, _, response) => {
    if (name.startsWith('ground/0-0')) return response.writeHead(404).end();
    return /^(ground\/4096|tiles\/4-4)/.test(name) && failures-- > 0 && response.writeHead(500).end();
  });
  const { app, world, ground, streamed } = await opened(host.url, { retrySeconds: 0.01 });
  const failed = [];
  world.on(ChunkFailed, ({ willRetry }) => failed.push(willRetry));
  await Promise.all([expect(streamed.whenLoaded(square(50, 30, 5))).rejects.toThrow(/404/), app.settle()]);
  expect(failed).toEqual([false]);
  await Promise.all([streamed.whenLoaded(square(4200, 30, 5)), app.settle()]);
  expect(ground.heightAt(4200, 30)).toBe(land(4200, 30));
});

test.each([404, 500])('sculpting beside a page that gets a %i is reported, and the game goes on', async (status) => {
  const host = await served((name, _, response) => name.startsWith('ground/512-0') && response.writeHead(status).end());
  const game = await opened(host.url, { retrySeconds: 0.01 });
  const failed = new Set();
  game.world.on(ChunkFailed, ({ willRetry }) => failed.add(willRetry));
  await load(game, square(507, 30, 2));
  game.streamed.sculpt(square(507, 30, 2), () => 50);
  await game.app.settle();
  expect(game.ground.heightAt(507, 30)).toBe(50);
  expect([...failed]).toEqual([status === 500]);
});

test('with more held than the budget allows, what is near the camera is loaded in full, and the game is told', async () => {
  const { app, world, ground } = await opened(out, { maxResidentBytes: 2 * 2 ** 20 });
  const warnings = [];
  world.on(StreamingWarning, ({ message }) => warnings.push(message));
  const places = Array.from({ length: 16 }, (_, at) => square(3600 + 260 * at, 30, 2));
  for (const place of places) ground.hold(place);
  for (const near of [places[15], places[2]]) {
    const camera = spawnCamera(world, [near.minX, 120, 30], [0, 100, 30]);
    await app.settle();
    expect(ground.chunksIn(near)).not.toBeNull();
    world.despawn(camera);
  }
  expect(warnings).toEqual([expect.stringMatching(/maxResidentBytes/)]);
});

async function playing(plugin, source = out) {
  const app = await createApp({ plugins: [streaming({ workers: 1, maxGroundBytes: BUDGET }), plugin] });
  onTestFinished(() => app.dispose());
  app.world.spawn(Terrain({ source, material: {}, rockMaterial: {} }));
  await app.settle();
  const run = async (frames) => {
    for (let frame = 0; frame < frames; frame++) await app.advance();
  };
  return { app, world: app.world, run };
}

test('a body waits for a slow page, and then rests on it', async () => {
  const held = [];
  const host = await served(
    (name, bytes, response) => /^ground\/\d/.test(name) && held.push(() => response.end(bytes)),
  );
  const { app, world, run } = await playing(physics(), host.url);
  const box = world.spawn(Transform({ position: [4200, land(4200, 30) + 2, 30] }), RigidBody(), Collider());
  const progress = () => world.resource(Streaming).progress;
  while (held.length === 0 || progress().wanted === 0 || progress().loaded < progress().wanted) {
    await run(1);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  await run(120);
  expect(world.get(box, Transform).position[1]).toBe(land(4200, 30) + 2);
  for (const send of held) send();
  await app.settle();
  await run(120);
  const [x, y, z] = world.get(box, Transform).position;
  expect(y - heightAt(field, x, z)).toBeCloseTo(0.5, 1);
});

test('agents walk on the ground across pages, and the map follows a far target and a far query', async () => {
  const { app, world, run } = await playing(navigation({ workers: 0 }));
  const agent = world.spawn(Transform({ position: [4090, 0, 30] }), NavAgent({ target: [4110, 0, 30], speed: 30 }));
  for (const x of [4110, 4700]) {
    world.set(agent, NavAgent, { target: [x, 0, 30] });
    await app.settle();
    for (let second = 0; second < 40 && world.get(agent, NavAgent).status !== 'arrived'; second++) {
      await run(60);
      const [east, y, south] = world.get(agent, Transform).position;
      expect(y).toBeCloseTo(heightAt(field, east, south));
    }
    expect(world.get(agent, Transform).position[0]).toBeCloseTo(x, -0.5);
  }
  const queries = world.resource(Navigation);
  expect([queries.isWalkable([100, 0, 30]), queries.isWalkable([3200, 0, 30]), queries.ready]).toEqual([
    false,
    false,
    false,
  ]);
  await app.settle();
  expect([queries.isWalkable([100, 0, 30]), queries.isWalkable([3200, 0, 30]), queries.ready]).toEqual([
    true,
    false,
    true,
  ]);
  const connected = () => [2900, 4000].map((x) => queries.isConnected([100, 0, 30], [x, 0, 30]));
  connected();
  await app.settle();
  expect([...connected(), queries.ready]).toEqual([true, false, true]);
});

test('an agent in a paged world takes a 1.5 m door between colliders, far from the origin', async () => {
  const { app, world, run } = await playing(navigation({ workers: 0 }));
  for (const side of [-1, 1])
    world.spawn(
      Transform({ position: [7010, land(7010, 30), 30.3 + 20.75 * side] }),
      Collider({ size: [0.4, 60, 40] }),
    );
  const agent = world.spawn(Transform({ position: [7000, 0, 20] }), NavAgent({ target: [7020, 0, 20], speed: 10 }));
  await app.settle();
  await run(300);
  expect(world.get(agent, NavAgent).status).toBe('arrived');
});

test('two distant groups of agents walk round their obstacles, and the ground between them is not fetched', async () => {
  const host = await served();
  const { app, world, run } = await playing(navigation({ workers: 0 }), host.url);
  const starts = [100, 7500];
  const agents = starts.map((x) => {
    world.spawn(Transform({ position: [x + 10, 0, 30] }), NavObstacle({ size: [2, 10] }));
    return world.spawn(Transform({ position: [x, 0, 30] }), NavAgent({ target: [x + 20, 0, 30], speed: 10 }));
  });
  await app.settle();
  const swerves = [0, 0];
  for (let frame = 0; frame < 300; frame++) {
    await run(1);
    for (const at of [0, 1])
      swerves[at] = Math.max(swerves[at], Math.abs(world.get(agents[at], Transform).position[2] - 30));
  }
  const queries = world.resource(Navigation);
  for (const [at, start] of starts.entries()) {
    const [x, y, z] = world.get(agents[at], Transform).position;
    expect([x, y, z]).toEqual([start + 20, heightAt(field, x, z), 30].map((value) => expect.closeTo(value, 0)));
    expect(swerves[at]).toBeGreaterThan(5);
    expect([10, 15].map((east) => queries.isWalkable([start + east, 0, 30]))).toEqual([false, true]);
    const [near] = queries.nearestWalkable([start + 10, 0, 30]);
    expect(Math.abs(near - start - 10)).toBeLessThan(3);
    expect(Math.abs(queries.randomPoint([start, 0, 30], { seed: at })[0] - start)).toBeLessThan(300);
  }
  const columns = host.requests.flatMap((name) => /^ground\/(\d+)-/.exec(name)?.[1] ?? []).map(Number);
  expect(columns.filter((column) => column > 1000 && column < 6500)).toEqual([]);
});

test('3d-tiles-renderer follows the subtrees down to the finest chunks', async () => {
  const host = await served();
  const peer = openInPeer(host.url, { errorPixels: 0.1 });
  onTestFinished(() => peer.tiles.dispose());
  peer.place([600, 108, 30], [610, 100, 30]);
  for (let quiet = 0; quiet < 5; quiet = peer.busy() ? 0 : quiet + 1) {
    peer.step();
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  expect(peer.errors).toEqual([]);
  expect([...peer.tiles.visibleTiles].some(({ content }) => content.uri.includes('chunks/0-9-0.'))).toBe(true);
});

test('a bake keeps the files that old subtrees name, and reuses the chunks of a paged world for a whole one', async () => {
  const copy = join(temporary, 'copy');
  cpSync(out, copy, { recursive: true });
  const before = readdirSync(copy, { recursive: true });
  expect(await bakeWorld(field, { out: copy, paged: true, workers: 1, keepDays: 0 })).toMatchObject({ built: 0 });
  expect(readdirSync(copy, { recursive: true })).toEqual(before);
  expect(await bakeWorld(field, { out: copy, workers: 1, keepDays: 0 })).toMatchObject({ built: 0 });
  expect(readdirSync(join(copy, 'tiles'))).toEqual([]);
  expect(JSON.parse(readFileSync(join(copy, 'tileset.json'), 'utf8')).extras.scarp.format).toBe(1);
});

test('a stored world of version 2 opens', async () => {
  const game = await opened(new URL('../../fixtures/world-v2', import.meta.url).href);
  await Promise.all([game.streamed.whenLoaded(square(2100, 2, 2)), game.app.settle()]);
  // It was baked from a ramp, 1,100 by 3 samples of 2 m, that rises by 1 in 16.
  expect(game.ground.heightAt(2100, 3)).toBe(131.25);
  expect(drawnHeights(game.world, 2100.5, 2.25)[0]).toBeCloseTo(2100.5 / 16);
});
