import { readFileSync, truncateSync } from 'node:fs';
import fc from 'fast-check';
import { seededRandom } from 'scarp';
import { fileKind, loadHeightmap, readHeightmap } from 'scarp/formats';
import { describe, expect, test } from 'vitest';
import { bytesOf, COLOR_TYPE, png, saved } from './files.js';

const VOID = Number.NaN;

async function read(name, content, options = {}) {
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  const field = await readHeightmap(Buffer.from(content), { name, onWarning, ...options });
  return { ...field, heights: [...field.heights], warnings };
}

describe('PNG', () => {
  const scale = { cellSize: [2, 3], heightRange: [-100, 410] };
  const greys = (pixel) => [[0, 1].flatMap(pixel), [128, 255].flatMap(pixel)];
  const ramp = Array.from({ length: 256 }, (_, index) => Array(3).fill(255 - index)).flat();

  test.each([
    ['grey', { rows: greys((code) => code) }],
    ['grey and alpha', { colorType: COLOR_TYPE.greyAlpha, rows: greys((code) => [code, 255]) }],
    ['RGB', { colorType: COLOR_TYPE.rgb, rows: greys((code) => [code, code, code]) }],
    ['RGBA', { colorType: COLOR_TYPE.rgba, rows: greys((code) => [code, code, code, 255]) }],
    ['a palette', { colorType: COLOR_TYPE.palette, palette: ramp, rows: greys((code) => 255 - code) }],
    ['16 bits', { depth: 16, rows: greys((code) => 257 * code) }],
  ])('an 8-bit map saved as %s gives the same heights and step', async (_, file) => {
    const field = await read('map.PNG', png(file), scale);
    expect(field).toMatchObject({
      width: 2,
      height: 2,
      cellSize: [2, 3],
      heights: [-100, -98, 156, 410],
      warnings: [],
    });
    expect(field.heightStep).toBeCloseTo(2);
  });

  test('all 16 bits are kept, and clear pixels are voids', async () => {
    const rows = [
      [1, 9, 2, 9],
      [3, 0, 65534, 9],
    ];
    const file = png({ colorType: COLOR_TYPE.greyAlpha, depth: 16, rows });
    expect((await read('a.png', file, { heightRange: [0, 65535] })).heights).toEqual([1, 2, VOID, 65534]);
  });

  test('each default is named when it is used', async () => {
    const { heights, warnings } = await read(
      'a.png',
      png({
        rows: [
          [0, 0, 0, 0, 0],
          [0, 0, 0, 0, 255],
        ],
      }),
    );
    expect(warnings).toEqual([
      expect.stringMatching(/^a.png.* 1 m.*set the cell size/),
      expect.stringMatching(/0,1 m.*set the height range/),
    ]);
    expect(heights.at(-1)).toBe(1);
  });

  const colors = (...pixel) =>
    png({
      colorType: COLOR_TYPE.rgb,
      rows: [
        [...pixel, 0, 0, 0],
        [...pixel, ...pixel],
      ],
    });

  test.each([
    ['terrarium', 'terrain-rgb', colors(137, 219, 68), 137 * 256 + 219 + 68 / 256 - 32768],
    ['terrain-rgb', 'terrarium', colors(1, 150, 136), -10000 + (65536 + 150 * 256 + 136) / 10],
  ])('%s is decoded when named, and suggested when not', async (encoding, other, file, metres) => {
    expect((await read('a.png', file, { encoding })).heights.slice(0, 2)).toEqual([Math.fround(metres), VOID]);
    await expect(read('a.png', file)).rejects.toThrow(`set the encoding to ${encoding}`);
    await expect(read('a.png', file, { encoding: other })).rejects.toThrow(`set the encoding to ${encoding}`);
  });

  test('a header past the limit, or larger than its file can fill, is refused', async () => {
    await expect(read('a.png', png({ rows: [[0]], size: [16386, 2] }))).rejects.toMatchObject({ code: 'limit' });
    await expect(read('a.png', png({ rows: [[0]], size: [16385, 16385] }))).rejects.toThrow('cannot hold');
  });

  test('a map as wide as the limit is read', async () => {
    expect((await read('a.png', png({ rows: Array(2).fill(Array(16385).fill(0)) }))).width).toBe(16385);
  });
});

describe('RAW', () => {
  const range = { cellSize: 1, heightRange: [0, 65535] };
  const six = bytesOf(new Uint16Array([1, 2, 3, 4, 5, 6]));

  test('r16 is square and little-endian', async () => {
    expect((await read('a.R16', [1, 0, 0, 1, 0, 0, 255, 255], range)).heights).toEqual([1, 256, 0, 65535]);
  });

  test('a file that is not square needs its size', async () => {
    await expect(read('a.raw', six, range)).rejects.toThrow(/12 bytes are not a square.*cut off.*set the RAW size/);
    expect(await read('a.raw', six, { ...range, rawSize: [3, 2] })).toMatchObject({ width: 3, height: 2 });
    await expect(read('a.raw', six, { ...range, rawSize: [3, 3] })).rejects.toThrow('take 18');
    await expect(read('a.raw', six, { ...range, rawSize: [99999, 3] })).rejects.toMatchObject({ code: 'limit' });
  });

  const grid = (width, height, codeAt) =>
    bytesOf(
      Uint16Array.from({ length: width * height }, (_, at) =>
        codeAt(at % width, Math.floor(at / width), width, height),
      ),
    );
  const hill = (x, z, width, height) => 60_000 * Math.exp(-20 * ((x / width - 0.5) ** 2 + (z / height - 0.5) ** 2));
  const random = seededRandom(1);
  const LANDS = {
    'a hill': hill,
    'a rough hill': (...place) => hill(...place) + 300 * random(),
    'a plane': (x, z) => 3 * x + 7 * z,
    'rolling land': (x, z) => 30_000 + 9000 * Math.sin(x / 7) * Math.cos(z / 5) + 40 * x,
  };

  test.each(Object.keys(LANDS))(
    'an oblong of %s with the sample count of a square is not read as one',
    async (land) => {
      for (const size of ['128x32', '32x128', '144x64', '49x81']) {
        const rawSize = size.split('x').map(Number);
        const file = grid(...rawSize, LANDS[land]);
        await expect(read('a.r16', file, range)).rejects.toThrow(`set the RAW size to ${size}`);
        expect((await read('a.r16', file, { ...range, rawSize })).width).toBe(rawSize[0]);
      }
    },
  );

  test.each(
    Object.entries({
      ...LANDS,
      'level ground': () => 5,
      noise: () => 65_535 * random(),
      'a step': (x, _, width) => (x < width / 2 ? 0 : 999),
      'a chequer': (x, z) => 999 * (((x >> 2) + (z >> 2)) & 1),
      'whole waves': (x, z, width) => 30_000 + 9000 * Math.sin((4 * Math.PI * x) / width) * Math.cos(z / 5),
    }),
  )('a square of %s is read as one', async (_, land) => {
    for (const side of [16, 48, 64, 100]) expect((await read('a.r16', grid(side, side, land), range)).width).toBe(side);
  });

  test('a big-endian file is noticed, and read when it is named so', async () => {
    const slope = Array.from({ length: 33 * 33 }, (_, at) => 77 * (at % 33) + at);
    const file = bytesOf(new Uint16Array(slope)).swap16();
    await expect(read('a.raw', file, range)).rejects.toThrow('set the byte order to big');
    expect((await read('a.raw', file, { ...range, byteOrder: 'big' })).heights).toEqual(slope);
  });

  test.each([
    ['whole metres', (at) => 1000 + at],
    ['metres', (at) => 1000 + 91 * Math.sin(at)],
    ['shares', (at) => at / 1089],
  ])('big-endian floats in %s are noticed, and little-endian ones are read', async (_, heightAt) => {
    const values = Float32Array.from({ length: 33 * 33 }, (_, at) => heightAt(at));
    const options = { cellSize: 1, heightRange: [0, 1] };
    const swapped = bytesOf(values.slice()).swap32();
    await expect(read('a.r32', swapped, options)).rejects.toThrow('set the byte order to big');
    expect((await read('a.r32', swapped, { ...options, byteOrder: 'big' })).heights).toEqual([...values]);
    expect((await read('a.r32', bytesOf(values), options)).heights).toEqual([...values]);
  });

  test('a float map of one hill, whose skirt falls toward zero, is not taken for big-endian', async () => {
    const hill = Float32Array.from({ length: 33 * 33 }, (_, at) => 500 * Math.exp(-at / 10));
    expect((await read('a.r32', bytesOf(hill), { cellSize: 1 })).heights).toEqual([...hill]);
  });

  test('r32 holds shares of the range if it lies from 0 to 1, and metres if not', async () => {
    const options = { cellSize: 1, heightRange: [100, 300] };
    const shares = await read('a.r32', bytesOf(new Float32Array([0, 0.25, 1, VOID])), options);
    expect(shares.heights).toEqual([100, 150, 300, VOID]);
    const metres = await read('a.r32', bytesOf(new Float32Array([0, 1234.5, -3.4e38, -9999])), options);
    expect(metres).toMatchObject({ heights: [0, 1234.5, VOID, VOID], warnings: [expect.stringMatching('not used')] });
  });
});

test.each([
  ['a.r16', '', /limit of 16385 a side/],
  ['a.asc', 'ncols 40000 nrows 40000 0', /40000 × 40000/],
  ['a.tif', 'II*\0', /under 2 GiB/],
])('an %s of 3 GB is refused without being read', async (name, start, cause) => {
  const path = saved({ [name]: start });
  truncateSync(path, 3.2e9);
  await expect(loadHeightmap(path)).rejects.toMatchObject({ code: 'limit', message: expect.stringMatching(cause) });
});

describe('SRTM', () => {
  const tile = bytesOf(new Int16Array([-11, 2064, -32768, 0])).swap16();

  test('a tile is big-endian, and its cells narrow with the latitude in its name', async () => {
    const { heights, cellSize } = await read('maps/s61w045.HGT', tile, { reproject: false });
    expect(heights).toEqual([-11, 2064, VOID, 0]);
    expect(cellSize[1]).toBeCloseTo(111_120);
    expect(cellSize[0] / cellSize[1]).toBeCloseTo(Math.cos((60.5 * Math.PI) / 180), 9);
  });

  test('a renamed tile needs its cell size', async () => {
    await expect(read('alps.hgt', tile)).rejects.toThrow('no latitude');
    expect((await read('alps.hgt', tile, { cellSize: 30 })).cellSize).toEqual([30, 30]);
  });
});

describe('ESRI ASCII', () => {
  const clean = 'ncols 3\nnrows 2\nxllcorner 900\nyllcorner 0\ncellsize 5\nNODATA_value -1\n1.5 200 -1\n-4 5 6\n';

  test.each([
    ['as it is', clean],
    ['with CRLF and a byte-order mark', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['in upper case with tabs', clean.toUpperCase().replaceAll(' ', '\t')],
    ['with blank lines and no last newline', `\n${clean.replaceAll('\n', '\n \n').trimEnd()}`],
    ['with exponents and signs', clean.replace('1.5 200', '+15E-1 2.0e+02').replace('size 5', 'size .5e1')],
    ['with centres', clean.replaceAll('corner', 'center')],
    ['with wrapped rows', clean.replace('200 -1\n', '\n200 -1 ')],
    ['with dx and dy', clean.replace('cellsize 5', 'dx 5\ndy 5')],
    ['with NaN for voids', clean.replaceAll('-1', 'nan')],
    ['with undeclared voids', clean.replace('NODATA_value -1\n', '').replace('-1', '-9999')],
    ['with the lowest float for voids', clean.replace('-1', '-3.402823e38').replace('-1', '-3.4028234663852886e+38')],
  ])('a grid saved %s gives the same field', async (_, text) => {
    const heights = [1.5, 200, VOID, -4, 5, 6];
    const field = { width: 3, height: 2, cellSize: [5, 5], heights, heightStep: 0.1, warnings: [] };
    expect(await read('a.asc', text)).toEqual(field);
  });

  test.each([
    [clean.replace('1.5', '1,5'), /line 7: "1,5" has a comma/],
    [clean.replace('size 5', 'size 5,0'), /line 5: "5,0" has a comma/],
    [clean.replace('200', '0x10'), /line 7: "0x10" is not a number/],
    [clean.slice(0, -3), /3 × 2 heights.*cut off/],
    [`${clean}7`, /line 9.*more follows/],
    [clean.replace('nrows 2\n', ''), /lacks ncols or nrows/],
    [`ncols 3\n${clean}`, /line 2: ncols is given twice/],
    [clean.replace('size 5', 'size 0'), /not a size/],
    [clean.replace('ncols 3', 'ncols 16386'), /limit is 16385/],
    [clean.replace('ncols 3\nnrows 2', 'ncols 16385\nnrows 16385'), /cut off/],
    [clean.replace('ncols 3\nnrows 2', 'ncols 6\nnrows 1'), /at least 2 × 2/],
    [clean.replace(/1\.5.*/s, '-1 '.repeat(6)), /every sample is a void/],
    [Buffer.from(`\ufeff${clean}`, 'utf16le'), /UTF-16/],
    ['', /empty/],
  ])('a bad grid is refused with its cause (%#)', async (text, cause) => {
    await expect(read('a.asc', text)).rejects.toThrow(cause);
  });

  test('cells in degrees become metres, and it says so', async () => {
    const text = clean.replace('900', '7').replace('yllcorner 0', 'yllcorner 59.999').replace('size 5', 'size 0.001');
    const { cellSize, warnings } = await read('a.asc', text);
    expect(cellSize).toEqual([expect.closeTo(55.56), expect.closeTo(111.12)]);
    expect(warnings).toEqual([expect.stringMatching('degrees')]);
  });

  test.each([
    ['alpine degrees', 7, 45, 0.25, 111_120 * 0.25],
    ['whole degrees', -170, -30, 1, 111_120],
    ['metres from the origin', 0, 0, 0.25, 0.25],
    ['metres in a survey', 500_000, 45, 0.25, 0.25],
  ])('coarse cells of %s are told by their place and their slopes', async (_, west, south, size, metres) => {
    const text = `ncols 2 nrows 2 xllcorner ${west} yllcorner ${south} cellsize ${size} 900 1000 950 1100`;
    expect((await read('a.asc', text)).cellSize[1]).toBeCloseTo(metres);
  });

  test('gentle ground in small cells near the origin stays in metres', async () => {
    const text = 'ncols 2 nrows 2 xllcorner 7 yllcorner 45 cellsize 0.25 9 9.1 9.2 9.4';
    expect(await read('a.asc', text)).toMatchObject({ cellSize: [0.25, 0.25], warnings: [] });
  });

  test('any decimal is read as JavaScript reads it', async () => {
    const decimal = fc.tuple(fc.double({ min: -9000, max: 9000, noNaN: true }), fc.nat(18));
    const property = fc.asyncProperty(fc.array(decimal, { minLength: 4, maxLength: 4 }), async (numbers) => {
      const words = numbers.map(([value, places]) => value.toFixed(places));
      const { heights } = await read('a.asc', `ncols 2 nrows 2 ${words.join(' ')}`);
      expect(heights).toEqual(words.map((word) => Math.fround(Number(word))));
    });
    await fc.assert(property, { seed: 1 });
  });

  test('a path may have spaces and accents', async () => {
    expect((await loadHeightmap(saved({ 'Gößl #2 50%.ASC': clean }))).heights[1]).toBe(200);
  });
});

describe('GeoTIFF, as GDAL writes it', () => {
  const fixture = (name) => readFileSync(new URL(`../../fixtures/geotiff/${name}.tif`, import.meta.url));
  const readTiff = (name, options) => read('a.tif', fixture(name), options);
  const ramp = Array.from({ length: 21 * 18 }, (_, at) => 100 + 3 * (at % 21) + 7 * Math.floor(at / 21)).with(23, VOID);

  test.each([
    'float32-tiled-deflate',
    'float32-big-endian',
    'float32-lerc',
    'float64-zstd-bigtiff',
    'int16-lzw',
    'int16-big-endian',
    'int16-packbits',
    'float64-predictor2',
    'int64',
    'two-planes',
    'uint9',
    'uint24',
    'float16',
    'bare-nan-lerc',
    'bare-nan-lerc_deflate',
    'bare-nan-lerc_zstd',
    'mask',
    'alpha',
  ])('%s gives its heights, voids and cells', async (name) => {
    expect(await readTiff(name)).toMatchObject({
      width: 21,
      height: 18,
      cellSize: [5, 8],
      heights: ramp,
      warnings: [],
    });
  });

  test.each([
    ['degrees', [55.56, 111.12], 100],
    ['mercator', [5, 5], 100],
    ['feet', [1.524, 2.438], 30.48],
    ['scaled', [5, 8], 1050],
    ['south-first', [5, 8], 100 + 7 * 17],
    ['east-first', [5, 8], 100 + 3 * 20],
    ['scaled-vertical', [5, 8], 1050],
    ['feet-1.1', [1.524, 2.438], 100],
    ['indian-yards', [4.572, 7.315], 100],
    ['clarke-yards', [4.572, 7.315], 100],
    ['band-in-feet', [5, 8], 30.48],
    ['kilometres', [5, 8], 100],
    ['mining-grid', [5, 8], 100],
    ['grads', [0.9 * 55.56, 0.9 * 111.12], 100],
    ['mars', [55.56 / 2, 111.12 / 2], 100],
    ['mercator-esri', [5, 5], 100],
    // On the ellipsoid, the scale is cos 60° / √(1 − e² sin² 60°).
    ['mercator-world', [5.0126, 5.0126], 100],
    ['mercator-own', [20, 20], 100],
    // At the pole, the map's scale is (1 + sin 30°) / 2.
    ['polar', [4, 4], 100],
  ])('a %s file is turned into metres, with north first', async (name, cell, firstHeight) => {
    const { cellSize, heights } = await readTiff(name);
    expect([...cellSize, heights[0]]).toEqual([...cell, firstHeight].map((metres) => expect.closeTo(metres)));
  });

  test('a system whose unit cannot be known is refused by its code, unless the cells are given', async () => {
    const bytes = readFileSync(new URL('../../fixtures/geotiff/mining-grid.tif', import.meta.url));
    bytes.writeUInt16LE(22301, bytes.indexOf(Buffer.from(Uint16Array.of(1, 22300).buffer)) + 2);
    await expect(readHeightmap(bytes, { name: 'a.tif' })).rejects.toThrow(/EPSG:22301.*size of its cells is unknown/);
    expect((await readHeightmap(bytes, { name: 'a.tif', cellSize: 5 })).cellSize).toEqual([5, 5]);
  });

  test.each(['plain-uint16', 'plain-rgb'])('%s has no place, so it holds codes', async (name) => {
    const { heights } = await readTiff(name, { heightRange: [0, 2 * 65535] });
    expect(heights).toEqual(ramp.map((code) => 2 * code || 0));
  });

  test('LZW is read through every width of its codes', async () => {
    const repeated = (_, at) => ramp[21 * Math.floor(at / (21 * 81)) + (Math.floor(at / 9) % 21)];
    expect((await readTiff('long-lzw')).heights).toEqual(Array.from({ length: 81 * ramp.length }, repeated));
  });

  test('voids marked with NaN never become ground', async () => {
    expect((await readTiff('nan-sparse')).heights).toEqual([...ramp, ...Array(21 * 16).fill(VOID)]);
    expect((await readTiff('nan-lerc')).heights).toEqual(ramp);
  });

  test.each([
    ['lzma', 'LZMA compression'],
    ['complex', 'complex samples'],
  ])('a sound %s file is refused by its packing, and not as damaged', async (name, packing) => {
    await expect(readTiff(name)).rejects.toThrow(`a.tif: this TIFF uses ${packing}, which Scarp does not read.`);
  });

  test.each([
    ['mask-file', [5, 8], ramp],
    ['world-file', [5, 8], ramp.with(23, VOID)],
    ['aux-xml', [1.524, 2.438], ramp.map((feet) => 2 * 0.3048006 * feet)],
  ])('%s is read with the files beside it', async (name, cell, metres) => {
    const { cellSize, heights } = await loadHeightmap(new URL(`../../fixtures/geotiff/${name}.tif`, import.meta.url));
    expect([...cellSize, ...heights]).toEqual([...cell, ...metres].map((value) => value && expect.closeTo(value)));
  });

  test('the height unit serves a file that names none, and overrides one that does with a warning', async () => {
    expect((await readTiff('feet-1.1')).warnings).toEqual([expect.stringMatching('set the height unit')]);
    const told = await readTiff('feet-1.1', { heightUnit: 'ft' });
    expect([told.heights[0], told.heightStep, told.warnings]).toEqual([expect.closeTo(30.48), 0.3048, []]);
    expect((await readTiff('band-in-feet', { heightUnit: 'ft' })).heights[0]).toBeCloseTo(30.48);
    const overridden = await readTiff('band-in-feet', { heightUnit: 'm' });
    expect([overridden.heights[0], overridden.warnings]).toEqual([100, [expect.stringMatching('0.3048 m')]]);
    expect((await readTiff('plain-uint16', { heightUnit: 'dm' })).heights[0]).toBeCloseTo(10);
  });

  test('a file cut off anywhere is refused', async () => {
    const whole = fixture('float32-tiled-deflate');
    for (let length = 4; length < whole.length; length += 13) {
      await expect(read('a.tif', whole.subarray(0, length))).rejects.toThrow('cut off');
    }
  });

  test('a header past the limit is refused', async () => {
    // The width is the value of the first tag, in the directory that starts at byte 8.
    const file = fixture('int16-lzw');
    file.writeUInt16LE(20_000, 18);
    await expect(read('a.tif', file)).rejects.toMatchObject({ code: 'limit' });
  });
});

test.each([
  { cellSize: 0 },
  { heightUnit: 'yard' },
  { sidecars: 'a.prj' },
  { cellSize: [1] },
  { heightRange: [2, 1] },
  { encoding: 'mapbox' },
  { rawSize: [2, 2.5] },
])('the option %o is refused', async (options) => {
  await expect(read('a.r16', Array(8).fill(0), options)).rejects.toMatchObject({ code: 'bad-usage' });
});

test.each([
  ['C:\\Maps\\Alps.TIF', 'heightmap'],
  ['tile #3.asc', 'heightmap'],
  ['https://example.com/a.glb?v=1.png#top', 'model'],
  ['/assets/sky.hdr?v=1.2', 'sky'],
  ['worlds.png/alps', undefined],
  ['a.constructor', undefined],
])('%s is of the kind %s', (location, kind) => {
  expect(fileKind(location)).toBe(kind);
});
