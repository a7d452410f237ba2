import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodePng } from 'scarp/formats';
import { atan2Degrees } from 'scarp/math';
import { BIOME_NAMES, Habitat, loadBiome, resolveBiome, suggestBiome } from 'scarp/vegetation';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.js';
import { fieldOf, square } from '../../support/worlds.js';

const BARE = await loadBiome({});
const ALL = square(640, 640, 640);
const cone = fieldOf(129, 129, 10, (x, z) => 700 - Math.hypot(x - 640, z - 640));
const flat = fieldOf(129, 129, 10, () => 5);

function weigher(field, rule, inputs = BARE, region = ALL) {
  const habitat = new Habitat(field, inputs, region);
  const weigh = habitat.compile(rule);
  return (x, z) => (habitat.moveTo(x, z) ? weigh() : Number.NaN);
}

test('the arctangent agrees with the usual one all round', () => {
  for (let degrees = -179; degrees <= 180; degrees += 7.3) {
    const radians = (degrees * Math.PI) / 180;
    expect(atan2Degrees(3 * Math.sin(radians), 3 * Math.cos(radians))).toBeCloseTo(degrees, 6);
  }
});

test('bands pick by height, slope and aspect, and fade between their ends', () => {
  const high = weigher(cone, { height: [400, 500, null, null] });
  expect([high(640, 540), high(640, 390), high(640, 100)]).toEqual([1, 0.5, 0]);
  expect([weigher(cone, { slope: [43, 47] })(300, 640), weigher(cone, { slope: [0, 40] })(300, 640)]).toEqual([1, 0]);
  const [north, east] = [weigher(cone, { aspect: [-30, 30] }), weigher(cone, { aspect: [60, 120] })];
  expect([north(640, 300), north(640, 900), east(900, 640), east(300, 640)]).toEqual([1, 0, 1, 0]);
});

test("a valley's floor is hollow and gathers water, and a ridge is neither", () => {
  const folds = fieldOf(129, 129, 10, (x, z) => 0.4 * Math.abs((x % 640) - 320) + 0.1 * z);
  const habitat = new Habitat(folds, BARE, ALL);
  const at = (x) => habitat.moveTo(x, 600) && [habitat.curvature, habitat.flow];
  expect(at(320)).toEqual([1, 1]);
  expect(at(640)[0]).toBe(-1);
  expect(at(640)[1]).toBeLessThan(0.1);
  expect(at(480)[0]).toBeCloseTo(0);
});

test('a weight is the same whatever region it is asked in', async () => {
  const rough = fieldOf(129, 129, 10, (x, z) => 1800 + 60 * Math.sin(x / 70) * Math.cos(z / 90) + 0.2 * x);
  const alpine = await loadBiome('alpine');
  const rule = {
    any: [
      { zone: 'forest', weight: 0.5 },
      { flow: [0, 1, 1, 1], curvature: [-1, 1, 1, 1] },
    ],
  };
  const whole = weigher(rough, rule, alpine);
  for (let at = 3; at < 1280; at += 37.1) {
    expect(weigher(rough, rule, alpine, square(at, 1283 - at, 0))(at, 1283 - at)).toBe(whole(at, 1283 - at));
  }
});

test.each([0.15, 0.5, 0.8])('patches cover the share %f that they are asked for', (cover) => {
  const weigh = weigher(flat, { patches: { size: 15, cover } });
  let sum = 0;
  for (let at = 0; at < 10_000; at++) sum += weigh((at % 100) * 12.7, at * 0.127);
  expect(Math.abs(sum / 10_000 - cover)).toBeLessThan(0.04);
});

test('a file builds on its base, and reads land cover and splat images that lie beside it', async () => {
  const folder = scratchFolder();
  const data = Uint8Array.of(0, 100, 0, 255, 255, 0, 0, 255);
  writeFileSync(join(folder, 'cover.png'), encodePng({ width: 2, height: 1, data }));
  const spec = { biome: 'alpine', images: { cover: 'cover.png' }, plants: { larch: null, spruce: { density: 7 } } };
  writeFileSync(join(folder, 'mine.json'), JSON.stringify(spec));
  const biome = await loadBiome(join(folder, 'mine.json'));
  expect(biome.settings.plants.spruce).toMatchObject({ form: 'spruce', density: 7 });
  expect(biome.settings.plants).not.toHaveProperty('larch');
  const trees = weigher(flat, { image: { name: 'cover', classes: ['#006400'] } }, biome);
  const red = weigher(flat, { image: { name: 'cover', channel: 'red' } }, biome);
  expect([trees(100, 5), trees(1200, 5), red(100, 5), red(640, 5), red(1200, 5)]).toEqual([1, 0, 0, 0.5, 1]);
});

test.each(BIOME_NAMES)('the settings of %s are a valid biome file', async (name) => {
  const settings = await resolveBiome(name);
  expect(await resolveBiome(JSON.parse(JSON.stringify(settings)))).toEqual(settings);
});

const oak = { form: 'oak', height: [5, 9], density: 1 };
test.each([
  ['{', /a biome is a JSON file/],
  [{ biome: 'tundra' }, /"tundra": there is no such biome/],
  [{ biome: 'bad.json' }, /based on itself/],
  [{ treeline: 5 }, /Did you mean "treeLine"/],
  [{ plants: { oak: { ...oak, where: { slope: [40, 10] } } } }, /bad.json.*plants.oak.where.slope must be/],
  [{ plants: { oak: { ...oak, where: { not: { zone: 'wood' } } } } }, /bad.json.*plants.oak.*"wood"/],
  [{ plants: { oak: { ...oak, model: 'oak.glb' } } }, /plants.oak needs either a form or a model/],
  [{ zones: { a: { zone: 'b' }, b: { any: [{ zone: 'a' }] } } }, /reads itself/],
  [{ images: { cover: 'lost.png' } }, /lost.png/],
])('the file %j is refused by name', async (content, message) => {
  const file = join(scratchFolder(), 'bad.json');
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  await expect(loadBiome(file)).rejects.toThrow(message);
});

test('a canyon suggests desert, a high peak alpine, and low hills temperate', () => {
  const suggested = (heightOf) => suggestBiome(fieldOf(65, 65, 20, heightOf));
  expect(suggested((x) => 2000 + Math.min(Math.abs(x - 640), 400))).toBe('desert');
  expect(suggested((x) => 3000 - Math.abs(x - 640))).toBe('alpine');
  expect(suggested((x) => 300 + 20 * Math.sin(x / 150))).toBe('temperate');
});
