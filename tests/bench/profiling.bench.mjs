// What recording adds to a frame of the default scene. Recorded and plain frames of one app take turns.
import { createApp } from 'scarp';
import { record } from 'scarp/profile';
import { RenderSettings, rendering, settleScene } from 'scarp/render';
import { openScene } from 'scarp/scenes';
import { median, report } from './measure.mjs';

const SIZE = [640, 360];
const FRAME_MS_AT_60_HZ = 1000 / 60;
const WARM_UP_ROUNDS = 2;

async function open(driver) {
  const scene = await openScene();
  const app = await createApp({ plugins: [rendering({ size: SIZE, driver, draw: 'none' }), ...scene.plugins()] });
  await scene.setup(app);
  await settleScene(app);
  app.world.resource(RenderSettings).draw = 'all';
  return app;
}

/** The medians, over rounds, of a plain frame and of what recording adds to it. `clock` gives milliseconds. */
async function compare(app, clock, { frames, rounds }) {
  async function recordedMs() {
    const marks = [];
    // Timed from the end of the first frame, so as to leave out what is done once in a recording.
    await record(app, { frames: frames + 1, warmUp: 0, onProgress: () => marks.push(clock()) });
    return (marks[frames] - marks[0]) / frames;
  }
  async function plainMs() {
    await app.advance();
    const start = clock();
    for (let frame = 0; frame < frames; frame++) await app.advance();
    return (clock() - start) / frames;
  }
  const [plain, added] = [[], []];
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    const times = new Map();
    for (const turn of round % 2 ? [plainMs, recordedMs] : [recordedMs, plainMs]) times.set(turn, await turn());
    if (round < 0) continue;
    plain.push(times.get(plainMs));
    added.push(times.get(recordedMs) - times.get(plainMs));
  }
  return { plainMs: median(plain), addedMs: median(added) };
}

const undrawn = await open('none');
const cpu = await compare(undrawn, () => performance.eventLoopUtilization().active, { frames: 10, rounds: 100 });
await undrawn.dispose();
report('the main thread, with no GPU', cpu.plainMs, 'ms');
report('  recording adds', cpu.addedMs, 'ms');
report('  as a share of a frame at 60 Hz', (100 * cpu.addedMs) / FRAME_MS_AT_60_HZ, '%', { atMost: 2 });

const drawn = await open('auto');
const { name, software } = drawn.profiler.adapter;
// Far cascades are drawn in every other frame, so a turn has an even number.
const whole = await compare(drawn, () => performance.now(), { frames: 2, rounds: 20 });
await drawn.dispose();
console.log(`${SIZE.join('x')} on ${name}${software ? ', a software adapter' : ''}`);
report('a whole frame', whole.plainMs, 'ms');
report('  recording adds, timestamp queries included', (100 * whole.addedMs) / whole.plainMs, '%', { atMost: 2 });
