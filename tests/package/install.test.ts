import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { openWhenReady, screenshot, startServer } from '../support/browser.js';
import { ROOT, run, scratchFolder } from '../support/cli.js';

const TIMEOUT_MS = 900_000;
const VITE = 'node_modules/vite/bin/vite.js';
/** A user's shell has none of the variables that npm and Vitest set for this process. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST|NODE_ENV$|NODE_PATH$)/.test(name)),
  ),
  NO_COLOR: '1',
};

async function succeed(cwd, program, ...args) {
  const { status, stdout, stderr } = await run(program, args, { cwd, env });
  expect(status, `${program} ${args.join(' ')}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

const npm = (cwd, ...args) =>
  process.env.npm_execpath
    ? succeed(cwd, process.execPath, process.env.npm_execpath, ...args)
    : succeed(cwd, 'npm', ...args);

/** A repository that holds the working tree as it is now, without anything built or installed. */
async function freshRepository() {
  const folder = scratchFolder();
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

async function packedTarball() {
  const folder = await freshRepository();
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const name = (await npm(folder, 'pack', '--silent')).trim().split('\n').at(-1);
  return join(folder, name);
}

async function installGame(specifier) {
  const game = join(scratchFolder(), 'my game');
  mkdirSync(game);
  cpSync(join(ROOT, 'tests/package/game'), game, { recursive: true });
  writeFileSync(join(game, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  await npm(game, 'install', '--prefer-offline', specifier, 'vite@8');
  return game;
}

async function expectProfiled(game) {
  const args = ['profile', 'scene.js', '--frames', 3, '--warm-up', 0, '--size', '96x54', '--json'];
  const report = JSON.parse(await npm(game, 'exec', '--no', '--', 'scarp', ...args));
  expect(report.adapter).not.toBeNull();
  expect(report.passes.length).toBeGreaterThan(0);
  for (const name of ['chunksLoaded', 'cliffTriangles', 'rockInstances', 'pathsSolved', 'drawCalls']) {
    expect(report.counters[name], name).toBeGreaterThan(0);
  }
}

async function expectDrawn(game, ...viteArgs) {
  const url = await startServer([VITE, ...viteArgs, '--host', '127.0.0.1', '--port', 0], { cwd: game, env });
  const { page, problems } = await openWhenReady(url, { width: 240, height: 135 });
  const counters = JSON.parse(await page.getAttribute('body', 'data-ready'));
  expect(Math.min(counters.cliffTriangles, counters.rockInstances, counters.pathsSolved)).toBeGreaterThan(0);
  const picture = await screenshot(page);
  const [skyRed, , skyBlue] = picture.mean([0, 0, 1, 0.1]);
  const [floorRed, floorGreen] = picture.mean([0, 0.9, 1, 1]);
  expect(skyBlue).toBeGreaterThan(skyRed + 30);
  expect(floorRed).toBeGreaterThan(floorGreen + 50);
  expect(problems).toEqual([]);
}

test('from a tarball, the package profiles in Node and draws in a built Vite app', {
  timeout: TIMEOUT_MS,
}, async () => {
  const game = await installGame(await packedTarball());
  await expectProfiled(game);
  await succeed(game, process.execPath, VITE, 'build');
  await expectDrawn(game, 'preview');
});

test("from a git URL, the package profiles in Node and draws under Vite's dev server", {
  timeout: TIMEOUT_MS,
}, async () => {
  const game = await installGame(`git+${pathToFileURL(await freshRepository())}`);
  await expectProfiled(game);
  await expectDrawn(game, 'dev');
});
