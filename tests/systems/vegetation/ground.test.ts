import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Biome, Biomes, Clearing, GroundMark, Transform } from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { encodePng } from 'scarp/formats';
import { loadWorld, saveWorld } from 'scarp/saves';
import { BIOME_NAMES, GroundCover, Habitat, loadBiome, resolveBiome, vegetation } from 'scarp/vegetation';
import { expect, test } from 'vitest';
import { buildCoverTile, regionOfTile } from '../../../assets/ground/cover-tile.js';
import { heightsFor } from '../../../assets/ground/tile-heights.js';
import { scratchFolder } from '../../support/cli.js';
import { fieldOf, hills, square, streamedApp } from '../../support/worlds.js';

/** Level at 10 m in the west, and climbing 1 in 2 from x = 128. */
const RAMP = fieldOf(129, 129, 2, (x) => 10 + Math.max(0, x - 128) / 2);
const GROUND = {
  rock: { pattern: 'rock' },
  grass: { pattern: 'grass', where: {}, steepest: 20 },
  snow: { pattern: 'snow', where: { height: [50, null] } },
  road: { pattern: 'soil' },
};

async function groundApp(source = { ground: GROUND }, terrain = RAMP) {
  const made = await streamedApp({ source: terrain });
  await made.app.use(vegetation());
  const biome = made.world.spawn(Biome({ source }));
  await made.app.settle();
  const biomes = made.world.resource(Biomes);
  const layersAt = async (...xs) => {
    await made.app.settle();
    return xs.map((x) => biomes.groundAt(x, 100));
  };
  return { ...made, biome, biomes, layersAt };
}

test('the top layer follows rules, slides off slopes, and follows sculpting', async () => {
  const { layersAt, streamed } = await groundApp();
  expect(await layersAt(60, 160, 240, 300)).toEqual(['grass', 'rock', 'snow', null]);
  streamed.sculpt(square(60, 100, 30), () => 70);
  expect(await layersAt(60)).toEqual(['snow']);
});

test('paint shows whatever the order of the layers, the latest wins, and a save holds it', async () => {
  const { world, biomes, layersAt } = await groundApp();
  biomes.paint('road', square(60, 100, 20), () => 1);
  biomes.paint('snow', square(60, 100, 6), () => 1);
  biomes.paint('rock', square(240, 100, 6), () => 1);
  const painted = ['snow', 'road', 'grass', 'rock'];
  expect(await layersAt(60, 75, 90, 240)).toEqual(painted);
  const other = await groundApp();
  await loadWorld(other.world, await saveWorld(world));
  expect(await other.layersAt(60, 75, 90, 240)).toEqual(painted);
});

test('debris lies below a cliff, thins out away from it, and is not on the same slope above it', async () => {
  const slope = fieldOf(129, 33, 5, (x) => x / 3 + 2 * Math.min(Math.max(x - 400, 0), 60));
  const { biomes } = await groundApp(undefined, slope);
  const [far, near, foot, above] = [150, 300, 380, 540].map((x) =>
    biomes.weightAt({ debris: [0, 1, null, null] }, x, 80),
  );
  expect([far, above]).toEqual([0, 0]);
  expect(near).toBeGreaterThan(0);
  expect(foot).toBeGreaterThan(2 * near);
});

test('a rule can see a glade', async () => {
  const { world, layersAt } = await groundApp({
    ground: { ...GROUND, road: { pattern: 'soil', where: { clearing: [0.5, null] } } },
  });
  world.spawn(Transform({ position: [60, 0, 100] }), Clearing({ radius: 10, treesOnly: true }));
  expect(await layersAt(60, 80)).toEqual(['road', 'grass']);
});

test('a mark covers its width, and moving it restores the ground', async () => {
  const { world, layersAt } = await groundApp();
  const line = {
    points: [
      [0, 0],
      [0, 200],
    ],
    radii: [1, 5],
    feather: 0,
  };
  const mark = world.spawn(Transform({ position: [60, 0, 0] }), GroundMark(line));
  expect(await layersAt(56.9, 57.1, 62.9, 63.1)).toEqual(['grass', 'road', 'road', 'grass']);
  world.set(mark, Transform, { position: [240, 0, 0] });
  expect(await layersAt(60, 240)).toEqual(['grass', 'road']);
});

test('a mark that makes no sense is refused once, and the others stay', async () => {
  const { app, world, layersAt } = await groundApp();
  world.spawn(Transform({ position: [60, 0, 100] }), GroundMark());
  world.spawn(Transform(), GroundMark({ layer: 'raod' }));
  await expect(app.settle()).rejects.toThrow(/GroundMark.*raod.*road/);
  world.spawn(Transform(), GroundMark({ radii: [1, 2] }));
  await expect(app.settle()).rejects.toThrow('1 points and 2 radii');
  expect(await layersAt(60)).toEqual(['road']);
});

test('a splat image that lies beside its biome file places layers, in a paged world too', async () => {
  const folder = scratchFolder();
  const data = Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255);
  writeFileSync(join(folder, 'splat.png'), encodePng({ width: 2, height: 1, data }));
  const from = (channel) => ({ image: { name: 'splat', channel } });
  const ground = {
    rock: GROUND.rock,
    sand: { pattern: 'sand', where: from('red') },
    mud: { pattern: 'soil', where: from('green') },
  };
  writeFileSync(join(folder, 'biome.json'), JSON.stringify({ images: { splat: 'splat.png' }, ground }));
  await bakeWorld(RAMP, { out: join(folder, 'world'), paged: true, workers: 1 });
  const { layersAt } = await groundApp(join(folder, 'biome.json'), `${join(folder, 'world')}/`);
  // Asking has the pages loaded.
  await layersAt(20, 230);
  await layersAt(20, 230);
  expect(await layersAt(20, 230)).toEqual(['sand', 'mud']);
});

test.each([
  [{ ground: { mud: {} } }, 'biome.ground.mud needs either a pattern or maps'],
  [{ ground: { mud: { pattern: 'mud' } } }, /ground\.mud\.pattern/],
  [{ ground: { mud: { maps: { normal: 'n.png' } } } }, /color/],
  [{ ground: { mud: { pattern: 'soil', where: { zone: 'bog' } } } }, /ground\.mud reads a zone/],
  [{ biome: 'alpine', ground: { turf: null } }, /grass\.sedge grows on a layer.*turf/],
  [{ biome: 'alpine', grass: { reeds: { on: ['mud'], height: [1, 2], cover: 1 } } }, 'at most 8 kinds of grass'],
])('%j is refused by name', async (source, message) => {
  await expect(resolveBiome(source)).rejects.toThrow(message);
});

test("an artist's maps take the place of a layer's look, keep its rule, and are found beside the file", async () => {
  const folder = scratchFolder();
  writeFileSync(
    join(folder, 'own.json'),
    JSON.stringify({ biome: 'alpine', ground: { grass: { maps: { color: 'c.jpg' } } } }),
  );
  const [{ grass }, base] = [(await resolveBiome(join(folder, 'own.json'))).ground, await resolveBiome('alpine')];
  expect(grass.maps.color).toContain(join(folder, 'c.jpg'));
  expect([grass.pattern, grass.color, grass.where]).toEqual([undefined, undefined, base.ground.grass.where]);
});

test('the built-in biomes have snow above their lines, forest floor under their trees, and other ground in the open', async () => {
  const commonest = {};
  for (const name of BIOME_NAMES) {
    const inputs = await loadBiome(name);
    const survey = (height) => {
      const field = fieldOf(129, 129, 16, (x, z) => height + hills(x / 4, z / 4));
      const region = square(1024, 1024, 1024);
      const habitat = new Habitat(field, inputs, region);
      const [cover, forest] = [new GroundCover(habitat, inputs, region), habitat.compile({ zone: 'forest' })];
      return Array.from({ length: 900 }, (_, at) => ({
        layer: cover.layerAt(67 * (at % 30), 67 * Math.floor(at / 30)),
        forest: forest(),
      }));
    };
    expect(survey(inputs.settings.snowLine + 500).every(({ layer }) => layer === 'snow')).toBe(true);
    const low = survey(600);
    const shareOf = (spots, wanted) => spots.filter(({ layer }) => layer === wanted).length / spots.length;
    expect(shareOf(low, 'snow') + shareOf(low, 'scree')).toBe(0);
    if (name !== 'desert')
      expect(
        shareOf(
          low.filter(({ forest }) => forest > 0.9),
          'forest floor',
        ),
      ).toBeGreaterThan(0.9);
    const open = low.filter(({ forest }) => forest === 0);
    commonest[name] = Object.keys(inputs.settings.ground).sort((a, b) => shareOf(open, b) - shareOf(open, a))[0];
  }
  expect(commonest).toEqual({ alpine: 'grass', temperate: 'grass', desert: 'dirt' });
});

test.each([0, 3])('neighbouring tiles of level %i agree on their common edge', async (level) => {
  const field = fieldOf(513, 257, 4, (x, z) => 1700 + x / 3 + 12 * hills(x / 3, z / 3));
  const inputs = await loadBiome('alpine');
  const [west, east] = [0, 1].map((x) => {
    const address = { level, x, z: 0 };
    return buildCoverTile(heightsFor(field, regionOfTile(address), 2 << level), inputs, address);
  });
  const edgeOf = ({ pages }, column) =>
    pages.flatMap((page) =>
      Array.from({ length: 4 * 65 }, (_, at) => page?.[4 * (65 * (at >> 2) + column) + (at & 3)] ?? 0),
    );
  expect(new Set(edgeOf(west, 64)).size).toBeGreaterThan(10);
  expect(edgeOf(east, 0)).toEqual(edgeOf(west, 64));
});
