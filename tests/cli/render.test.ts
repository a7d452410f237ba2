import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { CLI, run, scarp, scratchFolder } from '../support/cli.js';

/** A square that faces +Z, and the arguments that draw it small. */
function scene(name) {
  const folder = scratchFolder();
  const model = join(folder, 'square.obj');
  writeFileSync(model, 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n');
  const out = join(folder, name);
  return { out, args: ['render', model, '--out', out, '--size', '16x9', '--quality', 'low', '--sky', '0.25,0.5,4'] };
}

test('a .pfm holds linear radiance whatever the exposure, and --json gives the frame time', async () => {
  const { out, args } = scene('sky.pfm');
  const { status, stdout } = await scarp(...args, '--camera', '0,0,5,0,0,10', '--exposure', 8, '--frames', 5, '--json');
  expect(status).toBe(0);
  expect(JSON.parse(stdout).frameMs).toBeGreaterThan(0);
  const file = readFileSync(out);
  expect(file.toString('latin1')).toMatch(/^PF\n16 9\n/);
  expect([12, 8, 4].map((back) => file.readFloatLE(file.length - back))).toEqual([0.25, 0.5, 4]);
});

test('--view draws one layer to a .png, from where --camera says', async () => {
  const { out, args } = scene('normals.png');
  expect((await scarp(...args, '--camera', '0,0,3,0,0,0', '--view', 'normals', '--frames', 1)).status).toBe(0);
  const { width, height, channels, data } = decode(readFileSync(out));
  const pixel = (x, y) =>
    [...data.subarray(channels * (y * width + x)).slice(0, 3)].map((code) => Math.round(code / 127.5));
  expect([width, height, pixel(8, 4), pixel(0, 4)]).toEqual([16, 9, [1, 1, 2], [0, 0, 0]]);
});

test.each([
  ['--out', 'picture.jpg', '.png or .pfm'],
  ['--sky', '1,2', 'three numbers'],
  ['--sky', 'missing.hdr', 'missing.hdr: there is no such file'],
  ['--camera', '1,2,3,1,2,3', 'two different points'],
  ['--view', 'beauty', 'coverage'],
])('%s %s is refused with the fix, and nothing is written', async (flag, value, advice) => {
  const { out, args } = scene('never.png');
  const { status, stderr } = await scarp(...args, flag, value);
  expect([status, existsSync(out)]).toEqual([2, false]);
  expect(stderr).toContain(advice);
  expect(stderr).not.toMatch(/\.js:\d+/);
});

// Elsewhere, Dawn does not draw through Vulkan.
test.runIf(process.platform === 'linux')('with no driver, the message says what to install', async () => {
  const env = { ...process.env, VK_ICD_FILENAMES: join(scratchFolder(), 'none.json') };
  const { status, stderr } = await run(process.execPath, [CLI, ...scene('never.png').args], { env });
  expect(status).toBe(1);
  expect(stderr).toMatch(/No GPU was found.*apt-get install/);
});
