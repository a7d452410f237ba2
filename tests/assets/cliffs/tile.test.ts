import { cliffMaterials, loadCliffStyle } from 'scarp/cliffs';
import { expect, test } from 'vitest';
import { dot, facetsOf } from '../../support/geometry.js';
import { saved } from '../formats/files.js';
import {
  along,
  aroundMesa,
  dress,
  greyPng,
  LEDGE,
  ledgeObj,
  ledgeTile,
  mesa,
  probe,
  ramp,
  share,
  terrain,
} from './support.js';

const FLAT = [
  [0, 0],
  [1, 0],
];

test.each([45, 60, 80])('a ledge keeps its size and its depth along a slope of %i degrees', async (degrees) => {
  const { field, normal, uphill } = ramp(degrees);
  const outermost = probe((await dress(field, { method: 'tile', tile: ledgeTile(), tileSize: 10 })).mesh);
  const heights = Array.from(
    { length: 400 },
    (_, step) => outermost(along([41, 0, 0], uphill, 15 + step / 5), normal).height,
  );
  const starts = heights.flatMap((height, step) => (height > 1 && heights[step - 1] <= 1 ? step / 5 : []));
  expect((starts.at(-1) - starts[0]) / (starts.length - 1) / 10).toBeCloseTo(1, 1);
  expect(Math.max(...heights) - Math.min(...heights)).toBeCloseTo(2, 0.5);
  expect(Math.min(...heights)).toBeGreaterThan(0);
  expect(share(heights, (height) => height > 1)).toBeCloseTo(0.3, 1);
});

test('a sheer wall and an overhang survive, the right way up and with hard edges', async () => {
  const { field, normal, uphill } = ramp(60);
  const region = { minX: 20, maxX: 60, minZ: 20, maxZ: 60 };
  const { mesh } = await dress(field, { method: 'tile', tile: ledgeTile(), tileSize: 10 }, { region });
  const facets = facetsOf(mesh).filter(({ area }) => Math.hypot(...area) > 0.5);
  const leanings = facets.map(({ normals: [own] }) =>
    [normal, uphill].map((way) => Math.round(10 * dot(own, way)) / 10 + 0),
  );
  // The underside runs 0.5 m back for its 2 m of depth.
  expect([...new Set(leanings.map(String))].sort()).toEqual(['-0.2,-1', '0,1', '1,0']);
  for (const { area, normals } of facets) expect(dot(area, normals[1]) / Math.hypot(...area)).toBeGreaterThan(0.99);
});

test('round a curved wall, UVs are stretched by under 1.5 and beds stay level', async () => {
  const outermost = probe((await dress(mesa(), { method: 'tile', tile: ledgeTile(FLAT), tileSize: 500 })).mesh);
  const samples = aroundMesa([50, 60], 40).flatMap(({ point, normal }) => {
    const level = [normal[2], 0, -normal[0]].map((part) => part / Math.hypot(normal[0], normal[2]));
    const down = [normal[1] * -level[2], -Math.hypot(normal[0], normal[2]), normal[1] * level[0]];
    const [here, ...steps] = [level, level, down].map(
      (way, index) => outermost(along(point, way, index && 0.2), normal).uv,
    );
    const [[a, c], [b, d]] = steps.map((uv) => uv.map((value, axis) => ((value - here[axis]) * 500) / 0.2));
    const [sum, gap] = [Math.hypot(a + d, b - c), Math.hypot(a - d, b + c)];
    // A step across a seam or the tile's own edge jumps.
    return sum > 10 ? [] : [{ stretch: Math.max((sum + gap) / 2, 2 / (sum - gap)), tilt: Math.abs(c) }];
  });
  expect(samples.length).toBeGreaterThan(60);
  expect(share(samples, ({ stretch }) => stretch <= 1.5)).toBeGreaterThanOrEqual(0.9);
  expect(share(samples, ({ tilt }) => tilt < 0.2)).toBeGreaterThan(0.9);
});

test('over ribs and gullies, 95% of the art is stretched by under 1.5', async () => {
  const field = terrain(41, 3, (x, z) => 1.5 * z + 8 * Math.sin(x / 3) + 4 * Math.sin((x + z) / 7));
  const map = saved({ 'map.png': greyPng(8, (across) => across) });
  const spec = { method: 'displace', map, depth: 0.01, tileSize: 12, subdivisions: 1 };
  const { mesh } = await dress(field, spec);
  const facets = facetsOf(mesh).map(({ corners: [from, ...others], area }, facet) => {
    const [start, ...ends] = Array.from(mesh.indices.subarray(3 * facet, 3 * facet + 3), (at) =>
      mesh.uvs.subarray(2 * at),
    );
    const [a, b] = others.map((corner) => along(corner, from, -1));
    const [p, q] = ends.map(([u, v]) => [12 * (u - start[0]), 12 * (v - start[1])]);
    // The squares of the map's singular values, from their sum and their product.
    const metric = dot(a, a) * dot(b, b) - dot(a, b) ** 2;
    const sum = (dot(p, p) * dot(b, b) - 2 * dot(p, q) * dot(a, b) + dot(q, q) * dot(a, a)) / metric;
    const product = (p[0] * q[1] - p[1] * q[0]) ** 2 / metric;
    const most = (sum + Math.sqrt(Math.max(0, sum * sum - 4 * product))) / 2;
    return { area: Math.hypot(...area), stretch: Math.sqrt(Math.max(most, most / product)) };
  });
  const areaOf = (some) => some.reduce((total, { area }) => total + area, 0);
  expect(areaOf(facets.filter(({ stretch }) => stretch <= 1.5)) / areaOf(facets)).toBeGreaterThan(0.95);
});

test("each of a tile's materials gets a mesh of its own", async () => {
  const lines = ledgeObj(LEDGE).trim().split('\n');
  const tile = saved({
    'tile.obj': ['mtllib tile.mtl', 'usemtl chalk', ...lines.slice(0, -1), 'usemtl moss', lines.at(-1)].join('\n'),
    'tile.mtl': 'newmtl chalk\nKd 1 1 1\nnewmtl moss\nKd 0 1 0\n',
  });
  const { style, meshes } = await dress(ramp(60).field, { method: 'tile', tile, tileSize: 10 });
  expect(meshes.map(({ material }) => cliffMaterials(style).meshes[material].name)).toEqual(['chalk', 'moss']);
  const down = meshes[1].mesh.uvs.filter((_, at) => at % 2 === 1);
  expect([Math.min(...down), Math.max(...down)]).toEqual([expect.closeTo(0.55), expect.closeTo(1)]);
});

test("a tile with no material takes the style's", async () => {
  const style = await loadCliffStyle({ style: 'basalt', tile: ledgeTile() });
  expect(cliffMaterials(style).meshes[0].name).toMatch(/basalt/);
});

test.each([
  [
    'sides that differ',
    ledgeObj(LEDGE, LEDGE.with(2, [0.3, 0.1])),
    /its -X and \+X edges don't match: they differ most 30% of the way along Z\./,
  ],
  ['ends that differ', ledgeObj(LEDGE.with(5, [1, 0.1])), /repeat, as its -Z and \+Z edges don't match/],
  ['no area from above', 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4', /no area from above.*XZ plane/],
  ['faces that point down', ledgeObj(FLAT.toReversed()), /point down/],
  ['an outline that is no rectangle', 'v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3', /not both straight/],
  ['no open edge', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4', /closed solid/],
])('a tile with %s is refused by name', async (_, text, message) => {
  const loading = loadCliffStyle({ tile: saved({ 'bad.obj': text }) });
  await expect(loading).rejects.toThrow(message);
  await expect(loading).rejects.toMatchObject({ code: 'bad-input', message: expect.stringContaining('bad.obj') });
});
