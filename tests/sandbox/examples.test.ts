import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { CLI, ROOT, run, scratchFolder } from '../support/cli.js';

const SOURCES = join(ROOT, 'sandbox/examples');
const NAMES = readdirSync(SOURCES).flatMap((file) => /^(.*)\.ts$/.exec(file)?.[1] ?? []);

test.each(NAMES)("the example %s says what it shows, and is drawn from a copy in a user's project", async (name) => {
  expect(readFileSync(join(SOURCES, `${name}.ts`), 'utf8')).toMatch(/^\/\/ \w/);
  const cwd = scratchFolder();
  cpSync(join(ROOT, 'dist/sandbox/examples'), join(cwd, 'examples'), { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/scarp'), 'junction');
  const flags = ['--out', 'shot.png', '--size', '96x54', '--quality', 'low', '--frames', 4];
  expect(await run(process.execPath, [CLI, 'render', `examples/${name}.js`, ...flags], { cwd })).toMatchObject({
    status: 0,
    stderr: '',
  });
  // A sky and a floor alone have an edge only along the horizon, and none across the picture.
  const { data, channels } = decode(readFileSync(join(cwd, 'shot.png')));
  const edges = data.filter((value, at) => (at / channels) % 96 >= 1 && Math.abs(value - data[at - channels]) > 16);
  expect(edges.length).toBeGreaterThan(100);
});
