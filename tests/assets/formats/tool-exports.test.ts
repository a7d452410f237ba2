import { loadHeightmap, readHeightmap } from 'scarp/formats';
import { expect, test } from 'vitest';
import { damageTo, fuzz } from '../../support/fuzz.js';
import { bytesOf, COLOR_TYPE, png, saved } from './files.js';
import { webp } from './packed.js';

const hill = (width, height) =>
  Array.from({ length: width * height }, (_, at) => 0.5 + 0.4 * Math.sin((at % width) / 9) * Math.cos(at / width / 7));
const RAW = {
  uint8: (shares) => Uint8Array.from(shares, (share) => Math.round(255 * share)),
  uint16: (shares) => Uint16Array.from(shares, (share) => Math.round(65_535 * share)),
  float32: (shares) => Float32Array.from(shares),
};
const readRaw = (samples, options) =>
  readHeightmap(bytesOf(samples), { name: 'a.raw', heightRange: [0, 1], ...options });

test.each(Object.keys(RAW))('a .raw of %s is told by its smoothness, or by its size', async (type) => {
  for (const rawSize of [undefined, [64, 40]]) {
    const shares = hill(...(rawSize ?? [64, 64]));
    const { heights } = await readRaw(RAW[type](shares), { rawSize });
    expect(Math.max(...shares.map((share, at) => Math.abs(share - heights[at])))).toBeLessThan(0.002);
  }
});

test('a .raw that fits two readings equally names the options that decide', async () => {
  const level = new Uint8Array(4096);
  await expect(readRaw(level)).rejects.toThrow(
    /64 × 64 samples of uint8 or 32 × 32 samples of float32.*RAW type.*RAW size/,
  );
  expect(await readRaw(level, { rawType: 'float32' })).toMatchObject({ width: 32 });
  expect(await readRaw(level, { name: 'a.r8' })).toMatchObject({ width: 64 });
});

test.each([
  ['float32', 64, 32],
  ['uint8', 128, 64],
  ['uint16', 64, 32],
])('an oblong of %s with the length of another square is not read as that', (type, width, height) =>
  expect(readRaw(RAW[type](hill(width, height)))).rejects.toThrow(`smoothest as ${type}`),
);

const metres = hill(16, 16).map((share) => Math.round(9000 * share) / 10);
const terrainRgb = {
  width: 16,
  height: 16,
  data: Uint8ClampedArray.from(
    metres
      .map((height) => Math.round(10 * height) + 100_000)
      .flatMap((code) => [code >> 16, (code >> 8) & 255, code & 255, 255]),
  ),
};
const WEBP = { name: 'a.webp', encoding: 'terrain-rgb' };

test('Terrain-RGB is read from a lossless WebP, and refused from a lossy one', async () => {
  expect((await readHeightmap(await webp(terrainRgb), WEBP)).heights).toEqual(Float32Array.from(metres));
  await expect(readHeightmap(await webp(terrainRgb, {}), WEBP)).rejects.toThrow(/is lossy/);
});

test('a damaged WebP or .raw gives a sound field or a refusal', async () => {
  const check = (options) => async (bytes) => {
    const { width, height, heights } = await readHeightmap(bytes, options);
    expect(heights.length).toBe(width * height);
  };
  await fuzz(damageTo(await webp(terrainRgb)), check(WEBP), 60);
  await fuzz(damageTo(RAW.uint8(hill(20, 20))), check({ name: 'a.raw' }));
});

test('a PNG takes its cells from a world file, in the units of its .prj', async () => {
  const files = {
    'a.png': png({
      rows: [
        [0, 1],
        [2, 3],
      ],
    }),
    'a.pgw': '10 0 0 -20 5000 9000',
  };
  expect((await loadHeightmap(saved(files))).cellSize).toEqual([10, 20]);
  const feet = await loadHeightmap(saved({ ...files, 'a.prj': 'LOCAL_CS["site",UNIT["foot",0.3048]]' }));
  expect(feet.cellSize).toEqual([3.048, 6.096]);
});

test('land cover is not said to look like terrarium', async () => {
  const palette = [104, 171, 95, 181, 197, 143, 70, 107, 159];
  const rows = Array.from({ length: 16 }, (_, row) => Array.from({ length: 16 }, (_, at) => ((at + row) >> 2) % 3));
  const reading = readHeightmap(png({ colorType: COLOR_TYPE.palette, palette, rows }), { name: 'a.png' });
  await expect(reading).rejects.toThrow(/ambiguous. It has a few colours in patches, like a map of land cover/);
});

test.each([
  ['land cover that was resampled', (column, row) => 90 + 5 * Math.min(20, Math.max(0, column - 8 * (row >> 3)))],
  ['a photograph', (column, row) => 90 + ((37 * column + 11 * row) % 60)],
])('%s is not said to look like terrarium either', async (_, redAt) => {
  const pixelsOf = (row) =>
    Array.from({ length: 64 }, (_, column) => [redAt(column, row), 150 + row, redAt(column, row) - 40]);
  const rows = Array.from({ length: 48 }, (_, row) => pixelsOf(row).flat());
  const reading = readHeightmap(png({ colorType: COLOR_TYPE.rgb, rows }), { name: 'a.png' });
  await expect(reading).rejects.toThrow(/ambiguous. (It has a few colours in patches|It is neither)/);
});
