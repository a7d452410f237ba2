import { expect, test } from 'vitest';
import { hashUnit } from '../../../engine/math/hash.js';
import { fractalNoise2, noise2 } from '../../../engine/math/noise.js';
import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';

test('the portable sine and cosine match the built-in ones', () => {
  for (let degrees = -1000; degrees <= 1000; degrees += 0.7) {
    expect(sinDegrees(degrees)).toBeCloseTo(Math.sin((degrees * Math.PI) / 180), 13);
    expect(cosDegrees(degrees)).toBeCloseTo(Math.cos((degrees * Math.PI) / 180), 13);
  }
});

test('hashes of neighbouring cells fill their range evenly', () => {
  const bins = Array(10).fill(0);
  for (let i = 0; i < 10_000; i++) bins[Math.floor(10 * hashUnit(1, i % 100, Math.floor(i / 100)))]++;
  for (const count of bins) expect(Math.abs(count - 1000)).toBeLessThan(120);
});

test('noise is continuous across cells, varied, and within its range', () => {
  const values = Array.from({ length: 2000 }, (_, i) => fractalNoise2(3, i * 0.37 - 300, i * 0.11, 4));
  expect(Math.max(...values.map(Math.abs))).toBeLessThanOrEqual(1);
  expect(Math.max(...values) - Math.min(...values)).toBeGreaterThan(0.5);
  expect(noise2(3, -2 - 1e-9, 0.4)).toBeCloseTo(noise2(3, -2 + 1e-9, 0.4), 6);
});
