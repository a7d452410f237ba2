import { readFileSync } from 'node:fs';
import { loadHeightmap, readHeightmap } from 'scarp/formats';
import { describe, expect, test } from 'vitest';
import { bytesOf, png, saved } from './files.js';

const VOID = Number.NaN;
const gridOf = (width, height, heightAt) =>
  Float32Array.from({ length: width * height }, (_, at) => heightAt(at % width, Math.floor(at / width)));
const read = (width, height, heightAt, options) =>
  readHeightmap(bytesOf(gridOf(width, height, heightAt)), {
    name: 'a.r32',
    rawSize: [width, height],
    cellSize: 2,
    ...options,
  });
const plane = (column, row) => 100 + column + 2 * row;
const worstError = ({ width, heights }, heightAt) =>
  heights.reduce(
    (worst, height, at) => Math.max(worst, Math.abs(height - heightAt(at % width, Math.floor(at / width)))),
    0,
  );
const voidsIn = ({ heights }) => heights.filter(Number.isNaN).length;

describe('crop', () => {
  test.each(['float32-tiled-deflate', 'int16-lzw', 'mask', 'south-first', 'east-first', 'plain-rgb', 'two-planes'])(
    'a part of %s.tif has the heights of the whole',
    async (name) => {
      const bytes = readFileSync(new URL(`../../fixtures/geotiff/${name}.tif`, import.meta.url));
      const whole = await readHeightmap(bytes, { name });
      const crop = [1, 1, whole.width - 1, whole.height - 1];
      const { heights } = await readHeightmap(bytes, { name, crop });
      expect(heights).toEqual(gridOf(crop[2], crop[3], (x, z) => whole.heights[(z + 1) * whole.width + x + 1]));
    },
  );

  test('a RAW file and a PNG that are past the limit are read in part', async () => {
    const crop = [19_000, 1, 3, 2];
    await expect(read(20_000, 3, plane)).rejects.toMatchObject({ code: 'limit' });
    expect(worstError(await read(20_000, 3, plane, { crop }), (x, z) => plane(19_000 + x, 1 + z))).toBe(0);
    const wide = png({ rows: [0, 1, 2].map((row) => Array.from({ length: 20_000 }, (_, at) => (at % 100) + row)) });
    const { heights } = await readHeightmap(wide, { name: 'a.png', crop, heightUnit: 'm' });
    expect([...heights]).toEqual([1, 2, 3, 2, 3, 4]);
  });

  test('a crop beyond the map is refused with its size', () =>
    expect(read(4, 4, plane, { crop: [3, 0, 2, 2] })).rejects.toThrow(/column 5 and row 2, but the map has 4 × 4/));
});

describe('resample', () => {
  test.each([0.75, 2, 5, 16])('a slope stays in place with cells of %s m', async (resample) => {
    const field = await read(41, 33, plane, { resample });
    expect(field).toMatchObject({
      width: Math.floor(80 / resample) + 1,
      cellSize: [resample, resample],
      heightStep: 1,
    });
    expect(worstError(field, (x, z) => plane((x * resample) / 2, (z * resample) / 2))).toBeLessThan(0.1);
  });

  test('detail that is finer than the new cells is averaged, and does not alias', async () => {
    const field = await read(33, 33, (x, z) => 50 + ((x + z) % 2 ? 9 : -9), { resample: 8 });
    expect(field.heights[4 * 9 + 4]).toBe(50);
  });

  test('voids neither grow nor pull the ground down', async () => {
    const { heights } = await read(17, 5, (x) => (x > 8 ? VOID : 7), { resample: 8 });
    expect([...heights.subarray(0, 5)]).toEqual([7, 7, 7, VOID, VOID]);
  });

  test('it brings a map within the limit, and may not take one past it', async () => {
    expect(await read(20_001, 5, plane, { resample: 4 })).toMatchObject({ width: 10_001, height: 3 });
    await expect(read(4, 4, plane, { resample: 1e-4 })).rejects.toMatchObject({ code: 'limit' });
    await expect(read(4, 4, plane, { resample: 99 })).rejects.toThrow(/would be 1 × 1/);
  });
});

describe('fillVoids', () => {
  const holed = (x, z) => {
    const isVoid = Math.hypot(x - 20, z - 20) < 4 || Math.hypot(x - 60, z - 60) < 25 || (x < 2 && z === 50);
    return isVoid ? VOID : plane(x, z);
  };

  test('holes in a slope are filled with that slope', async () => {
    expect(worstError(await read(100, 100, holed, { fillVoids: 'all' }), plane)).toBeLessThan(1);
  });

  test('small leaves large holes, and those at the edge, and says what it filled', async () => {
    const warnings = [];
    const field = await read(100, 100, holed, { fillVoids: 'small', onWarning: (text) => warnings.push(text) });
    expect(voidsIn(await read(100, 100, holed)) - voidsIn(field)).toBe(45);
    expect(field.heights[20 * 100 + 20]).toBeCloseTo(plane(20, 20), 1);
    expect(warnings).toEqual([expect.stringMatching(/samples: 45/)]);
  });
});

describe('reprojection', () => {
  const RADIANS = Math.PI / 180;
  /** Heights that are the kilometres from the map's middle, by the law of cosines on a sphere. */
  function cone(latitude, degrees, options) {
    const cell = degrees / 100;
    const heights = gridOf(101, 101, (x, z) => {
      const [north, middle, east] = [latitude + (50 - z) * cell, latitude, (x - 50) * cell].map((one) => one * RADIANS);
      const cosine = Math.sin(north) * Math.sin(middle) + Math.cos(north) * Math.cos(middle) * Math.cos(east);
      return 6371 * Math.acos(Math.min(1, cosine));
    });
    const header = `ncols 101 nrows 101 xllcenter 170 yllcenter ${latitude - 50 * cell} cellsize ${cell}`;
    return loadHeightmap(
      saved({ 'a.asc': `${header} ${heights.join(' ')}`, 'a.prj': 'Projection GEOGRAPHIC' }),
      options,
    );
  }
  /** As a share of the distance, for the outer half. */
  function distortionOf({ width, heights, cellSize }) {
    const known = heights.filter((height) => !Number.isNaN(height));
    const [lowest, highest] = [Math.min(...known), Math.max(...known)];
    const [column, row] = [heights.indexOf(lowest) % width, Math.floor(heights.indexOf(lowest) / width)];
    const errors = heights.map((height, at) => {
      const metres = Math.hypot(((at % width) - column) * cellSize[0], (Math.floor(at / width) - row) * cellSize[1]);
      return height > highest / 2 && height < 0.65 * highest ? Math.abs(metres / 1000 / height - 1) : 0;
    });
    return Math.max(...errors);
  }

  test.each([60, -50])('a wide map at latitude %s has true distances, across the date line too', async (latitude) => {
    expect(distortionOf(await cone(latitude, 20, { reproject: false }))).toBeGreaterThan(0.03);
    expect(distortionOf(await cone(latitude, 20))).toBeLessThan(0.012);
  });

  test.each([180, -180, 540])('a Mercator map about longitude %s is the same as one about 0', async (longitude) => {
    const prj =
      'PROJCS["web",GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],UNIT["degree",0.0174532925199433]],' +
      'PROJECTION["Mercator_Auxiliary_Sphere"],PARAMETER["False_Easting",0],PARAMETER["False_Northing",0],' +
      'PARAMETER["Central_Meridian",0],UNIT["metre",1]]';
    function about(degrees) {
      const header = `ncols 21 nrows 21 xllcenter ${6_378_137 * RADIANS * degrees - 200_000} yllcenter 9e6 cellsize 20000`;
      return loadHeightmap(saved({ 'a.asc': `${header} ${gridOf(21, 21, (x) => x).join(' ')}`, 'a.prj': prj }));
    }
    const [usual, moved] = [await about(0), await about(longitude)];
    expect(usual.width).toBeGreaterThan(21);
    expect([...moved.heights]).toEqual([...usual.heights].map((at) => (Number.isNaN(at) ? at : expect.closeTo(at))));
  });

  test('a small map that is sheared throughout, as a sinusoidal one is, has true distances', async () => {
    const [radius, cell] = [6_371_000, 100];
    const [north, east] = [45 * RADIANS, 20 * RADIANS];
    const [middleX, middleY] = [radius * east * Math.cos(north), radius * north];
    const heights = gridOf(101, 101, (x, z) => {
      const latitude = (middleY + (50 - z) * cell) / radius;
      const longitude = (middleX + (x - 50) * cell) / radius / Math.cos(latitude);
      return (radius / 1000) * Math.hypot(latitude - north, (longitude - east) * Math.cos(north));
    });
    const path = saved({
      'a.asc': `ncols 101 nrows 101 xllcenter ${middleX - 50 * cell} yllcenter ${middleY - 50 * cell} cellsize ${cell} ${heights.join(' ')}`,
      'a.prj':
        `PROJCS["sine",GEOGCS["ball",DATUM["ball",SPHEROID["ball",${radius},0]],UNIT["degree",0.0174532925199433]],` +
        'PROJECTION["Sinusoidal"],PARAMETER["False_Easting",0],PARAMETER["False_Northing",0],' +
        'PARAMETER["Central_Meridian",0],UNIT["metre",1]]',
    });
    expect(distortionOf(await loadHeightmap(path, { reproject: false }))).toBeGreaterThan(0.1);
    expect(distortionOf(await loadHeightmap(path))).toBeLessThan(0.012);
  });

  test('north stays first, and west on the left', async () => {
    const asc = 'ncols 3 nrows 3 xllcenter 0 yllcenter 55 cellsize 3 1 2 3 4 5 6 7 8 9';
    const { width, heights } = await loadHeightmap(saved({ 'a.asc': asc, 'a.prj': 'Projection GEOGRAPHIC' }));
    const middle = heights.indexOf(5);
    expect([heights[middle + 1], heights[middle + width]].map(Math.round)).toEqual([6, 8]);
  });

  test('a map within 1% of true, one with a given cell size, and half a globe keep their grids', async () => {
    const warnings = [];
    const onWarning = (text) => warnings.push(text);
    for (const field of [await cone(43, 1), await cone(60, 20, { cellSize: 5 }), await cone(0, 170, { onWarning })]) {
      expect([field.width, field.height, voidsIn(field)]).toEqual([101, 101, 0]);
    }
    expect(warnings).toEqual([expect.stringMatching(/too much of the globe/)]);
  });
});
