import fc from 'fast-check';
import { lookAt } from 'scarp';
import { quat, vec3 } from 'scarp/math';
import { expect, test } from 'vitest';

const near = (values) => values.map((value) => expect.closeTo(value, 6));
const FORWARD = [0, 0, -1];

test('vectors add, measure and interpolate, and a zero one has no direction', () => {
  expect(vec3.scaleAndAdd([1, 2, 3], [1, 0, -1], 2)).toEqual([3, 2, 1]);
  expect(vec3.cross([1, 0, 0], [0, 1, 0])).toEqual([0, 0, 1]);
  expect(vec3.distance([1, 1, 1], [3, 4, 7])).toBe(7);
  expect(vec3.lerp([0, 0, 0], [4, 8, 0], 0.25)).toEqual([1, 2, 0]);
  expect([vec3.normalize([0, 3, 4]), vec3.normalize([0, 0, 0])]).toEqual([near([0, 0.6, 0.8]), [0, 0, 0]]);
  expect([2, 9].map((metres) => vec3.moveTowards([0, 0, 0], [0, 5, 0], metres)[1])).toEqual([2, 5]);
});

test('yaw turns left, pitch looks up, and the second of a product turns first', () => {
  expect(quat.rotate(quat.fromEuler([30, 90, 77]), FORWARD)).toEqual(near([-Math.sqrt(0.75), 0.5, 0]));
  expect(quat.toEuler(lookAt([0, 0, 0], [-1, -Math.SQRT2, -1]))).toEqual(near([-45, 45, 0]));
  const [left, up] = [quat.fromAxisAngle([0, 5, 0], 90), quat.fromAxisAngle([1, 0, 0], 90)];
  expect(quat.rotate(quat.multiply(left, up), FORWARD)).toEqual(near([0, 1, 0]));
  expect(quat.rotate(quat.invert(left), FORWARD)).toEqual(near([1, 0, 0]));
  expect(quat.toEuler(quat.slerp([0, 0, 0, 1], left, 1 / 3))).toEqual(near([0, 30, 0]));
  expect(quat.rotate(quat.between([0, 2, 0], [3, 0, 4]), [0, 1, 0])).toEqual(near([0.6, 0, 0.8]));
});

test('any rotation is the same after a round trip through degrees, even straight up', () => {
  const degrees = fc.integer({ min: -12, max: 12 }).map((steps) => 15 * steps);
  fc.assert(
    fc.property(fc.tuple(degrees, degrees, degrees), (angles) => {
      const rotation = quat.fromEuler(angles);
      const again = quat.fromEuler(quat.toEuler(rotation));
      expect(quat.rotate(again, [1, 2, 3])).toEqual(near(quat.rotate(rotation, [1, 2, 3])));
    }),
    { seed: 1, numRuns: 300 },
  );
});
