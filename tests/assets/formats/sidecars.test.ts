import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { createApp, Ground, Terrain } from 'scarp';
import { heightmapSidecarsAmong, loadHeightmap } from 'scarp/formats';
import { streaming } from 'scarp/streaming';
import { expect, onTestFinished, test } from 'vitest';
import { damageTo, fuzz } from '../../support/fuzz.js';
import { png, saved } from './files.js';

const grid = (west, south, size) =>
  `ncols 2 nrows 2 xllcorner ${west} yllcorner ${south} cellsize ${size} 100 100 100 100`;
const GLOBE =
  'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],UNIT["degree",0.0174532925199433]]';
const SPHERE = 'GEOGCS["ball",DATUM["ball",SPHEROID["ball",6378137,0]],UNIT["degree",0.0174532925199433]]';
const projected = (method, unit, parameters = '', base = GLOBE) =>
  `PROJCS["grid [1]",${base},PROJECTION["${method}"],PARAMETER["False_Easting",0],PARAMETER["False_Northing",0],` +
  `PARAMETER["Central_Meridian",0],${parameters}UNIT["unit",${unit}]]`;
const FEET = projected('Transverse_Mercator', 0.3048);
const AT_60 = 'PARAMETER["Standard_Parallel_1",60],';
const PLAIN = grid(1000, 1000, 10);

async function measured(location, options = {}) {
  const warnings = [];
  const { cellSize, heights } = await loadHeightmap(location, { onWarning: (text) => warnings.push(text), ...options });
  return { figures: [...cellSize, heights[0]], warnings };
}
const near = (...numbers) => numbers.map((number) => expect.closeTo(number));

test.each([
  ["ESRI's feet", PLAIN, `${FEET},VERTCS["up",VDATUM["sea"],UNIT["Foot",0.3048]]`, [3.048, 3.048, 30.48]],
  [
    "OGC's kilometres, with heights in feet",
    grid(1, 1, 0.01),
    `COMPD_CS["both",${projected('Transverse_Mercator', 1000)},VERT_CS["up",VERT_DATUM["sea",2005],UNIT["foot",0.3048]]]`,
    [10, 10, 30.48],
  ],
  [
    'the 2019 form, with three axes',
    PLAIN,
    'ENGCRS["site",EDATUM["peg"],CS[Cartesian,3],AXIS["x",east,LENGTHUNIT["foot",0.3048]],' +
      'AXIS["y",north,LENGTHUNIT["foot",0.3048]],AXIS["z",up,LENGTHUNIT["centimetre",0.01]]]',
    [3.048, 3.048, 1],
  ],
  ['coarse degrees', grid(0, 59.5, 0.5), GLOBE, [27_780, 55_560, 100]],
  [
    'a centimetre grid that could be degrees',
    grid(7, 45, 0.01),
    projected('Transverse_Mercator', 1),
    [0.01, 0.01, 100],
  ],
  ['Web Mercator', grid(0, 8_399_727.89, 10), projected('Mercator_Auxiliary_Sphere', 1), [5, 5, 100]],
  ['Mercator with a standard parallel', grid(0, 0, 10), projected('Mercator_2SP', 1, AT_60, SPHERE), [20, 20, 100]],
  ['an equidistant cylinder', grid(0, 0, 10), projected('Equidistant_Cylindrical', 1, AT_60, SPHERE), [20, 10, 100]],
  [
    "ArcInfo's keys",
    PLAIN,
    'Projection STATEPLANE\r\nFipszone 403\r\nZunits FEET\r\nUnits FEET\r\n',
    [3.048, 3.048, 30.48],
  ],
  ["ArcInfo's seconds", grid(0, 215_999, 1), 'Projection GEOGRAPHIC\nZunits NO\nUnits DS\n', [15.433, 30.867, 100]],
  [
    'a byte-order mark and line breaks',
    grid(0, 59.5, 0.5),
    `\ufeff${GLOBE.replaceAll(',', ',\r\n  ')}`,
    [27_780, 55_560, 100],
  ],
  ['an unknown system', PLAIN, '{B286C06B-0879-11D2-AACA-00C04FA33C20}', [10, 10, 100]],
])('an .asc beside a .prj of %s is measured in metres', async (_, asc, prj, figures) => {
  expect(await measured(saved({ 'Höhe 1.asc': asc, 'Höhe 1.PRJ': prj }))).toEqual({
    figures: near(...figures),
    warnings: [],
  });
});

test('a .prj that cannot be read is refused by name, unless the cell size is given', async () => {
  const path = saved({ 'a.asc': PLAIN, 'a.prj': `${FEET.slice(0, -30)}` });
  await expect(loadHeightmap(path)).rejects.toThrow(/a\.prj is cut off.*set the cell size/);
  expect((await measured(path, { cellSize: 3 })).figures).toEqual([3, 3, 100]);
});

test('an empty .prj, as a failed export leaves, is named', async () => {
  const path = saved({ 'a.asc': PLAIN, 'a.prj': '' });
  expect(await measured(path)).toEqual({ figures: [10, 10, 100], warnings: [expect.stringMatching('a.prj is empty')] });
  expect(await measured(path, { cellSize: 3 })).toEqual({ figures: [3, 3, 100], warnings: [] });
});

test('a projection that is unknown keeps its unit, with a warning', async () => {
  const path = saved({ 'a.asc': PLAIN, 'a.prj': projected('Waterman_Butterfly', 0.3048) });
  const { figures, warnings } = await measured(path, { heightUnit: 'm' });
  expect([figures, warnings]).toEqual([near(3.048, 3.048, 100), [expect.stringMatching('projection is unknown')]]);
});

test('an .aux.xml scales the heights of an .asc, and names their unit', async () => {
  const band = '<PAMRasterBand band="1"><UnitType>cm</UnitType><Offset>50</Offset><Scale>2</Scale></PAMRasterBand>';
  const path = saved({ 'a.asc': PLAIN, 'a.asc.aux.xml': `<PAMDataset>${band}</PAMDataset>` });
  expect((await measured(path)).figures).toEqual([10, 10, 2.5]);
});

test('a list of sidecars replaces those that lie beside a file', async () => {
  const path = saved({ 'a.asc': PLAIN, 'a.prj': projected('Transverse_Mercator', 1000) });
  expect((await measured(path, { sidecars: [] })).figures).toEqual([10, 10, 100]);
  expect((await measured(path, { sidecars: [saved({ 'b.prj': FEET })] })).figures).toEqual(near(3.048, 3.048, 100));
  const files = ['b.prj', 'A.PRJ', 'a.tfw', 'a.asc.aux.xml', 'a.tif.aux.xml'];
  expect(heightmapSidecarsAmong('maps/a.asc', files)).toEqual(['A.PRJ', 'a.asc.aux.xml']);
});

test("a host is asked for a .prj with the same query, after redirects, and its failure is not taken for the file's absence", async () => {
  const answers = { '/a.asc?key=1': PLAIN, '/a.prj?key=1': FEET, '/b.asc': PLAIN, '/c.asc': PLAIN };
  const server = createServer(({ url }, response) => {
    if (['/latest/a.asc', '/newest'].includes(url)) response.writeHead(302, { location: '/a.asc?key=1' }).end();
    else if (url.startsWith('/token/')) response.end(PLAIN);
    else response.writeHead(answers[url] ? 200 : url === '/c.prj' ? 500 : 404).end(answers[url]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const host = `http://127.0.0.1:${server.address().port}`;
  expect((await measured(`${host}/a.asc?key=1`)).figures).toEqual(near(3.048, 3.048, 100));
  expect((await measured(`${host}/latest/a.asc`)).figures).toEqual(near(3.048, 3.048, 100));
  expect((await measured(`${host}/newest`, { name: 'a.asc' })).figures).toEqual(near(3.048, 3.048, 100));
  expect(await measured(`${host}/token/a.asc`)).toEqual({ figures: [10, 10, 100], warnings: [] });
  expect(await measured(`${host}/b.asc`)).toEqual({ figures: [10, 10, 100], warnings: [] });
  await expect(loadHeightmap(`${host}/c.asc`)).rejects.toThrow(/c\.prj.*500/);
});

test('a Terrain reads the .prj beside its source, and takes a height unit', async () => {
  const app = await createApp({ plugins: [streaming()] });
  onTestFinished(() => app.dispose());
  app.world.spawn(Terrain({ source: saved({ 'a.asc': PLAIN, 'a.prj': FEET }), heightUnit: 'ft' }));
  await app.settle();
  const { cellSize, heights } = app.world.resource(Ground).field;
  expect([...cellSize, heights[0]]).toEqual(near(3.048, 3.048, 30.48));
});

/** A map in the far north, wide enough to be reprojected. */
const PLACED = {
  'a.png': png({ rows: Array.from({ length: 6 }, (_, row) => [row, 9, 20, 7, 3, 1]) }),
  'a.pgw': '50000.0\n0.0\n0.0\n-50000.0\n100000.5\n9000000.5\n',
  'a.prj': projected('Mercator_2SP', 1, AT_60),
};
const AUX_XML = `<PAMDataset><SRS>${GLOBE}</SRS><GeoTransform>7, 0.5, 0, 65, 0, -0.5</GeoTransform></PAMDataset>`;

test.each([
  ['a.pgw', PLACED['a.pgw']],
  ['a.prj', PLACED['a.prj']],
  ['a.png.aux.xml', AUX_XML],
])('a damaged %s gives a sound field or a refusal', (name, original) => {
  const path = saved(PLACED);
  return fuzz(damageTo(original), async (bytes) => {
    writeFileSync(join(dirname(path), name), bytes);
    const { width, height, cellSize, heights } = await loadHeightmap(path, { heightRange: [0, 255] });
    expect(heights.length).toBe(width * height);
    expect(cellSize.every((metres) => metres > 0 && metres < Infinity)).toBe(true);
    expect(heights.some((metres) => metres >= 0 && metres <= 20.001)).toBe(true);
  });
});
