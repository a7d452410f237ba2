import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import validator from 'gltf-validator';
import { cliffMask, loadCliffStyle } from 'scarp/cliffs';
import { encodePng, loadHeightmap } from 'scarp/formats';
import { expect, test } from 'vitest';
import { LEDGE, ledgeObj } from '../assets/cliffs/support.js';
import { inPage, openWhenReady, pictureWith } from '../support/browser.js';
import { scarp, scratchFolder } from '../support/cli.js';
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
  stroke,
  type,
} from './support.js';

const VIEWPORT = { width: 640, height: 400 };
const TIMEOUT_MS = 900_000;

const GAME = `
import { boxMesh, Camera, defineComponent, field, Mesh, Sky, Transform } from 'scarp';
const Mood = defineComponent('<b>Mood</b>', {
  anger: field.number(1, { min: 0, max: 9 }), temper: field.choice(['calm', 'wild']), motto: field.object('hello'),
  aura: field.color(), goal: field.nullable(field.vec2([0, 0], { unit: 'm' })), pet: field.nullable(field.choice(['cat'])),
});
const Filler = defineComponent('Filler', {});
export default (app) => {
  const { world } = app;
  for (let count = 0; count < 10000; count++) world.spawn(Filler());
  const hero = world.spawn(Transform(), Mood(), Mesh({ geometry: boxMesh() }));
  world.spawn(Transform({ position: [0, 0, 4] }), Camera(), Sky({ color: [0, 1, 0] }));
  Object.assign(window, { pose: () => world.get(hero, Transform), mood: () => world.get(hero, Mood), setMood: (values) => world.set(hero, Mood, values) });
  app.addSystem('update', '<i>slow</i>', () => {
    if (mood().motto === 'boom') throw new Error('No such motto.');
    for (const until = performance.now() + (mood().temper === 'wild' ? 30 : 0); performance.now() < until; );
  });
};`;

async function checkInspector(page) {
  await page.mouse.click(VIEWPORT.width / 2, VIEWPORT.height / 2);
  await page.locator('summary', { hasText: '<b>Mood</b>' }).waitFor();
  await page.getByText('10,002 of 10,002 entities').waitFor();
  expect(await page.locator('#panel *').count()).toBeLessThan(200);
  await page.locator('.entities').evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.locator('.entities button:visible', { hasText: 'Camera' }).click();
  await page.locator('summary', { hasText: 'Camera' }).waitFor();
  await page.getByRole('searchbox').fill('mood');
  await page.getByText('1 of 10,002 entities').waitFor();
  await page.locator('.entities button:visible', { hasText: '<b>Mood</b>' }).click();

  await type(field(page, 'anger'), '7');
  await type(field(page, 'anger'), '70');
  await expectMessage(page, 'anger must be a number from 0 to 9');
  await type(field(page, 'motto'), 'boom');
  await expectMessage(page, 'No such motto. The change was taken back.');
  await field(page, 'temper').selectOption('wild');
  expect(await page.evaluate('mood()')).toMatchObject({ anger: 7, temper: 'wild', motto: 'hello' });
  await page.evaluate('setMood({ anger: 2.5 })');
  await expect.poll(() => field(page, 'anger').inputValue(), { timeout: TIMEOUT_MS }).toBe('2.5');
}

async function checkFieldKinds(page) {
  const soon = (code) => expect.poll(() => page.evaluate(code), { timeout: TIMEOUT_MS });
  const boxes = (name) => field(page, name).evaluateAll((inputs) => inputs.map(({ value }) => value));
  await type(field(page, 'rotation').nth(1), '90');
  const half = expect.closeTo(Math.SQRT1_2);
  await soon('pose().rotation').toEqual([0, half, 0, half]);
  // Past the vertical, other angles give the same rotation.
  await type(field(page, 'rotation').nth(0), '120');
  await field(page, 'aura').last().fill('#ff8000');
  await expect.poll(() => boxes('aura'), { timeout: TIMEOUT_MS }).toEqual(['1', '0.2159', '0', '#ff8000']);
  expect(await boxes('rotation')).toEqual(['120', '90', '0']);

  await type(field(page, 'goal').nth(0), '3');
  await field(page, 'pet').selectOption('cat');
  await type(field(page, 'anger'), '2.5');
  await page.evaluate('setMood({ anger: 3 })');
  await field(page, 'goal').nth(1).focus();
  await expect.poll(() => boxes('anger'), { timeout: TIMEOUT_MS }).toEqual(['3']);
  await type(field(page, 'goal').nth(1), '4');
  await soon('mood()').toMatchObject({ goal: [3, 4], pet: 'cat' });
  await type(field(page, 'goal'), '');
  await field(page, 'pet').selectOption('none');
  await soon('mood()').toMatchObject({ goal: null, pet: null });
  for (const axis of [0, 1]) await type(field(page, 'rotation').nth(axis), '0');
}

async function checkGraph(page) {
  expect(await page.evaluate('app.profiler.recording')).toBe(false);
  await press(page, 'Time');
  const slowest = page.locator('tbody tr:first-child', { hasText: '<i>slow</i>' });
  expect(Number(await slowest.locator('td').nth(1).textContent())).toBeGreaterThanOrEqual(29);
  const drawn = (canvas) => canvas.getContext('2d').getImageData(canvas.width - 1, canvas.height - 9, 1, 1).data[3];
  expect(await page.locator('.graph canvas').evaluate(drawn)).toBe(255);
  await press(page, 'Time');
  expect(await page.evaluate('app.profiler.recording')).toBe(false);
  await page.evaluate("setMood({ temper: 'calm' })");
}

async function checkBadFiles(page) {
  const state = () => inPage(page, 'return [world.entityCount, world.get(world.query(scarp.Sky)[0], scarp.Sky)];');
  const before = await state();
  await drop(page, { '<u>notes.txt': 'hello' });
  await expectMessage(page, '<u>notes.txt: the sandbox has no use for this');
  await drop(page, { 'cut off.asc': 'ncols 9\nnrows 9\ncellsize 1\n1 2 3' });
  await expectMessage(page, /^cut off\.asc: its header promises 9 × 9 heights/);
  await drop(page, { 'sky.hdr': 'not a sky' });
  await expectMessage(page, /^sky\.hdr: /);
  await drop(page, { 'thing.glb': 'glTF' });
  await press(page.getByRole('dialog'), 'Model');
  await expectMessage(page, /^thing\.glb: /);
  expect(await state()).toEqual(before);
}

async function checkSkyAndModel(page) {
  const red = encodePng({ width: 1, height: 1, data: new Uint8Array([255, 0, 0, 255]) });
  await press(page, 'Files');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Sky')]);
  await chooser.setFiles({ name: 'red.png', mimeType: 'image/png', buffer: Buffer.from(red) });
  await expectMessage(page, 'The sky is now red.png');
  await drop(page, {
    'red.png': red,
    'ledge.mtl': 'newmtl paint\nmap_Kd maps/red.png',
    'ledge.obj': `mtllib ledge.mtl\nusemtl paint\n${ledgeObj(LEDGE)}`,
  });
  await press(page.getByRole('dialog'), 'Model');
  await expectMessage(page, 'ledge.obj is in the scene');
  const textures = `return [...world.query(scarp.Mesh)].map((mesh) =>
    world.get(mesh, scarp.Mesh).material.baseColorTexture?.image.width ?? 'none').sort();`;
  expect(await inPage(page, textures)).toEqual([1, 'none']);
  const [redness, greenness] = (await pictureWith(page)).mean([0, 0, 0.2, 0.2]);
  expect(redness).toBeGreaterThan(greenness + 50);
}

/** A plain of 33 × 32 samples with a block in the middle of its north side. */
async function openHeightmap(page) {
  const raw = Float32Array.from({ length: 33 * 32 }, (_, at) =>
    Math.abs((at % 33) - 16) < 4 && at < 33 * 8 ? 62 : 50,
  );
  await drop(page, { 'block.r32': raw.buffer });
  await page.getByRole('alert').filter({ hasText: 'block.r32: its 4224 bytes are not a square grid' }).waitFor();
  await press(page, 'Set how to read it');
  await page.getByLabel('columns').fill('33');
  await page.getByLabel('rows').fill('32');
  await press(page, 'Open');
  await page.getByRole('alert').filter({ hasText: 'block.r32: it has no cell size, so the default of 1 m' }).waitFor();
  await press(page, 'Set the scale');
  await page.getByLabel('along x').fill('4');
  await page.evaluate('window.replaced = app');
  await press(page, 'Open');
  await page.waitForFunction(`app !== replaced && document.querySelector('#tools nav')`);
}

test('the static site inspects, graphs, opens files, sculpts and exports', { timeout: TIMEOUT_MS }, async () => {
  const { page, problems } = await openWhenReady(`${await serveSite({ game: GAME })}index.html`, VIEWPORT);
  await inPage(page, "world.resource(RenderSettings).draw = 'none';");
  await checkInspector(page);
  await checkFieldKinds(page);
  await checkGraph(page);
  await checkBadFiles(page);
  await checkSkyAndModel(page);
  await openHeightmap(page);
  await inPage(
    page,
    `world.resource(RenderSettings).draw = 'none';
    const rotation = scarp.lookAt([64, 250, 64], [64, 0, 63.9]);
    world.set(world.query(scarp.Camera)[0], scarp.Transform, { position: [64, 250, 64], rotation });`,
  );
  expect(await inPage(page, 'return world.resource(scarp.Ground).field.cellSize;')).toEqual([4, 4]);

  // From 200 m with a 64° lens, a metre is 1.6 pixels, and sample (16, 16) is in the middle.
  const pixelOf = (column, row) => [320 + 6.4 * (column - 16), 200 + 6.4 * (row - 16)];
  const at = (column, row) => 33 * row + column;
  const flat = await heights(page);
  await stroke(page, 'Raise', pixelOf(8, 22), pixelOf(11, 22));
  const raised = await heights(page);
  expect(raised[at(9, 22)]).toBeGreaterThan(50.5);
  expect(
    raised.filter((height, sample) => height !== flat[sample] && (sample % 33 > 20 || sample < at(0, 13))),
  ).toEqual([]);
  expect(await page.locator('#controls').textContent()).toContain('raise the ground');
  await page.keyboard.press('Control+z');
  expect(await heights(page)).toEqual(flat);
  await press(page, 'Redo');
  expect(await heights(page)).toEqual(raised);

  const [WALL, PLAIN] = [at(12, 4), at(26, 22)];
  const cliffsIn = (values) => [values[WALL], values[PLAIN]];
  expect(cliffsIn(await obstructed(page))).toEqual([1, 0]);
  await stroke(page, 'Include', pixelOf(26, 22), pixelOf(27, 22));
  await stroke(page, 'Exclude', pixelOf(12, 6), pixelOf(12, 5));
  await press(page, 'Undo');
  await settled(page);
  expect(cliffsIn(await obstructed(page))).toEqual([1, 1]);
  await press(page, 'Redo');
  await settled(page);
  expect(cliffsIn(await obstructed(page))).toEqual([0, 1]);

  await drop(page, { 'style.json': '{ "depth": -1 }' });
  await expectMessage(page, /^style\.json: style\.depth must/);
  const style = { style: 'basalt', method: 'strata', depth: 1.5, exclude: 'masks/north.png' };
  await drop(page, { 'style.json': JSON.stringify(style) });
  await expectMessage(page, 'style.json: it needs north.png');
  const north = encodePng({ width: 33, height: 32, data: new Uint8Array(4 * 33 * 32).fill(255, 0, 4 * 33 * 4) });
  await drop(page, { 'north.png': north, 'style.json': JSON.stringify(style) });
  await expectMessage(page, 'The cliffs now use style.json');
  await drop(page, {
    'ledge.obj': `mtllib looks/ledge.mtl\nusemtl paint\n${ledgeObj(LEDGE)}`,
    'ledge.mtl': 'newmtl paint\nPr 0.25',
  });
  await press(page.getByRole('dialog'), 'Tile');
  await expectMessage(page, 'The cliffs now use ledge.obj');
  await press(page, 'Settings');
  await type(page.locator('.tp-lblv', { hasText: 'seed' }).locator('input'), '5');
  await settled(page);
  expect((await obstructed(page))[at(20, 1)], "the style's own mask").toBe(0);

  await press(page, 'Files');
  const glb = await download(page, 'Export the glb');
  expect((await validator.validateBytes(glb)).issues.numErrors).toBe(0);
  const folder = scratchFolder();
  for (const [name, bytes] of Object.entries(unzipSync(await download(page, 'Export for scarp bake')))) {
    writeFileSync(join(folder, name), bytes);
  }
  const [heightmap, styleFile] = ['heights.asc', 'style.json'].map((name) => join(folder, name));
  const exported = await loadHeightmap(heightmap);
  expect({ ...exported, heights: [...exported.heights] }).toMatchObject({ cellSize: [4, 4], heights: raised });
  const loaded = await loadCliffStyle(styleFile);
  expect(loaded).toMatchObject({ material: 'basalt', depth: 1.5, seed: 5, relief: { method: 'tile' } });
  expect(loaded.relief.materials).toMatchObject([{ roughness: 0.25 }]);
  expect([...cliffMask(exported, { layout: [{ style: loaded }] }).values]).toEqual(await obstructed(page));
  const dressed = await scarp('cliff', heightmap, '--style', styleFile, '--out', join(folder, 'same.glb'));
  expect(dressed.status).toBe(0);
  expect(readFileSync(join(folder, 'same.glb')).equals(glb), 'the same glb as the command line').toBe(true);
  const baked = await scarp('bake', heightmap, '--style', styleFile, '--out', join(folder, 'world'), '--workers', 1);
  expect(baked).toMatchObject({ status: 0, stderr: '' });
  expect(problems).toEqual([]);
});
