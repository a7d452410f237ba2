import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { decode } from 'fast-png';
import { strFromU8, unzipSync, zipSync } from 'fflate';
import { boxMesh } from 'scarp';
import { encodePng } from 'scarp/formats';
import { expect, test } from 'vitest';
import { GltfWriter } from '../../assets/formats/models/gltf-writer.js';
import { LEDGE, ledgeObj } from '../assets/cliffs/support.js';
import { flag, ktx2, texturedJson, webp } from '../assets/formats/packed.js';
import { inPage, newPage, pictureWith } from '../support/browser.js';
import { ROOT } from '../support/cli.js';
import {
  download,
  drop,
  expectMessage,
  field,
  heights,
  obstructed,
  press,
  serveSite,
  settled,
  type,
} from './support.js';

const OPTIONS = { timeout: 900_000 };
/**
 * As version 0.1.0 exported it: a plain of 33 × 33 samples, 4 m apart and 50 m up, with a block on its north side. It
 * has a raised mound, cliffs painted on the plain and off the block's wall, and a rock of its own.
 */
const WORLD = readFileSync(join(ROOT, 'tests/fixtures/sandbox/world-v1.zip'));
const at = (column, row) => 33 * row + column;
const [WALL, PLAIN, MOUND] = [at(12, 4), at(26, 22), at(9, 22)];
const [PAINTED, UNPAINTED] = [
  [0, 1],
  [1, 0],
];

/** The same plain and block, untouched. */
function blockAsc(cellSize = 4) {
  const isBlock = (sample) => Math.abs((sample % 33) - 16) < 4 && sample < at(0, 8);
  const samples = Array.from({ length: 33 * 33 }, (_, sample) => (isBlock(sample) ? 62 : 50));
  return `ncols 33\nnrows 33\nxllcorner 500000\nyllcorner 500000\ncellsize ${cellSize}\n${samples.join(' ')}`;
}

/** The page, with a first scene that loads until `finishLoading` is called. */
async function openLoading() {
  const { page, problems } = await newPage({ width: 640, height: 400 });
  const game = 'export default () => new Promise((resolve) => { window.finishLoading = resolve; });';
  await page.goto(`${await serveSite({ game, biome: 'none' })}index.html`);
  await page.waitForFunction('window.finishLoading');
  return { page, problems };
}

/** Does what opens another scene, and waits for that. */
async function reopen(page, act) {
  await page.evaluate('void (window.replaced = app)');
  await act();
  await page.waitForFunction(`app !== replaced && document.querySelector('#tools nav')`);
  await inPage(page, "world.resource(RenderSettings).draw = 'none';");
  await settled(page);
}

async function cliffsOf(page) {
  await settled(page);
  const values = await obstructed(page);
  return [values[WALL], values[PLAIN]];
}

const PATCH = 'world.get(world.query(scarp.CliffPatch)[0], scarp.CliffPatch)';
const patchOf = (page) => inPage(page, `return ${PATCH};`);
const cellSizeOf = (page) => inPage(page, 'return world.resource(scarp.Ground).field.cellSize[0];');

async function openTab(page, name) {
  if ((await page.getByRole('button', { name, exact: true }).getAttribute('aria-expanded')) !== 'true')
    await press(page, name);
}

async function chooseStyle(page, label) {
  await openTab(page, 'Settings');
  await page
    .locator('.tp-lblv', { hasText: /^style/ })
    .locator('select')
    .selectOption({ label });
  while (!(await patchOf(page)).style.endsWith(label)) await page.waitForTimeout(100);
}

async function exported(page) {
  await page.evaluate(`document.querySelector('#message .close')?.click()`);
  await openTab(page, 'Files');
  return unzipSync(await download(page, 'Export for scarp bake'));
}

test(
  'a released world opens whole, and its paint and rocks outlast styles and scales but not the terrain',
  OPTIONS,
  async () => {
    const { page, problems } = await openLoading();
    const original = unzipSync(WORLD);
    await reopen(page, () => drop(page, { 'world.zip': WORLD }));
    expect(await page.locator('#message').isHidden()).toBe(true);
    expect(await cliffsOf(page)).toEqual(PAINTED);
    expect((await heights(page))[MOUND]).toBeCloseTo(53.8423, 4);
    expect(await exported(page)).toEqual(original);

    await press(page, 'Close');
    await press(page, 'Files');
    await press(page, 'Include');
    await inPage(
      page,
      `const rotation = scarp.lookAt([64, 250, 64], [64, 0, 63.9]);
    world.set(world.query(scarp.Camera)[0], scarp.Transform, { position: [64, 250, 64], rotation });`,
    );
    const picture = await pictureWith(page);
    const count = (box, wanted) => picture.pixelsIn(box).filter(wanted).length;
    expect(
      count([0.5, 0.4, 0.75, 0.8], ([red, green]) => green > red + 60),
      'a green outline',
    ).toBeGreaterThan(50);
    expect(
      count([0.3, 0.1, 0.6, 0.5], ([red, green]) => red > green + 90),
      'a red outline',
    ).toBeGreaterThan(50);

    await chooseStyle(page, 'basalt');
    expect(await cliffsOf(page)).toEqual(PAINTED);
    await chooseStyle(page, 'style.json');
    await drop(page, { 'layers.json': '{ "style": "sandstone", "method": "strata" }' });
    await expectMessage(page, 'The cliffs now use layers.json');
    await openTab(page, 'Files');
    await press(page, "Set the heightmap's scale");
    await page.getByLabel('along x').fill('3');
    await reopen(page, () => press(page, 'Open'));
    expect([await cellSizeOf(page), await cliffsOf(page)]).toEqual([3, PAINTED]);
    const again = await exported(page);
    const style = JSON.parse(strFromU8(again['style.json']));
    expect(style).toMatchObject({ material: 'sandstone', method: 'strata+stack' });
    expect(again[style.rocks[0]]).toEqual(original['rocks-1-boulder.obj']);
    for (const mask of ['include.png', 'exclude.png']) expect(decode(again[mask])).toEqual(decode(original[mask]));

    await reopen(page, () => drop(page, { 'world.zip': WORLD }));
    await reopen(page, () => drop(page, { 'block.asc': blockAsc() }));
    expect(await cliffsOf(page)).toEqual(UNPAINTED);
    expect(Object.keys(await exported(page))).toEqual([
      'heights.asc',
      'rocks-1-boulder.obj',
      'style.json',
      'README.txt',
    ]);
    expect(problems).toEqual([]);
  },
);

test('each file is used or named, even one that is dropped with others or while a scene loads', OPTIONS, async () => {
  const { page, problems } = await openLoading();
  const grey = encodePng({ width: 2, height: 2, data: new Uint8Array(16).fill(255) });
  const ledge = ledgeObj(LEDGE);
  await drop(page, { 'a.obj': ledge, 'b.obj': ledge, 'stray.png': grey });
  await press(page.getByRole('dialog'), 'Model');
  await page.getByText('a.obj, b.obj: waiting for the scene to load').waitFor();
  await page.evaluate('finishLoading()');
  await expectMessage(page, /a\.obj is in the scene.*b\.obj is in the scene.*Not used: stray\.png/);

  const feet =
    'PROJCS["Local",GEOGCS["GCS_North_American_1983",DATUM["D_North_American_1983",SPHEROID["GRS_1980",6378137.0,298.257222101]],' +
    'PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],' +
    'PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",-111.0],PARAMETER["Scale_Factor",1.0],' +
    'PARAMETER["Latitude_Of_Origin",31.0],UNIT["Foot",0.3048]]';
  await reopen(page, async () => {
    const files = { 'block.asc': blockAsc(10), 'block.prj': feet, 'other.r16': '', 'notes.txt': '' };
    await drop(page, { ...files, 'tile.obj': ledge, 'spare.obj': ledge });
    await drop(page, { 'cut.json': '{' });
    await press(page.getByRole('dialog'), 'Tile');
  });
  await page.getByText('cut.json: a style is a JSON file').waitFor();
  const said = await page.getByRole('alert').textContent();
  expect(said).toContain('notes.txt: the sandbox has no use');
  expect(said).toContain('Not used: other.r16, spare.obj.');
  expect(said).not.toMatch(/ --\w/);
  expect((await patchOf(page)).tile).toMatch(/tile\.obj$/);
  expect(await cellSizeOf(page)).toBeCloseTo(3.048);

  await reopen(page, () => drop(page, { 'block.prj': feet.replace('"Foot",0.3048', '"Yard",0.9144') }));
  expect(await cellSizeOf(page)).toBeCloseTo(9.144);
  expect((await patchOf(page)).tile).toMatch(/tile\.obj$/);

  await page.evaluate(`document.querySelector('#message .close')?.click()`);
  await openTab(page, 'Files');
  await press(page, "Set the heightmap's scale");
  await page.getByLabel('height unit').selectOption('feet');
  await reopen(page, () => press(page, 'Open'));
  expect((await heights(page))[PLAIN]).toBeCloseTo(15.24, 3);

  await reopen(page, () => drop(page, { 'world.zip': WORLD, 'world (1).zip': WORLD }));
  await expectMessage(page, 'Not used: world (1).zip.');
  expect(problems).toEqual([]);
});

test('a refused value costs only itself, whatever is set just after it', OPTIONS, async () => {
  const { page, problems } = await openLoading();
  await reopen(page, () => drop(page, { 'world.zip': WORLD }));
  await press(page, 'Inspect');
  async function setBoth(component, values) {
    await page.getByRole('searchbox').fill(component);
    await page.locator('.entities button:visible', { hasText: component }).click();
    const inputs = await Promise.all(Object.keys(values).map((name) => field(page, name).first().elementHandle()));
    // Both are set within one frame, which is as soon as can be.
    await page.evaluate(
      ([elements, texts]) => elements.map((input, index) => Object.assign(input, { value: texts[index] }).onchange()),
      [inputs, Object.values(values)],
    );
  }
  await setBoth('CliffPatch', { depth: '-1', seed: '5' });
  await expectMessage(page, 'depth must');
  await setBoth('CliffPatch', { tile: 'data:text/plain,#/empty.obj', minSlope: '50' });
  await expectMessage(page, /empty\.obj: /);
  await settled(page);
  expect(await patchOf(page)).toMatchObject({ depth: null, seed: 5, tile: null, minSlope: 50 });

  await setBoth('Terrain', { cellSize: '-4', wetness: '0.5' });
  await expectMessage(page, 'Terrain.cellSize must');
  const terrain = () => inPage(page, 'return world.get(world.query(scarp.Terrain)[0], scarp.Terrain);');
  await expect.poll(terrain, OPTIONS).toMatchObject({ cellSize: null, wetness: 0.5 });
  expect(await cliffsOf(page)).toEqual(PAINTED);
  await type(field(page, 'wetness'), '0.25');
  await expect.poll(terrain, OPTIONS).toMatchObject({ wetness: 0.25 });
  expect(problems).toEqual([]);
});

test('rocks of several files are asked for whole, and come back from an export, zipped or loose', OPTIONS, async () => {
  const { page, problems } = await openLoading();
  await reopen(page, () => drop(page, { 'block.asc': blockAsc() }));
  const document = new Document();
  const rock = document.createMesh().addPrimitive(new GltfWriter(document).primitive(boxMesh()));
  document.createScene().addChild(document.createNode().setMesh(rock));
  const { json, resources } = await new NodeIO().writeJSON(document, { basename: 'my rock' });
  for (const [files, message] of [
    [{}, 'rock.gltf: it needs my rock.bin'],
    [resources, 'The cliffs now use rock.gltf'],
  ]) {
    await drop(page, { 'rock.gltf': JSON.stringify(json), ...files });
    await press(page.getByRole('dialog'), 'Rocks');
    await expectMessage(page, message);
  }
  const { 'README.txt': _, ...loose } = await exported(page);
  const name = 'rocks-1-rock.gltf.zip';
  expect(Object.keys(unzipSync(loose[name]))).toEqual(['rock.gltf', 'my rock.bin']);
  for (const files of [loose, { 'world.zip': zipSync(loose) }]) {
    await reopen(page, () => drop(page, files));
    expect((await exported(page))[name]).toEqual(loose[name]);
  }
  expect(problems).toEqual([]);
});

test('dropped tiles are one map with its small holes filled, and an EXR is a sky or heights', OPTIONS, async () => {
  const { page } = await openLoading();
  const exr = (name) => readFileSync(join(ROOT, `tests/fixtures/exr/${name}.exr`));
  const east = blockAsc().replace('xllcorner 500000', 'xllcorner 500128');
  const holed = blockAsc().replace(/ 50((?: 50){80})$/, ' -9999$1');
  await reopen(page, () => drop(page, { 'west.asc': holed, 'east.asc': east, 'dusk.exr': exr('piz') }));
  await page.getByText('its small holes were filled (samples: 1)').waitFor();
  await expectMessage(page, 'The sky is now dusk.exr');
  const joined = await heights(page);
  expect([joined.length, new Set(joined)]).toEqual([65 * 33, new Set([50, 62])]);
  await reopen(page, () => drop(page, { 'hill.exr': exr('grey') }));
  expect((await heights(page)).length).toBe(21 * 35);
});

test('a dropped WebP is heights when alone, and like a KTX2 a texture beside its model', OPTIONS, async () => {
  const { page, problems } = await openLoading();
  const grey = { width: 8, height: 8, data: new Uint8Array(4 * 64).fill(255) };
  await reopen(page, async () => drop(page, { 'plain.webp': await webp(grey) }));
  expect((await heights(page)).length).toBe(64);
  for (const [extension, name, bytes] of [
    ['EXT_texture_webp', 'flag.webp', await webp(flag(16))],
    ['KHR_texture_basisu', 'flag.ktx2', await ktx2(flag(32))],
  ]) {
    await drop(page, { [`${name}.gltf`]: texturedJson(extension, `textures/${name}`), [name]: bytes });
    await press(page.getByRole('dialog'), 'Model');
    await page.getByText(`${name}.gltf is in the scene`).waitFor();
  }
  const widths = await inPage(
    page,
    `return [...world.query(scarp.Mesh, scarp.ModelRoot)].map((model) => world.get(model, scarp.Mesh).material.baseColorTexture.image.width);`,
  );
  expect(widths.sort()).toEqual([16, 32]);
  expect(await page.getByText('Not used').count()).toBe(0);
  expect(problems).toEqual([]);
});
