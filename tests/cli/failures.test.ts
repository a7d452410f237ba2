import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { png, saved } from '../assets/formats/files.js';
import { CLI, ROOT, runUnder } from '../support/cli.js';

/** No file may grow past one block, so a write fails part way, as on a full disk. */
const FULL_DISK = ['-f 1'];
const SMALL = ['--size', '16x9', '--frames', '1'];

function workingFolder() {
  const folder = dirname(
    saved({
      'a.obj': 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n',
      'a.map': 'type octile\nheight 1\nwidth 2\nmap\n..\n',
      'a.png': png({
        rows: Array.from({ length: 24 }, (_, z) => Array.from({ length: 24 }, (_, x) => (x * x * z) % 251)),
      }),
      ...Object.fromEntries(
        ['glb', 'png', 'pfm', 'json'].map((extension) => [`old.${extension}`, 'an earlier result']),
      ),
    }),
  );
  cpSync(join(ROOT, 'tests/fixtures/world-v1'), join(folder, 'world'), { recursive: true });
  return folder;
}

function contentsOf(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'base64')]));
}

test.each([
  ['cliff', 'a.obj', '--method', 'strata', '--out', 'old.glb'],
  ['path', 'a.map', '--from', '0,0', '--to', '1,0', '--algorithm', 'jps', '--out', 'old.png'],
  ['profile', 'a.obj', ...SMALL, '--gpu', 'none', '--trace', 'old.json'],
  ['bake', 'a.png', '--style', 'none', '--workers', '1', '--out', 'world'],
  ['create', 'game'],
])('when the disk fills, %s fails by name and leaves every file as it was', async (...args) => {
  const cwd = workingFolder();
  const before = contentsOf(cwd);
  const { status, stderr } = await runUnder(FULL_DISK, [CLI, ...args], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/could not be \w+ \(EFBIG: file too large.*\)\.\n$/)]);
  expect(contentsOf(cwd)).toEqual(before);
});

test.each([
  ['render', 'a.png', '--out', 'a.png'],
  ['profile', 'a.obj', '--baseline', 'old.json', '--trace', './old.json'],
])('%s does not write over its own input', async (...args) => {
  const { status, stderr } = await runUnder([], [CLI, ...args], { cwd: workingFolder() });
  expect([status, stderr]).toEqual([2, expect.stringContaining('also an input')]);
});

// A software driver keeps its memory in files, so it cannot run on the full disk. The other commands write as this one does.
test('a render that fails once it has begun leaves the earlier picture', async () => {
  const cwd = workingFolder();
  const before = contentsOf(cwd);
  const args = ['render', 'a.obj', ...SMALL, '--quality', 'low', '--sky', 'missing.hdr', '--out', 'old.pfm'];
  const { status, stderr } = await runUnder([], [CLI, ...args], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('missing.hdr')]);
  expect(contentsOf(cwd)).toEqual(before);
});
