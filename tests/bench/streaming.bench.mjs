// Ten laps of a flight with teleports over a baked 16 km world, under a budget that the view would exceed.
// Usage: npm run bench -- streaming [BAKED_FOLDER] [--free], where --free turns freeEvictedChunks on
import { existsSync, readFileSync } from 'node:fs';
import { constants, PerformanceObserver } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { Camera, createApp, Ground, lookAt, Terrain, Transform } from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { loadCliffStyle } from 'scarp/cliffs';
import { Streaming, streaming } from 'scarp/streaming';
import { quantile, report } from './measure.mjs';
import { butteCountry, FRAME_SECONDS, MEBIBYTE, pacedFrame, temporaryFolder } from './worlds.mjs';

const { NODE_PERFORMANCE_GC_MAJOR: MAJOR, NODE_PERFORMANCE_GC_FLAGS_FORCED: FORCED } = constants;
const BUDGET = 24 * MEBIBYTE;
const LAPS = 10;
const FRAMES_A_LEG = 60;
const METRES_A_FRAME = 5;
/** Where each leg starts, as a share of the map. The camera teleports there. */
const LEGS = [
  [0.17, 0.19],
  [0.8, 0.31],
  [0.42, 0.56],
  [0.67, 0.81],
];

async function bakeCountry() {
  const out = temporaryFolder();
  const field = butteCountry({ samples: 2049, cellSize: 8, spacing: 2048 });
  await bakeWorld(field, { out, layout: [{ style: await loadCliffStyle() }] });
  return out;
}

const { values, positionals } = parseArgs({ options: { free: { type: 'boolean' } }, allowPositionals: true });
const source = positionals[0] ?? (await bakeCountry());
const app = await createApp({
  plugins: [streaming({ maxResidentBytes: BUDGET, maxErrorPixels: 2, freeEvictedChunks: values.free })],
});
const { world } = app;
const streamed = world.resource(Streaming);
world.spawn(Terrain({ source }));
const camera = world.spawn(Transform(), Camera());
await app.settle();
const { maxX, maxZ } = world.resource(Ground).extent;

const systemMs = [];
const threadMs = [];
let [loads, mostBytes, relaxed] = [0, 0, 0];
app.profiler.listen(({ kind, name, durationMs }) => {
  if (kind === 'system' && name === 'streaming') systemMs.push(durationMs);
  if (kind === 'worker') loads++;
});

const frameSpans = [];
const collections = [];
new PerformanceObserver((list) => collections.push(...list.getEntries())).observe({ type: 'gc' });

/** On Linux: the time that this thread has run for, which leaves out what other processes took from it. */
const SCHEDULE = '/proc/thread-self/schedstat';
const ranMs = existsSync(SCHEDULE) ? () => Number.parseInt(readFileSync(SCHEDULE, 'latin1'), 10) / 1e6 : undefined;
const cpuMs = [];

async function frame() {
  const ranBefore = ranMs?.();
  const startMs = performance.now();
  threadMs.push(await pacedFrame(() => app.step(FRAME_SECONDS)));
  if (ranMs) cpuMs.push(ranMs() - ranBefore);
  frameSpans.push([startMs, performance.now()]);
  mostBytes = Math.max(mostBytes, streamed.progress.residentBytes);
  relaxed += streamed.progress.errorPixels > streamed.settings.maxErrorPixels ? 1 : 0;
}

async function flyLap() {
  for (const [east, south] of LEGS) {
    for (let count = 0; count < FRAMES_A_LEG; count++) {
      const [x, z] = [east * maxX + count * METRES_A_FRAME, south * maxZ];
      const position = [x, (streamed.heightAt(x, z) || 2000) + 70, z];
      world.set(camera, Transform, { position, rotation: lookAt(position, [x + 100, position[1] - 15, z + count]) });
      await frame();
    }
  }
  while (app.busy.length > 0) await frame();
}

async function memoryNow() {
  for (let pass = 0; pass < 2; pass++) {
    globalThis.gc();
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

await flyLap();
const afterOne = await memoryNow();
for (let lap = 1; lap < LAPS; lap++) await flyLap();
const afterAll = await memoryNow();
const flightLoads = loads;
for (let count = 0; count < 120; count++) await frame();
await app.dispose();

report(`chunks loaded in ${LAPS} laps`, flightLoads, '');
report('frames in which the budget relaxed the error', (100 * relaxed) / threadMs.length, '%');
report('most resident, as a share of the budget', mostBytes / BUDGET, '', { atMost: 1 });
report('chunks loaded by a still camera', loads - flightLoads, '', { atMost: 0 });
report(`memory after one lap`, afterOne / MEBIBYTE, 'MiB');
report(`memory after ${LAPS} laps against one`, afterAll / afterOne, '×', { atMost: 1.05 });
report('the streaming system, median', quantile(systemMs, 0.5), 'ms');
report('the streaming system, 99th percentile', quantile(systemMs, 0.99), 'ms', { atMost: 2 });
report('the whole main thread with reads and replies, median', quantile(threadMs, 0.5), 'ms');
report('the whole main thread with reads and replies, 99th percentile', quantile(threadMs, 0.99), 'ms');
report('  against its median', quantile(threadMs, 0.99) / quantile(threadMs, 0.5), '×', { atMost: 4 });
if (ranMs) {
  report('the same in CPU time, with the cost of measuring it: median', quantile(cpuMs, 0.5), 'ms');
  report('  99th percentile', quantile(cpuMs, 0.99), 'ms');
}

const pausesMs = frameSpans.map(([from, to]) =>
  collections.reduce((sum, { startTime, duration }) => sum + (startTime >= from && startTime < to ? duration : 0), 0),
);
const full = collections.filter(({ detail: { kind, flags } }) => kind === MAJOR && !(flags & FORCED));
report(`  full collections in ${LAPS * LEGS.length} teleports`, full.length, '');
report('  frames with a garbage collection', (100 * pausesMs.filter(Boolean).length) / pausesMs.length, '%');
report('  garbage collection alone, 99th percentile', quantile(pausesMs, 0.99), 'ms');
report(
  '  the frames without one, 99th percentile',
  quantile(
    threadMs.filter((_, at) => pausesMs[at] === 0),
    0.99,
  ),
  'ms',
);
