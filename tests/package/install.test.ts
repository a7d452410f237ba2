import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openWhenReady, screenshot, startServer } from '../support/browser.js';
import { ROOT, scratchFolder } from '../support/cli.js';
import { env, npm, succeed } from './shell.js';

const TIMEOUT_MS = 900_000;
const VITE = 'node_modules/vite/bin/vite.js';

/** A repository that holds the working tree as it is now, without anything built or installed. */
async function freshRepository(folder) {
  const files = await succeed(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0'))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  await succeed(folder, 'git', 'init');
  await succeed(folder, 'git', 'add', '.');
  await succeed(
    folder,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-m',
    'test',
  );
  return folder;
}

async function expectProfiled(game) {
  const scene = join(game, 'scene.js');
  cpSync(join(ROOT, 'tests/package/game/scene.js'), scene);
  const args = ['profile', scene, '--frames', 3, '--warm-up', 0, '--size', '96x54', '--json'];
  const report = JSON.parse(await npm(game, 'exec', '--no', '--', 'scarp', ...args));
  expect(report.adapter).not.toBeNull();
  expect(report.passes.length).toBeGreaterThan(0);
  for (const name of ['chunksLoaded', 'cliffTriangles', 'rockInstances', 'pathsSolved', 'drawCalls']) {
    expect(report.counters[name], name).toBeGreaterThan(0);
  }
}

async function openWithVite(game, ...viteArgs) {
  const url = await startServer([VITE, ...viteArgs, '--host', '127.0.0.1', '--port', 0], { cwd: game, env });
  return { url, ...(await openWhenReady(url, { width: 160, height: 90 })) };
}

/** Writes the tutorial's files into a project in their order, and checks the types whenever `game.ts` takes them up. */
async function followTutorial(game) {
  const tutorial = readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8');
  const blocks = [...tutorial.matchAll(/```ts\n(?:\/\/ (src\/\S+)\n)?(.*?)```/gs)];
  expect(blocks.at(-1)[1]).toBe('src/game.ts');
  for (const [, file, code] of blocks) {
    writeFileSync(join(game, file), code);
    if (file === 'src/game.ts') await succeed(game, process.execPath, 'node_modules/typescript/bin/tsc');
  }
}

// Both tests start from one install from git, since that builds the whole package.
const fromGit = join(mkdtempSync(join(tmpdir(), 'scarp-test-')), 'my game');
afterAll(() => rmSync(dirname(fromGit), { recursive: true, force: true }));
beforeAll(async () => {
  cpSync(join(ROOT, 'tests/package/game'), fromGit, { recursive: true });
  writeFileSync(join(fromGit, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  const repository = await freshRepository(join(dirname(fromGit), 'scarp'));
  await npm(fromGit, 'install', `git+${pathToFileURL(repository)}`, 'vite@8');
}, TIMEOUT_MS);

test("from a git URL, the package profiles in Node and draws under Vite's dev server", {
  timeout: TIMEOUT_MS,
}, async () => {
  await expectProfiled(fromGit);
  const { page, problems } = await openWithVite(fromGit, 'dev');
  const counters = JSON.parse(await page.getAttribute('body', 'data-ready'));
  expect(Math.min(counters.cliffTriangles, counters.rockInstances, counters.pathsSolved)).toBeGreaterThan(0);
  const picture = await screenshot(page);
  const [skyRed, , skyBlue] = picture.mean([0, 0, 1, 0.1]);
  const [floorRed, floorGreen] = picture.mean([0, 0.9, 1, 1]);
  expect(skyBlue).toBeGreaterThan(skyRed + 30);
  expect(floorRed).toBeGreaterThan(floorGreen + 50);
  expect(problems).toEqual([]);
});

test('a created project installs its tarball and profiles, and with the tutorial done, its build plays from a sub-path', {
  timeout: TIMEOUT_MS,
}, async () => {
  const game = join(scratchFolder(), 'my game');
  await npm(fromGit, 'exec', '--no', '--', 'scarp', 'create', game);
  await npm(game, 'install');
  await expectProfiled(game);
  await npm(game, 'run', 'build');

  await followTutorial(game);
  // The test steps the frames itself, since a software adapter would otherwise draw without a break.
  const main = join(game, 'src/main.ts');
  writeFileSync(
    main,
    readFileSync(main, 'utf8').replace('await app.run()', 'Object.assign(window, { app, RenderSettings })'),
  );
  await npm(game, 'run', 'build');
  const { url, page, problems } = await openWithVite(game, 'preview', '--base', '/games/mine/');
  expect(url).toMatch(/\/games\/mine\/$/);
  await page.evaluate('app.advance()');
  expect(await page.textContent('#status')).toBe('0 of 5 beacons');
  await page.addStyleTag({ content: 'body > :not(canvas) { display: none }' });
  const picture = await screenshot(page);
  const count = (box, wanted) => picture.pixelsIn(box).filter(wanted).length;
  expect(
    count([0, 0, 1, 0.3], ([red, , blue]) => blue > red + 30),
    'sky',
  ).toBeGreaterThan(100);
  expect(
    count([0, 0, 1, 0.5], ([red, , blue]) => red > blue + 30),
    'cliffs',
  ).toBeGreaterThan(1000);
  expect(
    count([0.45, 0.45, 0.55, 0.7], ([, green, blue]) => green > blue + 60),
    'the yellow coat',
  ).toBeGreaterThan(5);

  // The hunters find their way in a worker. The frames of their walk need not be drawn.
  await page.evaluate(`(async () => {
    app.world.resource(RenderSettings).draw = 'none';
    for (let frame = 0; frame < 1000 && !app.paused; frame++) await app.advance(0.08);
  })()`);
  expect(await page.textContent('#status')).toMatch(/^Caught/);
  expect(problems).toEqual([]);
});
