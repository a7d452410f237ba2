import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { scarp, scratchFolder } from '../support/cli.js';

function files() {
  const folder = scratchFolder();
  const [map, scen, out] = ['a.map', 'a.scen', 'a.png'].map((name) => join(folder, name));
  writeFileSync(map, 'type octile\nheight 3\nwidth 6\nmap\n....@.\n.@@.@.\n..@.@.\n');
  const queries = ['1 2 3 2 8', '0 0 5 0 0', '1 1 0 0 0', '0 0 1 1 0'];
  writeFileSync(scen, `version 1\n${queries.map((query) => `0 a.map 6 3 ${query}\n`).join('')}`);
  return { map, scen, out };
}

test('a scenario gives a named outcome and the turns for each query', async () => {
  const { map, scen } = files();
  const { prepareMs, searchMs, paths } = JSON.parse(
    (await scarp('path', map, '--scen', scen, '--repeat', 2, '--json')).stdout,
  );
  expect(Math.min(prepareMs, searchMs)).toBeGreaterThan(0);
  expect(paths.map(({ status }) => status)).toEqual(['found', 'unreachable', 'blocked-start', 'blocked-goal']);
  expect([paths[0].length, paths[0].points.join(' ')]).toEqual([8, '1,2 0,2 0,0 3,0 3,2']);
});

test('a picture shows A* beside JPS, and A* has visited more', async () => {
  const { map, out } = files();
  const { stdout } = await scarp('path', map, '--from', '1,2', '--to', '3,2', '--out', out);
  expect(stdout).toMatch(/found: length 8.000.*A\*: 9 nodes, [\d.]+ ms\nJPS: \d nodes/s);
  const { width, data } = decode(readFileSync(out));
  const greys = [0, 0];
  for (let pixel = 0; 4 * pixel < data.length; pixel++)
    greys[+(pixel % width > width / 2)] += +(data[4 * pixel] === 150);
  expect(greys[0]).toBeGreaterThan(greys[1]);
  expect(greys[1]).toBeGreaterThan(0);
});

test.each([
  [['--from', '0,0'], /both --from X,Y and --to X,Y/],
  [['--from', '0,0', '--to', '9,0'], /The goal 9,0 is not on the 6×3 grid/],
  [['--scen', 'missing.scen'], /missing.scen: there is no such file/],
])('%j is bad usage', async (flags, message) => {
  expect(await scarp('path', files().map, ...flags)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
