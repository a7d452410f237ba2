import { expect, test } from 'vitest';
import { meshFromArrays } from '../../../assets/geometry/mesh-from-arrays.js';
import { boxMesh, capsuleMesh, cylinderMesh, planeMesh, sphereMesh } from '../../../assets/geometry/shapes.js';
import { dot, facetsOf, surfaceOf, volumeOf } from '../../support/geometry.js';

const { PI } = Math;
const round = { radius: 2, height: 7, segments: 64 };

test.each([
  ['box', boxMesh({ size: [2, 3, 4] }), 24, 52],
  ['plane', planeMesh({ size: [2, 5] }), 0, 10],
  ['sphere', sphereMesh(round), (32 / 3) * PI, 16 * PI],
  ['cylinder', cylinderMesh(round), 28 * PI, 36 * PI],
  ['capsule', capsuleMesh(round), (12 + 32 / 3) * PI, 28 * PI],
])('a %s has its volume and area, and normals on the side that it faces', (_, mesh, volume, surface) => {
  expect(Math.abs(volumeOf(mesh) - volume)).toBeLessThanOrEqual(0.005 * volume);
  expect(surfaceOf(mesh) / surface).toBeCloseTo(1, 2);
  const cosines = facetsOf(mesh).flatMap(({ area, normals }) => normals.map((n) => dot(n, area) / Math.hypot(...area)));
  expect(Math.min(...cosines)).toBeGreaterThan(0.99);
  expect([Math.min(...mesh.uvs), Math.max(...mesh.uvs)]).toEqual([0, 1]);
});

test('a shape that cannot exist is refused', () => {
  expect(() => boxMesh({ size: [1, 0, 1] })).toThrow('above 0');
  expect(() => boxMesh({ size: 2 })).toThrow('must be 3 finite numbers above 0, not 2');
  expect(() => sphereMesh({ segments: 2 })).toThrow('segments');
  expect(() => capsuleMesh({ radius: 2, height: 1 })).toThrow('twice its radius');
});

const roof = { positions: [0, 1, 0, 0, 1, 1, 1, 0, 0, -1, 0, 0], indices: [0, 1, 2, 1, 0, 3] };

test('missing normals are smooth over shared vertices, or flat on request', () => {
  expect([...meshFromArrays(roof).normals.subarray(0, 3)]).toEqual([0, 1, 0]);
  const slopes = facetsOf(meshFromArrays(roof, { flat: true })).map(({ normals }) => normals[0][0]);
  expect(slopes).toEqual([expect.closeTo(Math.SQRT1_2), expect.closeTo(-Math.SQRT1_2)]);
});

test.each([
  [{ positions: [0, 0, 0, 1] }, 'not 3 a vertex'],
  [{ ...roof, indices: [0, 1] }, 'not 3 a triangle'],
  [{ ...roof, indices: [0, 1, 4] }, 'vertex 4'],
  [{ ...roof, indices: [0, 1, -1] }, 'vertex -1'],
  [{ ...roof, uvs: [0, 0] }, 'uvs hold 2 numbers'],
  [{ ...roof, positions: roof.positions.with(7, Number.NaN) }, 'NaN at vertex 2'],
])('arrays that are no mesh are refused with the cause (%#)', (arrays, cause) => {
  expect(() => meshFromArrays(arrays)).toThrow(cause);
});
