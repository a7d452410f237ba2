import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { CLI, ROOT, run, scarp, scratchFolder } from '../support/cli.js';

test('an empty folder with an odd name gets a project that holds this very build, and the bitecs notice', async () => {
  const folder = join(scratchFolder(), `Zoë's $(game) & <co> 2`);
  mkdirSync(folder);
  expect((await run(process.execPath, [CLI, 'create', '.'], { cwd: folder })).status).toBe(0);
  const { name, dependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  expect(name).toMatch(/^[a-z\d-]+$/);
  const packed = gunzipSync(readFileSync(join(folder, dependencies.scarp.replace('file:', ''))));
  expect(packed.includes(readFileSync(join(ROOT, 'dist/index.js')))).toBe(true);
  expect(readFileSync(join(folder, 'public/credits.txt'), 'utf8')).toMatch(/bitecs.*Mozilla Public License 2\.0/);
  expect(existsSync(join(folder, '.gitignore'))).toBe(true);
});

test.each([
  ['a folder that is not empty', '', 'not empty'],
  ['a name that Vite would take for a URL', 'c# game', 'Vite cannot build'],
  ['a file', 'notes.txt', 'cannot be used as a folder'],
  ['a path through a file', 'notes.txt/game', 'cannot be used as a folder'],
])('%s is refused, and left as it was', async (_, path, cause) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'notes.txt'), 'mine');
  expect(await scarp('create', join(folder, path))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
  expect([readdirSync(folder), readFileSync(join(folder, 'notes.txt'), 'utf8')]).toEqual([['notes.txt'], 'mine']);
});

test('a failure half way, as when npm is missing, leaves nothing behind', async () => {
  const folder = scratchFolder();
  const env = { ...process.env, PATH: folder, TMPDIR: folder };
  const { status, stderr } = await run(process.execPath, [CLI, 'create', join(folder, 'deep/game')], { env });
  expect([status, readdirSync(folder)]).toEqual([1, []]);
  expect(stderr).toMatch(/could not be made.*npm/);
});
