import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { INSTANCE, seededRandom } from 'scarp';
import { loadCliffStyle } from 'scarp/cliffs';
import { expect, test } from 'vitest';
import { buildChunk as buildLayers } from '../../../assets/world/build-chunk.js';
import { builtInLayers } from '../../../assets/world/layers/cliff-layers.js';
import { regionReadBy } from '../../../assets/world/layers/inputs.js';
import { butte, fieldOf, heightsThrough, hills } from '../../support/worlds.js';

async function buildChunk({ field, layout }, address) {
  const { info, origin, layers } = await buildLayers(field, builtInLayers(layout), address);
  const [terrain, cliffs, rocks] = layers.map(({ parts }) => parts);
  return { info, content: { origin, terrain: terrain[0]?.mesh, cliffs, rocks } };
}
const bare = (field, level, x, z) => buildChunk({ field, layout: [] }, { level, x, z });

/** The top and bottom of a chunk's own surface and skirt along the line x = `x`, at `z`. */
function edgeAt({ terrain: { positions, indices }, origin }, x, z) {
  const heights = [];
  for (let at = 0; at < indices.length; at++) {
    const [a, b] = [3 * indices[at], 3 * indices[at % 3 === 2 ? at - 2 : at + 1]];
    if (positions[a] + origin[0] !== x || positions[b] + origin[0] !== x) continue;
    const share = (z - origin[2] - positions[a + 2]) / (positions[b + 2] - positions[a + 2]);
    if (share >= 0 && share <= 1) heights.push(origin[1] + positions[a + 1] * (1 - share) + positions[b + 1] * share);
  }
  return { top: Math.max(...heights), foot: Math.min(...heights) };
}

test('any two levels meet: on rough ground the higher edge has a skirt down past the lower', async () => {
  const random = seededRandom(3);
  const field = fieldOf(600, 75, 1, () => 80 * random());
  const levels = [0, 1, 2, 3];
  const west = await Promise.all(levels.map((level) => bare(field, level, (8 >> level) - 1, 0)));
  const east = await Promise.all(levels.map((level) => bare(field, level, 8 >> level, 0)));
  for (let z = 0.25; z < 64; z += 1.5) {
    const [westEdges, eastEdges] = [west, east].map((side) => side.map(({ content }) => edgeAt(content, 512, z)));
    for (const one of westEdges) {
      for (const other of eastEdges) expect(Math.max(one.foot, other.foot)).toBeLessThan(Math.min(one.top, other.top));
    }
  }
});

test('the ground faces up, and each skirt faces out of its chunk', async () => {
  const { positions, indices } = (await bare(fieldOf(200, 200, 1, hills), 0, 1, 1)).content.terrain;
  const facings = new Set();
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = Array.from(indices.subarray(at, at + 3), (vertex) => positions.subarray(3 * vertex));
    const cross = (i, j) => (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
    const outward = cross(1, 2) * (a[0] - 32) + cross(0, 1) * (a[2] - 32);
    facings.add(cross(2, 0) > 0 ? 'up' : cross(2, 0) === 0 && outward > 0 ? 'out' : 'wrong');
  }
  expect(facings).toEqual(new Set(['up', 'out']));
});

test("a coarse chunk's error is the height of the spike that it misses, and a plane has none", async () => {
  const spiked = fieldOf(129, 129, 1, (x, z) => (x === 31 && z === 77 ? 9 : 0));
  expect((await bare(spiked, 1, 0, 0)).info.error).toBe(9);
  expect(
    (
      await bare(
        fieldOf(120, 101, 1, (x, z) => x + z / 2),
        1,
        0,
        0,
      )
    ).info.error,
  ).toBeCloseTo(0);
});

test('a void is a hole at full detail, and a lone one opens no larger hole in a coarse chunk', async () => {
  const field = fieldOf(257, 257, 1, (x, z) => (x === 32 && z === 32 ? Number.NaN : 5));
  const [fine, coarse] = await Promise.all([bare(field, 0, 0, 0), bare(field, 2, 0, 0)]);
  const through = ({ content }, x, z) => heightsThrough(content.terrain, content.origin, x, z);
  expect(through(fine, 32.2, 32.3)).toEqual([]);
  expect(through(coarse, 33.5, 32.3)).toEqual([expect.closeTo(5)]);
  expect([...fine.content.terrain.positions, ...fine.content.terrain.normals].every(Number.isFinite)).toBe(true);
});

test('a quadrant that is all void has no chunk', async () => {
  const field = fieldOf(129, 129, 1, (x, z) => (x >= 64 && z <= 64 ? Number.NaN : x * z));
  expect((await bare(field, 1, 0, 0)).info.quadrants).toEqual([0, 2, 3]);
});

test('the floor of a 45° cone sees half the sky and is hollow, and an open slope is neither', async () => {
  const middle = 2 * (32 * 65 + 32);
  const cone = await bare(
    fieldOf(65, 65, 1, (x, z) => Math.hypot(x - 32, z - 32)),
    0,
    0,
    0,
  );
  const slope = await bare(
    fieldOf(65, 65, 1, (x) => x),
    0,
    0,
    0,
  );
  expect([...cone.content.terrain.uvs.subarray(middle, middle + 2)]).toEqual([expect.closeTo(0.5), 1]);
  expect([...slope.content.terrain.uvs.subarray(middle, middle + 2)]).toEqual([expect.closeTo(0), 0]);
});

test('no height outside what a chunk names as its inputs changes it', async () => {
  const layout = [{ style: await loadCliffStyle() }];
  const field = fieldOf(200, 150, 4, butte);
  const addresses = fc.constantFrom({ level: 0, x: 0, z: 0 }, { level: 0, x: 1, z: 0 }, { level: 1, x: 0, z: 0 });
  await fc.assert(
    fc.asyncProperty(addresses, fc.integer(), async (address, seed) => {
      const { minX, minZ, maxX, maxZ } = regionReadBy(builtInLayers(layout), field, address);
      const random = seededRandom(seed);
      const inside = (x, z) => x >= minX && x <= maxX && z >= minZ && z <= maxZ;
      const other = fieldOf(200, 150, 4, (x, z) => (inside(x, z) ? butte(x, z) : 500 * random()));
      const [chunk, again] = await Promise.all(
        [field, other].map((one) => buildChunk({ field: one, layout }, address)),
      );
      expect(isDeepStrictEqual(again, chunk)).toBe(true);
    }),
    { seed: 1, numRuns: 4 },
  );
});

test('rocks on a coarse chunk stay at the surface that is drawn, not at the one that they were placed on', async () => {
  const layout = [{ style: await loadCliffStyle({ method: 'stack', depth: 6 }) }];
  const ridges = fieldOf(257, 257, 4, (x, z) => 60 * Math.sin(x / 21) + 40 * Math.sin(z / 17));
  const { origin, terrain, rocks } = (await buildChunk({ field: ridges, layout }, { level: 3, x: 0, z: 0 })).content;
  const { instances } = rocks[0];
  expect(instances.length).toBeGreaterThan(20 * INSTANCE.stride);
  for (let at = 0; at < 20 * INSTANCE.stride; at += INSTANCE.stride) {
    const [x, y, z] = origin.map((from, axis) => from + instances[at + axis]);
    const reach = Math.max(...instances.subarray(at + INSTANCE.scale, at + INSTANCE.scale + 3));
    const around = [-reach, 0, reach].flatMap((east) =>
      [-reach, 0, reach].flatMap((south) => heightsThrough(terrain, origin, x + east / 2, z + south / 2)),
    );
    expect(y - reach / 2).toBeLessThan(Math.max(...around));
    expect(y + reach / 2).toBeGreaterThan(Math.min(...around));
  }
});
