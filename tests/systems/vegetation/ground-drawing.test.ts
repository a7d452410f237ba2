import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  Biome,
  Biomes,
  Camera,
  Clearing,
  CliffPatch,
  GrassBender,
  Ground,
  GroundMark,
  lookAt,
  Terrain,
  Transform,
  Water,
  Wind,
} from 'scarp';
import { encodePng } from 'scarp/formats';
import { settleScene } from 'scarp/render';
import { Streaming, streaming } from 'scarp/streaming';
import { vegetation } from 'scarp/vegetation';
import { beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.js';
import { useStudio, WHITE } from '../../support/gpu.js';
import { butte, fieldOf, square } from '../../support/worlds.js';

const studio = useStudio({ shadows: false, ambientOcclusion: false, screenSpace: false });
/** Each layer is one channel, so a pixel says which shows. Grass is blue. */
const GROUND = {
  red: { pattern: 'sand', color: [0.5, 0, 0] },
  green: { pattern: 'sand', color: [0, 0.5, 0], where: { height: [5, null] } },
};
const GRASS = { blue: { on: ['red'], height: [0.6, 0.6], cover: 1, color: [0, 0, 0.5] } };
const PLAIN = fieldOf(129, 129, 16, () => 0);

beforeAll(async () => {
  await studio.app.use(streaming({ workers: 1 }));
  await studio.app.use(vegetation());
});

async function stage(source, field = PLAIN) {
  const { world, app } = studio;
  for (const component of [Biome, Terrain, Wind, CliffPatch])
    for (const entity of world.query(component)) world.despawn(entity);
  await app.advance(0);
  world.spawn(Terrain({ source: field }));
  studio.setSky({ color: WHITE });
  // The lowest preset has too little grass to measure in so small a picture.
  if (source.grass) studio.settings.quality = 'medium';
  const [biome, wind] = [world.spawn(Biome({ source })), world.spawn(Wind({ speed: 0 }))];
  await settleScene(app);
  // Paint outlasts a biome.
  world.resource(Biomes).paint('green', world.resource(Ground).extent, () => 0);
  return { world, biome, wind };
}

const strongest = (color) => ['red', 'green', 'blue'][color.indexOf(Math.max(...color))];
const lookDown = (x, z, height) => studio.look([x, height, z + 0.01 * height], [x, 0, z]);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const blueShare = (picture) => mean(picture.pixels().map((pixel) => Number(strongest(pixel) === 'blue')));

test('what is drawn follows paint and sculpting, from near and from far, and is what a game is told', async () => {
  const { world } = await stage({ ground: GROUND });
  world.resource(Biomes).paint('green', square(900, 1000, 40), () => 1);
  world.resource(Streaming).sculpt(square(1100, 1000, 50), () => 10);
  for (const height of [350, 1200]) {
    lookDown(1000, 1000, height);
    const picture = await studio.shoot();
    const points = [
      [900, 0, 1000],
      [1000, 0, 1000],
      [1100, 10, 1000],
    ];
    expect(points.map((point) => strongest(picture.at(point)))).toEqual(['green', 'red', 'green']);
    expect(points.map(([x, , z]) => world.resource(Biomes).groundAt(x, z))).toEqual(['green', 'red', 'green']);
  }
});

test('paint shows while a long stroke of sculpting goes on beside it', async () => {
  const { world } = await stage({ ground: GROUND });
  lookDown(1000, 1000, 30);
  await studio.shoot();
  world.resource(Biomes).paint('green', square(1000, 1000, 5), () => 1);
  let shown = 'red';
  for (let frame = 0; frame < 200 && shown === 'red'; frame++) {
    world.resource(Streaming).sculpt(square(1100, 1100, 20), (height) => height - 0.01);
    shown = strongest((await studio.next()).at([1000, 0, 1000]));
  }
  expect(shown).toBe('green');
});

test.each([12, 1500])(
  'a track 2 m wide has that width from %i m, far under the spacing of the weights',
  async (height) => {
    const { world } = await stage({ ground: GROUND });
    world.spawn(
      Transform(),
      GroundMark({
        layer: 'green',
        points: [
          [1000.7, 0],
          [1000.7, 2000],
        ],
        radius: 1,
        feather: 0,
      }),
    );
    studio.look([1000, height, 1000.01], [1000, 0, 1000], 9);
    const picture = await studio.shoot(4);
    const shown = [999.4, 1000, 1001.4, 1002].map((x) => strongest(picture.at([x, 0, 1000])));
    expect(shown).toEqual(['red', 'green', 'green', 'red']);
  },
);

test("an artist's layer has its image's colour and does not repeat, and a bad file is refused and changes nothing", async () => {
  const folder = scratchFolder();
  // Stripes of green, whose mean is 0.3 when linear.
  const data = Uint8Array.from({ length: 4 * 64 * 64 }, (_, at) => [0, (at >> 2) % 64 < 32 ? 188 : 89, 0, 255][at & 3]);
  writeFileSync(join(folder, 'color.png'), encodePng({ width: 64, height: 64, data }));
  writeFileSync(join(folder, 'bad.png'), 'not an image');
  const layer = (file) => ({ ground: { own: { maps: { color: join(folder, file) }, size: 4 }, spare: GROUND.red } });
  const { world, biome } = await stage(layer('color.png'));
  // A repeat is 16 pixels.
  studio.resize(256, 256);
  studio.look([1000, 30, 1000.01], [1000, 0, 1000], 64);
  const greens = async () => (await studio.shoot()).pixels().map(([red, green]) => green - red);
  const before = await greens();
  const average = mean(before);
  expect(average).toBeGreaterThan(0.24);
  expect(average).toBeLessThan(0.34);
  const likeness = (shift) => mean(before.slice(shift).map((green, at) => (green - average) * (before[at] - average)));
  expect(likeness(4 * 16) / likeness(0)).toBeLessThan(0.3);

  world.set(biome, Biome, { source: layer('bad.png') });
  await expect(settleScene(studio.app)).rejects.toThrow('bad.png');
  expect(mean(await greens())).toBeCloseTo(average, 2);
});

test('snow lies on the tops of rocks and not on their sides, unless it is kept off them', async () => {
  const snowy = (onRock) => ({ ground: { rock: { pattern: 'rock' }, green: { ...GROUND.green, onRock } } });
  const { world, biome } = await stage(snowy(1), fieldOf(101, 101, 2, butte));
  world.spawn(CliffPatch({ style: 'granite', method: 'stack' }));
  const ground = world.resource(Ground);
  async function greenShares() {
    studio.resize(256, 256);
    studio.look([100, 190, 190], [100, 110, 100], 70);
    const picture = await studio.shoot();
    const hits = Array.from({ length: 3000 }, (_, at) => {
      const [x, y] = [72 + (at % 60), 95 + 0.6 * Math.floor(at / 60)];
      return ground.raycast({ origin: [x, y + 80, 200], direction: [0, -80, -90] });
    }).filter((hit) => hit?.surface === 'rock');
    const isGreen = ({ point }) => Number(picture.at(point)[1] > 2 * picture.at(point)[0]);
    return [hits.filter(({ normal }) => normal[1] > 0.9), hits.filter(({ normal }) => normal[1] < 0.4)].map((faces) =>
      mean(faces.map(isGreen)),
    );
  }
  const [tops, sides] = await greenShares();
  expect(tops).toBeGreaterThan(0.7);
  expect(sides).toBeLessThan(0.2);
  world.set(biome, Biome, { source: snowy(0) });
  expect((await greenShares())[0]).toBeLessThan(0.3);
});

test('grass keeps to its layers, and off clearings, marks and water', async () => {
  const { world } = await stage({ ground: GROUND, grass: GRASS });
  const shareSeen = async () => {
    studio.look([1000, 1.5, 1002], [1000, 0, 1000]);
    return blueShare(await studio.shoot());
  };
  expect(await shareSeen()).toBeGreaterThan(0.3);
  const at = Transform({ position: [1000, 0, 1000] });
  for (const bare of [Clearing({ radius: 40 }), GroundMark({ layer: 'green', radius: 40 })]) {
    const entity = world.spawn(at, bare);
    expect(await shareSeen()).toBe(0);
    world.despawn(entity);
  }
  world.spawn(at, Clearing({ radius: 40, keepsGrass: true }));
  expect(await shareSeen()).toBeGreaterThan(0.3);
  // The blades would stand half a metre out of it.
  world.spawn(Transform({ position: [0, 0.1, 0] }), Water({ color: [0.2, 0, 0] }));
  studio.setSky({ color: [1, 0.5, 0.5] });
  expect(await shareSeen()).toBe(0);
});

test('grass leans with the wind, parts round a bender, and rises again', async () => {
  const { world, wind } = await stage({ ground: GROUND, grass: GRASS });
  const patch = world.spawn(
    Transform(),
    GroundMark({
      layer: 'green',
      points: [
        [1100, 0],
        [1100, 2000],
      ],
      radius: 100,
      feather: 0,
    }),
  );
  studio.look([1000, 4, 1000.01], [1000, 0, 1000], 3);
  const shareBlown = async (bearing) => {
    world.set(wind, Wind, { speed: 30, bearing, gustiness: 0 });
    const picture = await studio.shoot(10);
    // Just over the mark's edge. The ground's gloss is white, and its red takes that away.
    return mean(
      Array.from({ length: 40 }, (_, at) => picture.at([1000.1, 0, 999 + at / 20])).map(([red, , blue]) => blue - red),
    );
  };
  const [onto, away] = [await shareBlown(90), await shareBlown(270)];
  expect(onto).toBeGreaterThan(0.02);
  expect(away).toBeLessThan(onto / 3);

  world.despawn(patch);
  world.set(wind, Wind, { speed: 0 });
  const inMiddle = async () => {
    const picture = await studio.shoot(10);
    return mean(
      Array.from(
        { length: 100 },
        (_, at) => picture.at([999.8 + (at % 10) / 25, 0, 999.8 + Math.floor(at / 10) / 25])[2],
      ),
    );
  };
  const standing = await inMiddle();
  const bender = world.spawn(Transform({ position: [1000, 0, 1000] }), GrassBender({ radius: 0.6 }));
  expect(await inMiddle()).toBeLessThan(0.6 * standing);
  world.despawn(bender);
  expect(await inMiddle()).toBeLessThan(0.7 * standing);
  studio.settings.draw = 'none';
  for (let frame = 0; frame < 3 * 60; frame++) await studio.app.advance();
  studio.settings.draw = 'all';
  expect(await inMiddle()).toBeGreaterThan(0.85 * standing);
});

test('each of two cameras has its own ground and grass, a new device has them too, and none is left after the biome', async () => {
  const { world, biome } = await stage({ ground: GROUND, grass: GRASS });
  world.resource(Biomes).paint('green', square(1800, 1800, 12), () => 1);
  studio.look([200, 1.5, 202], [200, 0, 200]);
  const [eye, target] = [
    [1800, 1.5, 1802],
    [1800, 0, 1800],
  ];
  world.spawn(Transform({ position: eye, rotation: lookAt(eye, target) }), Camera({ viewport: [0.5, 0, 0.5, 1] }));
  async function expectBoth() {
    const picture = await studio.shoot();
    const seen = (left) => Array.from({ length: 60 }, (_, x) => strongest(picture.pixel(left + x, 60)));
    expect(seen(10).filter((name) => name === 'blue').length).toBeGreaterThan(15);
    expect(new Set(seen(90))).toEqual(new Set(['green']));
  }
  await expectBoth();
  const { device } = studio.renderer().gpu;
  device.destroy();
  await device.lost;
  await expectBoth();

  const { gpu } = studio.renderer();
  const { bytes } = gpu;
  world.despawn(biome);
  await studio.shoot();
  expect(bytes - gpu.bytes).toBeGreaterThan(8_000_000);
});
