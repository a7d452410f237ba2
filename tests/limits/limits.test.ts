import { readFileSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import jpeg from 'jpeg-js';
import { expect, test } from 'vitest';
import { gltf, hdr, png, saved } from '../assets/formats/files.js';
import { ROOT, runUnder } from '../support/cli.js';

/** The kernel ends a process that takes more memory, in kibibytes, or more of the processor, in seconds. */
const CAPS = ['-d 1048576', '-t 120'];

const REFUSALS = {
  'heightmap side': 'limit.*16385 a side',
  'image side': 'limit.*16385 a side',
  'sky side': 'limit.*16385 a side',
  'file size': 'bad-input.*under 2 GiB',
  'JPEG pixels': 'limit.*68 million pixels',
  'OBJ bytes': 'limit.*134217728 bytes',
  'OBJ lines': 'limit.*6000000 lines',
  'OBJ triangles': 'limit.*1500000 triangles',
  'OBJ concave corners': 'limit.*1024 corners',
  'glTF bytes': 'limit.*1073741824 bytes',
  'morphed vertices': 'limit.*10000000 vertices',
  'copied vertices': 'limit.*30000000 vertices',
  'grid map side': 'limit.*8192 a side',
  'scenario characters': 'limit.*134217728 characters',
  'scenario lines': 'limit.*1000000 lines',
  'generated side': 'limit.*16385 samples',
  'generated extent': 'limit.*65536 m',
  'baked side': 'limit.*16385 samples',
  'tileset side': 'limit.*16385 a side',
  'tileset depth': 'bad-input.*the grid has no place',
  'exported terrain': 'limit.*too large for one glb',
  'cliff triangles': 'limit.*the limit is 20 million',
  'shape segments': 'bad-usage.*1024',
  'navigation grid': 'limit.*8192',
  'agent radius': 'bad-usage.*50',
  'picture side': 'bad-usage.*8192',
  'surface parameters': 'limit.*32 parameters',
  'mesh bytes': 'limit.*268435456',
  instances: 'limit.*2396745 instances',
  entities: 'limit.*2000000 entities',
};

function jpegClaiming(side) {
  const { data } = jpeg.encode({ width: 1, height: 1, data: Buffer.alloc(4) });
  const frame = data.indexOf('ffc0', 0, 'hex');
  for (const at of [5, 7]) data.writeUInt16BE(side, frame + at);
  return data;
}

function starOf(corners) {
  const numbers = Array.from({ length: corners }, (_, at) => at + 1);
  const place = (at) => [Math.cos, Math.sin].map((wave) => (1 + (at % 2)) * wave((2 * Math.PI * at) / corners));
  return `${numbers.map((at) => `v ${place(at).join(' ')} 0\n`).join('')}f ${numbers.join(' ')}`;
}

/** An accessor without a view is all zeros, so a short file can ask for any amount. */
const zeros = (count, json) =>
  JSON.stringify(gltf({ accessors: [{ count, type: 'VEC3', componentType: 5126 }], ...json }));

function excessiveFiles() {
  const tileset = readFileSync(join(ROOT, 'tests/fixtures/world-v1/tileset.json'), 'utf8');
  const { root, ...rest } = JSON.parse(tileset);
  const opening = `${JSON.stringify(root.children[0]).slice(0, -1)},"children":[`;
  const copies = Array(1001).fill({ mesh: 0 });
  const targets = Array(334).fill({ POSITION: 0 });
  const folder = dirname(
    saved({
      'wide.asc': 'ncols 16386 nrows 16386 0',
      'wide.png': png({ rows: [[0]], size: [16_386, 16_386] }),
      'wide.hdr': hdr('', '-Y 16386 +X 16386'),
      'wide.jpg': jpegClaiming(8300),
      'wide.json': tileset.replace('"width":41', '"width":16386'),
      'deep.json': `${JSON.stringify(rest).slice(0, -1)},"root":${opening.repeat(20_000)}${']}'.repeat(20_000)}}`,
      'long.glb': '',
      'long.obj': 'v 0 0 0',
      'lines.obj': '\n'.repeat(6_000_001),
      'triangles.obj': `v 0 0 0\nf${' 1'.repeat(1_500_003)}`,
      'star.obj': starOf(1026),
      'long.gltf': zeros(9e7),
      'morphs.gltf': zeros(30_000, { meshes: [{ primitives: [{ attributes: { POSITION: 0 }, targets }] }] }),
      'copies.gltf': zeros(30_000, { nodes: copies, scenes: [{ nodes: [...copies.keys()] }] }),
    }),
  );
  truncateSync(join(folder, 'long.glb'), 2 ** 31);
  truncateSync(join(folder, 'long.obj'), 2 ** 27 + 1);
  return folder;
}

test('each limit is refused by name, within a gibibyte of memory', async () => {
  const script = join(ROOT, 'tests/limits/exceed.mjs');
  const { status, stdout, stderr } = await runUnder(CAPS, ['--expose-gc', script, excessiveFiles()]);
  expect(status, stderr).toBe(0);
  const expected = Object.entries(REFUSALS).map(([name, form]) => [name, expect.stringMatching(`^ScarpError ${form}`)]);
  expect(JSON.parse(stdout)).toEqual(Object.fromEntries(expected));
});
