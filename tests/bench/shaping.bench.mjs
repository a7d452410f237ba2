// What erosion, streams and roads cost, against the same queries on the source alone.
// Usage: npm run bench -- shaping [heightmap]
import { createApp, Ground, Road, Terrain, Transform } from 'scarp';
import { loadHeightmap } from 'scarp/formats';
import { streaming } from 'scarp/streaming';
import { shapeTerrain } from 'scarp/terrain';
import { race, report } from './measure.mjs';

const WIDTH = 513;
const CELL_METRES = 90;
const WALKERS = 1000;
const STEPS = 100;
const heightAt = (x, z) =>
  1500 + 0.02 * x + 700 * Math.sin(x / 2100) * Math.cos(z / 2900) + 150 * Math.sin((x + z) / 470);
const heights = new Float32Array(WIDTH * WIDTH).map((_, at) =>
  heightAt((at % WIDTH) * CELL_METRES, Math.floor(at / WIDTH) * CELL_METRES),
);
const plain = process.argv[2]
  ? await loadHeightmap(process.argv[2])
  : { width: WIDTH, height: WIDTH, cellSize: [CELL_METRES, CELL_METRES], heights };

const startMs = performance.now();
const shaped = shapeTerrain(plain, { erosion: {}, streams: {}, lakes: {} });
report('finding the streams and lakes', performance.now() - startMs, 'ms');

async function open(source) {
  const app = await createApp({ plugins: [streaming({ workers: 1 })] });
  app.world.spawn(Terrain({ source }));
  await app.settle();
  return { app, ground: app.world.resource(Ground) };
}
const worlds = { plain: await open(plain), shaped: await open(shaped) };

const walk =
  ({ ground }) =>
  () => {
    for (let step = 0; step < STEPS; step++) {
      for (let at = 0; at < WALKERS; at++) ground.heightAt(3000 + 97 * (at % 32) + 0.06 * step, 3000 + 89 * (at >> 5));
    }
  };
const look =
  ({ ground }) =>
  () => {
    for (let at = 0; at < WALKERS; at++) {
      const [x, z] = [3000 + 97 * (at % 32), 3000 + 89 * (at >> 5)];
      ground.raycast({ origin: [x, ground.heightAt(x, z) + 100, z], direction: [Math.sin(at), -0.5, Math.cos(at)] });
    }
  };
for (const [name, work, count] of [
  ['heightAt under walkers', walk, WALKERS * STEPS],
  ['a ray from 100 m up', look, WALKERS],
]) {
  const ms = await race({ plain: work(worlds.plain), shaped: work(worlds.shaped) }, { rounds: 7, warmUp: 2 });
  report(`${name}, shaped`, (1000 * ms.shaped) / count, 'µs');
  report(`${name}, over the source alone`, ms.shaped / ms.plain, 'x');
}

const { app } = worlds.shaped;
const road = app.world.spawn(
  Transform(),
  Road({
    points: [
      [3000, 3000],
      [3500, 3300],
      [3800, 3000],
    ],
  }),
);
let moves = 0;
const move = async () => {
  app.world.set(road, Transform, { position: [++moves, 0, 0] });
  await app.advance();
};
report('a frame that moves 1 km of road', (await race({ move }, { rounds: 11, warmUp: 4 })).move, 'ms');
for (const world of Object.values(worlds)) await world.app.dispose();
