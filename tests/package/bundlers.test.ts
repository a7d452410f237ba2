// Runs the commands of docs/bundlers.md as they are written. The tests share one project, and run in order.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { preview } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { blocksOf } from '../docs/pages.js';
import { newPage, screenshot } from '../support/browser.js';
import { ROOT, run, scarp } from '../support/cli.js';
import { env, npm, succeed } from './shell.js';

const TIMEOUT_MS = 900_000;
const game = mkdtempSync(join(tmpdir(), 'scarp-test-'));
const blocksIn = (page) => blocksOf(readFileSync(join(ROOT, page), 'utf8')).map(({ code }) => code);
const README_EXAMPLE = blocksIn('README.md').find((code) => code.includes('createApp'));
const installed = (...args) =>
  run(process.execPath, ['node_modules/scarp/dist/cli/main.js', ...args], { cwd: game, env });

/** Runs the documented command that starts so, and returns all that it printed. */
async function follow(start, mode = 'production') {
  const command = blocksIn('docs/bundlers.md').find((code) => code.startsWith(start));
  const { status, stdout, stderr } = await run(command.trim().replace('production', mode), [], {
    cwd: game,
    env,
    shell: true,
  });
  expect(status, stdout + stderr).toBe(0);
  return stdout + stderr;
}

afterAll(() => rmSync(game, { recursive: true, force: true }));
beforeAll(async () => {
  // This packs the package as it is built, which `npm pack` would build again.
  expect((await scarp('create', game)).status).toBe(0);
  const { dependencies } = JSON.parse(readFileSync(join(game, 'package.json'), 'utf8'));
  writeFileSync(join(game, 'package.json'), JSON.stringify({ private: true, type: 'module', dependencies }));
  await follow('npm install');
}, TIMEOUT_MS);

test('without optional packages, the types check and the systems run, and drawing says what to install', async () => {
  expect(existsSync(join(game, 'node_modules/webgpu'))).toBe(false);
  // The starter game's sources, without the types of Vite, which is not installed.
  writeFileSync(
    join(game, 'bare.json'),
    JSON.stringify({ extends: './tsconfig.json', compilerOptions: { types: [] } }),
  );
  await succeed(game, process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'), '--project', 'bare.json');
  cpSync(join(ROOT, 'tests/package/game/scene.js'), join(game, 'scene.js'));
  const advice = expect.stringMatching(/^[^\n]*Run: npm install webgpu\n$/);
  expect(await installed('render', 'scene.js', '--out', 'scene.png')).toMatchObject({ status: 1, stderr: advice });
  const profile = await installed('profile', 'scene.js', '--frames', 3, '--warm-up', 0, '--json');
  expect(profile).toMatchObject({ status: 0, stderr: advice });
  const { counters } = JSON.parse(profile.stdout);
  expect(Math.min(counters.cliffTriangles, counters.pathsSolved)).toBeGreaterThan(0);
});

test('after that advice is taken, it draws', { timeout: TIMEOUT_MS }, async () => {
  await npm(game, 'install', 'webgpu', 'webpack@5', 'webpack-cli', 'esbuild');
  const result = await installed('render', 'scene.js', '--out', 'scene.png', '--size', '32x18', '--frames', 1);
  expect(result.status, result.stderr).toBe(0);
});

const WEBPACK = { name: 'webpack', script: '<script src="main.js"></script>' };
const ESBUILD = { name: 'esbuild', script: '<script type="module" src="index.js"></script>', copies: ['sign.gltf'] };

/** Builds a game, and opens it from a sub-path. */
async function play({ name, script, mode, copies = [] }, code) {
  rmSync(join(game, 'dist'), { recursive: true, force: true });
  cpSync(join(ROOT, 'tests/package/bundled'), join(game, 'src'), { recursive: true });
  cpSync(join(ROOT, 'dist/sandbox/examples/layers/forest.js'), join(game, 'src/forest.js'));
  if (code) writeFileSync(join(game, 'src/index.js'), code);
  const printed = await follow(`npx ${name}`, mode);
  const warnings = printed.match(/^(?:WARNING|▲).*(?:\n.*)?/gm) ?? [];
  expect(warnings.filter((text) => !/size limit|performance recommendations/.test(text))).toEqual([]);

  for (const file of copies) cpSync(join(game, 'src', file), join(game, 'dist', file));
  const html = readFileSync(join(ROOT, 'tests/package/game/index.html'), 'utf8');
  writeFileSync(join(game, 'dist/index.html'), html.replace(/<script.*/, script));
  const address = { host: '127.0.0.1', port: 0 };
  const server = await preview({ root: game, configFile: false, base: '/game/', appType: 'mpa', preview: address });
  onTestFinished(() => server.close());
  const { page, problems } = await newPage({ width: 96, height: 54 });
  await page.goto(server.resolvedUrls.local[0]);
  while (problems.length === 0 && !(await page.getAttribute('body', 'data-ready'))) await page.waitForTimeout(200);
  expect(problems).toEqual([]);
  const picture = await screenshot(page);
  return {
    ...JSON.parse(await page.getAttribute('body', 'data-ready')),
    workers: page.workers().length,
    count: (box, wanted) => picture.pixelsIn(box).filter(wanted).length,
  };
}

const isSky = ([red, , blue]) => blue > red + 30;

test.each([WEBPACK, ESBUILD])(
  '$name builds a game with a model, physics, agents, a save and a layer',
  async (bundler) => {
    const { count, workers, ballHeight, pathsSolved, forestInstances } = await play(bundler);
    expect(workers, 'chunks, the layer and paths').toBeGreaterThanOrEqual(3);
    expect(Math.min(pathsSolved, forestInstances)).toBeGreaterThan(0);
    expect(ballHeight).toBeCloseTo(0.5, 1);
    expect(count([0, 0, 1, 0.2], isSky), 'sky').toBeGreaterThan(500);
    expect(
      count([0, 0.5, 1, 0.7], ([red, green]) => red > green + 50),
      'the red ground',
    ).toBeGreaterThan(50);
    expect(
      count([0, 0.3, 1, 0.6], ([red, green, blue]) => green > Math.max(red, blue) + 10),
      'trees',
    ).toBeGreaterThan(50);
    expect(
      count([0.4, 0.3, 0.6, 0.7], ([red, green, blue]) => Math.min(red, green) > blue + 60),
      'the model',
    ).toBeGreaterThan(50);
  },
  TIMEOUT_MS,
);

// A software adapter would draw without a break, so the loop is replaced by one frame.
const ONE_FRAME = `import { finishFrames, settleScene } from 'scarp/render';
await settleScene(app);
await app.advance();
await finishFrames(app);
document.body.dataset.ready = JSON.stringify(Object.fromEntries(app.profiler.counters));`;

test("webpack builds the README's example, for development too", { timeout: TIMEOUT_MS }, async () => {
  const code = README_EXAMPLE.replace(')!;', ');').replace('await app.run();', ONE_FRAME);
  const { count, workers, cliffTriangles } = await play({ ...WEBPACK, mode: 'development' }, code);
  expect(Math.min(workers, cliffTriangles)).toBeGreaterThan(0);
  expect(count([0, 0, 1, 0.3], isSky), 'sky').toBeGreaterThan(500);
  expect(
    count([0, 0.6, 1, 1], ([red, , blue]) => red > blue + 10),
    'land',
  ).toBeGreaterThan(500);
});
