import { cliffRocks, loadCliffStyle } from 'scarp/cliffs';
import { expect, test } from 'vitest';
import { saved, savedGltf } from '../formats/files.js';
import { digestOf, dress, greyPng, LEDGE, ledgeObj, ledgeTile, mesa } from './support.js';

const PYRAMID = 'v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4';

test('a file builds on another, finds its art beside it, and gives way to overrides that are not null', async () => {
  const file = saved({
    'mine.json': JSON.stringify({ style: 'base.json', depth: 3, seed: 9, rocks: ['rock #1.obj'] }),
    'base.json': JSON.stringify({ style: 'granite', tile: 'ledge.obj', minSlope: 50, stack: { scree: 0 } }),
    'ledge.obj': ledgeObj(LEDGE),
    'rock #1.obj': PYRAMID,
  });
  const style = await loadCliffStyle({ style: file, seed: 4, depth: null });
  expect(style).toMatchObject({ material: 'granite', minSlope: 50, depth: 3, seed: 4, relief: { method: 'tile' } });
  expect(style.stacking.style).toMatchObject({ set: 'granite', scree: 0 });
  expect(cliffRocks(style).map(({ levels }) => levels[0].mesh.indices.length)).toEqual([12]);
});

test('a file with a byte-order mark and Windows line ends means the same', async () => {
  const [clean, windows] = ['{\n"depth": 3\n}', '\uFEFF{\r\n"depth": 3\r\n}\r\n'].map((text) =>
    saved({ 'a.json': text }),
  );
  expect(await loadCliffStyle(windows)).toEqual(await loadCliffStyle(clean));
});

test.each([
  ['{ "dept": 2 }', /a\.json: style has no field "dept"\. Did you mean "depth"/],
  [
    '{ "depth": -1, "minSlope": "40" }',
    /depth must be a number .* style\.minSlope must be a number from 0 to 90, not "40"/,
  ],
  ['{ "method": "tile+strata" }', /style\.method must be one of tile, strata, displace, stack, tile\+stack/],
  ['{ "strata": { "dip": 80 } }', /style\.strata\.dip must be a number from 0 to 60, not 80/],
  ['{ "stack": { "dip": 80 } }', /style\.stack\.dip must be a number from 0 to 60, not 80/],
  ['{ "stack": { "scre": 1 } }', /style\.stack has no field "scre"/],
  ['{ "style": "a.json" }', /based on itself/],
  ['{ "style": "chalk" }', /"chalk".*no such cliff style.*sandstone, granite, basalt/],
  ['{ "tile": "lost.obj" }', /lost\.obj: there is no such file/],
  ['{ "tile": "granit" }', /style\.tile must be a file, or one of sandstone, granite, basalt, not "granit"/],
  ['{ "depth": 2, }', /a\.json: a style is a JSON file/],
  ['[]', /a style is a JSON object/],
])('the style %s is refused with its cause', async (text, message) => {
  await expect(loadCliffStyle(saved({ 'a.json': text }))).rejects.toMatchObject({
    code: 'bad-input',
    message: expect.stringMatching(message),
  });
});

test('a setting of strata that is undefined keeps the value of the base', async () => {
  const given = await loadCliffStyle({ method: 'strata', strata: { dip: undefined, blockWidth: undefined } });
  expect(given.fingerprint).toBe((await loadCliffStyle({ method: 'strata' })).fingerprint);
});

test.each([undefined, 'Rock'])('objects that are all named %s are separate rocks', async (name) => {
  const corners = [
    [0, 0, 0],
    [2, 0, 0],
    [0, 1, 0],
    [0, 0, 3],
  ];
  const positions = new Float32Array([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3].flatMap((corner) => corners[corner]));
  const nodes = [0, 10, 20].map((x) => ({ name, mesh: 0, translation: [x, 0, 0] }));
  const file = savedGltf({ nodes, scenes: [{ nodes: [0, 1, 2] }] }, [['VEC3', positions]]);
  const shapes = cliffRocks(await loadCliffStyle({ rocks: [file] }));
  expect(shapes.map(({ levels }) => levels[0].mesh.indices.length)).toEqual([12, 12, 12]);
});

test('a flat rock is refused with its file and its name', async () => {
  const file = saved({ 'set.obj': `o Good\n${PYRAMID}\no Leaf\nf 1 2 3` });
  await expect(loadCliffStyle({ rocks: [file] })).rejects.toThrow(/set\.obj: rock "Leaf" is flat/);
});

test('art that the method does not use, and a lost material, each cost a warning', async () => {
  const warnings = [];
  const rocks = [saved({ 'rock.obj': `mtllib lost.mtl\nusemtl moss\n${PYRAMID}` })];
  await loadCliffStyle({ map: 'granite', rocks }, { onWarning: (message) => warnings.push(message) });
  expect(warnings[0]).toMatch(/"map" was not used.*needs displace/);
  expect(warnings[1]).toMatch(/lost\.mtl/);
});

test('a map of one shade is refused', async () => {
  const map = saved({ 'grey.png': greyPng(8, () => 0.5) });
  await expect(loadCliffStyle({ method: 'displace', map })).rejects.toThrow(/grey\.png: it is one shade/);
});

test("a fingerprint follows a style's content, and not where its files lie", async () => {
  const printOf = async (spec) => (await loadCliffStyle(spec)).fingerprint;
  expect(await printOf({ tile: ledgeTile() })).toBe(await printOf({ tile: ledgeTile() }));
  const others = [{}, 'granite', { seed: 2 }, { tile: ledgeTile() }, { tile: ledgeTile(LEDGE.with(2, [0.35, 0.2])) }];
  expect(new Set(await Promise.all(others.map(printOf))).size).toBe(others.length);
});

test('a style that has been posted builds the same cliffs, and another seed builds others', async () => {
  const built = await dress(mesa(), {});
  const posted = await dress(mesa(), {}, { layout: [{ style: structuredClone(built.style) }] });
  expect(digestOf(posted)).toBe(digestOf(built));
  expect(digestOf(await dress(mesa(), { seed: 2 }))).not.toBe(digestOf(built));
});
