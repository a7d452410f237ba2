import { Biome, Collider, GroundPart, InstancedMesh, Mesh, RigidBody, Terrain, Transform, Water } from 'scarp';
import { physics } from 'scarp/physics';
import { settleScene } from 'scarp/render';
import { Streaming, streaming } from 'scarp/streaming';
import { resolveBiome, vegetation } from 'scarp/vegetation';
import { beforeAll, expect, test } from 'vitest';
import { BLUE, useStudio } from '../../support/gpu.js';
import { fieldOf, heightsThrough, square } from '../../support/worlds.js';

const studio = useStudio({ shadows: false, ambientOcclusion: false, screenSpace: false });
const SIDE = 320;
const hill = (x, z) => 100 + 0.2 * x + 25 * Math.sin(x / 50) * Math.cos(z / 70);
/** It has a void in its middle, one of a single sample, and a corner missing. */
const isVoid = (x, z) => Math.hypot(x - 160, z - 160) < 30 || (x === 60 && z === 250) || x + z < 70;
const MAP = fieldOf(65, 65, 5, (x, z) => (isVoid(x, z) ? Number.NaN : hill(x, z)));
/** What glows red is ground, whatever the light. */
const GLOW = { emissive: [1, 0, 0], baseColor: [0, 0, 0], metallic: 1 };
const EDGES = { reach: 2000 };

beforeAll(async () => {
  for (const plugin of [streaming({ workers: 1 }), vegetation(), physics()]) await studio.app.use(plugin);
});

async function stage(source, terrain = { source: MAP, material: GLOW }) {
  const { world, app } = studio;
  for (const component of [Biome, Terrain]) for (const entity of world.query(component)) world.despawn(entity);
  await app.advance(0);
  studio.setSky({ color: BLUE });
  studio.look([SIDE - 10, 200, 160], [SIDE + 100, 150, 160]);
  world.spawn(Terrain(terrain));
  const biome = world.spawn(Biome({ source }));
  await settleScene(app);
  return { world, biome };
}

const tiles = () =>
  [...studio.world.query(GroundPart, Mesh)].filter((one) => studio.world.get(one, Mesh).geometry.uvs2);
const skyPixels = (picture) => picture.pixels().filter(([red]) => red < 0.5).length;

function landAt(x, z) {
  const { world } = studio;
  const through = (tile) => heightsThrough(world.get(tile, Mesh).geometry, world.get(tile, Transform).position, x, z);
  return Math.max(...tiles().flatMap(through));
}

test('no sky shows through the rim or a void, from near or far, until the edges are switched off', async () => {
  const { world, biome } = await stage({ edges: EDGES });
  const views = [
    [
      [160, 900, 170],
      [160, 100, 160],
    ],
    [
      [160, 190, 200],
      [160, 130, 160],
    ],
    [
      [60, 125, 252],
      [60, 100, 250],
    ],
    [
      [-40, 260, -40],
      [35, 100, 35],
    ],
    [
      [SIDE + 60, 300, 100],
      [SIDE, 160, 100],
    ],
  ];
  for (const [eye, target] of views) {
    studio.look(eye, target);
    expect(skyPixels(await studio.shoot(1)), `from ${eye}`).toBe(0);
  }
  world.set(biome, Biome, { source: { edges: false } });
  expect(skyPixels(await studio.shoot(1))).toBeGreaterThan(3000);
  expect(tiles()).toEqual([]);
});

test('it meets the rim in height and in slope, and follows sculpting there', async () => {
  const { world } = await stage({ edges: EDGES });
  for (let z = 110; z <= 210; z += 10) {
    expect(landAt(SIDE + 0.01, z)).toBeCloseTo(hill(SIDE, z), 1);
    expect(Math.abs(landAt(SIDE + 5, z) - hill(SIDE + 5, z))).toBeLessThan(1.2);
  }
  world.resource(Streaming).sculpt(square(SIDE, 160, 20), (height) => height + 30);
  await settleScene(studio.app);
  expect(landAt(SIDE + 0.01, 160)).toBeCloseTo(hill(SIDE, 160) + 30, 1);
});

test('it keeps to the map’s range of heights, is the same for one seed, and is a plain with no relief', async () => {
  const profile = () => Array.from({ length: 40 }, (_, at) => landAt(SIDE + 300.3 + 40 * at, 500.7));
  const span = (heights) => Math.max(...heights) - Math.min(...heights);
  const { world, biome } = await stage({ edges: EDGES });
  const first = profile();
  expect(first.every((height) => height > 50 && height < 220)).toBe(true);
  expect(span(first)).toBeGreaterThan(25);
  world.set(biome, Biome, { seed: 7 });
  await settleScene(studio.app);
  expect(profile()).not.toEqual(first);
  await stage({ edges: EDGES });
  expect(profile()).toEqual(first);
  await stage({ edges: { ...EDGES, relief: 0 } });
  expect(span(profile().slice(20))).toBeLessThan(8);
});

test('a sea goes on where the rim is under it, and a lake is given a shore', async () => {
  const coast = fieldOf(65, 65, 5, (x, z) => Math.max(0, 0.5 * (200 - x) + 10 * Math.sin(z / 30)));
  const { world } = await stage({ edges: EDGES }, { source: coast, material: GLOW });
  const water = world.spawn(Transform({ position: [0, 2, 0] }), Water({ sea: true }));
  await settleScene(studio.app);
  expect(landAt(SIDE + 120.3, 160.3)).toBeLessThan(2);
  expect(landAt(-60.3, 160.3)).toBeGreaterThan(20);
  world.set(water, Water, { sea: false });
  await settleScene(studio.app);
  expect(landAt(SIDE + 120.3, 160.3)).toBeGreaterThan(2);
});

test('the biome’s layers and trees cover it, and nothing grows twice on the map', async () => {
  const ground = {
    red: { pattern: 'sand', color: [0.5, 0, 0] },
    green: { pattern: 'sand', color: [0, 0.5, 0], where: {} },
  };
  const plants = { pine: { form: 'spruce', height: [4, 5], density: 4 } };
  const { world } = await stage({ edges: EDGES, ground, plants }, { source: MAP });
  studio.setSky({ color: [1, 1, 1] });
  studio.look([SIDE + 200, 400, 161], [SIDE + 200, 0, 160]);
  const [red, green] = (await studio.shoot(1)).pixel(80, 45);
  expect(green).toBeGreaterThan(3 * red);
  const trees = [...world.query(GroundPart, InstancedMesh)].flatMap((entity) => {
    const [left, , top] = world.get(entity, Transform).position;
    const { instances } = world.get(entity, InstancedMesh);
    return Array.from({ length: instances.length / 14 }, (_, at) => [
      left + instances[14 * at],
      top + instances[14 * at + 2],
    ]);
  });
  const countIn = (x) =>
    trees.filter(([east, south]) => east > x && east < x + 100 && south > 80 && south < SIDE).length;
  for (const x of [200, SIDE + 50]) expect(Math.abs(countIn(x) - 9.6)).toBeLessThan(4);
});

test('a body that leaves the map lands on it', async () => {
  const { world } = await stage({ edges: EDGES });
  const crate = world.spawn(
    Transform({ position: [SIDE + 15.3, landAt(SIDE + 15.3, 160.3) + 2, 160.3] }),
    RigidBody(),
    Collider({ friction: 2 }),
  );
  studio.settings.draw = 'none';
  for (let frame = 0; frame < 90; frame++) await studio.app.advance();
  const [x, y, z] = world.get(crate, Transform).position;
  expect(Math.abs(y - landAt(x, z) - 0.5)).toBeLessThan(0.5);
});

test('bad settings are refused by name', async () => {
  await expect(resolveBiome({ edges: { reach: -1 } })).rejects.toThrow(/biome\.edges/);
});
