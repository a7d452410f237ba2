import fc from 'fast-check';
import { inspectFile, loadMeshes } from 'scarp/formats';
import { loadModel } from 'scarp/models';
import { expect, test } from 'vitest';
import { facetsOf, surfaceOf, volumeOf } from '../../support/geometry.js';
import { png, saved } from './files.js';

const meshOf = async (text) => (await loadMeshes(saved({ 'a.obj': text })))[0].mesh;

const CORNERS = 'v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 0 0 2\nv 2 0 2\nv 2 2 2\nv 0 2 2\n';
const QUADS = 'f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n';
const CUBE = CORNERS + QUADS;
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';

test.each([
  ['with CRLF and a byte-order mark', `\ufeff${CUBE.replaceAll('\n', '\r\n')}`],
  ['with tabs, blank lines and comments', `# cube\n${CUBE.replaceAll(' ', '\t').replaceAll('\n', ' # end\n\n ')}`],
  ['with exponents', CORNERS.replaceAll('2', '0.2E+1') + QUADS],
  ['with negative indices', CORNERS + QUADS.replace(/\d/g, (index) => index - 9)],
  ['with continued lines', CUBE.replace('f 4 3', 'f 4 \\\n3')],
  ['with its faces first', QUADS + CORNERS],
  ['with weights and lines', `${CORNERS.replaceAll('\n', ' 1\n')}${QUADS}l 1 2`],
])('a cube of quads saved %s gives the same mesh', async (_, text) => {
  const mesh = await meshOf(text);
  expect(mesh).toEqual(await meshOf(CUBE));
  expect([volumeOf(mesh), surfaceOf(mesh)]).toEqual([expect.closeTo(8), 24]);
});

test.each([
  ['nothing', CUBE, 24],
  ['s off', `s off\n${CUBE}`, 24],
  ['one group', `s 1\n${CUBE}`, 8],
  ['two groups', `s 1\n${CUBE.replace('f 5', 's 2\nf 5')}`, 12],
  ['nothing, of a gentle fold', `${TRIANGLE}v 1 1 0.1\nf 1 2 3\nf 2 4 3`, 4],
])('vertices are split at the hard edges of a file that says %s', async (_, text, vertices) => {
  expect((await meshOf(text)).positions.length / 3).toBe(vertices);
});

test("the file's normals, UVs and colours are kept, with v counted from the top", async () => {
  const mesh = await meshOf('v 0 0 0 1 0.5 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25\nvn 0 3 4\nf 1/1/1 2/1/1 3//-1');
  expect([...mesh.normals.subarray(6)]).toEqual([0, 0.6, 0.8].map(Math.fround));
  expect([...mesh.uvs.subarray(0, 2)]).toEqual([0.5, 0.75]);
  expect([...mesh.colors.subarray(0, 8)]).toEqual([1, expect.closeTo(0.214), 0, 1, 1, 1, 1, 1]);
});

test('a concave polygon is covered exactly once', async () => {
  const radii = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 4, maxLength: 24 });
  const property = fc.asyncProperty(radii, async (star) => {
    const turn = (2 * Math.PI) / star.length;
    const points = star.map((radius, at) => `v ${radius * Math.sin(at * turn)} 0 ${radius * Math.cos(at * turn)}\n`);
    const mesh = await meshOf(`${points.join('')}f ${star.map((_, at) => at + 1).join(' ')}`);
    const area = star.reduce((sum, radius, at) => sum + (radius * star.at(at - 1) * Math.sin(turn)) / 2, 0);
    expect(surfaceOf(mesh)).toBeCloseTo(area, 3);
    expect(Math.min(...facetsOf(mesh).map((facet) => facet.area[1]))).toBeGreaterThan(-1e-5);
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

test('a survey in map coordinates keeps its millimetres', async () => {
  const path = saved({ 'a.obj': 'v 500000.001 0 5000000\nv 500001 0 5000000\nv 500000 1 5000000\nf 1 2 3' });
  const [{ position, parts }] = (await loadModel(path)).nodes;
  expect(position[0] + parts[0].mesh.positions[0]).toBeCloseTo(500000.001, 4);
});

test('objects and materials become parts, with the colours and textures of the .mtl', async () => {
  const path = saved({
    'a.obj': `mtllib my rocks.mtl\n${TRIANGLE}o Left\nusemtl Red #1\nf 1 2 3\nusemtl Moss\nf 1 2 3\no Right\nf 1 2 3`,
    'my rocks.mtl':
      'newmtl Red #1\r\n\tKd 0.8 0.1 0\r\nNs 250\r\nd 0.5\r\nnewmtl Moss\r\nmap_Kd -s 1 1 1 -clamp off C:\\art\\moos grün.png',
    'moos grün.png': png({ rows: [[40]] }),
  });
  const [red, moss, right] = await loadMeshes(path);
  expect(red).toMatchObject({
    name: 'Left',
    material: { baseColor: [0.8, 0.1, 0, 0.5], roughness: 0.5, alphaMode: 'blend' },
  });
  expect([...moss.material.baseColorTexture.image.data]).toEqual([40, 40, 40, 255]);
  expect(right.name).toBe('Right');
  expect(right.material).toBe(moss.material);
  expect(await inspectFile(path)).toMatchObject({ nodes: 2, materials: 2, images: 1, triangles: 3 });
});

test('a missing library, material or texture costs a warning', async () => {
  const path = saved({
    'a.obj': `mtllib gone.mtl here.mtl\nusemtl A\n${CUBE}usemtl B\nf 1 2 3`,
    'here.mtl': 'newmtl A\nKd 0.5\nmap_Kd lost.png',
  });
  const warnings = [];
  const [{ material }] = await loadMeshes(path, { onWarning: (message) => warnings.push(message) });
  expect(material.baseColor).toEqual([0.5, 0.5, 0.5, 1]);
  expect(warnings).toEqual(['gone.mtl', 'material "B"', 'lost.png'].map((name) => expect.stringMatching(name)));
});

test.each([
  [CUBE.replace('v 2 0 0', 'v 2,5 0 0'), /a\.obj: line 2: "2,5" has a comma/],
  [CUBE.replace('v 2 0 0', 'v 2 0'), /line 2: "v" needs 3 numbers/],
  [CUBE.replace('v 2 0 0', 'v 1e99 0 0'), /line 2: "1e99"/],
  [`${TRIANGLE}f 1 2`, /line 4: a face needs 3 corners/],
  [`${TRIANGLE}f 0 1 2`, /line 4: there is no vertex 0/],
  [`${TRIANGLE}f 1 2 -4`, /line 4: there is no vertex -4/],
  [`${TRIANGLE}f 1 2 4`, /line 4: there is no vertex 4, only 3/],
  [`${TRIANGLE}f 1/1 2/1 3/1`, /line 4: there is no UV 1/],
  [`${TRIANGLE}f 1 2 x`, /line 4: "x" is not a corner/],
  [`${TRIANGLE}f ${'1 2 3 2 '.repeat(300)}`, /concave face may have 1024/],
  [`${TRIANGLE}f ${'1 2 3 '.repeat(500_001)}`, /may have 1500000 triangles/],
  [TRIANGLE, /no faces/],
])('a bad file is refused with its line and cause (%#)', async (text, cause) => {
  await expect(meshOf(text)).rejects.toThrow(cause);
});

test('lines in their usual form give the same mesh, or the same refusal, as with tabs between their words', async () => {
  const number = fc.oneof(
    fc
      .tuple(fc.double({ min: -999, max: 999, noNaN: true }), fc.nat(18))
      .map(([value, digits]) => value.toFixed(digits)),
    fc.constantFrom('.5', '-.5', '5.', '+2', '1e-3', '-', '1.2.3'),
  );
  const corner = fc.stringMatching(/^-?[1-3](\/(-?1)?(\/1)?)?$|^[-+/0-4]{1,4}$/);
  const lists = [fc.array(number, { minLength: 3, maxLength: 3 }), fc.array(corner, { minLength: 3, maxLength: 3 })];
  const outcomeOf = (text) => meshOf(text).catch(({ message }) => message.replace(/.*a\.obj/, ''));
  await fc.assert(
    fc.asyncProperty(...lists, async (numbers, corners) => {
      const text = `${TRIANGLE}v ${numbers.join(' ')}\nvt 0.5\nvn 0 1 1\nf 1 2 4\nf ${corners.join(' ')}`;
      expect(await outcomeOf(text)).toEqual(await outcomeOf(text.replaceAll(' ', '\t')));
    }),
    { seed: 1, numRuns: 200 },
  );
});
