import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { seededRandom } from 'scarp';
import { loadCliffStyle } from 'scarp/cliffs';
import { heightAt } from 'scarp/terrain';
import { expect, test } from 'vitest';
import { NO_SAMPLES, regionAround } from '../../../assets/terrain/window.js';
import { buildChunk } from '../../../assets/world/build-chunk.js';
import { spanOf, windowOf } from '../../../assets/world/grid.js';
import { builtInLayers } from '../../../assets/world/layers/cliff-layers.js';
import { partReadBy, readerOf, withPartReadBy } from '../../../assets/world/live/height-reader.js';
import { createLayerService } from '../../../assets/world/live/layer-service.js';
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

/** As a live world builds it. `sent` lists the columns of each part. */
async function builtInParts(reader, layers, address) {
  const service = createLayerService(() => layers);
  const sent = [];
  const chunk = await withPartReadBy(reader, layers, address, (field) => {
    sent.push(field.window.columns);
    return service.build({ field, address });
  });
  return { chunk, sent };
}

test('a layer that reads beyond its reach is sent more, and in a paged world is told when that is too much', async () => {
  const reading = (x) => [{ name: 'greedy', build: ({ field }) => ({ data: heightAt(field, x, 5) }) }];
  const address = { level: 0, x: 0, z: 0 };
  const reader = readerOf(fieldOf(2000, 10, 1, (x) => x));
  const { chunk, sent } = await builtInParts(reader, reading(200), address);
  expect([chunk.layers[0].data, sent]).toEqual([200, [98, 226]]);
  expect((await builtInParts(reader, reading(1900), address)).chunk.layers[0].data).toBe(1900);
  const paged = { ...reader, field: { ...reader.field, window: NO_SAMPLES } };
  await expect(builtInParts(paged, reading(1900), address)).rejects.toThrow(/"greedy" reads heights over 1024 cells/);
});

test('rocks on a wall that is far taller than their reach are the same as from the whole field', async () => {
  const field = fieldOf(900, 40, 1, (x) => 700 * Math.max(0, Math.min(2, x - 509)));
  const layers = builtInLayers([{ style: await loadCliffStyle({ method: 'stack' }) }]);
  const address = { level: 2, x: 1, z: 0 };
  const { chunk } = await builtInParts(readerOf(field), layers, address);
  expect(isDeepStrictEqual(chunk, await buildChunk(field, layers, address))).toBe(true);
});
