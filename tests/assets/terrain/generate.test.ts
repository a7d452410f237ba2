import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { distanceAt, mapDistances } from '../../../assets/terrain/generate/distance-map.js';
import { describeCanyon, generateTerrain } from '../../../assets/terrain/generate/index.js';
import { heightAt } from '../../../assets/terrain/height-field.js';

/** Rise over run of each cell. */
function gradesOf({ width, heights, cellSize }) {
  return heights.map((height, sample) => {
    if (sample % width === width - 1 || sample + width >= heights.length) return Number.NaN;
    return Math.hypot(heights[sample + 1] - height, heights[sample + width] - height) / cellSize[0];
  });
}

/** The samples that can be reached from `start` through those that `passable` allows. */
function flood({ width, heights }, start, passable) {
  const reached = new Set([start]);
  for (const sample of reached) {
    const column = sample % width;
    const beside = [column > 0 ? sample - 1 : -1, column < width - 1 ? sample + 1 : -1, sample - width, sample + width];
    for (const next of beside) if (next >= 0 && next < heights.length && passable(next)) reached.add(next);
  }
  return [...reached];
}

const shareOf = (values, matches) => values.filter(matches).length / values.length;
const rowsOf = (field, samples) => new Set(samples.map((sample) => Math.floor(sample / field.width))).size;

describe.each([1, 77, -123456])('the canyon of seed %i', (seed) => {
  const field = generateTerrain({ seed });
  const layout = describeCanyon({ seed });
  const { heights } = field;
  const grades = gradesOf(field);
  const [middleX, middleZ] = layout.river[layout.river.length >> 1];
  const middle = Math.round(middleZ / 4) * field.width + Math.round(middleX / 4);

  test('is 2 km across and over 300 m deep, with no void', () => {
    expect([field.width, field.height, field.cellSize, layout.extent]).toEqual([513, 513, [4, 4], 2048]);
    expect(heights.every(Number.isFinite)).toBe(true);
    expect(heights.reduce((a, b) => Math.max(a, b))).toBeGreaterThan(300);
  });

  test('has one river, which crosses the map where the layout says and floods nothing else', () => {
    for (const [x, z] of layout.river) expect(heightAt(field, x, z)).toBeLessThan(layout.waterLevel - 1.5);
    const river = flood(field, middle, (sample) => heights[sample] < layout.waterLevel);
    expect(rowsOf(field, river)).toBe(field.height);
    // The shore is ragged, so a stray sample may dip under beside it.
    expect(heights.filter((height) => height < layout.waterLevel).length).toBeLessThan(1.005 * river.length);
    expect((river.length * 16) / (layout.river.length * 16) / layout.riverWidth).toBeCloseTo(1, 0.5);
  });

  test('has a floor that is dry and gentle for most of its length', () => {
    const floor = flood(field, middle, (sample) => grades[sample] < 0.3);
    const dry = floor.filter((sample) => heights[sample] > layout.waterLevel);
    expect(rowsOf(field, dry)).toBeGreaterThan(0.95 * field.height);
    expect(dry.length * 16).toBeGreaterThan(150_000);
  });

  test('has cliffs, talus and benches', () => {
    const walls = grades.filter((_, sample) => heights[sample] > 20 && heights[sample] < 280);
    expect(shareOf(walls, (grade) => grade > 2)).toBeGreaterThan(0.08);
    expect(shareOf(walls, (grade) => grade > 0.35 && grade < 0.85)).toBeGreaterThan(0.25);
    expect(shareOf(walls, (grade) => grade < 0.2)).toBeGreaterThan(0.1);
  });

  test('is stratified: some heights are nearly all cliff, and others nearly none', () => {
    const bands = Array.from({ length: 28 }, () => []);
    for (let sample = 0; sample < grades.length; sample++)
      bands[Math.floor(heights[sample] / 10) - 2]?.push(grades[sample]);
    const cliffShares = bands.map((inBand) => shareOf(inBand, (grade) => grade > 1.2));
    expect(cliffShares.filter((share) => share > 0.7).length).toBeGreaterThan(5);
    expect(cliffShares.filter((share) => share < 0.2).length).toBeGreaterThan(5);
  });

  test('drains: hardly any sample is a pit', () => {
    const steps = [1, -1, 512, 513, 514, -512, -513, -514];
    const isPit = (height, sample) => steps.every((step) => heights[sample + step] - height > 0.5);
    expect(shareOf(heights, isPit)).toBeLessThan(2e-4);
  });

  test('has its floor where the layout says', () => {
    const misses = [];
    for (let z = 4; z < 2048; z += 24) {
      for (let x = 4; x < 2048; x += 24) misses.push(Math.abs(layout.floorAt(x, z) - heightAt(field, x, z)));
    }
    const known = misses.filter((miss) => !Number.isNaN(miss));
    expect(known.length).toBeGreaterThan(300);
    expect(Math.max(...known)).toBeLessThan(1);
    expect(shareOf(known, (miss) => miss < 0.2)).toBeGreaterThan(0.95);
  });
});

test('a seed gives the same bytes again, and another seed does not', () => {
  const bytesOf = (seed) => Buffer.from(generateTerrain({ seed, size: 65, cellSize: 16 }).heights.buffer);
  expect(bytesOf(5).equals(bytesOf(5))).toBe(true);
  expect(bytesOf(5).equals(bytesOf(6))).toBe(false);
});

test('the generator uses no function that differs between JavaScript engines', () => {
  const folder = new URL('../../../assets/terrain/generate/', import.meta.url);
  const source = readdirSync(folder).map((name) => readFileSync(new URL(name, folder), 'utf8'));
  const used = new Set(source.join().match(/Math\.\w+| \*\* /g));
  const exact = ['abs', 'ceil', 'floor', 'max', 'min', 'round', 'sqrt'].map((name) => `Math.${name}`);
  expect(exact).toEqual(expect.arrayContaining([...used]));
});

test('a coarser grid over the same ground gives the same landforms', () => {
  const fine = generateTerrain({ size: 257, cellSize: 4 });
  const coarse = generateTerrain({ size: 129, cellSize: 8 });
  const misses = coarse.heights.map((height, sample) =>
    Math.abs(height - heightAt(fine, 8 * (sample % 129), 8 * Math.floor(sample / 129))),
  );
  expect(shareOf(misses, (miss) => miss < 25)).toBeGreaterThan(0.8);
});

test('any seed, size and cell size give finite heights', () => {
  const options = fc.record({
    seed: fc.integer(),
    size: fc.integer({ min: 2, max: 24 }),
    cellSize: fc.constantFrom(0.01, 1, 4, 7.3, 50, 300),
  });
  fc.assert(
    fc.property(options, (chosen) => generateTerrain(chosen).heights.every(Number.isFinite)),
    { seed: 1, numRuns: 40 },
  );
});

test.each([
  [{ seed: 0.5 }, /seed must be a 32-bit whole number/],
  [{ size: 1 }, /size must be a whole number of at least 2/],
  [{ cellSize: Number.NaN }, /cellSize must be a number above 0/],
  [{ size: 100_000 }, /at most 16385 samples.*Lower size or cellSize/],
  [{ cellSize: 1000 }, /65536 m to a side/],
])('%o is refused by name', (options, message) => {
  expect(() => generateTerrain(options)).toThrow(message);
});

test('a distance map holds the distance to the nearest reach, plus its handicap', () => {
  const reaches = [
    { x: 0, z: 0, toX: 100, toZ: 0, handicap: 0, toHandicap: 0 },
    { x: 200, z: 100, toX: 200, toZ: 200, handicap: 10, toHandicap: 10 },
  ];
  const map = mapDistances(reaches, { origin: 0, spacing: 10, size: 21 });
  expect(distanceAt(map, 50, 70)).toBe(70);
  expect(distanceAt(map, 130, 40)).toBe(50);
  expect(distanceAt(map, 165, 150)).toBe(45);
});
