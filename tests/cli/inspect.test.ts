import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { bytesOf, hdr, png, saved, savedGltf } from '../assets/formats/files.js';
import { scarp } from '../support/cli.js';
import { puppetGltf } from '../systems/animation/puppet.js';

const savedMap = () => saved({ 'höhe 1.r16': bytesOf(new Uint16Array([0, 13107, 65535, 1, 2, 3])) });

test('a heightmap is reported at the scale that its flags give', async () => {
  const flags = ['--raw-size', '3x2', '--cell-size', '2,4', '--height-range', '-10,40'];
  const { status, stdout, stderr } = await scarp('inspect', savedMap(), ...flags, '--json');
  expect([status, stderr]).toEqual([0, '']);
  expect(JSON.parse(stdout)).toMatchObject({ width: 3, height: 2, cellSize: [2, 4], min: -10, max: 40, voids: 0 });
});

test('the defaults that were used go to standard error, and leave the JSON whole', async () => {
  const { stdout, stderr } = await scarp('inspect', savedMap(), '--raw-size', '3x2', '--json');
  expect(JSON.parse(stdout).cellSize).toEqual([1, 1]);
  expect(stderr).toMatch(/default of 1 m.*give --cell-size\.\n.*default of 0,0.5 m.*give --height-range\./);
});

test('codes count as heights in the unit that a flag gives', async () => {
  const { stdout } = await scarp('inspect', savedMap(), '--raw-size', '3x2', '--height-unit', 'cm', '--json');
  expect(JSON.parse(stdout).max).toBeCloseTo(655.35);
});

test('advice names the flag and its value', async () => {
  const colours = saved({ 'a.png': png({ colorType: 2, rows: Array(2).fill([1, 150, 136, 1, 150, 136]) }) });
  expect((await scarp('inspect', colours)).stderr).toContain('give --encoding terrain-rgb.');
});

test('a model and a sky are described', async () => {
  const { stdout } = await scarp('inspect', savedGltf(puppetGltf()));
  expect(stdout).toMatch(/triangles +12\n.*clips +"lean" \(1 s\), "1" \(1 s\)\nsize +1 × 1 × 1 m/s);
  expect((await scarp('inspect', saved({ 'a.hdr': hdr() }))).stdout).toMatch(/pixels +8 × 2\nradiance +0 to 8/);
});

test.each([
  [[], /höhe 1\.r16: .*not a square.*give --raw-size/],
  [['--height-range', '5,1'], /lower height first/],
])('bad input ends with status 2 and a message without a stack (%#)', async (flags, message) => {
  const { status, stdout, stderr } = await scarp('inspect', savedMap(), ...flags);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('a folder of tiles is cropped, resampled and filled as one map', async () => {
  const tile = (west) => `ncols 3 nrows 3 xllcorner ${west} yllcorner 0 cellsize 10 5 5 5 5 5 5 5 5 5`;
  const folder = dirname(saved({ 'a.asc': tile(1000), 'b.asc': tile(1050) }));
  const flags = [folder, '--crop', '1,0,7,3', '--resample', '20', '--json'];
  const report = { width: 4, height: 2, cellSize: [20, 20], min: 5, max: 5 };
  expect(JSON.parse((await scarp('inspect', ...flags)).stdout)).toMatchObject({ ...report, voids: 2 });
  expect(JSON.parse((await scarp('inspect', '--fill-voids', ...flags)).stdout)).toMatchObject({ ...report, voids: 0 });
});
