import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { reseatRocks } from '../../../../assets/cliffs/stack/index.js';
import { heightAt } from '../../../../assets/terrain/height-field.js';
import { countUnseated, escarpment, fieldOf, rowsOf, settingsOf, stackOn, under } from './support.js';

const settings = settingsOf('sandstone', { region: { minX: 30, maxX: 210, minZ: 30, maxZ: 210 } });
const { rocks } = settings;

function reseat(instances, fine, coarse) {
  const groundOf = (field) => (x, z) => heightAt(field, x, z);
  return reseatRocks(instances, { rocks, origin: [0, 0, 0], fine: groundOf(fine), coarse: groundOf(coarse) });
}

const movesOf = (before, after) => rowsOf(before).map((row, index) => vec3.distance(row, after.subarray(14 * index)));

test.each([50, 84])('rocks from a %i° face neither float nor sink at 40 m spacing', (degrees) => {
  const fine = escarpment({ degrees });
  const coarse = { ...fieldOf(7, 7, (x, z) => heightAt(fine, 10 * x, 10 * z)), cellSize: [40, 40] };
  const instances = stackOn(fine, settings);
  const untreated = countUnseated(instances, rocks, under(coarse));
  expect(Math.min(untreated.afloat, untreated.sunk)).toBeGreaterThan(10);
  const moved = reseat(instances, fine, coarse);
  expect(countUnseated(moved, rocks, under(coarse))).toEqual({ afloat: 0, sunk: 0 });
  expect(rowsOf(moved).map((row) => row.slice(3))).toEqual(rowsOf(instances).map((row) => row.slice(3)));
});

test('rocks stay where they are on the same ground', () => {
  const field = escarpment();
  const instances = stackOn(field, settings);
  expect(Math.max(...movesOf(instances, reseat(instances, field, field)))).toBeLessThan(0.01);
});

test('when a wall moves out by a cell, its rocks move about as far, and do not slide down it', () => {
  const wallAt = (brink) => fieldOf(65, 65, (x) => Math.min(200, Math.max(0, 200 - 8 * (x - brink))));
  const instances = stackOn(wallAt(100), { ...settings, minSize: 8 });
  const moves = movesOf(instances, reseat(instances, wallAt(100), wallAt(104))).sort((a, b) => a - b);
  expect(moves[Math.floor(0.75 * moves.length)]).toBeCloseTo(4, 0);
});
