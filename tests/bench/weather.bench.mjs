// What a moving sun, clouds, rain and water cost, in whole frames of a canyon under the default settings.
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

const SIZE = [480, 270];
const CANYON = { seed: 3, size: 257 };
/** Work is spread over a cycle of frames, so whole cycles are timed, once the first has begun. */
const CYCLE_FRAMES = 192;
const FEW_FRAMES = 24;

async function canyon() {
  const app = await createApp({ plugins: [rendering({ size: SIZE }), streaming(), vegetation(), weather()] });
  const { world } = app;
  const { river, waterLevel } = describeCanyon(CANYON);
  const [[x, z], [toX, toZ]] = [0.3, 0.6].map((share) => river[Math.floor(share * river.length)]);
  const eye = [x, waterLevel + 12, z];
  world.spawn(Terrain(CANYON));
  world.spawn(CliffPatch({ style: 'sandstone' }));
  world.spawn(Biome({ source: 'desert' }));
  world.spawn(Sky({ clouds: 0 }));
  world.spawn(Transform({ position: eye, rotation: lookAt(eye, [toX, waterLevel + 40, toZ]) }), Camera());
  const sun = world.spawn(Transform(), DirectionalLight(), TimeOfDay());
  const extras = world.spawn(Transform({ position: [0, waterLevel, 0] }), Water(), Weather());
  await settleScene(app);
  async function timeFrame() {
    const startMs = performance.now();
    await app.advance();
    await finishFrames(app);
    return performance.now() - startMs;
  }
  return { app, world, sun, extras, timeFrame };
}

const [still, changed] = [await canyon(), await canyon()];

/** The ratio of the mean frames, since a median would miss work that comes at intervals. They take turns. */
async function ratioOver(frames, warmUp) {
  for (let frame = 0; frame < warmUp; frame++) await changed.timeFrame();
  let [stillMs, changedMs] = [0, 0];
  for (let frame = 0; frame < frames; frame++) {
    stillMs += await still.timeFrame();
    changedMs += await changed.timeFrame();
  }
  return changedMs / stillMs;
}

const { world, sun, extras } = changed;
console.log(
  `Frames of ${SIZE.join('x')} on ${still.app.profiler.adapter.name}, over those of a still sun with clouds and water`,
);
for (let frame = 0; frame < FEW_FRAMES; frame++) await still.timeFrame();
world.set(sun, TimeOfDay, { dayLength: 1200 });
report('A day in 20 minutes', await ratioOver(CYCLE_FRAMES, CYCLE_FRAMES + 2 * FEW_FRAMES), 'x', { atMost: 1.1 });
world.set(sun, TimeOfDay, { dayLength: 120 });
report('A day in 2 minutes', await ratioOver(CYCLE_FRAMES, 0), 'x', { atMost: 1.1 });
world.set(sun, TimeOfDay, { dayLength: 0, hour: TimeOfDay.schema.hour.initial });

const CHANGES = {
  'A still sun, in a storm': () => world.set(extras, Weather, { clouds: 1, rain: 1, wetness: 1 }),
  'With no weather': () => world.remove(extras, Weather),
  'With no water either': () => world.remove(extras, Water),
};
for (const [name, change] of Object.entries(CHANGES)) {
  change();
  await settleScene(changed.app);
  report(name, await ratioOver(FEW_FRAMES, FEW_FRAMES / 2), 'x');
}
for (const { app } of [still, changed]) await app.dispose();
