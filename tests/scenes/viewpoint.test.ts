import { expect, test } from 'vitest';
import { findSun, findViewpoint } from '../../scenes/viewpoint.js';

function fieldOf(heightOf, size = 129) {
  const heights = new Float32Array(size * size).map((_, at) => heightOf(5 * (at % size), 5 * Math.floor(at / size)));
  return { width: size, height: size, cellSize: [5, 5], heights };
}

test('the viewpoint stands on level ground and faces the cliff', () => {
  // From west to east: a hillside, a flat from 250 to 400 m, and a cliff.
  const { stand, bearing } = findViewpoint(
    fieldOf((x) => 0.3 * Math.max(250 - x, 0) + 3 * Math.min(Math.max(x - 400, 0), 40)),
  );
  expect(stand[0]).toBeGreaterThan(250);
  expect(stand[0]).toBeLessThan(400);
  expect(stand[1]).toBe(0);
  expect(Math.abs(bearing - 90)).toBeLessThanOrEqual(30);
});

test.each([
  ['flat', () => 7],
  ['all steep', (x) => 2 * x],
  ['nearly all void', (x, z) => (x < 12 && z < 12 ? 7 : Number.NaN)],
])('a terrain that is %s still gets a viewpoint', (_, heightOf) => {
  expect(findViewpoint(fieldOf(heightOf)).stand.every(Number.isFinite)).toBe(true);
});

test.each([1, -1])('the first sun stands on the side that has no mountain (%i)', (side) => {
  const field = fieldOf((x) => 2 * Math.max(side * (x - 320) - 40, 0), 129);
  const [east, rise] = findSun(field, { stand: [320, 0, 500], bearing: 0 });
  expect(Math.sign(east)).toBe(-side);
  expect(rise).toBeLessThan(0.55);
});
