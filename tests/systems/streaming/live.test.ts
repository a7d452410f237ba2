import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CliffPatch, Ground, GroundChanged, Mesh, StreamingAnchor, Terrain, Transform, Water, waterAt } from 'scarp';
import { StreamingWarning } from 'scarp/streaming';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.js';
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

const source = fieldOf(257, 129, 4, butte);
const obstructedAt = (world, x, z) => world.resource(Ground).obstructed[(z / 4) * 257 + x / 4];
const geometries = (world) => new Set(drawn(world).map(({ geometry }) => geometry));

test('with no camera the ground and its cliffs are known, and nothing is drawn', async () => {
  const { app, world, streamed } = await streamedApp({ source });
  world.spawn(CliffPatch());
  const changes = world.reader(GroundChanged);
  expect(streamed.heightAt(40, 400)).toBeNaN();
  await Promise.all([streamed.whenGroundReady(), app.settle()]);
  expect(changes.read()).toEqual([{}]);
  expect(streamed.heightAt(40, 400)).toBeCloseTo(hills(40, 400), 3);
  expect([obstructedAt(world, 124, 100), obstructedAt(world, 400, 400)]).toEqual([1, 0]);
  expect(world.query(Mesh).length).toBe(0);
});

test('the drawn chunks tile the map, and are finest by the camera', async () => {
  const { app, world, streamed } = await streamedApp({ source }, { maxErrorPixels: 2 });
  spawnCamera(world, [60, 120, 160], [900, 100, 250]);
  await app.settle();
  const levelsAt = (x, z) =>
    streamed
      .drawnChunks()
      .filter(({ region: { minX, minZ, maxX, maxZ } }) => x >= minX && x < maxX && z >= minZ && z < maxZ)
      .map(({ level }) => level);
  for (let x = 10; x < 1024; x += 100) for (let z = 10; z < 512; z += 100) expect(levelsAt(x, z)).toHaveLength(1);
  expect(levelsAt(60, 160)[0]).toBeLessThan(levelsAt(1000, 500)[0]);
});

test('cliffs come and go with their patch, rays hit them, and far chunks are left alone', async () => {
  const { app, world, streamed } = await streamedApp({ source });
  const counter = (name) => app.profiler.counters.get(name);
  const raysAtWall = () =>
    Array.from({ length: 60 }, (_, at) =>
      streamed.raycast({ origin: [170, 107 + (at % 10) * 2, 88 + Math.floor(at / 10) * 5], direction: [-1, 0, 0] }),
    );
  spawnCamera(world, [60, 150, 160], [900, 100, 250]);
  await app.settle();
  const bareHits = raysAtWall();
  const far = drawn(world).filter(({ position }) => position[0] >= 512);
  expect([counter('cliffTriangles'), counter('rockInstances')]).toEqual([0, 0]);

  const patch = world.spawn(Transform({ position: [100, 0, 100] }), CliffPatch({ size: [100, 100] }));
  await app.settle();
  const hits = raysAtWall();
  expect(counter('cliffTriangles')).toBeGreaterThan(100);
  expect(hits.map(({ surface }) => surface)).toEqual(expect.arrayContaining(['cliff', 'rock']));
  for (const [at, { distance, normal }] of hits.entries()) {
    expect(distance).toBeLessThanOrEqual(bareHits[at].distance);
    expect(Math.hypot(...normal)).toBeCloseTo(1);
  }
  expect(obstructedAt(world, 124, 100)).toBe(1);
  expect(far.length).toBeGreaterThan(0);
  expect(far.every(({ geometry }) => geometries(world).has(geometry))).toBe(true);

  const clearing = world.spawn(Transform({ position: [140, 0, 100] }), CliffPatch({ size: [60, 90], style: 'none' }));
  await app.settle();
  expect([obstructedAt(world, 124, 100), obstructedAt(world, 76, 100)]).toEqual([0, 1]);

  world.despawn(patch);
  world.despawn(clearing);
  await app.settle();
  expect(drawnRocks(world)).toEqual([]);
  expect([counter('cliffTriangles'), obstructedAt(world, 76, 100)]).toEqual([0, 0]);
});

test('sculpting changes the ground at once, then the chunks that it touches and no others', async () => {
  const { app, world, streamed } = await streamedApp({ source }, { maxErrorPixels: 0.01 });
  spawnCamera(world, [0, 300, 0], [500, 100, 250]);
  await app.settle();
  const before = geometries(world);
  const changes = world.reader(GroundChanged);
  streamed.sculpt(square(896, 384, 4), () => 180);
  expect(streamed.heightAt(897, 385)).toBe(180);
  expect(changes.read()).toEqual([{ region: square(896, 384, 6) }]);
  await app.settle();
  expect(drawnHeights(world, 897, 385.5)).toEqual([expect.closeTo(180)]);
  expect([...geometries(world)].filter((geometry) => !before.has(geometry)).length).toBe(1);
  expect(source.heights[96 * 257 + 224]).toBeCloseTo(hills(896, 384), 3);

  expect(() => streamed.sculpt(square(40, 400, 8), (_, x) => (x > 40 ? undefined : 0))).toThrow(/finite height/);
  expect(streamed.heightAt(36, 400)).toBeCloseTo(hills(36, 400), 3);
});

test('paint grows cliffs on gentle ground and strips them from a wall, nearby only, and outlasts a new style', async () => {
  const { app, world, streamed } = await streamedApp({ source }, { maxErrorPixels: 0.01 });
  const patch = world.spawn(CliffPatch({ method: 'strata' }));
  spawnCamera(world, [0, 300, 0], [500, 100, 250]);
  await app.settle();
  const surfaceAt = (x, z) => streamed.raycast({ origin: [x, 300, z], direction: [0, -1, 0] }).surface;
  const [WALL, PLAIN] = [
    [124, 100],
    [896, 384],
  ];
  const states = () => [WALL, PLAIN].map((place) => [surfaceAt(...place), obstructedAt(world, ...place)]);
  const natural = [
    ['cliff', 1],
    ['terrain', 0],
  ];
  expect(states()).toEqual(natural);

  const west = () => drawn(world).flatMap(({ geometry, position }) => (position[0] < 400 ? geometry : []));
  const before = new Set(west());
  streamed.paintCliffs(square(...PLAIN, 24), () => 'always');
  await app.settle();
  expect(states()[1]).toEqual(['cliff', 1]);
  expect(west().filter((geometry) => before.has(geometry)).length).toBe(before.size);

  streamed.paintCliffs(square(...WALL, 24), () => 'never');
  world.set(patch, CliffPatch, { seed: 2 });
  await app.settle();
  expect(states()).toEqual(natural.toReversed());

  expect(() => streamed.paintCliffs(square(...WALL, 24), () => 'rock')).toThrow(/not rock/);
  const found = new Set();
  streamed.paintCliffs(square(500, 250, 600), (rule) => found.add(rule) && null);
  await app.settle();
  expect(found).toEqual(new Set([null, 'never', 'always']));
  expect(states()).toEqual(natural);
});

test('ground that is sculpted into a void appears', async () => {
  const half = fieldOf(129, 129, 1, (x, z) => (x > 60 ? Number.NaN : hills(9 * x, 9 * z)));
  const { app, world, streamed } = await streamedApp({ source: half }, { maxErrorPixels: 0.01 });
  spawnCamera(world, [0, 130, 0], [64, 100, 64]);
  await app.settle();
  streamed.sculpt(square(100, 100, 5), () => 90);
  await app.settle();
  expect(drawnHeights(world, 100.2, 100.3)).toEqual([expect.closeTo(90)]);
  expect(drawnHeights(world, 10.2, 10.3).length).toBe(1);
});

test('an anchor, or an awaited region, has full detail with no camera, if the budget allows', async () => {
  const { app, world, streamed } = await streamedApp({ source });
  const inFull = (x, z) => Math.abs(drawnHeights(world, x, z)[0] - streamed.heightAt(x, z)) < 1e-4;
  world.spawn(Transform({ position: [900, 0, 400] }), StreamingAnchor({ radius: 10 }));
  await app.settle();
  expect([inFull(901, 405.5), inFull(123, 101.5)]).toEqual([true, false]);
  const [loaded] = await Promise.all([
    streamed.whenLoaded(square(123, 101, 5)).then(() => inFull(123, 101.5)),
    app.settle(),
  ]);
  expect(loaded).toBe(true);
  expect(streamed.progress).toMatchObject({ visible: true, requestsInFlight: 0, loaded: streamed.progress.wanted });

  streamed.settings.maxResidentBytes = 600_000;
  await Promise.all([expect(streamed.whenLoaded(square(500, 250, 500))).rejects.toThrow(/does not fit/), app.settle()]);
});

test('water lies at its level, and obstructs the ground where it is deep', async () => {
  const { app, world } = await streamedApp({ source: fieldOf(257, 20, 4, (x) => x / 8) });
  const water = world.spawn(Transform({ position: [0, 10, 0] }), Water());
  await app.settle();
  expect(drawn(world)[0].position[1]).toBe(10);
  expect([72, 88].map((x) => waterAt(world, x, 8, 0)?.level)).toEqual([10, undefined]);
  expect([72, 80].map((x) => obstructedAt(world, x, 8))).toEqual([1, 0]);

  world.set(water, Transform, { position: [0, 5, 0] });
  await app.settle();
  expect([32, 72].map((x) => obstructedAt(world, x, 8))).toEqual([1, 0]);
  world.despawn(water);
  await app.settle();
  expect([drawn(world).length, obstructedAt(world, 32, 8)]).toEqual([0, 0]);
});

test('water fills what is dug below its level, with no new mesh', async () => {
  const { app, world, streamed } = await streamedApp({ source: fieldOf(9, 9, 4, () => 3) });
  world.spawn(Transform({ position: [0, 2, 0] }), Water());
  await app.settle();
  const [{ geometry, material }] = drawn(world);
  expect(waterAt(world, 16, 16, 0)).toBeNull();
  streamed.sculpt(square(16, 16, 16), (height) => height - 4);
  await app.settle();
  expect([waterAt(world, 16, 16, 0).level, world.resource(Ground).isObstructed(16, 16)]).toEqual([2, true]);
  expect(drawn(world)[0].geometry).toBe(geometry);
  expect(drawn(world)[0].material).toBe(material);
});

test('a new material reloads nothing, a new source replaces the world, and despawning removes it', async () => {
  const { app, world, streamed, terrain } = await streamedApp({ size: 33, seed: 7 });
  spawnCamera(world, [0, 400, 0], [64, 0, 64]);
  await app.settle();
  const material = { baseColor: [1, 0, 0] };
  const [{ geometry }] = drawn(world);
  world.set(terrain, Terrain, { material });
  app.step();
  expect(drawn(world)[0].material).toBe(material);
  expect(drawn(world)[0].geometry).toBe(geometry);

  world.set(terrain, Terrain, { source: fieldOf(5, 5, 1, () => -3) });
  await app.settle();
  expect([streamed.heightAt(1, 1), ...drawnHeights(world, 1.2, 1.3)]).toEqual([-3, expect.closeTo(-3)]);
  world.despawn(terrain);
  await app.settle();
  expect([world.query(Mesh).length, world.resource(Ground).field]).toEqual([0, null]);
});

test('a heightmap without a scale warns, and each thing that cannot load is named', async () => {
  const path = join(scratchFolder(), 'flat.r16');
  writeFileSync(
    path,
    new Uint16Array(81).map((_, at) => at),
  );
  const { app, world, terrain, streamed } = await streamedApp({ source: path });
  const warnings = world.reader(StreamingWarning);
  await app.settle();
  expect(warnings.read()[0].message).toContain('flat.r16');

  const patch = world.spawn(CliffPatch({ style: 'marble' }));
  await expect(app.settle()).rejects.toThrow(/marble/);
  world.despawn(patch);
  world.set(terrain, Terrain, { source: `${path}.png` });
  const failure = { code: 'bad-input', message: expect.stringContaining('flat.r16.png') };
  app.step();
  await Promise.all(
    [streamed.whenGroundReady(), app.settle()].map((wait) => expect(wait).rejects.toMatchObject(failure)),
  );
  world.set(terrain, Terrain, { source: { ...source, width: 3 } });
  await expect(app.settle()).rejects.toThrow(/Float32Array of 3 × 129/);
  world.spawn(Terrain());
  expect(() => app.step()).toThrow(/one Terrain/);
});

test('a wrong setting is refused by name', async () => {
  await expect(streamedApp({}, { maxErrorPixel: 3 })).rejects.toThrow(/no option "maxErrorPixel"/);
  await expect(streamedApp({}, { maxResidentBytes: 0 })).rejects.toThrow(/maxResidentBytes must be a number above 0/);
});

test('disposing an app rejects what still waits for its ground', async () => {
  const { app, streamed } = await streamedApp({ source });
  app.step();
  await Promise.all([expect(streamed.whenGroundReady()).rejects.toMatchObject({ code: 'cancelled' }), app.dispose()]);
});
