import { heightAt, shapeTerrain } from 'scarp/terrain';
import { expect, test } from 'vitest';
import { raycastField } from '../../../assets/terrain/raycast.js';
import { raycastShaped } from '../../../assets/terrain/shaping/raycast-shaped.js';
import { shapedGroundOf } from '../../../assets/terrain/shaping/shaped-ground.js';
import { POINT } from '../../../assets/terrain/shaping/shaping.js';
import { wholeWindow } from '../../../assets/terrain/window.js';
import { buildChunk } from '../../../assets/world/build-chunk.js';
import { terrainLayer } from '../../../assets/world/layers/terrain-layer.js';
import { seededRandom } from '../../../engine/math/hash.js';
import { fieldOf } from '../../support/worlds.js';

const mountains = (x, z) => 900 + 160 * Math.sin(x / 310) * Math.cos(z / 270) + 0.2 * x;
/** It falls to the south, and its floor is at x = 400. */
const valley = (x, z) => 300 - 0.06 * z + 0.3 * Math.hypot(x - 400, 20);

const pointsOf = ({ shaping }, kind) =>
  shaping.features
    .filter((feature) => feature.kind === kind)
    .map(({ points }) =>
      Array.from({ length: points.length / POINT.stride }, (_, at) =>
        points.subarray(at * POINT.stride, (at + 1) * POINT.stride),
      ),
    );

function samples(count, side, seed = 1) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => [side * random(), side * random()]);
}

test('erosion adds relief within each cell, keeps the land where it was, and depends on its seed', () => {
  const field = fieldOf(25, 25, 60, mountains);
  const [ground, other] = [1, 2].map((seed) => shapedGroundOf(shapeTerrain(field, { erosion: {}, seed })));
  const places = samples(2000, 1440);
  const changes = places.map(([x, z]) => ground.heightAt(x, z) - mountains(x, z));
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  expect(Math.abs(mean(changes))).toBeLessThan(0.5);
  expect(mean(changes.map(Math.abs))).toBeGreaterThan(1);
  expect(Math.max(...changes.map(Math.abs))).toBeLessThan(30);
  expect(mean(places.map(([x, z]) => Math.abs(ground.heightAt(x, z) - other.heightAt(x, z))))).toBeGreaterThan(1);
});

test('erosion leaves a fine map, a level sea, the rim and the edge of a void as they were', () => {
  expect(shapeTerrain(fieldOf(9, 9, 5, mountains), { erosion: {} }).shaping).toBeUndefined();
  const coast = (x, z) => (x === 600 && z === 300 ? Number.NaN : Math.max(0, 0.4 * (x - 300)));
  const field = fieldOf(25, 25, 30, coast);
  const ground = shapedGroundOf(shapeTerrain(field, { erosion: {} }));
  for (const [x, z] of samples(300, 720)) {
    expect(ground.heightAt(x / 3, z)).toBe(0);
    expect(ground.heightAt(x, 0)).toBeCloseTo(heightAt(field, x, 0), 3);
    const [nearX, nearZ] = [570 + x / 12, 270 + z / 12];
    const source = heightAt(field, nearX, nearZ);
    expect(ground.heightAt(nearX, nearZ)).toEqual(Number.isNaN(source) ? source : expect.closeTo(source, 3));
  }
});

test('rays meet shaped ground where they meet all its samples as one field', () => {
  const road = {
    kind: 'road',
    points: [
      [20, 30],
      [200, 260],
      [330, 100],
    ],
  };
  const ground = shapedGroundOf(
    shapeTerrain(fieldOf(13, 13, 30, mountains), { erosion: { gullies: 2, terraces: 1 }, shapes: [road] }),
  );
  const whole = ground.read(wholeWindow(ground.grid));
  const random = seededRandom(3);
  let hits = 0;
  for (const [x, z] of samples(300, 360)) {
    const aim = [random() - 0.5, -0.4 * random(), random() - 0.5];
    const direction = aim.map((part) => part / Math.hypot(...aim));
    const ray = { origin: [x, mountains(x, z) + 40 * random(), z], direction, maxDistance: Infinity };
    const expected = raycastField(whole, ray);
    expect(raycastShaped(ground, ray)?.distance).toEqual(expected ? expect.closeTo(expected.distance, 6) : undefined);
    if (expected) hits++;
  }
  expect(hits).toBeGreaterThan(150);
});

test('of any two levels of eroded ground, the higher edge has a skirt down past the lower', async () => {
  const field = shapeTerrain(fieldOf(129, 65, 40, mountains), { erosion: { gullies: 2, terraces: 1 } });
  /** The top and the foot of a chunk's edge on the line x = 2560, at each of some z. */
  async function edgeOf(level, side, places) {
    const metres = 40 * 32 * 2 ** level;
    const address = { level, x: 2560 / metres + side, z: Math.floor(places[0] / metres) };
    const { origin, layers } = await buildChunk(field, [terrainLayer], address);
    const { positions } = layers[0].parts[0].mesh;
    const onEdge = new Map();
    for (let at = 0; at < positions.length; at += 3) {
      if (Math.abs(origin[0] + positions[at] - 2560) > 1e-3) continue;
      const z = origin[2] + positions[at + 2];
      onEdge.set(z, [...(onEdge.get(z) ?? []), origin[1] + positions[at + 1]]);
    }
    const lines = [...onEdge.keys()].sort((a, b) => a - b);
    return places.map((z) => {
      const next = lines.findIndex((line) => line > z);
      const share = (z - lines[next - 1]) / (lines[next] - lines[next - 1]);
      const blend = (pick) =>
        (1 - share) * pick(...onEdge.get(lines[next - 1])) + share * pick(...onEdge.get(lines[next]));
      return { top: blend(Math.max), foot: blend(Math.min) };
    });
  }
  const places = Array.from({ length: 40 }, (_, at) => 801 + 1.9 * at);
  const levels = [1, 0, -2, -4];
  const [west, east] = await Promise.all(
    [-1, 0].map((side) => Promise.all(levels.map((level) => edgeOf(level, side, places)))),
  );
  for (const a of west) {
    for (const b of east)
      for (const at of places.keys())
        expect(Math.max(a[at].foot, b[at].foot)).toBeLessThan(Math.min(a[at].top, b[at].top));
  }
  expect(west.at(-1).map(({ top }) => top)).toEqual(east.at(-1).map(({ top }) => expect.closeTo(top, 3)));
});

test('a road is level across, keeps to its grade over a ridge, and leaves the rest of the ground alone', () => {
  const ridge = (x, z) => 0.5 * z + 7 * Math.exp(-(((x - 200) / 25) ** 2));
  const field = fieldOf(101, 51, 4, ridge);
  const road = {
    kind: 'road',
    points: [
      [20, 100],
      [380, 100],
    ],
    width: 6,
    maxSlope: 4,
    maxCut: 8,
  };
  const ground = shapedGroundOf(shapeTerrain(field, { shapes: [road] }));
  for (let x = 30; x < 370; x += 1.7) {
    const middle = ground.heightAt(x, 100);
    for (const z of [97.2, 102.8]) expect(Math.abs(ground.heightAt(x, z) - middle)).toBeLessThan(0.06);
    expect(Math.abs(ground.heightAt(x + 4, 100) - middle) / 4).toBeLessThan(Math.tan((4.5 * Math.PI) / 180));
    expect(ground.heightAt(x, 150)).toBeCloseTo(heightAt(field, x, 150), 4);
  }
  expect(ground.heightAt(20, 100)).toBeCloseTo(ridge(20, 100), 1);
});

test('a river that is drawn uphill and over a ridge runs down, in a bed under its water and between banks over it', () => {
  const land = (x, z) => 0.05 * x + 0.1 * z + 5 * Math.exp(-(((x - 200) / 30) ** 2));
  const shaped = shapeTerrain(fieldOf(101, 51, 4, land), {
    shapes: [
      {
        kind: 'river',
        points: [
          [20, 100],
          [380, 100],
        ],
        depth: 1.5,
      },
    ],
  });
  const ground = shapedGroundOf(shaped);
  const points = pointsOf(shaped, 'river').flat();
  expect(points[0][POINT.x]).toBe(380);
  for (const [at, [x, z, level, halfWidth]] of points.entries()) {
    expect(level).toBeLessThanOrEqual(points[at - 1]?.[POINT.y] ?? Infinity);
    expect(level - ground.heightAt(x, z)).toBeGreaterThan(1);
    if (at > points.length - 3) continue;
    for (const side of [-1, 1]) expect(ground.heightAt(x, z + side * (halfWidth + 1.1))).toBeGreaterThan(level - 0.05);
  }
});

test("a valley's stream keeps to its floor, grows as it goes, and never climbs", () => {
  const shaped = shapeTerrain(fieldOf(81, 201, 10, valley), { streams: { catchment: 0.2, width: 5 } });
  const points = pointsOf(shaped, 'river').flat();
  // Its catchment is 800 m wide, and gathers from up the valley as well as from the sides.
  expect(points[0][POINT.z]).toBeGreaterThan(200);
  expect(points[0][POINT.z]).toBeLessThan(450);
  expect(points.at(-1)[POINT.z]).toBe(2000);
  for (const [at, [x, , level]] of points.entries()) {
    expect(Math.abs(x - 400)).toBeLessThan(12);
    expect(level).toBeLessThanOrEqual(points[at - 1]?.[POINT.y] ?? Infinity);
  }
  const widthOf = (some) => some.reduce((sum, point) => sum + (2 * point[POINT.halfWidth]) / some.length, 0);
  expect(widthOf(points.slice(-60))).toBeGreaterThan(1.5 * widthOf(points.slice(0, 60)));
});

test('a hollow holds a lake just under its pass, which its stream runs into and out of', () => {
  const bowl = (x, z) => valley(x, z) - 45 * Math.exp(-((Math.hypot(x - 400, z - 1000) / 130) ** 2));
  const field = fieldOf(81, 201, 10, bowl);
  const shaped = shapeTerrain(field, { streams: { catchment: 0.2 }, lakes: {} });
  const pass = Math.max(...Array.from({ length: 60 }, (_, at) => bowl(400, 1000 + 10 * at)));
  expect(shaped.shaping.lakes.map(({ level }) => level)).toEqual([expect.closeTo(pass - 0.5, 2)]);
  const ground = shapedGroundOf(shaped);
  for (const [x, z] of samples(400, 300)) {
    if (heightAt(field, 250 + x, 850 + z) < pass - 0.5)
      expect(ground.lakeLevelAt(250 + x, 850 + z)).toBeCloseTo(pass - 0.5, 2);
  }
  const points = pointsOf(shaped, 'river').flat();
  expect(points.filter(([, z]) => Math.abs(z - 1030) < 60)).toEqual([]);
  expect(points.findLast(([, z]) => z < 1000)[POINT.y]).toBeCloseTo(pass - 0.5, 1);
  expect(points.find(([, z]) => z > 1000)[POINT.y]).toBeCloseTo(pass - 0.5, 1);
  expect(shapeTerrain(field, { lakes: { depth: 60 } }).shaping.lakes).toEqual([]);
});

test.each([
  [{ erosion: { gullies: 3 } }, /gullies/],
  [{ shapes: [{ kind: 'canal', points: [] }] }, /kind/],
  [{ shapes: [{ kind: 'road', points: [[0, 0]] }] }, /shapes\[0\].*points/],
  [
    {
      shapes: [
        {
          kind: 'road',
          points: [
            [0, 0],
            [1e9, 0],
          ],
        },
      ],
    },
    /road is 1000000 km long/,
  ],
])('%j is refused by name', (options, message) => {
  expect(() => shapeTerrain(fieldOf(9, 9, 30, mountains), options)).toThrow(message);
});

test('shapes off the map, of no length, or over a void shape what they can and break nothing', () => {
  const field = fieldOf(33, 33, 4, (x, z) => (x === 64 && z === 64 ? Number.NaN : 0.1 * x));
  for (const kind of ['road', 'river']) {
    const lines = [
      [
        [500, 500],
        [600, 600],
      ],
      [
        [9, 9],
        [9, 9],
      ],
      [
        [-50, 64],
        [200, 64],
      ],
    ];
    const shaped = shapeTerrain(field, { shapes: lines.map((points) => ({ kind, points })) });
    expect(shaped.shaping.features.every(({ points }) => points.every(Number.isFinite))).toBe(true);
    const ground = shapedGroundOf(shaped);
    expect([ground.heightAt(64, 64), Number.isFinite(ground.heightAt(30, 64))]).toEqual([Number.NaN, true]);
  }
});
