import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scarp, scratchFolder } from '../support/cli.js';
import { mesaArguments } from '../support/mesa.js';

const QUICK = ['--frames', 4, '--warm-up', 1, '--size', '160x90'];

function moduleWith(body) {
  const file = join(scratchFolder(), 'game.mjs');
  writeFileSync(file, `export default (app) => { ${body} };`);
  return file;
}

test('a heightmap is profiled through the real systems, workers and GPU', async () => {
  const [trace, page] = ['trace.json', 'report.html'].map((name) => join(scratchFolder(), name));
  const { status, stdout, stderr } = await scarp(
    'profile',
    ...mesaArguments(),
    ...QUICK,
    '--agents',
    20,
    '--trace',
    trace,
    '--html',
    page,
    '--json',
  );
  expect(status, stderr).toBe(0);
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ frames: 4, adapter: { name: expect.any(String) } });
  for (const start of ['render', 'streaming', 'navigation']) {
    expect(report.systems.find(({ name }) => name.startsWith(start)).meanMs, start).toBeGreaterThan(0);
  }
  for (const name of ['chunksLoaded', 'cliffTriangles', 'rockInstances', 'drawCalls', 'residentBytes']) {
    expect(report.counters[name], name).toBeGreaterThan(0);
  }
  expect(report.counters.pathsSolved).toBeGreaterThanOrEqual(20);
  expect(report.passes[0].meanMs).toBeGreaterThan(0);
  const tracks = JSON.parse(readFileSync(trace, 'utf8')).traceEvents.filter(({ ph }) => ph === 'M');
  expect(tracks.map(({ args }) => args.name)).toEqual(
    expect.arrayContaining(['main', 'GPU', expect.stringMatching(/worker 1$/)]),
  );
  expect(report.memory.gpuBytes.peak).toBeGreaterThan(report.counters.residentBytes);
  expect(readFileSync(page, 'utf8')).toContain('aria-label="GPU passes"');
});

test('with no GPU, the CPU side is measured, no pass is, and a broken budget fails the run', async () => {
  const game = moduleWith(
    "app.addSystem('update', 'weather', () => app.profiler.count('drops')); app.profiler.count('\\x9b'); console.log('hello');",
  );
  const { status, stdout, stderr } = await scarp(
    'profile',
    game,
    ...QUICK,
    '--gpu',
    'none',
    '--budget',
    'frame=0',
    '--json',
  );
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ adapter: null, passes: [], counters: { drops: expect.any(Number) } });
  expect(report.systems.map(({ name }) => name)).toContain('weather');
  expect([report.counters['\x9b'], stdout.includes('\x9b')]).toEqual([1, false]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^hello\n.*over its budget of 0 ms/)]);
});

test("a game's failing system is named, without a stack trace", async () => {
  const game = moduleWith("app.addSystem('update', 'weather', () => { throw new Error('no clouds'); });");
  expect(await scarp('profile', game, '--gpu', 'none')).toEqual({
    status: 1,
    stdout: '',
    stderr: 'scarp: The system "weather" failed: no clouds\n',
  });
});

test.each([
  [['gone.asc'], /gone\.asc: there is no such file or scene/],
  [['http://'], /no such file or scene/],
  [['README.md/x'], /no such file or scene/],
  [['README.md'], /README\.md: this is not a kind of source/],
  [['--frames', 'ten'], /--frames.*whole number of at least 1/],
  [['--size', '0x9'], /WIDTHxHEIGHT/],
  [['--budget', 'render'], /NAME=MS/],
  [['--baseline', 'package.json'], /package\.json: it has no format version/],
])('profile %j is bad usage', async (args, message) => {
  const { status, stdout, stderr } = await scarp('profile', ...args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});
