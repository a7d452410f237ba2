// The quadtree on its own, fed by a source that answers only when a test lets it.
import fc from 'fast-check';
import { Camera, lookAt, Transform, World } from 'scarp';
import { expect, test } from 'vitest';
import { overlaps } from '../../../assets/terrain/regions.js';
import { nameOf, regionOf } from '../../../assets/world/grid.js';
import { ChunkTree } from '../../../systems/streaming/chunk-tree.js';
import { settingsFrom } from '../../../systems/streaming/settings.js';
import { Viewpoints } from '../../../systems/streaming/viewpoint.js';
import { drawn, square } from '../../support/worlds.js';

const SIDE = 2048;
const FRAME = 1 / 60;
const grid = { width: SIDE + 1, height: SIDE + 1, cellSize: [1, 1] };

function infoOf(address) {
  const { minX, minZ, maxX, maxZ } = regionOf(grid, address);
  const box = { min: [minX, 0, minZ], max: [maxX, 1, maxZ] };
  const bytes = 1000 + 300 * ((address.x + 3 * address.z + address.level) % 5);
  return { box, bytes, error: address.level && 2 ** address.level / 2, quadrants: address.level ? [0, 1, 2, 3] : [] };
}

/** With `described`, the source knows its chunks beforehand as a baked one does. Without, it is like a live one. */
function rig({ described = true, ...options } = {}) {
  const world = new World();
  const settings = settingsFrom(options);
  const viewpoints = new Viewpoints();
  const asked = [];
  const pending = [];
  const source = {
    grid,
    heightRange: [0, 1],
    capacity: Infinity,
    describe: (address) => (described ? infoOf(address) : undefined),
    load: (address, signal) =>
      new Promise((resolve) => {
        const parts = [
          { art: 'terrain', mesh: { address, positions: new Float32Array(3), indices: new Uint32Array(3) } },
        ];
        const layers = [{ name: 'terrain', surface: 'terrain', parts, art: { terrain: {} } }];
        asked.push(address);
        pending.push({ signal, answer: () => resolve({ info: infoOf(address), origin: [0, 0, 0], layers }) });
      }),
  };
  const tree = new ChunkTree({ world, source, settings, viewpoints, held: [], materials: { of: () => ({}) } });
  const camera = world.spawn(Transform(), Camera());
  const place = (x, z, heading = [1, 0]) => {
    const position = [x, 5, z];
    world.set(camera, Transform, { position, rotation: lookAt(position, [x + heading[0], 5, z + heading[1]]) });
  };
  const frame = async (seconds = FRAME, answers = Infinity) => {
    for (const { answer } of pending.splice(0, answers)) answer();
    await new Promise((resolve) => setImmediate(resolve));
    viewpoints.update(world, seconds, settings.lookAheadSeconds);
    world.defer(() => tree.update(seconds));
  };
  const settle = async () => {
    let frames = 0;
    do await frame(0);
    while (tree.busy && ++frames < 2000);
    expect(tree.busy).toBe(false);
  };
  const over = (x, z) =>
    drawn(world).filter(({ geometry }) => {
      const { minX, minZ, maxX, maxZ } = regionOf(grid, geometry.address);
      return x >= minX && x < maxX && z >= minZ && z < maxZ;
    });
  const levelAt = (x, z) => over(x, z)[0].geometry.address.level;
  return { world, settings, tree, asked, pending, camera, place, frame, settle, over, levelAt };
}

test('ground is finest at the camera, coarser with distance, and coarser behind than ahead', async () => {
  const { place, settle, levelAt } = rig({ maxErrorPixels: 2 });
  place(1024, 1000);
  await settle();
  const row = (from) => [0, 1, 2, 3, 4, 5, 6].reduce((sum, step) => sum + levelAt(from + 128 * step, 1000), 0);
  expect(levelAt(1030, 1000)).toBe(0);
  expect(levelAt(2000, 1000)).toBeGreaterThan(levelAt(1324, 1000));
  expect(row(200)).toBeGreaterThan(row(1080));
});

test('no chunk in view has more error on screen than the target, which can be changed live', async () => {
  const { place, settle, over, settings } = rig();
  const pixelsPerMetre = 720 / (2 * Math.tan((27.5 * Math.PI) / 180));
  place(0, 1000);
  for (const target of [16, 3]) {
    settings.maxErrorPixels = target;
    await settle();
    for (let x = 10; x < SIDE; x += 50) {
      const { error } = infoOf(over(x, 1000)[0].geometry.address);
      expect((error * pixelsPerMetre) / x).toBeLessThanOrEqual(target);
    }
  }
});

test('an orthographic camera refines by its zoom, whatever the distance', async () => {
  const { world, camera, place, settle, levelAt } = rig();
  world.set(camera, Camera, { projection: 'orthographic', viewHeight: 300 });
  place(0, 1000);
  await settle();
  // 2.4 pixels a metre: level 3 is 4 m out, which is over 8 pixels, and level 2 is under.
  expect([levelAt(10, 1000), levelAt(2000, 1000)]).toEqual([2, 2]);
});

test('whatever the flight, the delays and the budget, ground is drawn exactly once and the budgets hold', async () => {
  const within = fc.integer({ min: 0, max: SIDE - 1 });
  const legs = fc.array(fc.tuple(within, within, fc.integer({ min: 1, max: 30 }), fc.nat(6)), {
    minLength: 3,
    maxLength: 8,
  });
  const budgets = fc.integer({ min: 2000, max: 90_000 });
  await fc.assert(
    fc.asyncProperty(fc.boolean(), budgets, legs, async (described, maxResidentBytes, flight) => {
      const limits = { maxResidentBytes, maxRequestsInFlight: 5, uploadBytesPerFrame: 5000, fadeSeconds: 0.1 };
      const { tree, place, frame, settle, over, asked, pending } = rig({ described, ...limits });
      for (const [x, z, frames, answers] of flight) {
        place(x, z);
        for (let count = 0; count < frames; count++) {
          const before = new Set(tree.entities.chunks);
          await frame(FRAME, answers);
          const bytesOf = (chunks) => chunks.reduce((sum, { info }) => sum + info.bytes, 0);
          expect(bytesOf([...tree.entities.chunks])).toBeLessThanOrEqual(maxResidentBytes);
          expect(bytesOf([...tree.entities.chunks].filter((chunk) => !before.has(chunk)))).toBeLessThanOrEqual(5000);
          expect(pending.filter(({ signal }) => !signal.aborted).length).toBeLessThanOrEqual(5);
          for (const [atX, atZ] of tree.visible ? flight : []) {
            const fades = over(atX, atZ).map(({ fade }) => fade);
            expect(fades.length === 1 ? fades[0] : Math.max(...fades) - Math.min(...fades)).toBeCloseTo(1);
            expect(fades.length).toBeLessThanOrEqual(2);
          }
        }
      }
      await settle();
      const requests = asked.length;
      for (let count = 0; count < 10; count++) await frame();
      expect(asked.length).toBe(requests);
      expect(tree.loaded).toBe(tree.wanted);
    }),
    { seed: 11, numRuns: 25 },
  );
});

test('over budget, the error is relaxed and the nearest ground keeps its detail', async () => {
  const { tree, place, settle, levelAt } = rig({ maxResidentBytes: 50_000, maxErrorPixels: 1 });
  place(30, 30);
  await settle();
  expect(tree.plan.errorPixels).toBeGreaterThan(1);
  expect(levelAt(40, 40)).toBe(0);
});

test('a smaller budget takes effect while the game runs', async () => {
  const { tree, place, settle, settings } = rig();
  place(1000, 1000);
  await settle();
  expect(tree.entities.totals.get('residentBytes') ?? 0).toBeGreaterThan(40_000);
  settings.maxResidentBytes = 20_000;
  await settle();
  expect(tree.entities.totals.get('residentBytes') ?? 0).toBeLessThanOrEqual(20_000);
});

test('a change of level is spread over the fade time', async () => {
  const { place, settle, frame, over } = rig({ fadeSeconds: 0.5 });
  place(10, 10);
  await settle();
  place(2000, 2000);
  const shares = [];
  for (let count = 0; count < 60; count++) {
    await frame();
    shares.push(Math.abs(over(2000, 2000).find(({ geometry }) => geometry.address.level === 4)?.fade ?? 0));
  }
  expect([shares[0], shares.at(-1)]).toEqual([1, 0]);
  expect(Math.max(...shares.slice(1).map((share, at) => shares[at] - share))).toBeCloseTo(1 / 30);
});

test('a teleport cancels the requests for the place that was left', async () => {
  const { place, frame, pending, asked } = rig({ maxRequestsInFlight: 100 });
  place(10, 10);
  await frame(FRAME, 0);
  const finest = asked.flatMap(({ level }, at) => (level === 0 ? [pending[at]] : []));
  place(2000, 2000);
  await frame(FRAME, 0);
  expect(finest.length).toBeGreaterThan(0);
  expect(finest.every(({ signal }) => signal.aborted)).toBe(true);
  expect(pending[0].signal.aborted).toBe(false);
});

test('chunks are asked for coarsest and nearest first', async () => {
  const { place, settle, asked } = rig({ maxRequestsInFlight: 1, maxErrorPixels: 2 });
  place(10, 10);
  await settle();
  const order = asked.map(nameOf);
  expect(order[0]).toBe('5-0-0');
  expect(order.indexOf('0-0-0')).toBeLessThan(order.indexOf('2-2-0'));
});

test('a moving camera loads ahead of itself', async () => {
  const reach = async (lookAheadSeconds) => {
    const { place, frame, asked } = rig({ lookAheadSeconds });
    for (let count = 0; count < 30; count++) {
      place(100 + 8 * count, 1000);
      await frame();
    }
    return Math.max(...asked.filter(({ level }) => level === 0).map(({ x }) => 64 * x));
  };
  expect((await reach(1)) - (await reach(0))).toBeGreaterThan(300);
});

test('a budget too small for the root is refused', async () => {
  const { place, frame } = rig({ maxResidentBytes: 10 });
  place(0, 0);
  await expect(frame()).rejects.toThrow(/maxResidentBytes/);
});

test('under a held brush, the chunk that is dug is rebuilt most, none is starved, and new ground is still refined', async () => {
  const { place, settle, frame, tree, asked, levelAt } = rig({ maxErrorPixels: 2, maxRequestsInFlight: 2 });
  place(1000, 1000);
  await settle();
  const reached = (address) => overlaps(regionOf(grid, address), square(1060, 1060, 90));
  const dig = async (frames) => {
    for (let count = 0; count < frames; count++) {
      tree.invalidate({ made: [square(1060, 1060, 5)], regions: [], touches: reached });
      await frame();
    }
  };
  const touched = tree.plan.wanted.map(({ address }) => address).filter(reached);
  asked.length = 0;
  await dig(300);
  const builds = (address) => asked.filter((one) => nameOf(one) === nameOf(address)).length;
  expect(builds({ level: 0, x: 16, z: 16 })).toBeGreaterThan(100);
  expect(Math.min(...touched.map(builds))).toBeGreaterThan(0);

  place(100, 100, [-1, 0]);
  await settle();
  await dig(1);
  expect(levelAt(1060, 1060)).toBeGreaterThan(0);
  place(1000, 1000);
  await dig(300);
  expect(levelAt(1060, 1060)).toBe(0);
});

test('a second camera with a viewport has its own ground in detail, and one that is not drawn has not', async () => {
  const { world, place, settle, levelAt } = rig({ maxErrorPixels: 2 });
  place(100, 100, [-1, 0]);
  const second = world.spawn(Transform({ position: [1900, 5, 1900] }), Camera());
  await settle();
  expect(levelAt(1900, 1890)).toBeGreaterThan(1);
  world.set(second, Camera, { viewport: [0.5, 0, 0.5, 1] });
  await settle();
  expect([levelAt(90, 100), levelAt(1900, 1890)]).toEqual([0, 0]);
});

test('a mesh that a game has kept stays whole after its chunk is evicted', async () => {
  const { world, place, settle, frame } = rig({ maxResidentBytes: 60_000 });
  place(100, 100);
  await settle();
  const kept = drawn(world).map(({ geometry }) => geometry);
  place(1900, 1900);
  await settle();
  for (let frames = 0; frames < 5; frames++) await frame();
  expect(drawn(world).filter(({ geometry }) => kept.includes(geometry)).length).toBeLessThan(kept.length);
  for (const { positions } of kept) expect(positions).toHaveLength(3);
});

test('a teleport is spread over frames, and freeEvictedChunks empties the arrays that were not lent', async () => {
  const { world, tree, asked, place, frame, settle } = rig({
    maxResidentBytes: 60_000,
    chunksPerSecond: 120,
    freeEvictedChunks: true,
  });
  place(100, 100);
  await settle();
  const finest = [...tree.entities.chunks].filter(({ square }) => square.level === 0);
  const [lent, ...others] = finest.map(({ layers }) => layers[0].parts[0].mesh);
  tree.entities.lend(finest[0]);
  place(1900, 1900);
  const before = asked.length;
  for (let frames = 0; frames < 120; frames++) {
    const count = asked.length;
    await frame();
    expect(asked.length - count).toBeLessThanOrEqual(4);
    for (const { geometry } of drawn(world)) expect(geometry.positions).toHaveLength(3);
  }
  expect([tree.busy, asked.length - before > 20]).toEqual([false, true]);
  expect(lent.positions).toHaveLength(3);
  expect(others.map(({ positions }) => positions.length)).toContain(0);
});
