import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { decodeRadiance, inspectFile, readHeightmap } from 'scarp/formats';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/cli.js';
import { damageTo, fuzz } from '../../support/fuzz.js';

const locate = (name) => new URL(`../../fixtures/exr/${name}.exr`, import.meta.url);
const exr = (name) => readFileSync(locate(name));
const heightsOf = async (name) => (await readHeightmap(exr(name), { name, cellSize: 1 })).heights;
/** As make.py has it. */
const SLOPE = Array.from({ length: 21 * 35 }, (_, at) => 2 + (at % 21) / 8 + Math.floor(at / 21) / 4);
const LOSSLESS = ['none', 'rle', 'zips', 'zip', 'piz', 'pxr24', 'tiled', 'parts'];
const LOSSY = ['b44', 'b44a', 'dwaa', 'dwab'];
const COLOURS = SLOPE.flatMap((value) => [value, 2 * value, 1]);

test.each([
  ['a sky', 'decodeRadiance(bytes)', 'none'],
  ['heights', "readHeightmap(bytes, { name: 'a.exr' })", 'grey'],
])('a program that reads %s starts a worker for it, and then ends', (_, call, name) => {
  const program = `
    import { readFileSync } from 'node:fs';
    import { decodeRadiance, readHeightmap } from 'scarp/formats';
    let workers = 0;
    process.on('worker', () => workers++);
    const bytes = Buffer.concat([readFileSync(new URL('${locate(name)}')), Buffer.alloc(4096)]);
    const { width } = await ${call};
    console.log(JSON.stringify({ width, workers }));`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', program], { cwd: ROOT });
  expect(JSON.parse(output)).toEqual({ width: 21, workers: 1 });
});

test.each(LOSSLESS)('the sky %s.exr, of halves and floats, is read exactly', async (name) => {
  const { width, height, data } = await decodeRadiance(exr(name));
  expect([width, height, [...data]]).toEqual([21, 35, COLOURS]);
});

test.each(LOSSY)('the sky %s.exr is read to within what its compression loses', async (name) => {
  const { data } = await decodeRadiance(exr(name));
  expect(Math.max(...COLOURS.map((value, at) => Math.abs(data[at] / value - 1)))).toBeLessThan(0.03);
});

test.each(['grey', 'red', 'single', 'layered'])('%s.exr holds heights', async (name) => {
  expect([...(await heightsOf(name))]).toEqual(SLOPE);
  expect(await inspectFile(locate(name))).toMatchObject({ kind: 'heightmap', min: 2, max: 13 });
});

test('heights may be negative, and are void where alpha is 0', async () => {
  expect([...(await heightsOf('masked'))]).toEqual(SLOPE.map((value, at) => (at % 21 ? -value : Number.NaN)));
});

test('an EXR in colour is a sky, and no heightmap', async () => {
  expect(await inspectFile(locate('piz'))).toMatchObject({ kind: 'sky', width: 21, min: 1, max: 26 });
  await expect(heightsOf('piz')).rejects.toThrow(/^piz: this EXR is in colour/);
});

test('what cannot be read is refused with its cause', async () => {
  await expect(heightsOf('ambiguous')).rejects.toThrow(/channels are "U, V"/);
  await expect(decodeRadiance(Buffer.from('hello'), 'a.exr')).rejects.toThrow(/named .exr, but holds something else/);
  const huge = Buffer.from(exr('zip'));
  huge.writeInt32LE(2 ** 30, huge.indexOf('box2i') + 18);
  await expect(decodeRadiance(huge)).rejects.toMatchObject({ code: 'limit' });
});

test('a file cut off anywhere is refused as such', async () => {
  const whole = exr('piz');
  for (let length = 4; length < whole.length; length += 13) {
    await expect(decodeRadiance(whole.subarray(0, length), 'a.exr')).rejects.toThrow(/^a.exr: .*cut off/);
  }
});

test.each([...LOSSLESS, ...LOSSY])('a damaged %s.exr gives finite radiance or a refusal', (name) =>
  fuzz(damageTo(exr(name)), async (bytes) => {
    const { width, height, data } = await decodeRadiance(bytes);
    expect(data.length).toBe(3 * width * height);
    expect(data.every((value) => value >= 0 && value < Infinity)).toBe(true);
  }),
);
