// Other tests trust the path tracer, so it is held to closed forms here.
import { seededRandom } from 'scarp';
import { expect, test } from 'vitest';
import { BLACK, expectColor, SKY, WHITE } from '../../support/gpu.js';
import { box, traceRadiance } from '../../support/path-tracer.mjs';

const DOWN = [0, -1, 0];
const floor = (surface) => box([-1e3, -1, -1e3], [1e3, 0, 1e3], surface);
const trace = (scene, direction = DOWN) =>
  traceRadiance(scene, [0, 1, 0], direction, { paths: 4000, random: seededRandom(1) });

test('a matt floor returns its albedo of the sky, the sun and a lamp, by Lambert’s law', () => {
  const solids = [floor({ albedo: [0.5, 0.5, 0.5] })];
  expectColor(trace({ solids, sky: WHITE }), [0.5, 0.5, 0.5], 1e-9);
  expect(trace({ solids, sun: { direction: [3, 4, 0], intensity: Math.PI } })[0]).toBeCloseTo(0.5 * 0.8);
  expect(trace({ solids, lamps: [{ position: [0, 2, 0], intensity: Math.PI }] })[0]).toBeCloseTo(0.5 / 4);
});

test('a wall beside a floor hides half of its sky, and a low sun', () => {
  const solids = [floor({ albedo: WHITE }), box([0.01, 0, -1e3], [1, 1e3, 1e3], { albedo: BLACK })];
  expectColor(trace({ solids, sky: WHITE, sun: { direction: [1, 1, 0], intensity: 6 } }), [0.5, 0.5, 0.5], 0.03);
});

test('between two glowing planes, the bounces sum to a geometric series', () => {
  const surface = { albedo: [0, 0.5, 0.8], emissive: WHITE };
  expectColor(trace({ solids: [floor(surface), box([-1e3, 2, -1e3], [1e3, 3, 1e3], surface)] }), [1, 2, 5], 0.1);
});

test('a mirror shows what lies at the same angle beyond it', () => {
  const solids = [floor({ mirror: true }), box([3, 1.5, -1], [4, 2.5, 1], { emissive: [2, 0, 0] })];
  expectColor(trace({ solids, sky: SKY }, [1, -1, 0]), [2, 0, 0], 1e-9);
  expectColor(trace({ solids, sky: SKY }, [-1, -1, 0]), SKY, 1e-9);
});
