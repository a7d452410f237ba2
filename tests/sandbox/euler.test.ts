import fc from 'fast-check';
import { quat } from 'gl-matrix';
import { expect, test } from 'vitest';
import { degreesOf, rotationOf } from '../../sandbox/page/panel/euler.js';

test('degrees give the rotation that gl-matrix gives, and come back as the same rotation, straight up and down too', () => {
  const angle = fc.oneof(fc.integer({ min: -360, max: 360 }), fc.constantFrom(-90, 90, 180));
  const property = fc.property(fc.tuple(angle, angle, angle), (degrees) => {
    const expected = quat.fromEuler([], ...degrees, 'yxz');
    for (const found of [rotationOf(degrees), rotationOf(degreesOf(expected))]) {
      expect(Math.abs(quat.dot(found, expected))).toBeCloseTo(1, 10);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
