import { DirectionalLight, lookAt, TimeOfDay, Transform, Weather } from 'scarp';
import { captureFrame } from 'scarp/render';
import { sunThroughClouds, weather } from 'scarp/weather';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { chalk, difference, silver, useStudio } from '../../support/gpu.js';

const studio = useStudio({ antialias: false, ambientOcclusion: false });
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const OVERHEAD = lookAt([0.2, 1, 0.1], [0, 0, 0]);
let sun = 0;

beforeAll(() => studio.app.use(weather()));
beforeEach(() => {
  studio.setSky({ clouds: 0 });
  sun = studio.world.spawn(Transform({ rotation: OVERHEAD }), DirectionalLight());
});

/** A clear sky is far bluer than it is red, and a cloud is not. */
const isCloud = ([red, , blue]) => red > 0.55 * blue;

test('clouds show overhead and in a mirror alike, and the mirror follows their drift', async () => {
  studio.world.add(sun, Weather({ clouds: 0.5 }));
  studio.floor(silver(), { size: 4000 });
  studio.look([0, 2, 0], [0, 12, 8]);
  const seen = await studio.shoot(4);
  const share = mean(seen.pixels().map(isCloud).map(Number));
  expect(share).toBeGreaterThan(0.2);
  expect(share).toBeLessThan(0.9);
  const agreement = (other, row) =>
    mean(
      seen
        .pixels()
        .map((pixel, at) => Number(isCloud(pixel) === isCloud(other.pixel(at % 160, row(Math.floor(at / 160)))))),
    );
  studio.look([0, 2, 0], [0, -8, 8]);
  expect(agreement(await studio.shoot(), (row) => 89 - row)).toBeGreaterThan(0.85);
  studio.world.set(sun, Weather, { drift: [1500, 0] });
  expect(agreement(await studio.shoot(), (row) => 89 - row)).toBeLessThan(0.7);
});

test('the ground is shaded just where the query says that it is', async () => {
  studio.world.add(sun, Weather({ clouds: 0.4, drift: [700, -300] }));
  studio.floor(chalk(), { size: 20_000 });
  studio.settings.view = 'direct';
  studio.look([0, 500, 0.01], [0, 0, 0], 3000);
  const picture = await studio.shoot();
  const points = Array.from({ length: 400 }, (_, at) => [250 * (at % 20) - 2400, 0, 140 * Math.floor(at / 20) - 1400]);
  const brightest = Math.max(...points.map((point) => picture.at(point)[1]));
  const expected = points.map((point) => sunThroughClouds(studio.world, point));
  expect(Math.min(...expected)).toBeLessThan(0.3);
  expect(mean(points.map((point, at) => Math.abs(picture.at(point)[1] / brightest - expected[at])))).toBeLessThan(0.03);
});

test('clouds hide the ground from above, and a wall hides the clouds', async () => {
  studio.world.add(sun, Weather({ clouds: 1 }));
  studio.floor(chalk([1, 0, 0]), { size: 20_000 });
  studio.look([0, 5000, 0], [0, 0, -3000]);
  expect((await studio.shoot()).pixel(80, 45)[1]).toBeGreaterThan(0.5);
  studio.box([0, 4900, -60], [30, 30, 30], chalk([1, 0, 0]));
  const [red, green] = (await studio.shoot()).pixel(80, 45);
  expect(green).toBeLessThan(0.1 * red);
});

test.each([
  ['moonlit', { hour: 23 }],
  ['moonless', { hour: 23, moonPhase: 0 }],
  ['twilit', { hour: 19.3 }],
])('a %s night is dark, and yet grey ground can be read at the default exposure', async (_, time) => {
  studio.world.add(sun, TimeOfDay(time));
  studio.floor(chalk([0.18, 0.18, 0.18]));
  await studio.shoot();
  const { data, width } = await captureFrame(studio.app);
  const [ground, sky] = [80, 0].map((row) => data[4 * (row * width + 80) + 2]);
  for (const blue of [ground, sky]) {
    expect(blue).toBeGreaterThan(25);
    expect(blue).toBeLessThan(130);
  }
});

test('stars come out at night, and turn about the pole', async () => {
  studio.world.add(sun, TimeOfDay({ hour: 12, moonPhase: 0, latitude: 90, day: 172 }));
  studio.resize(200, 200);
  studio.look([0, 0, 0], [0, 1, -1e-4]);
  const starsAt = async (time) => {
    studio.world.set(sun, TimeOfDay, time);
    const greens = (await studio.shoot(1)).pixels().map(([, green]) => green);
    const sky = mean(greens);
    return greens.flatMap((green, at) => (green > 2 * sky ? at : []));
  };
  expect(await starsAt({})).toEqual([]);
  const stars = await starsAt({ day: 355 });
  expect(stars.length).toBeGreaterThan(15);
  const opposite = new Set((await starsAt({ hour: 0 })).map((at) => 200 * 200 - 1 - at));
  expect(stars.filter((at) => opposite.has(at)).length).toBeGreaterThan(0.7 * stars.length);
});

test('wet ground is darker and glossier, but not under a roof, and is as it was once dry', async () => {
  Object.assign(studio.settings, { bouncedLight: true, view: 'roughness' });
  studio.world.add(sun, Weather({ clouds: 0 }));
  studio.floor(chalk([0.5, 0.4, 0.3]), { size: 16 });
  studio.box([-3, 1.6, 0], [6, 0.3, 10], chalk());
  studio.look([4, 1, 5], [0, 0, 0]);
  const [open, sheltered] = [
    [2.5, 0, 1],
    [-3, 0, 0],
  ];
  const shootAt = (wetness, view) => {
    studio.world.set(sun, Weather, { wetness });
    studio.settings.view = view;
    return studio.shoot(1);
  };
  const wet = await shootAt(1, 'roughness');
  expect(wet.at(open)[0]).toBeLessThan(0.6);
  expect(wet.at(sheltered)[0]).toBeGreaterThan(0.95);
  expect((await shootAt(0, 'roughness')).at(open)[0]).toBeCloseTo(1);
  const [soaked, dry] = [await shootAt(1, 'diffuse'), await shootAt(0, 'diffuse')];
  expect(soaked.at(open)[0]).toBeLessThan(0.7 * dry.at(open)[0]);
});

test('bounced light follows a gliding sun down, and is dim under a whole cover', async () => {
  Object.assign(studio.settings, { bouncedLight: true, view: 'diffuse' });
  studio.setSky({ color: [0, 0, 0] });
  studio.resize(32, 18);
  studio.floor(chalk(), { size: 6 });
  studio.box([0, 1, -1], [2, 2, 0.2], chalk());
  const bounced = (picture) => picture.at([0, 0.7, -0.9])[1];
  const atNoon = bounced(await studio.shoot());
  expect(atNoon).toBeGreaterThan(0.3);
  let picture: unknown;
  for (let frame = 1; frame <= 450; frame++) {
    const rise = Math.max(1 - frame / 150, 0.02);
    studio.world.set(sun, Transform, { rotation: lookAt([0.2 + frame / 300, rise, 0], [0, 0, 0]) });
    if (frame < 450) await studio.app.advance();
    else picture = await studio.next();
  }
  expect(bounced(picture)).toBeLessThan(0.2 * atNoon);

  studio.world.set(sun, Transform, { rotation: OVERHEAD });
  studio.world.add(sun, Weather({ clouds: 1 }));
  studio.setSky({ clouds: 0 });
  expect(bounced(await studio.shoot())).toBeLessThan(atNoon);
});

test('rain falls in streaks that move', async () => {
  studio.world.add(sun, Weather({ clouds: 1 }));
  studio.box([0, 0, -20], [200, 200, 1], chalk([0, 0, 0]));
  const changed = async () => {
    const [before, after] = [await studio.shoot(), await studio.next(3)];
    return after.pixels().filter((pixel, at) => difference(pixel, before.pixel(at % 160, Math.floor(at / 160))) > 0.01)
      .length;
  };
  expect(await changed()).toBe(0);
  studio.world.set(sun, Weather, { rain: 1 });
  expect(await changed()).toBeGreaterThan(300);
});
