import { createApp } from 'scarp';
import {
  analyse,
  findBrokenBudgets,
  findRegressions,
  formatTable,
  formatTrace,
  parseBaseline,
  record,
} from 'scarp/profile';
import { afterEach, expect, test, vi } from 'vitest';

afterEach(() => vi.restoreAllMocks());

/** Profiles systems that say how long they take in each frame, on a clock that moves only when they do. */
async function profiled(costs, { frames = 100, warmUp = 2 } = {}) {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const app = await createApp();
  for (const [name, cost] of Object.entries(costs)) {
    app.addSystem('update', name, ({ frame }) => {
      now += cost(frame - warmUp, app);
    });
  }
  const recording = await record(app, { frames, warmUp });
  return { recording, report: analyse(recording) };
}

test('a report ranks systems, keeps warm-up apart, and blames a hitch on its system', async () => {
  const { report } = await profiled({
    saves: (frame) => (frame === 40 ? 51 : 1),
    rivers: (frame) => (frame < 0 ? 100 : 4.5),
  });
  expect(report.systems[0]).toMatchObject({ name: 'rivers', meanMs: 4.5, worstMs: 4.5, share: 0.75, warmUpMs: 200 });
  expect(report.systems[1]).toMatchObject({ name: 'saves', meanMs: 1.5, medianMs: 1, p99Ms: 1, worstMs: 51 });
  expect(report.worstFrames[0]).toEqual({ frame: 40, ms: 55.5, cause: 'saves', causeMs: 51 });
  expect(report).toMatchObject({ frames: 100, adapter: null, passes: [] });
});

test("a game's counters, and timings that arrive after the last frame, are reported", async () => {
  const draw = (_, { profiler }) => {
    const { frame } = profiler;
    profiler.count('arrows', 2);
    profiler.expect(
      new Promise((resolve) => setTimeout(resolve, 20)).then(() => profiler.record('pass', 'sky', 0, 3, frame)),
    );
    return 0;
  };
  const { report } = await profiled({ draw }, { frames: 4, warmUp: 1 });
  expect(report.counters).toEqual({ arrows: 10 });
  expect(report.passes).toMatchObject([{ name: 'sky', meanMs: 3 }]);
});

test('a baseline catches a real slowdown, and not jitter or a single hitch', async () => {
  const jitter = (frame) => 2 + Math.sin(frame);
  const baseline = parseBaseline(JSON.stringify((await profiled({ ai: jitter })).report), 'old.json');
  const against = async (ai) => findRegressions((await profiled({ ai })).report, baseline);
  expect(await against((frame) => 1.1 * jitter(frame + 1))).toEqual([]);
  expect(await against((frame) => (frame === 7 ? 200 : jitter(frame)))).toEqual([]);
  expect((await against((frame) => 2 * jitter(frame)))[0]).toMatch(/^"ai" went from 2\.0\d+ ms to 4\.0\d+ ms/);
});

test.each([
  ['{"version": 1, "sys', /old\.json: it is not JSON/],
  ['null', /no format version/],
  ['{"version": 2}', /format version 2, and this Scarp reads version 1/],
  ['{"version": 1, "adapter": null}', /mainThread/],
])('a bad baseline is refused with its cause (%#)', (text, message) => {
  expect(() => parseBaseline(text, 'old.json')).toThrow(message);
});

test('a budget is held against the mean, and an unknown name is an error', async () => {
  const { report } = await profiled({ ai: () => 3, sound: () => 1 }, { frames: 5 });
  expect(findBrokenBudgets(report, { ai: 3, sound: 0.5, frame: 3.5 })).toEqual([
    '"sound" takes 1.000 ms a frame, over its budget of 0.5 ms.',
    '"frame" takes 4.000 ms a frame, over its budget of 3.5 ms.',
  ]);
  expect(() => findBrokenBudgets(report, { aii: 1 })).toThrow(/names nothing that was measured/);
});

test("a game's names stay text in the table and the trace", async () => {
  const name = '"a\u001b[2J\nb';
  const { recording, report } = await profiled({ [name]: () => 2 }, { frames: 2, warmUp: 0 });
  expect(formatTable(report)).toContain('"a\\x1b[2J\\x0ab');
  const events = JSON.parse(formatTrace(recording)).traceEvents.filter((event) => event.name === name);
  expect(events).toMatchObject([
    { ph: 'X', ts: 0, dur: 2000 },
    { ph: 'X', ts: 2000, dur: 2000 },
  ]);
});

test('workers that overlap in time get their own tracks in a trace', () => {
  const spans = [0, 5, 12].map((startMs) => ({
    kind: 'worker',
    name: 'chunks.build',
    frame: 0,
    startMs,
    durationMs: 10,
  }));
  const { traceEvents } = JSON.parse(formatTrace({ spans, firstFrame: 0 }));
  const trackOf = ({ tid }) => traceEvents.find((event) => event.ph === 'M' && event.tid === tid).args.name;
  expect(traceEvents.filter(({ ph }) => ph === 'X').map(trackOf)).toEqual([
    'chunks worker 1',
    'chunks worker 2',
    'chunks worker 1',
  ]);
});
