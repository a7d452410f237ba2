import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  Biome,
  Biomes,
  CliffPatch,
  Collider,
  Footprint,
  Ground,
  INSTANCE,
  NavAgent,
  Navigation,
  RigidBody,
  River,
  Road,
  Saved,
  Transform,
  waterAt,
} from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { navigation } from 'scarp/navigation';
import { physics } from 'scarp/physics';
import { loadWorld, saveWorld } from 'scarp/saves';
import { shapePlansOf } from 'scarp/streaming';
import { shapeTerrain } from 'scarp/terrain';
import { resolveBiome, Trees, vegetation } from 'scarp/vegetation';
import { expect, test } from 'vitest';
import { scarp, scratchFolder } from '../../support/cli.js';
import {
  butte,
  drawnRocks,
  fieldOf,
  heightsThrough,
  hills,
  spawnCamera,
  square,
  streamedApp,
} from '../../support/worlds.js';

const mountains = (x, z) => 900 + 90 * Math.sin(x / 310) * Math.cos(z / 270) + 0.2 * x;
const valley = (x, z) => 300 - 0.06 * z + 0.3 * Math.hypot(x - 400, 20);
const COARSE = fieldOf(41, 41, 60, mountains);
const ACROSS = [
  [10, 128],
  [130, 120],
  [246, 128],
];
const grid = (x, z, step) =>
  Array.from({ length: 25 }, (_, at) => [x + step * ((at % 5) - 2), z + step * (Math.floor(at / 5) - 2)]);
const heightsOn = (ground, places) => places.map(([x, z]) => ground.heightAt(x, z));
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

async function shapedApp(source, biome?, options = {}) {
  const made = await streamedApp({ source }, options);
  const { app, world } = made;
  if (biome) await app.use(vegetation());
  const entity = biome && world.spawn(Biome({ source: biome }));
  await app.settle();
  return { ...made, biome: entity, ground: world.resource(Ground) };
}

/** The height of the terrain's triangles in the finest chunk at a point. */
function meshHeightAt(ground, [x, z]) {
  const [{ origin, layers }] = ground.chunksIn(square(x, z, 0));
  return heightsThrough(layers[0].parts[0].mesh, origin, x, z)[0];
}

test('eroded ground is the same for drawing, heightAt, rays and bodies, and goes when it is turned off', async () => {
  const { app, world, ground, biome } = await shapedApp(COARSE, { erosion: {} }, { workers: 2 });
  await app.use(physics());
  const places = grid(1003.3, 1207.7, 9);
  const slab = world.spawn(
    Transform({ position: [487, ground.heightAt(487, 848) + 0.6, 848] }),
    RigidBody(),
    Collider({ shape: 'box', size: [1, 0.4, 1] }),
  );
  ground.hold(square(1003, 1207, 20));
  await app.settle();
  const heights = heightsOn(ground, places);
  expect(Math.max(...places.map(([x, z], at) => Math.abs(heights[at] - mountains(x, z))))).toBeGreaterThan(1);
  expect(places.map((place) => meshHeightAt(ground, place))).toEqual(near(heights, 3));
  expect(places.map(([x, z]) => ground.raycast({ origin: [x, 2000, z], direction: [0, -1, 0] }).point[1])).toEqual(
    near(heights, 3),
  );
  for (let frame = 0; frame < 90; frame++) await app.advance();
  const [x, y, z] = world.get(slab, Transform).position;
  expect(y - ground.heightAt(x, z)).toBeCloseTo(0.2, 1);

  world.set(biome, Biome, { source: { erosion: false } });
  await app.settle();
  expect(ground.fineGrid).toBe(ground.grid);
  expect(places.map((place) => meshHeightAt(ground, place))).toEqual(near(heightsOn(ground, places), 3));
  expect(heightsOn(ground, places)).toEqual(
    near(
      places.map(([east, south]) => mountains(east, south)),
      -0.5,
    ),
  );
});

test('the ground is ready only once its biome has shaped it', async () => {
  const { app, world, streamed } = await streamedApp({ source: COARSE });
  await app.use(vegetation());
  world.spawn(Biome({ source: { erosion: {}, streams: {} } }));
  const early = streamed.whenGroundReady().then(() => world.resource(Ground).heightAt(1003, 1207));
  await app.settle();
  expect(await early).toBe(world.resource(Ground).heightAt(1003, 1207));
});

test("erosion gives a coarse map's rocks their true size, and its forest its true density", async () => {
  const scarpAt = (x) => 500 + 1.6 * Math.max(0, Math.min(270, x - 900));
  const plants = { spruce: { form: 'spruce', height: [15, 25], density: 600, where: { slope: [0, 10] } } };
  async function measure(erosion) {
    const { app, world, ground } = await shapedApp(fieldOf(25, 13, 90, scarpAt), { erosion, plants });
    world.spawn(CliffPatch({ style: 'granite', method: 'stack' }));
    ground.hold(square(1030, 540, 10));
    await app.settle();
    const rocks = ground
      .chunksIn(square(1030, 540, 10))
      .flatMap(({ layers }) => layers.find(({ name }) => name === 'rocks').parts);
    const sizes = rocks.flatMap(({ instances }) => [
      ...instances.filter((_, at) => at % INSTANCE.stride === INSTANCE.scale),
    ]);
    return {
      rock: sizes.sort((a, b) => a - b)[sizes.length >> 1],
      trees: world.resource(Trees).within(square(400, 540, 100)).length / 4,
    };
  }
  const [plain, eroded] = [await measure(false), await measure({})];
  expect(eroded.rock).toBeLessThan(12);
  expect(plain.rock).toBeGreaterThan(5 * eroded.rock);
  expect(eroded.trees / 600).toBeCloseTo(1, 1);
  expect(plain.trees).toBeLessThan(300);
});

test('moving a road gives the ground back, and a save, and sculpting under it, are followed', async () => {
  const { app, world, ground, streamed } = await shapedApp(fieldOf(65, 65, 4, hills));
  const places = grid(130.3, 120.2, 1);
  const before = heightsOn(ground, places);
  const source = ground.field.heights.slice();
  ground.hold(square(130, 120, 5));
  const road = world.spawn(Transform(), Road({ points: ACROSS, width: 6 }), Saved());
  await app.settle();
  const laid = heightsOn(ground, places);
  expect(laid).not.toEqual(near(before, 1));
  expect(places.map((place) => meshHeightAt(ground, place))).toEqual(near(laid, 3));
  const save = await saveWorld(world);

  world.set(road, Transform, { position: [0, 0, 80] });
  await app.settle();
  expect(places.map((place) => meshHeightAt(ground, place))).toEqual(near(before, 3));
  expect(ground.field.heights).toEqual(source);
  await loadWorld(world, save);
  await app.settle();
  expect(heightsOn(ground, places)).toEqual(laid);

  streamed.sculpt(square(128, 128, 128), (height) => height + 3);
  await app.settle();
  expect(places.map((place) => meshHeightAt(ground, place) - 3)).toEqual(near(laid, 2));
});

test('a footprint levels its turned plot at its own height, and a road comes to that', async () => {
  const { app, world, ground } = await shapedApp(
    fieldOf(41, 41, 60, (_, z) => 0.1 * z),
    { erosion: {} },
  );
  const level = Math.round(ground.heightAt(1000, 1200)) + 2;
  const quarterTurn = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
  world.spawn(Transform({ position: [1000, level, 1200], rotation: quarterTurn }), Footprint({ size: [40, 10] }));
  world.spawn(
    Transform(),
    Road({
      points: [
        [900, 1200],
        [1000, 1200],
      ],
    }),
  );
  await app.settle();
  for (const z of [1181, 1200, 1219])
    for (const x of [995.5, 1004.5]) expect(ground.heightAt(x, z)).toBeCloseTo(level, 1);
  expect(Math.abs(ground.heightAt(1018, 1200) - level)).toBeGreaterThan(0.2);
  // The plot's own bank rises by 0.8 in each metre.
  for (let x = 975; x < 1000; x++)
    expect(Math.abs(ground.heightAt(x + 1, 1200) - ground.heightAt(x, 1200))).toBeLessThan(0.2);
});

test('roads, rivers and plots are painted, and are clear of trees and rocks', async () => {
  const layers = Object.fromEntries(['grass', 'road', 'riverbed', 'dirt'].map((name) => [name, { pattern: 'gravel' }]));
  const plants = { spruce: { form: 'spruce', height: [15, 25], density: 900 } };
  const { app, world, ground } = await shapedApp(fieldOf(65, 65, 4, butte), { ground: layers, plants });
  world.spawn(CliffPatch({ style: 'granite' }));
  ground.hold(square(100, 126, 30));
  await app.settle();
  const rocksOnRoad = () =>
    drawnRocks(world).flatMap(({ instances, position }) =>
      [...instances.keys()].filter(
        (at) => at % INSTANCE.stride === 0 && Math.abs(position[2] + instances[at + 2] - 126) < 3,
      ),
    ).length;
  expect(rocksOnRoad()).toBeGreaterThan(20);
  const road = world.spawn(
    Transform(),
    Road({
      points: [
        [0, 126],
        [256, 126],
      ],
      width: 6,
    }),
  );
  world.spawn(
    Transform(),
    River({
      points: [
        [0, 200],
        [256, 200],
      ],
    }),
  );
  world.spawn(Transform({ position: [200, 100, 50] }), Footprint({ size: [30, 30] }));
  await app.settle();
  expect(rocksOnRoad()).toBe(0);
  const trees = world.resource(Trees);
  expect(
    [square(200, 50, 15), { minX: 0, maxX: 256, minZ: 198, maxZ: 202 }].flatMap((region) => trees.within(region)),
  ).toEqual([]);
  const places = [
    [200, 126],
    [200, 200],
    [200, 50],
    [200, 160],
  ];
  expect(places.map(([x, z]) => world.resource(Biomes).groundAt(x, z))).toEqual(['road', 'riverbed', 'dirt', 'grass']);
  world.set(road, Road, { layer: 'raod' });
  await expect(app.settle()).rejects.toThrow(/A Road names a layer.*raod/);
});

test('a river flows downhill and stops agents, who go round by the road and its ford', async () => {
  const { app, world, ground } = await shapedApp(fieldOf(65, 65, 4, (x) => 100 - 0.02 * x));
  await app.use(navigation({ workers: 0 }));
  world.spawn(
    Transform(),
    River({
      points: [
        [270, 128],
        [-10, 128],
      ],
      width: 10,
    }),
  );
  ground.hold(square(60, 128, 1));
  await app.settle();
  const { level, flow } = waterAt(world, 60, 128, 0);
  expect(level - ground.heightAt(60, 128)).toBeCloseTo(1.2, 0);
  expect(flow).toEqual([expect.toSatisfy((east) => east > 0.3), expect.closeTo(0, 2)]);
  expect(ground.isObstructed(60, 128)).toBe(true);
  const queries = world.resource(Navigation);
  expect(queries.isConnected([60, 0, 60], [60, 0, 200])).toBe(false);

  world.spawn(
    Transform(),
    Road({
      points: [
        [150, 20],
        [150, 236],
      ],
    }),
  );
  const across = world.spawn(Transform({ position: [60, 0, 100] }), NavAgent({ target: [60, 0, 160] }));
  const beside = world.spawn(Transform({ position: [135, 0, 20] }), NavAgent({ target: [135, 0, 115] }));
  await app.settle();
  for (let frame = 0; frame < 5; frame++) await app.advance();
  expect(ground.isObstructed(150, 128)).toBe(false);
  const furthestEast = (agent) => Math.max(...queries.pathOf(agent).map(([x]) => x));
  expect([furthestEast(across), furthestEast(beside)]).toEqual([expect.closeTo(149, -1), expect.closeTo(149, -1)]);
});

test("a biome's stream follows a valley that is sculpted aside", async () => {
  const { app, world, ground, streamed } = await shapedApp(fieldOf(81, 101, 10, valley), {
    streams: { catchment: 0.1, width: 8 },
  });
  ground.hold({ minX: 280, maxX: 420, minZ: 799, maxZ: 801 });
  const wet = async () => {
    await app.settle();
    return Array.from({ length: 140 }, (_, at) => 280 + at).filter((x) => waterAt(world, x, 800, 0));
  };
  const around = (x) =>
    expect.toSatisfy((places) => places.length > 2 && places.every((place) => Math.abs(place - x) < 15));
  expect(await wet()).toEqual(around(400));
  streamed.sculpt(square(400, 500, 500), (_, x, z) => valley(x + 100, z));
  expect(await wet()).toEqual(around(300));
});

test.each([false, true])(
  'a bake (paged: %s) has the live ground, with or without its biome, and takes more roads',
  async (paged) => {
    const settings = { erosion: { terraces: 0.5 }, streams: { catchment: 0.1 } };
    const field = fieldOf(281, 41, 20, mountains);
    const shapes = [
      [
        Road,
        [
          [5040, 380],
          [5200, 420],
        ],
      ],
      [
        River,
        [
          [5100, 300],
          [5140, 500],
        ],
      ],
    ];
    const live = await shapedApp(field, settings);
    for (const [component, points] of shapes) live.world.spawn(Transform(), component({ points }));
    await live.app.settle();
    const out = scratchFolder();
    await bakeWorld(shapeTerrain(field, { biome: await resolveBiome(settings), shapes: shapePlansOf(live.world) }), {
      out,
      paged,
      workers: 1,
    });
    const places = grid(5120.3, 400.2, 7);
    const expected = heightsOn(live.ground, places);
    live.world.spawn(
      Transform(),
      Road({
        points: [
          [5000, 600],
          [5200, 610],
        ],
      }),
    );
    await live.app.settle();
    for (const biome of [undefined, settings]) {
      const { app, world, ground } = await shapedApp(out, biome);
      ground.hold(square(5120, 400, 16));
      await app.settle();
      expect(heightsOn(ground, places)).toEqual(near(expected, 1.5));
      expect(places.map((place) => meshHeightAt(ground, place))).toEqual(near(expected, 1.5));
      expect(ground.raycast({ origin: [5134.3, 3000, 414.2], direction: [0, -1, 0] }).point[1]).toBeCloseTo(
        expected[24],
        1.5,
      );
      world.spawn(
        Transform(),
        Road({
          points: [
            [5000, 600],
            [5200, 610],
          ],
        }),
      );
      await app.settle();
      expect(ground.heightAt(5100, 606)).toBeCloseTo(live.ground.heightAt(5100, 606), 1.5);
    }
  },
);

test('eroded ground keeps to the byte budget, and is finest by the camera', async () => {
  const maxResidentBytes = 6e6;
  const { app, world, ground, streamed } = await shapedApp(COARSE, { erosion: {} }, { maxResidentBytes });
  spawnCamera(world, [1000, ground.heightAt(1000, 1200) + 2, 1200], [1500, 1200, 1200]);
  await app.settle();
  expect(streamed.progress.residentBytes).toBeLessThanOrEqual(maxResidentBytes);
  const [finest] = streamed.drawnChunks().sort((a, b) => a.level - b.level);
  expect(finest.level).toBeLessThan(-2);
  expect(Math.hypot(finest.region.minX - 1000, finest.region.minZ - 1200)).toBeLessThan(400);
});

test('scarp bake takes a file of shapes, and refuses a bad one by name', async () => {
  const cwd = scratchFolder();
  const rows = Array.from({ length: 33 }, (_, row) =>
    Array.from({ length: 33 }, (_, column) => hills(4 * column, 4 * row)).join(' '),
  );
  writeFileSync(
    join(cwd, 'map.asc'),
    `ncols 33\nnrows 33\nxllcorner 0\nyllcorner 1000\ncellsize 4\n${rows.join('\n')}\n`,
  );
  const bake = (shapes) => {
    writeFileSync(join(cwd, 'shapes.json'), JSON.stringify(shapes));
    return scarp(
      'bake',
      join(cwd, 'map.asc'),
      '--style',
      'none',
      '--shapes',
      join(cwd, 'shapes.json'),
      '--out',
      join(cwd, 'world'),
      '--workers',
      '1',
    );
  };
  expect((await bake([{ kind: 'plot', points: [] }])).stderr).toMatch(/shapes\.json: .*shapes\[0\]/);
  await bake([
    {
      kind: 'plot',
      points: [
        [40, 40],
        [80, 40],
        [60, 90],
      ],
      level: 108,
    },
  ]);
  expect((await shapedApp(join(cwd, 'world'))).ground.heightAt(60, 60)).toBeCloseTo(108, 3);
});
