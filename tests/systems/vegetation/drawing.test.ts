import { Biome, DirectionalLight, Ground, lookAt, Terrain, Transform, Wind } from 'scarp';
import { streaming } from 'scarp/streaming';
import { Trees, vegetation } from 'scarp/vegetation';
import { beforeAll, expect, test } from 'vitest';
import { BLACK, glowing, useStudio } from '../../support/gpu.js';
import { fieldOf, square } from '../../support/worlds.js';

const studio = useStudio({ shadows: false, ambientOcclusion: false, screenSpace: false });
const SOURCE = { plants: { birch: { form: 'birch', height: [16, 16], density: 4 } } };

beforeAll(async () => {
  await studio.app.use(streaming({ workers: 1 }));
  await studio.app.use(vegetation());
  studio.world.spawn(Terrain({ source: fieldOf(26, 26, 2, () => 0), material: glowing(BLACK) }));
});

/** One tree under a black sky. `lookFrom` takes metres to its south. */
async function loneTree(towardsSun) {
  const { world, app } = studio;
  for (const entity of [...world.query(Biome), ...world.query(Wind)]) world.despawn(entity);
  await app.advance(0);
  world.spawn(Biome({ source: SOURCE }));
  const wind = world.spawn(Wind({ speed: 0 }));
  studio.setSky({ color: BLACK });
  world.spawn(Transform({ rotation: lookAt(towardsSun, [0, 0, 0]) }), DirectionalLight());
  world.resource(Ground).hold(square(25, 25, 25));
  studio.settings.draw = 'none';
  await app.settle();
  studio.settings.draw = 'all';
  const [tree, ...others] = world.resource(Trees).within(square(25, 25, 25));
  expect(others).toEqual([]);
  const [x, , z] = tree.position;
  return { wind, lookFrom: (metres) => studio.look([x, 8, z + metres], [x, 8, z]) };
}

/** A picture's mean green, and where its light is centred across the picture. */
function measure({ data, width }) {
  let [sum, moment] = [0, 0];
  for (let pixel = 0; pixel < data.length / 3; pixel++) {
    sum += data[3 * pixel + 1];
    moment += data[3 * pixel + 1] * ((pixel % width) + 0.5);
  }
  return { light: sum / (data.length / 3), centre: moment / sum / width - 0.5 };
}

async function shot(size, frames = 8) {
  studio.resize(size, size);
  const stop = studio.app.profiler.listen(() => undefined);
  const picture = await studio.shoot(frames);
  await studio.app.profiler.flush();
  stop();
  return { ...measure(picture), triangles: studio.app.profiler.counters.get('trianglesDrawn') };
}

test('an impostor saves triangles, and is lit as its tree is', async () => {
  const { lookFrom } = await loneTree([1, 0.6, 0.5]);
  lookFrom(40);
  studio.settings.quality = 'high';
  const mesh = await shot(200);
  studio.settings.quality = 'low';
  const card = await shot(100);
  expect(mesh.triangles - card.triangles).toBeGreaterThan(250);
  expect(card.light / mesh.light).toBeGreaterThan(0.75);
  expect(card.light / mesh.light).toBeLessThan(1.25);
  expect(Math.abs(card.centre - mesh.centre)).toBeLessThan(0.015);
});

test('leaves glow with the sun behind them, and lean with the wind', async () => {
  const { lookFrom, wind } = await loneTree([0, 0.7, 1]);
  lookFrom(25);
  const front = await shot(100);
  lookFrom(-25);
  const back = await shot(100);
  expect(back.light / front.light).toBeGreaterThan(0.3);
  lookFrom(25);
  const leaning = async (bearing) => {
    studio.world.set(wind, Wind, { speed: 30, bearing, gustiness: 0 });
    return (await shot(100, 2)).centre;
  };
  expect((await leaning(90)) - (await leaning(270))).toBeGreaterThan(0.015);
});

test('a tree that is seen as an impostor is not shaded by its own mesh', async () => {
  const { lookFrom } = await loneTree([0, 0.15, 1]);
  lookFrom(60);
  const unshaded = await shot(100);
  studio.settings.shadows = true;
  expect((await shot(100)).light / unshaded.light).toBeGreaterThan(0.9);
});
