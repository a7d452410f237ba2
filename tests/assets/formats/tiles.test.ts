import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { createApp, Ground, Saved, Terrain, World } from 'scarp';
import { heightmapTilesIn, inspectFile, loadHeightmap } from 'scarp/formats';
import { loadWorld, saveWorld } from 'scarp/saves';
import { streaming } from 'scarp/streaming';
import { describe, expect, onTestFinished, test } from 'vitest';
import { damageTo, fuzz } from '../../support/fuzz.js';
import { sealed } from '../../systems/saves/support.js';
import { png, saved } from './files.js';

const VOID = Number.NaN;
const ground = (column, row) => 500 + 7 * column + 40 * row + ((column * row) % 5);
const rowsOf = ([left, top, width, height], heightAt = ground) =>
  Array.from({ length: height }, (_, row) => Array.from({ length: width }, (_, at) => heightAt(left + at, top + row)));

/** A part of the ground, with its first sample's corner at (10 × column, −10 × row). */
function asc(window, { heightAt = ground, cell = 10 } = {}) {
  const [left, top, width, height] = window;
  const place = `xllcorner ${1000 + 10 * left} yllcorner ${1000 - 10 * (top + height)} cellsize ${cell}`;
  return `ncols ${width} nrows ${height} ${place} ${rowsOf(window, heightAt).flat().join(' ')}`;
}
const picture = (window) => png({ depth: 16, rows: rowsOf(window) });

function folderOf(files) {
  const folder = dirname(saved({ '.hidden.png': '' }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
const load = (files, options) => loadHeightmap(folderOf(files), { heightUnit: 'm', ...options });
const expectGround = ({ width, height, heights }, window) =>
  expect([width, height, [...heights]]).toEqual([window[2], window[3], rowsOf(window).flat()]);

describe('tiles with coordinates', () => {
  test('any tiles, with shared edges, overlaps and gaps, give the ground that they cover', () => {
    const side = fc.integer({ min: 2, max: 6 });
    const windows = fc.array(fc.tuple(fc.nat(9), fc.nat(9), side, side), { minLength: 1, maxLength: 5 });
    const check = async (parts) => {
      const field = await load(Object.fromEntries(parts.map((part, at) => [`${at}.asc`, asc(part)])));
      const [left, top] = [0, 1].map((axis) => Math.min(...parts.map((part) => part[axis])));
      const [right, bottom] = [0, 1].map((axis) => Math.max(...parts.map((part) => part[axis] + part[axis + 2])));
      const covered = (x, z) => parts.some(([a, b, w, h]) => x >= a && x < a + w && z >= b && z < b + h);
      const expected = rowsOf([left, top, right - left, bottom - top], (x, z) => (covered(x, z) ? ground(x, z) : VOID));
      expect([field.cellSize, [...field.heights]]).toEqual([[10, 10], expected.flat()]);
    };
    return fc.assert(fc.asyncProperty(windows, check), { seed: 1, numRuns: 40 });
  });

  test('the later tile lies on top, but for its voids', async () => {
    const upper = asc([0, 0, 2, 2], { heightAt: (column) => (column ? 1 : -9999) });
    const warnings = [];
    const onWarning = (text) => warnings.push(text);
    const { heights } = await load({ 'a.asc': asc([0, 0, 2, 2]), 'b.asc': upper }, { onWarning });
    expect(warnings).toEqual([expect.stringMatching(/b.asc: it covers the same ground as .*a.asc/)]);
    expect([...heights]).toEqual([500, 1, 540, 1]);
  });

  test('a quality mask that lies beside its heights is refused, and a second survey fills their voids', async () => {
    const whole = [0, 0, 4, 4];
    const mask = asc(whole, { heightAt: (column) => column });
    await expect(load({ 'a_dem.asc': asc(whole), 'a_num.asc': mask })).rejects.toThrow(
      /a_num.asc: it cannot be joined to .*a_dem.asc, as they cover the same ground with unlike values/,
    );
    const holed = asc(whole, { heightAt: (column, row) => (column + row ? ground(column, row) + 2 : -9999) });
    const { heights } = await load({ 'a.asc': asc(whole), 'b.asc': holed });
    expect([...heights.subarray(0, 2)]).toEqual([500, 509]);
  });

  test('pictures are placed by their world files, even south first', async () => {
    const field = await load({
      'a.png': picture([0, 0, 3, 2]),
      'a.pgw': '10 0 0 -10 1005 995',
      'b.png': png({ depth: 16, rows: rowsOf([0, 2, 3, 2]).reverse() }),
      'b.wld': '10 0 0 10 1005 965',
    });
    expectGround(field, [0, 0, 3, 4]);
    expect(field.cellSize).toEqual([10, 10]);
  });

  test('SRTM tiles share their edges, across the date line too', async () => {
    const hgt = (left) => Buffer.from(Int16Array.from(rowsOf([left, 0, 3, 3]).flat()).buffer).swap16();
    expectGround(await load({ 'N00W180.hgt': hgt(2), 'N00E179.hgt': hgt(0) }), [0, 0, 5, 3]);
  });

  const first = { 'a.asc': asc([0, 0, 4, 4]) };
  const local = (unit) => `LOCAL_CS["site",UNIT["unit",${unit}]]`;
  test.each([
    [
      { 'b.asc': asc([4, 0, 4, 4], { cell: 5 }) },
      /b.asc: it cannot be joined to .*a.asc, as their cells differ: 5 × 5/,
    ],
    [{ 'b.asc': asc([4.5, 0, 4, 4]) }, /b.asc: .*0.50 of a cell off/],
    [{ 'b.asc': asc([4, 0, 4, 4]), 'a.prj': local(1), 'b.prj': local(0.3048) }, /b.asc: .*coordinate systems differ/],
    [{ 'b.asc': asc([4e7, 0, 4, 4]) }, /b.asc: .*samples apart/],
    [{ 'b.asc': asc([4, 0, 4, 4]).slice(0, -9) }, /b.asc: .*cut off/],
    [{ 'b.r16': Buffer.alloc(8) }, /b.r16: neither coordinates nor its name/],
    [{ 'b_x1_y0.r16': Buffer.alloc(8) }, /b_x1_y0.r16: it cannot be joined to .*a.asc/],
  ])('a tile that cannot be joined is refused by name (%#)', (others, message) =>
    expect(load({ ...first, ...others })).rejects.toThrow(message),
  );

  test('a damaged tile gives a sound field or a refusal', () => {
    const folder = folderOf(first);
    return fuzz(damageTo(asc([3, 1, 2, 2])), async (bytes) => {
      writeFileSync(join(folder, 'b.asc'), bytes);
      const { width, height, heights } = await loadHeightmap(folder);
      expect(heights.length).toBe(width * height);
    });
  });

  test('a part of a map that is past the limit is read without decoding the other tiles', async () => {
    const files = { ...first, 'b.asc': asc([20_000, 0, 4, 4]).slice(0, -9) };
    await expect(load(files)).rejects.toMatchObject({ code: 'limit' });
    expectGround(await load(files, { crop: [1, 2, 3, 2] }), [1, 2, 3, 2]);
  });
});

describe('tiles with names', () => {
  const named = (nameOf, side, step) =>
    Object.fromEntries(
      [0, 1].flatMap((x) => [0, 1].map((y) => [nameOf(x, y), picture([x * step, y * step, side, side])])),
    );

  test.each([
    ['side by side', (x, y) => `hill_x${x}_y${y}.png`, 8, 8],
    ['with shared edges', (x, y) => `hill_X0${x + 1}_Y0${y + 1}.png`, 9, 8],
    ['with the row first', (x, y) => `hill_y${y}_x${x}.png`, 8, 8],
    ['with rows that count from the south', (x, y) => `hill_x${x}_y${1 - y}.png`, 9, 8],
    ['of a web map', (x, y) => `14/${8000 + x}/${5000 + y}.png`, 8, 8],
    ['of a web map, across the date line', (x, y) => `14/${(16_383 + x) % 16_384}/${5000 + y}.png`, 8, 8],
    ['of a web map, padded', (x, y) => `14-${8000 + x}-${5000 + y}@2x.png`, 10, 8],
  ])('tiles %s are joined', async (_, nameOf, side, step) => {
    const field = await load({ ...named(nameOf, side, step), 'preview.png': picture([0, 0, 2, 2]) });
    expectGround(field, [0, 0, step + side, step + side]);
  });

  /** Above 0 within 13 samples of the middle of 33 × 33. */
  const hill = (column, row) => Math.round(40 * (13 - Math.hypot(column - 16, row - 15)) + 3 * column);
  const LANDS = {
    'an island in a level sea': (column, row) => Math.max(100, hill(column, row)),
    'an island among voids': (column, row) => (hill(column, row) > 100 ? hill(column, row) : VOID),
    'two shores of a strait': (column, row) =>
      Math.abs(row - 16) < 3 || Math.abs(column - 16) < 3 ? 0 : ground(column, row),
  };
  describe.each(Object.keys(LANDS))('%s', (land) => {
    test.each([
      [16, 'north'],
      [16, 'south'],
      [17, 'north'],
      [17, 'south'],
    ])('is joined from tiles of %i samples, counted from the %s', async (side, from) => {
      const tileOf = (x, y) => [
        `a_x${x}_y${from === 'north' ? y : 1 - y}.r32`,
        Float32Array.from(rowsOf([16 * x, 16 * y, side, side], LANDS[land]).flat()),
      ];
      const files = Object.fromEntries([0, 1].flatMap((x) => [0, 1].map((y) => tileOf(x, y))));
      const { heights } = await load(files, { rawSize: [side, side] });
      expect([...heights]).toEqual(rowsOf([0, 0, 16 + side, 16 + side], LANDS[land]).flat());
    });
  });

  test.each([
    ['north', (y) => 4755 + y],
    ['south', (y) => 2 ** 14 - 1 - 4755 - y],
  ])('web tiles that count from the %s have cells of true size', async (_, rowOf) => {
    const { cellSize } = await load(named((x, y) => `14/${8000 + x}/${rowOf(y)}.png`, 8, 8));
    const latitude = Math.atan(Math.sinh(Math.PI * (1 - (2 * 4756) / 2 ** 14)));
    expect(cellSize[0]).toBeCloseTo((40_075_017 * Math.cos(latitude)) / 2 ** 14 / 8, 1);
  });

  const tile = picture([0, 0, 4, 4]);
  test.each([
    [{ 'a_x0_y0.png': tile, 'b_x0_y0.png': tile }, /b_x0_y0.png: .*same place/],
    [{ 'a_x0_y0.png': tile, 'a_x1_y0.png': picture([0, 0, 4, 5]) }, /a_x1_y0.png: .*4 × 5 samples/],
    [
      { 'a_x0_y0.png': tile, 'a_x1_y0.png': png({ rows: rowsOf([0, 0, 4, 4], () => 1) }) },
      /x1_y0.png: .*codes up to 255/,
    ],
    [{ '3/1/1.png': tile, '4/2/2.png': tile }, /2.png: .*zoom levels differ/],
    [{ 'notes.txt': '' }, /holds no heightmap tiles/],
  ])('a tile that cannot be joined is refused by name (%#)', (files, message) =>
    expect(load(files)).rejects.toThrow(message),
  );
});

const HALVES = { 'a.asc': asc([0, 0, 5, 9]), 'b.asc': asc([4, 0, 5, 9]) };

test('a folder is inspected as one map, without the world that was baked into it', async () => {
  const folder = folderOf({ ...HALVES, 'world/tileset.json': '', 'world/c.asc': '' });
  expect(await inspectFile(folder)).toMatchObject({ kind: 'heightmap', width: 9, height: 9 });
  expect(await heightmapTilesIn(join(folder, 'world'))).toEqual([]);
});

test('a Terrain takes a list, which is saved, and is loaded again only when it names other files', async () => {
  const source = await heightmapTilesIn(folderOf(HALVES));
  const before = new World();
  before.spawn(Terrain({ source, crop: [1, 0, 4, 9] }), Saved());
  const app = await createApp({ plugins: [streaming()] });
  onTestFinished(() => app.dispose());
  const { world } = app;
  loadWorld(world, saveWorld(before));
  const fieldAfter = async (changes) => {
    world.set(world.query(Terrain)[0], Terrain, changes);
    await app.settle();
    return world.resource(Ground).field;
  };
  const field = await fieldAfter({});
  expectGround(field, [1, 0, 4, 9]);
  expect(await fieldAfter({ source: [...source] })).toBe(field);
  expectGround(await fieldAfter({ source: source.slice(1) }), [5, 0, 4, 9]);
});

test('the terrain of a version 1 save keeps its grid', () => {
  const world = new World();
  const entities = [{ Terrain: { source: 'N60E010.hgt' }, Saved: {} }];
  loadWorld(world, sealed({ gameVersion: 1, entities, resources: {}, shared: [] }, 1));
  expect(world.get(world.query(Terrain)[0], Terrain).reproject).toBe(false);
});
