// What a moving sun, clouds, rain and water cost, in whole frames of a wooded canyon under the default settings.
import {
  Biome,
  Camera,
  CliffPatch,
  createApp,
  DirectionalLight,
  lookAt,
  Sky,
  Terrain,
  TimeOfDay,
  Transform,
  Water,
  Weather,
} from 'scarp';
import { finishFrames, rendering, settleScene } from 'scarp/render';
import { streaming } from 'scarp/streaming';
import { describeCanyon } from 'scarp/terrain';
import { vegetation } from 'scarp/vegetation';
import { weather } from 'scarp/weather';
import { report } from './measure.mjs';

const SIZE = [640, 360];
const CANYON = { seed: 3, size: 513 };
const ROUNDS = 3;
/** Work is spread over frames, so a run of them is timed whole, once the last change has worked through. */
const FRAMES = { warmUp: 6, timed: 48 };

const app = await createApp({ plugins: [rendering({ size: SIZE }), streaming(), vegetation(), weather()] });
const { world } = app;
const { river, waterLevel } = describeCanyon(CANYON);
const [[x, z], [toX, toZ]] = [0.3, 0.6].map((share) => river[Math.floor(share * river.length)]);
const eye = [x, waterLevel + 12, z];
world.spawn(Terrain(CANYON));
world.spawn(CliffPatch({ style: 'sandstone' }));
world.spawn(Biome({ source: 'temperate' }));
world.spawn(Sky({ clouds: 0 }));
world.spawn(Transform({ position: eye, rotation: lookAt(eye, [toX, waterLevel + 40, toZ]) }), Camera());
const sun = world.spawn(Transform(), DirectionalLight(), TimeOfDay());
const extras = world.spawn(Transform({ position: [0, waterLevel, 0] }));

const CASES = {
  still: {},
  'a day in 20 minutes': { dayLength: 1200 },
  'a day in 2 minutes': { dayLength: 120 },
  'without water': { water: null },
  'without clouds': { sky: null },
  'in a storm': { sky: Weather({ clouds: 1, rain: 1, wetness: 1 }) },
};

async function meanFrame({ dayLength = 0, water = Water(), sky = Weather() }) {
  for (const component of [Water, Weather]) world.remove(extras, component);
  for (const part of [water, sky]) if (part) world.add(extras, part);
  world.set(sun, TimeOfDay, { hour: 10, dayLength });
  await settleScene(app);
  let startMs = 0;
  for (let frame = -FRAMES.warmUp; frame < FRAMES.timed; frame++) {
    if (frame === 0) startMs = performance.now();
    await app.advance();
    await finishFrames(app);
  }
  return (performance.now() - startMs) / FRAMES.timed;
}

const best = {};
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, options] of Object.entries(CASES))
    best[name] = Math.min(best[name] ?? Infinity, await meanFrame(options));
}
console.log(`Mean frames of ${SIZE.join('x')} on ${app.profiler.adapter.name}, with a still camera`);
report('A still sun, with clouds and water', best.still, 'ms');
for (const name of Object.keys(CASES).slice(1)) report(`  ${name}, over that`, best[name] / best.still, 'x');
await app.dispose();
