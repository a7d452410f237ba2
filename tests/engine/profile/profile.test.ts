import { createApp } from 'scarp';
import {
  analyse,
  findBrokenBudgets,
  findRegressions,
  formatHtml,
  formatTable,
  formatTrace,
  parseBaseline,
  record,
} from 'scarp/profile';
import { afterEach, describe, expect, test, vi } from 'vitest';

afterEach(() => vi.restoreAllMocks());

/** Profiles systems that say how long they take in each frame, on a clock that moves only when they do. */
async function profiled(costs, { frames = 100, warmUp = 2, yardstickMs = 0 } = {}) {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const app = await createApp();
  for (const [name, cost] of Object.entries(costs)) {
    app.addSystem('update', name, ({ frame }) => {
      now += cost(frame - warmUp, app);
    });
  }
  const recorded = await record(app, { frames, warmUp });
  // Real collections are on the real clock.
  const recording = { ...recorded, thread: null, frames: recorded.frames.map((frame) => ({ ...frame, yardstickMs })) };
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

describe('against a baseline', () => {
  const jitter = (frame) => 2 + Math.sin(frame);
  const usual = { ai: jitter, sound: () => 1 };
  const now = async (costs, yardstickMs = 1) => (await profiled({ ...usual, ...costs }, { yardstickMs })).report;
  const interrupted = (cost, phase) => (frame) => cost(frame) + (frame % 3 === phase ? 9 * cost(frame) : 0);
  const regressions = async (costs, yardstickMs) =>
    findRegressions(await now(costs, yardstickMs), parseBaseline(JSON.stringify(await now({})), 'old.json'));

  test.each([
    ['jitter', { ai: (frame) => 1.1 * jitter(frame + 1) }],
    ['one hitch', { ai: (frame) => (frame === 7 ? 200 : jitter(frame)) }],
    ['a busy machine', { ai: interrupted(usual.ai, 0), sound: interrupted(usual.sound, 1) }],
    ['a slow machine', { ai: (frame) => 2 * jitter(frame), sound: () => 2 }, 2],
  ])('%s is no regression', async (_, costs, yardstickMs) => {
    expect(await regressions(costs, yardstickMs)).toEqual([]);
  });

  test.each([
    ['a slower system', { sound: () => 1.5 }, '"sound" went from 1.000 ms to 1.500 ms in the median frame.'],
    ['a new system', { rain: () => 0.5 }, '"rain" went from 0.000 ms to 0.500 ms in the median frame.'],
    [
      'a hitch that recurs',
      { sound: (frame) => (frame % 5 ? 1 : 21) },
      '"sound" went from 1.000 ms to 5.000 ms in the mean frame.',
    ],
  ])('%s is a regression', async (_, costs, sentence) => {
    expect(await regressions(costs)).toEqual([sentence]);
  });
});

test('a frame that a collection lengthened is blamed on that, and not on the system that it interrupted', async () => {
  const { recording } = await profiled({ ai: (frame) => ({ 3: 10, 6: 7 })[frame] ?? 1 }, { frames: 9, warmUp: 0 });
  const span = recording.spans.find(({ name, frame }) => name === 'ai' && frame === 3);
  const collections = [{ name: 'Scavenge', startMs: span.startMs, durationMs: 8, freedBytes: 5 }];
  const collected = {
    ...recording,
    thread: { collections, calls: [{ span, gcMs: 8, unstarvedMs: 10, allocatedBytes: 0 }] },
  };
  const { worstFrames, memory } = analyse(collected);
  expect(worstFrames.slice(0, 2)).toEqual([
    { frame: 3, ms: 10, cause: 'garbage collection', causeMs: 8 },
    { frame: 6, ms: 7, cause: 'ai', causeMs: 7 },
  ]);
  expect(memory.gc).toEqual({ count: 1, totalMs: 8, worstMs: 8 });
  expect(JSON.parse(formatTrace(collected)).traceEvents).toContainEqual(
    expect.objectContaining({ cat: 'gc', dur: 8000 }),
  );
});

test.each([
  ['{"version": 1, "sys', /old\.json: it is not JSON/],
  ['null', /no format version/],
  ['{"version": 2}', /format version 2, and this Scarp reads version 1/],
  ['{"version": 1, "adapter": null}', /yardstick/],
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
  expect(() => findBrokenBudgets(report, { ai: Number.NaN })).toThrow(/must be 0 milliseconds or more/);
});

test('time spent waiting for a core is shown, and counts against neither a budget nor a baseline', async () => {
  const baseline = (await profiled({ ai: () => 2 }, { frames: 9 })).report;
  const { recording } = await profiled({ ai: () => 7 }, { frames: 9 });
  const calls = recording.spans.map((span) => ({
    span,
    gcMs: 0,
    allocatedBytes: 0,
    unstarvedMs: span.durationMs && 2,
  }));
  const report = analyse({ ...recording, thread: { collections: [], calls } });
  expect(report.systems[0]).toMatchObject({ meanMs: 7, unstarved: { meanMs: 2 } });
  expect([...findBrokenBudgets(report, { ai: 3, frame: 3 }), ...findRegressions(report, baseline)]).toEqual([]);
  expect(findBrokenBudgets(report, { ai: 1 })).toHaveLength(1);
  expect(findRegressions(baseline, parseBaseline(JSON.stringify(report), 'old.json'))).toEqual([]);
});

test('one interruption does not break a budget, and one in every fifth frame does', async () => {
  const { report } = await profiled({
    once: (frame) => (frame === 7 ? 500 : 1),
    often: (frame) => (frame % 5 ? 1 : 51),
  });
  expect(findBrokenBudgets(report, { once: 2, often: 2 })).toEqual([
    expect.stringMatching(/^"often" takes 11\.000 ms/),
  ]);
});

test("a game's names stay text in the table, the verdicts, the page and the trace", async () => {
  const name = '"a\u001b[2J\nb\u202e</title><script>';
  const shown = '"a\\x1b[2J\\x0ab\\u202e</title><script>';
  const system = (_, { profiler }) => {
    profiler.count(`${name}s`);
    return 2;
  };
  const { recording, report } = await profiled({ [name]: system }, { frames: 2, warmUp: 0 });
  expect(formatTable(report)).toContain(shown);
  expect(findBrokenBudgets(report, { [name]: 1 })[0]).toContain(shown);
  const page = formatHtml(recording, { title: name });
  expect(page).toContain('<td>&#34;a\\x1b[2J\\x0ab\\u202e&#60;/title&#62;&#60;script&#62;</td>');
  expect(page.replaceAll('\n', '')).not.toMatch(/<script|[\p{Cc}\u202e]|src=|href=|NaN/u);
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
  const { traceEvents } = JSON.parse(formatTrace({ spans, frames: [], firstFrame: 0 }));
  const trackOf = ({ tid }) => traceEvents.find((event) => event.ph === 'M' && event.tid === tid).args.name;
  expect(traceEvents.filter(({ ph }) => ph === 'X').map(trackOf)).toEqual([
    'chunks worker 1',
    'chunks worker 2',
    'chunks worker 1',
  ]);
});
