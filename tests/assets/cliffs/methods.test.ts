import { dressMesh, exportCliffs, loadCliffStyle } from 'scarp/cliffs';
import { describe, expect, test } from 'vitest';
import { boxMesh, sphereMesh } from '../../../assets/geometry/shapes.js';
import { heightAt } from '../../../assets/terrain/height-field.js';
import { dot, facetsOf } from '../../support/geometry.js';
import { saved } from '../formats/files.js';
import {
  along,
  aroundMesa,
  dress,
  greyPng,
  ledgeTile,
  mesa,
  pointsOf,
  probe,
  radians,
  ramp,
  share,
  terrain,
} from './support.js';

const METHODS = {
  'sandstone tile': () => ({ method: 'tile' }),
  'granite tile': () => ({ method: 'tile', style: 'granite' }),
  'basalt tile': () => ({ method: 'tile', style: 'basalt' }),
  "artist's tile": () => ({ method: 'tile', tile: ledgeTile(), tileSize: 12 }),
  strata: () => ({ method: 'strata' }),
  displace: () => ({ method: 'displace' }),
};

test.each(['tile', 'displace'])(
  'by patch, %s gives each side of a box its own mesh, and loses none of the rock',
  async (method) => {
    const style = await loadCliffStyle({ method, minSlope: 0, depth: 0.5, tileSize: 12 });
    const box = boxMesh({ size: [20, 20, 20] });
    const [whole] = (await dressMesh(box, style)).meshes;
    const { meshes } = await dressMesh(box, style, { byPatch: true });
    expect(meshes.reduce((sum, { mesh }) => sum + mesh.indices.length, 0)).toBe(whole.mesh.indices.length);
    for (const axis of [0, 1, 2]) {
      for (const side of [-1, 1]) {
        const onSide = ({ mesh }) => share(pointsOf(mesh), (point) => side * point[axis] > 8) > 0.7;
        expect(meshes.some(onSide)).toBe(true);
      }
    }
  },
);

const dressed = {};
const onMesa = async (name) => {
  dressed[name] ??= await dress(mesa(), METHODS[name]());
  return dressed[name].mesh;
};

describe.each(Object.entries(METHODS))('%s', (name, specOf) => {
  test('covers a wall that faces every way, with relief and no back showing, and leaves level ground bare', async () => {
    const outermost = probe(await onMesa(name));
    const hits = aroundMesa([49, 55, 61]).map(({ point, normal }) => outermost(point, normal));
    const heights = hits.filter(Boolean).map(({ height }) => height);
    expect(heights.length / hits.length).toBeGreaterThan(0.98);
    expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(1);
    expect(Math.max(...heights)).toBeLessThan(5);
    expect(share(hits, (hit) => hit?.fromBehind)).toBeLessThan(0.01);
    expect(share(aroundMesa([22, 88], 30), ({ point, normal }) => outermost(point, normal))).toBe(0);
  });

  test('has unit normals that agree with its triangles', async () => {
    const facets = facetsOf(await onMesa(name));
    expect(share(facets, ({ normals }) => normals.every((normal) => Math.abs(Math.hypot(...normal) - 1) < 1e-5))).toBe(
      1,
    );
    expect(share(facets, ({ area }) => Math.hypot(...area) > 0)).toBe(1);
    expect(share(facets, ({ area, normals }) => dot(area, normals[0]) > 0)).toBeGreaterThan(0.93);
  });

  test('covers a ball all over, top and bottom included', async () => {
    const style = await loadCliffStyle({ ...specOf(), minSlope: 0, depth: 0.05, tileSize: 1.5 });
    const outermost = probe((await dressMesh(sphereMesh({ radius: 1, segments: 24 }), style)).meshes[0].mesh);
    const ways = pointsOf(sphereMesh({ radius: 1, segments: 11 }));
    expect(share(ways, (way) => outermost(along(way, way, -0.01), way, 1)?.fromBehind === false)).toBeGreaterThan(0.97);
  });

  test('gets lighter as the tolerance grows, and then drops out', async () => {
    const counts = [(await onMesa(name)).indices.length];
    for (const tolerance of [1.5, 3]) counts.push((await dress(mesa(), specOf(), { tolerance })).mesh?.indices.length);
    expect(counts[1]).toBeLessThan(0.7 * counts[0]);
    expect(counts[2]).toBeUndefined();
  });

  test('grows neither into a void nor on its edge', async () => {
    const field = terrain(41, 4, (x, z) => (Math.hypot(x - 80, z - 80) < 30 ? Number.NaN : 1.5 * z));
    const region = { minX: 40, maxX: 120, minZ: 40, maxZ: 120 };
    const points = pointsOf((await dress(field, specOf(), { region })).mesh);
    expect(points.length).toBeGreaterThan(1000);
    expect(points.flat().every(Number.isFinite)).toBe(true);
    expect(Math.min(...points.map(([x, , z]) => Math.hypot(x - 80, z - 80)))).toBeGreaterThan(24);
  });
});

test.each(["artist's tile", 'displace'])('every open edge of %s ends in the ground', async (name) => {
  const field = mesa();
  const open = new Map();
  for (const { corners } of facetsOf(await onMesa(name))) {
    corners.forEach((from, corner) => {
      const to = corners[(corner + 1) % 3];
      if (!open.delete(`${to} ${from}`)) open.set(`${from} ${to}`, from);
    });
  }
  expect(open.size).toBeGreaterThan(100);
  expect(share([...open.values()], ([x, y, z]) => y - heightAt(field, x, z) > 0.05)).toBeLessThan(0.01);
});

test.each([0, 20])('the ledges of strata that dip by %i degrees lie in their bedding planes', async (dip) => {
  const { mesh } = await dress(mesa(), { method: 'strata', strata: { dip, strike: 0, disorder: 0 } });
  // With a strike due north, beds dip to the east.
  const bedding = [Math.sin(radians(dip)), Math.cos(radians(dip)), 0];
  const ledges = facetsOf(mesh).filter(({ normals }) => dot(normals[0], bedding) > 0.85);
  const mean = [0, 1, 2].map((axis) => ledges.reduce((sum, { area }) => sum + area[axis], 0));
  expect(ledges.length).toBeGreaterThan(300);
  expect(dot(mean, bedding) / Math.hypot(...mean)).toBeGreaterThan(Math.cos(radians(4)));
});

test("displace raises the white of an artist's map by the depth, with its top row up the cliff", async () => {
  const map = saved({ 'map.png': greyPng(64, (_, down) => Number(down < 0.25)) });
  const { field, normal, uphill } = ramp(60);
  const outermost = probe((await dress(field, { method: 'displace', map, tileSize: 32, subdivisions: 20 })).mesh);
  const hits = Array.from({ length: 64 }, (_, step) => outermost(along([41, 0, 0], uphill, 40 + step), normal));
  const heightsAt = (low, high) =>
    hits
      .filter(({ uv }) => Math.abs(uv[1] - Math.floor(uv[1]) - (low + high) / 2) < (high - low) / 2)
      .map(({ height }) => height);
  expect(Math.min(...heightsAt(0.08, 0.17)) - Math.max(...heightsAt(0.35, 0.9))).toBeCloseTo(2, 1);
  expect(hits[1].uv[1] - hits[0].uv[1]).toBeCloseTo(-1 / 32, 2);
});

test('a mesh of a few large triangles is split, so that only its walls are covered', async () => {
  const style = await loadCliffStyle({ method: 'tile', depth: 1, tileSize: 24 });
  const outermost = probe((await dressMesh(boxMesh({ size: [60, 40, 60] }), style)).meshes[0].mesh);
  expect(outermost([3, 2, 30], [0, 0, 1]).height).toBeGreaterThan(0.1);
  expect(outermost([3, 20, 2], [0, 1, 0])).toBeUndefined();
});

test.each([
  [
    'a position that is not a number',
    { positions: boxMesh().positions.with(4, NaN) },
    /positions hold NaN at vertex 1/,
  ],
  ['an index past its vertices', { indices: boxMesh().indices.with(0, 99) }, /indices name vertex 99/],
])('a mesh with %s is refused by name', async (_, damage, message) => {
  await expect(dressMesh({ ...boxMesh(), ...damage }, await loadCliffStyle())).rejects.toThrow(message);
});

test.each([
  ['no mesh', [], /no mesh to dress/],
  ['an infinite height', terrain(5, 4, (x) => 1 / x), /a height is infinite/],
])('an export of %s is refused by name', async (_, input, message) => {
  await expect(exportCliffs(input, await loadCliffStyle())).rejects.toThrow(message);
});

test('relief in a gully stands out by half its radius at most, so it does not fold', async () => {
  const [radius, gradient] = [12, 1.2];
  const gully = terrain(41, 0.4, (x, z) => gradient * z - Math.sqrt(radius ** 2 - (x - 8) ** 2));
  const map = saved({ 'map.png': greyPng(32, (across, down) => Number(across + down > 0.05)) });
  const region = { minX: 4, maxX: 12, minZ: 0, maxZ: 16 };
  const { mesh } = await dress(
    gully,
    { method: 'displace', map, depth: 40, tileSize: 300, subdivisions: 200 },
    { region },
  );
  const { height, fromBehind } = probe(mesh)([8.01, gradient * 8 - radius, 8], [0, 1, -gradient], 60);
  // The gully is tilted, so the radius across it is longer. The top of the relief is 1.1 depths out.
  const expected = (1.1 * radius * Math.hypot(1, gradient)) / 2;
  expect({ ratio: height / expected, fromBehind }).toEqual({ ratio: expect.closeTo(1, 0.5), fromBehind: false });
});
