import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { seededRandom } from 'scarp';
import { loadCliffStyle } from 'scarp/cliffs';
import { heightAt } from 'scarp/terrain';
import { expect, test } from 'vitest';
import { regionAround } from '../../../assets/terrain/window.js';
import { buildChunk } from '../../../assets/world/build-chunk.js';
import { spanOf, windowOf } from '../../../assets/world/grid.js';
import { builtInLayers } from '../../../assets/world/layers/cliff-layers.js';
import { partReadBy, readerOf } from '../../../assets/world/live/height-reader.js';
import { findObstructions } from '../../../assets/world/obstruction.js';
import { fieldOf, hills } from '../../support/worlds.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 10);

/** Hills with scattered buttes and voids. */
function roughField(cellSize, seed, heightStep) {
  const random = seededRandom(seed);
  const [east, south] = [random(), random()].map((share) => 90 * share);
  const field = fieldOf(1030, 280, cellSize, (x, z) => {
    const out = Math.hypot(((x / cellSize + east) % 90) - 45, ((z / cellSize + south) % 90) - 45);
    return random() < 0.002 || out < 2 ? Number.NaN : hills(x, z) + 2 * cellSize * Math.max(0, Math.min(4, 9 - out));
  });
  return { ...field, heightStep };
}

test('a chunk and its obstructions are the same from the part that a worker is sent as from the whole field', async () => {
  const cases = fc.record({
    method: fc.constantFrom('tile+stack', 'stack', 'strata', 'displace'),
    cellSize: fc.constantFrom(1, 2, 5),
    heightStep: fc.constantFrom(undefined, 4),
    level: fc.constantFrom(0, 1, 2, 3),
    column: fc.constantFrom(300, 511, 512, 1029),
    seed: fc.nat(),
  });
  const isSame = async ({ method, cellSize, heightStep, level, column, seed }) => {
    const field = roughField(cellSize, seed, heightStep);
    const layers = builtInLayers([{ style: await loadCliffStyle({ method }) }]);
    const span = spanOf(field, level);
    const address = { level, x: Math.floor(column / span), z: Math.floor(140 / span) };
    const part = await partReadBy(readerOf(field), layers, address);
    const chunks = [await buildChunk(part, layers, address), await buildChunk(field, layers, address)];
    const window = windowOf(field, address);
    const near = await partReadBy(readerOf(field), layers, regionAround(field, window));
    const masks = [await findObstructions(near, layers, window), await findObstructions(field, layers, window)];
    return isDeepStrictEqual(chunks[0], chunks[1]) && isDeepStrictEqual(masks[0], masks[1]);
  };
  await fc.assert(fc.asyncProperty(cases, isSame), { seed: 1, numRuns: RUNS });
});

test('the part for a fine chunk does not grow with the map', async () => {
  const layers = builtInLayers([{ style: await loadCliffStyle() }]);
  const sizeOn = async (side) => {
    const part = await partReadBy(readerOf(fieldOf(side, side, 4, () => 0)), layers, { level: 0, x: 9, z: 9 });
    return part.heights.length;
  };
  expect(await sizeOn(1400)).toBe(await sizeOn(700));
  expect(await sizeOn(700)).toBeLessThan(200 ** 2);
});

test('a layer that reads beyond its reach is told so', async () => {
  const layer = { name: 'greedy', build: ({ field }) => ({ data: heightAt(field, 290, 5) }) };
  const address = { level: 0, x: 0, z: 0 };
  const reader = readerOf(fieldOf(300, 10, 1, () => 7));
  const build = async (one) => buildChunk(await partReadBy(reader, [one], address), [one], address);
  await expect(build(layer)).rejects.toThrow(/"greedy" failed.*290, 5.*beyond its reach/);
  expect((await build({ ...layer, reach: () => 230 })).layers[0].data).toBe(7);
});
