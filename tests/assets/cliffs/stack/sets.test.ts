import { quat, vec3 } from 'gl-matrix';
import { Triangle, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { builtInRocks, prepareRocks, STACK_STYLES } from '../../../../assets/cliffs/stack/index.js';
import { triangleCount } from '../../../../assets/geometry/mesh.js';
import { meshFromArrays } from '../../../../assets/geometry/mesh-from-arrays.js';
import { boxMesh, planeMesh, sphereMesh } from '../../../../assets/geometry/shapes.js';

function trianglesOf({ positions, indices }) {
  return Array.from(
    { length: indices.length / 3 },
    (_, index) =>
      new Triangle(...[0, 1, 2].map((corner) => new Vector3().fromArray(positions, 3 * indices[3 * index + corner]))),
  );
}

function distanceTo(triangles, point) {
  return Math.min(...triangles.map((triangle) => triangle.closestPointToPoint(point, new Vector3()).distanceTo(point)));
}

function mapPoints(values, change) {
  return Float32Array.from({ length: values.length }, (_, at) => change(values.subarray(at - (at % 3)))[at % 3]);
}

describe.each(Object.keys(STACK_STYLES))('the %s set', (name) => {
  const { shapes } = builtInRocks(name);

  test('goes from under a hundred triangles to a dozen, with growing errors', () => {
    for (const { levels } of shapes) {
      const counts = levels.map(({ mesh }) => triangleCount(mesh));
      const errors = levels.map(({ error }) => error);
      expect(counts[0]).toBeLessThan(100);
      expect(counts.at(-1)).toBeLessThanOrEqual(12);
      expect(counts).toEqual(counts.toSorted((a, b) => b - a));
      expect(errors).toEqual(errors.toSorted((a, b) => a - b));
    }
  });

  test('is closed, and faces outward', () => {
    for (const { mesh } of shapes.flatMap(({ levels }) => levels)) {
      const triangles = trianglesOf(mesh);
      const flux = new Vector3();
      let volume = 0;
      for (const [index, triangle] of triangles.entries()) {
        const normal = triangle.getNormal(new Vector3());
        expect(normal.dot(new Vector3().fromArray(mesh.normals, 3 * mesh.indices[3 * index]))).toBeGreaterThan(0.9);
        flux.addScaledVector(normal, triangle.getArea());
        volume += (normal.dot(triangle.a) * triangle.getArea()) / 3;
      }
      expect(flux.length()).toBeLessThan(1e-5);
      expect(volume).toBeGreaterThan(0);
    }
  });

  test('reports errors that hold at the outermost points of each level', () => {
    const directions = trianglesOf(sphereMesh({ segments: 6 })).map((triangle) => triangle.getMidpoint(new Vector3()));
    const stray = (from, to) => {
      const points = from.flatMap(({ a, b, c }) => [a, b, c]);
      const outermost = (way) => points.reduce((best, point) => (point.dot(way) > best.dot(way) ? point : best));
      return Math.max(...directions.map((way) => distanceTo(to, outermost(way))));
    };
    for (const { levels } of shapes) {
      const full = trianglesOf(levels[0].mesh);
      for (const { mesh, error } of levels.slice(1)) {
        const coarse = trianglesOf(mesh);
        expect(Math.max(stray(full, coarse), stray(coarse, full))).toBeLessThanOrEqual(error + 1e-5);
        expect(error).toBeLessThan(Math.max(...full.map(({ a }) => a.length())));
      }
    }
  });
});

describe("an artist's rock", () => {
  test('is squared up, centred and scaled, whatever its size, origin and orientation', async () => {
    const box = boxMesh({ size: [400, 100, 200] });
    const turn = quat.fromEuler([], 20, 50, 70);
    const saved = {
      ...box,
      positions: mapPoints(box.positions, (point) => vec3.add([], vec3.transformQuat([], point, turn), [900, -50, 30])),
      normals: mapPoints(box.normals, (normal) => vec3.transformQuat([], normal, turn)),
    };
    const { mesh } = (await prepareRocks([saved])).shapes[0].levels[0];
    for (let at = 0; at < mesh.positions.length; at += 3) {
      const sorted = (values) => [...values.subarray(at, at + 3)].map(Math.abs).sort((a, b) => a - b);
      expect(vec3.distance(sorted(mesh.positions), [0.125, 0.25, 0.5])).toBeLessThan(1e-4);
      expect(vec3.distance(sorted(mesh.normals), [0, 0, 1])).toBeLessThan(1e-4);
    }
    expect(mesh.uvs).toEqual(box.uvs);
  });

  test('gets levels even when flat-shaded, each with its true error', async () => {
    const { positions, indices } = sphereMesh({ segments: 40 });
    const { levels } = (await prepareRocks([meshFromArrays({ positions, indices }, { flat: true })])).shapes[0];
    expect(levels.length).toBeGreaterThanOrEqual(4);
    expect(triangleCount(levels.at(-1).mesh)).toBeLessThanOrEqual(16);
    for (const { mesh, error } of levels.slice(1)) {
      // The rock is a ball of radius 0.5, so a level's error is how far it dips toward the centre.
      const dip = 0.5 - distanceTo(trianglesOf(mesh), new Vector3());
      expect(Math.abs(error - dip)).toBeLessThan(0.004 + 0.1 * dip);
    }
  });

  test('is refused by name if it is flat, empty or damaged', async () => {
    const box = boxMesh();
    await expect(prepareRocks([])).rejects.toThrow(/no rocks/);
    await expect(prepareRocks([box, planeMesh()])).rejects.toThrow(/Rock 2 of 2 is flat/);
    await expect(prepareRocks([{ ...box, indices: new Uint32Array() }], ['a.glb'])).rejects.toThrow(
      /a.glb has no triangles/,
    );
    await expect(prepareRocks([{ ...box, positions: box.positions.with(0, NaN) }])).rejects.toThrow(/not a number/);
  });
});
