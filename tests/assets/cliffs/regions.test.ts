import { cliffMask, dressTerrain, exportCliffs, loadCliffStyle } from 'scarp/cliffs';
import { Box3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, test } from 'vitest';
import { cliffFingerprint, cliffReach } from '../../../assets/cliffs/layout.js';
import { INSTANCE } from '../../../assets/geometry/instances.js';
import { facetsOf } from '../../support/geometry.js';
import { saved } from '../formats/files.js';
import {
  aroundMesa,
  digestOf,
  dress,
  greyPng,
  ledgeTile,
  MESA,
  mesa,
  pointsOf,
  probe,
  ramp,
  share,
  terrain,
} from './support.js';

const square = (minX, minZ, side) => ({ minX, minZ, maxX: minX + side, maxZ: minZ + side });
const QUARTERS = [square(-110, -130, 222), square(112, -130, 222), square(-110, 92, 222), square(112, 92, 222)];
const hills = (side) =>
  terrain(side, 5, (x, z) => 30 * Math.sin(x / 23) * Math.cos(z / 31) + 12 * Math.sin((x + 2 * z) / 17));
const trianglesOf = (meshes) =>
  meshes
    .flatMap(facetsOf)
    .map(({ corners, normals }) =>
      Buffer.from(new Float32Array([...corners, ...normals].flat()).buffer).toString('hex'),
    )
    .sort()
    .join('\n');

describe('regions', () => {
  test.each(['tile', 'strata', 'displace'])(
    'together hold exactly the triangles of the whole, with %s',
    async (method) => {
      const spec = { method, subdivisions: 12 };
      const parts = await Promise.all(QUARTERS.map((region) => dress(mesa(), spec, { region })));
      expect(trianglesOf(parts.map(({ mesh }) => mesh)) === trianglesOf([(await dress(mesa(), spec)).mesh])).toBe(true);
    },
  );

  test("share every vertex of their border, where an artist's tile is simplified", async () => {
    const spec = { method: 'tile', tile: ledgeTile(), tileSize: 9 };
    const field = terrain(41, 4, (_, z) => 1.3 * z + 3 * Math.sin(z / 9));
    const halves = await Promise.all(
      [square(-120, 0, 200), square(80, 0, 200)].map((region) => dress(field, spec, { region })),
    );
    const [west, east] = halves.map(
      ({ mesh }) =>
        new Set(
          pointsOf(mesh)
            .filter(([x]) => x === 80)
            .map(String),
        ),
    );
    expect(west.size).toBeGreaterThan(100);
    expect(west).toEqual(east);
  });

  test.each([1, 2])('read nothing beyond their reach, at step %i', async (step) => {
    const field = hills(257);
    const region = square(600, 620, 80);
    const before = await dress(field, { method: 'tile+stack' }, { region, step });
    const reach = cliffReach(field, [{ style: before.style }], step);
    const isNear = (at) =>
      Math.max(Math.abs(5 * (at % 257) - 640), Math.abs(5 * Math.floor(at / 257) - 660)) <= 40 + reach;
    const edited = { ...field, heights: field.heights.map((height, at) => (isNear(at) ? height : 7 * (at % 11))) };
    expect(reach).toBeLessThan(500);
    expect(before.mesh.indices.length * before.rocks.length).toBeGreaterThan(0);
    expect(digestOf(await dress(edited, { method: 'tile+stack' }, { region, step }))).toBe(digestOf(before));
  });

  test('agree on rough ground whichever blocks they hold, where charts are relaxed', async () => {
    const [field, spec] = [hills(101), { method: 'displace', subdivisions: 4 }];
    // Blocks end at 80 m and 240 m, so these are cut on one border and beside another.
    const strips = [0, 80, 235, 500].map((minX, at, cuts) => ({ minX, maxX: cuts[at + 1], minZ: 60, maxZ: 110 }));
    const parts = await Promise.all(strips.slice(0, -1).map((region) => dress(field, spec, { region })));
    const whole = await dress(field, spec, { region: { ...strips[0], maxX: 500 } });
    expect(trianglesOf(parts.map(({ mesh }) => mesh)) === trianglesOf([whole.mesh])).toBe(true);
  });

  test('give positions from their origin', async () => {
    const [world, local] = await Promise.all(
      [
        [0, 0, 0],
        [64, 1000, 32],
      ].map((origin) => dress(mesa(), {}, { origin })),
    );
    const moved = (values) =>
      [...values.subarray(0, 3)].map((value, axis) => expect.closeTo(value - [64, 1000, 32][axis], 3));
    expect([...local.mesh.positions.subarray(0, 3)]).toEqual(moved(world.mesh.positions));
    expect([...local.rocks.subarray(0, 3)]).toEqual(moved(world.rocks));
  });

  test('close a sheet at their border with skirts, so that it cannot be seen under', async () => {
    const seen = async (skirts) => {
      const { mesh } = await dress(ramp(60).field, { method: 'displace' }, { region: square(20, 20, 40), skirts });
      return probe(mesh)([20.1, 40 * Math.sqrt(3) + 0.2, 40], [-1, 0, 0]);
    };
    expect(await seen(false)).toBeUndefined();
    expect(await seen(true)).toMatchObject({ fromBehind: false });
  });

  test('at a coarse step, stand on the coarse ground', async () => {
    // Every fourth sample misses these furrows altogether.
    const field = terrain(41, 2, (x, z) => 1.5 * z - (x % 8 === 0 ? 0 : 4));
    const { mesh } = await dress(field, { method: 'displace' }, { step: 4, region: square(16, 16, 48) });
    expect(Math.min(...pointsOf(mesh).map(([, y, z]) => y - 1.5 * z))).toBeGreaterThan(0);
  });
});

describe('picking', () => {
  test('gives flat ground no cliffs, and covers it when the least slope is 0', async () => {
    const plain = terrain(33, 4, () => 5);
    expect((await dress(plain, {})).meshes).toBeUndefined();
    expect(
      probe((await dress(plain, { minSlope: 0, method: 'tile' })).mesh)([60, 5, 60], [0, 1, 0]).height,
    ).toBeGreaterThan(0);
  });

  test('does not take the terraces of a coarsely rounded map for cliffs', async () => {
    const rounded = (gradient) => ({
      ...terrain(65, 2, (x, z) => 4 * Math.round((gradient * (0.8 * z + 0.6 * x)) / 4)),
      heightStep: 4,
    });
    const layout = [{ style: await loadCliffStyle({ minSlope: 45 }) }];
    expect(share([...cliffMask(rounded(0.4), { layout }).values], Boolean)).toBe(0);
    expect(share([...cliffMask(rounded(1.6), { layout }).values], Boolean)).toBe(1);
    expect(await dressTerrain(rounded(0.4), { layout })).toEqual([]);
  });

  test.each([
    ['mask', { west: true, east: false, top: false }],
    ['exclude', { west: false, east: true, top: false }],
    ['include', { west: true, east: true, top: true }],
  ])('follows an image that is white in the west as its %s', async (name, expected) => {
    const image = saved({ 'west.png': greyPng(16, (across) => Number(across < 0.5)) });
    const outermost = probe((await dress(mesa(), { method: 'displace', [name]: image })).mesh);
    const isCovered = (x) => outermost([x, 1000, 100], [0, 1, 0], 100) !== undefined;
    expect({ west: isCovered(45), east: isCovered(155), top: isCovered(85) }).toEqual(expected);
  });

  test('marks every sample that relief stands on, and no open ground', async () => {
    const { style, mesh } = await dress(mesa(), { method: 'tile' });
    const { values, width } = cliffMask(mesa(), { layout: [{ style }] });
    const marked = ([x, , z]) => values[Math.round(z / 4) * width + Math.round(x / 4)];
    const outermost = probe(mesh);
    const blocked = aroundMesa([34, 37, 40, 55, 70, 73, 76], 30).filter(
      ({ point }) => outermost(point, [0, 1, 0])?.height > 1,
    );
    expect(share(blocked, ({ point }) => marked(point))).toBeGreaterThan(0.97);
    expect(share(aroundMesa([20, 90]), ({ point }) => marked(point))).toBe(0);
    const window = cliffMask(mesa(), { layout: [{ style }], region: square(40, 80, 20) });
    expect(window).toMatchObject({ firstColumn: 10, firstRow: 20, width: 6, height: 6 });
    expect([...window.values]).toEqual(
      [20, 21, 22, 23, 24, 25].flatMap((row) => [...values.subarray(row * width + 10, row * width + 16)]),
    );
  });
});

describe('a layout', () => {
  test('gives each area its own style or none, and the later one wins', async () => {
    const [sandstone, granite] = await Promise.all(['sandstone', 'granite'].map(loadCliffStyle));
    const layout = [
      { style: sandstone },
      { region: square(100, 0, 200), style: granite },
      { region: square(0, 100, 200), style: null },
    ];
    const dressings = await dressTerrain(mesa(), { layout });
    expect(dressings.map(({ area }) => area)).toEqual([0, 1]);
    for (const { area, meshes, rocks } of dressings) {
      const side = area === 0 ? -1 : 1;
      const rockPlaces = Array.from({ length: rocks.length / INSTANCE.stride }, (_, rock) =>
        rocks.subarray(rock * INSTANCE.stride),
      );
      for (const places of [pointsOf(meshes[0].mesh), rockPlaces]) {
        expect(share(places, ([x, , z]) => side * (x - MESA.centre) > -20 && z < 120)).toBe(1);
      }
    }
  });

  test('has a fingerprint that changes only near an edit to a mask or an area', async () => {
    const field = hills(401);
    const painted = (shadeAt) => loadCliffStyle({ exclude: saved({ 'mask.png': greyPng(32, shadeAt) }) });
    const [blank, dotted] = await Promise.all([() => 0, (across, down) => Number(across + down < 0.1)].map(painted));
    const prints = (layout) =>
      [square(0, 0, 100), square(1500, 1500, 100)].map((region) => cliffFingerprint(field, layout, region));
    const [near, far] = prints([{ style: blank }]);
    for (const layout of [[{ style: dotted }], [{ style: blank }, { region: square(50, 50, 20), style: null }]]) {
      expect(prints(layout)).toEqual([expect.not.stringMatching(near), far]);
    }
  });
});

test.each(['tile', 'stack'])(
  'sizes of %s that would not fit in memory are refused before anything is built',
  async (method) => {
    await expect(dress(mesa(), { method, depth: 0.01, tileSize: 0.1 })).rejects.toMatchObject({ code: 'limit' });
  },
);

test('an export of a region holds that ground alone, in its place, and the halves hold the cliffs of the whole', async () => {
  const [field, style] = [mesa(), await loadCliffStyle({ method: 'stack' })];
  const half = (minX, maxX) => exportCliffs(field, style, { region: { minX, maxX, minZ: -50, maxZ: 900 } });
  const [west, east] = [await half(-10, 100), await half(99, 200)];
  const { scene } = await new GLTFLoader().parseAsync(east.glb.slice().buffer, '');
  const { min, max } = new Box3().setFromObject(scene.getObjectByName('terrain'));
  expect([min.x, max.x, min.z, max.z]).toEqual([100, 200, 0, 200]);
  expect(Math.min(west.rocks, east.rocks)).toBeGreaterThan(20);
  expect(west.rocks + east.rocks).toBe((await exportCliffs(field, style)).rocks);
  await expect(half(300, 400)).rejects.toThrow(/no whole cell/);
});
