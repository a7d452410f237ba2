// Plays a restless game on the built package, and prints one JSON report. It exits with 1 if memory grew, an agent was
// stuck, or the process outlived `dispose`. Usage: node --expose-gc tests/soak/run.mjs [TICKS] [none|auto]
//
// Chunks fail throughout. Workers are killed and the device is lost in the first half only: a new worker or device would
// hide whatever the old one had leaked.
import { setTimeout as pause } from 'node:timers/promises';
import { createApp, NavAgent, NavArrived, NavFailed, Terrain, Transform } from 'scarp';
import { bakeWorld } from 'scarp/bake';
import { loadCliffStyle } from 'scarp/cliffs';
import { navigation } from 'scarp/navigation';
import { physics } from 'scarp/physics';
import { DeviceLost, RenderSettings, rendering, settleScene } from 'scarp/render';
import { ChunkFailed, streaming } from 'scarp/streaming';
import { median } from '../bench/measure.mjs';
import { MEBIBYTE, temporaryFolder } from '../bench/worlds.mjs';
import { loseDevice, serveBadly, watchWorkers } from './faults.mjs';
import { FIELD, Game } from './game.mjs';

const [ticks = 100_000, driver = 'none'] = process.argv.slice(2);
const TICKS_A_FRAME = 5;
const LAPS = Math.max(4, Math.round(ticks / 2500));
const LAP_FRAMES = Math.ceil(ticks / LAPS / TICKS_A_FRAME);
/** Agents always have somewhere to go, so one is stuck if it stays this near one place for this long. */
const STUCK = { metres: 2, ticks: 1800 };
/** From the first quarter of the laps to the second, which have faults, and from the third to the last, which have none. */
const ALLOWED_GROWTH_MEBIBYTES = { heap: 4, arrayBuffers: 4, gpu: 4, resident: 96 };
const EXIT_PATIENCE_MS = 20_000;

const folder = temporaryFolder();
await bakeWorld(FIELD, { out: folder, layout: [{ style: await loadCliffStyle() }], workers: 1 });
const host = await serveBadly(folder);
const killWorkers = watchWorkers();
const app = await createApp({
  plugins: [
    rendering({ driver, size: [160, 90], quality: 'low' }),
    // The budget holds one butte, so each lap evicts chunks and fetches them again.
    streaming({ workers: 1, maxErrorPixels: 0.5, maxResidentBytes: 5 * MEBIBYTE, retrySeconds: 0.02 }),
    navigation({ cellSize: 2 }),
    physics(),
  ],
});
const { world } = app;
world.spawn(Terrain({ source: host.url }));
const game = new Game(world);

const counts = { workersKilled: 0, devicesLost: 0, downloads: 0, chunksFailed: 0, arrivals: 0, tripsFailed: 0 };
world.on(DeviceLost, () => counts.devicesLost++);
world.on(ChunkFailed, () => counts.chunksFailed++);
world.on(NavArrived, () => counts.arrivals++);
world.on(NavFailed, () => counts.tripsFailed++);

let tick = 0;
const lastMoves = new Map();
let longestStallTicks = 0;
world.onRemove(NavAgent, (agent) => lastMoves.delete(agent));

function watchAgents() {
  for (const agent of world.query(NavAgent)) {
    const [x, , z] = world.get(agent, Transform).position;
    const last = lastMoves.get(agent);
    if (!last || Math.hypot(x - last.x, z - last.z) > STUCK.metres) lastMoves.set(agent, { x, z, tick });
    else longestStallTicks = Math.max(longestStallTicks, tick - last.tick);
  }
}

async function playLap(withFaults) {
  const [editAt, undoAt, teleportAt, loseAt] = [0.05, 0.25, 0.5, 0.6].map((share) => Math.round(share * LAP_FRAMES));
  for (let frame = 0; frame < LAP_FRAMES; frame++) {
    // Frames outrun the workers, which would never get beyond the edits to the far butte's downloads.
    if (frame === teleportAt - 1) await settleScene(app);
    game.travel(frame / LAP_FRAMES);
    game.stirAgents();
    // Bodies hold the ground under them in full detail, so they go before the teleport, to let it be evicted.
    if (frame < teleportAt && frame % 2 === 0) game.replaceProp();
    if (frame === teleportAt) game.clearProps();
    if (frame === editAt) game.edit();
    if (frame === undoAt) game.undoEdit();
    // Workers are loading styles, finding cliffs and building after an edit, and downloading after a teleport.
    if (withFaults && (frame === editAt + 3 || frame === teleportAt + 2)) counts.workersKilled += killWorkers();
    if (withFaults && frame === loseAt) loseDevice(world);
    await app.advance(TICKS_A_FRAME * app.fixedStep);
    tick += TICKS_A_FRAME;
    watchAgents();
  }
  await settleScene(app);
}

/**
 * A cascade's cache of still shadows is made when it is first of use, which depends on when chunks arrive. A change of
 * quality frees those that the renderer still knows of, so any that had leaked would be counted.
 */
async function gpuBytesWithoutCaches() {
  for (const quality of ['medium', 'low']) {
    world.resource(RenderSettings).quality = quality;
    await app.advance(0);
  }
  return app.profiler.counters.get('gpuBytes');
}

async function memoryNow() {
  const gpu = await gpuBytesWithoutCaches();
  // The second pass frees what the finalizers of the first let go.
  for (let pass = 0; pass < 2; pass++) {
    globalThis.gc();
    await pause(10);
  }
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  return { heap: heapUsed, arrayBuffers, gpu, resident: rss };
}

await settleScene(app);
const samples = [];
for (let lap = 0; lap < LAPS; lap++) {
  await playLap(lap < LAPS / 2);
  counts.downloads += host.requests.splice(0).length;
  samples.push(await memoryNow());
  if (process.stderr.isTTY) process.stderr.write(`Lap ${lap + 1} of ${LAPS}\r`);
}
// Left alone, every agent must come to the end of its trip.
for (let more = 0; more < STUCK.ticks && game.busyAgents > 0; more++) await app.advance(TICKS_A_FRAME * app.fixedStep);
const { busyAgents } = game;
const { pathsSolved } = Object.fromEntries(app.profiler.counters);
await app.dispose();
host.close();

/** The median of each quarter of the laps, in mebibytes. */
function quartersOf(kind) {
  return [0, 1, 2, 3].map((quarter) => {
    const laps = samples.slice(Math.floor((quarter * LAPS) / 4), Math.ceil(((quarter + 1) * LAPS) / 4));
    return Number((median(laps.map((sample) => sample[kind])) / MEBIBYTE).toFixed(1));
  });
}

const memory = Object.fromEntries(Object.keys(ALLOWED_GROWTH_MEBIBYTES).map((kind) => [kind, quartersOf(kind)]));
const problems = Object.entries(memory)
  .filter(
    ([kind, [first, second, third, last]]) => Math.max(second - first, last - third) > ALLOWED_GROWTH_MEBIBYTES[kind],
  )
  .map(([kind]) => `${kind} memory grew`);
if (longestStallTicks > STUCK.ticks || busyAgents > 0) problems.push('an agent was stuck');
console.log(JSON.stringify({ ticks: tick, ...counts, pathsSolved, longestStallTicks, memory, problems }));
process.exitCode = problems.length > 0 ? 1 : 0;

// This timer holds nothing open, so it fires only if something else does.
setTimeout(() => {
  console.error(`The process outlived dispose, held by: ${process.getActiveResourcesInfo()}`);
  process.exit(1);
}, EXIT_PATIENCE_MS).unref();
