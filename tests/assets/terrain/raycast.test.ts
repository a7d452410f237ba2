import fc from 'fast-check';
import { normalAt, raycastField } from 'scarp/terrain';
import { expect, test } from 'vitest';
import { heightAt } from '../../../assets/terrain/height-field.js';
import { butte, fieldOf } from '../../support/worlds.js';

const ramp = fieldOf(9, 9, 2, (x) => x);

test('a ray meets a ramp where the two lines cross, with the normal of the slope', () => {
  const hit = raycastField(ramp, { origin: [-10, 5, 3], direction: [4, 0, 0] });
  expect(hit.distance).toBeCloseTo(15);
  expect(hit.point).toEqual([5, 5, 3]);
  expect(hit.normal[0]).toBeCloseTo(-Math.SQRT1_2);
  expect(hit.normal).toEqual(normalAt(ramp, 5, 3));
});

test('a ray misses beyond its reach, off the map, into the sky and through a hole', () => {
  const holed = fieldOf(9, 9, 2, (x, z) => (x === 8 && z === 8 ? Number.NaN : 0));
  expect(raycastField(ramp, { origin: [-10, 5, 3], direction: [1, 0, 0], maxDistance: 14 })).toBeNull();
  expect(raycastField(ramp, { origin: [-1, 5, 3], direction: [0, -1, 0] })).toBeNull();
  expect(raycastField(ramp, { origin: [1, 5, 3], direction: [0, 1, 0] })).toBeNull();
  expect(raycastField(holed, { origin: [8.2, 5, 8.2], direction: [0, -1, 0] })).toBeNull();
  expect(normalAt(holed, 8.2, 8.2)).toBeNull();
});

test('a ray with no direction is refused', () => {
  expect(() => raycastField(ramp, { origin: [0, 0, 0], direction: [0, 0, 0] })).toThrow(/direction/);
});

test('a ray aimed at the ground stops on it, and is above it all the way there', () => {
  const field = fieldOf(50, 60, 4, butte);
  const within = (min, max) => fc.integer({ min: 4 * min, max: 4 * max }).map((quarters) => quarters / 4);
  fc.assert(
    fc.property(within(0, 196), within(0, 236), within(1, 195), within(1, 235), (fromX, fromZ, x, z) => {
      const origin = [fromX, 150, fromZ];
      const direction = [x - fromX, heightAt(field, x, z) - 150, z - fromZ];
      const { point } = raycastField(field, { origin, direction });
      expect(point[1]).toBeCloseTo(heightAt(field, point[0], point[2]), 3);
      for (let share = 0; share < 1; share += 0.02) {
        const [alongX, alongY, alongZ] = origin.map((from, axis) => from + share * (point[axis] - from));
        expect(alongY).toBeGreaterThan(heightAt(field, alongX, alongZ) - 1e-3);
      }
    }),
    { seed: 5 },
  );
});
