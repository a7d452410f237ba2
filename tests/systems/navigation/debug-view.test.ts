import { NavLink, Transform } from 'scarp';
import { drawNavigation, NavGrid } from 'scarp/navigation';
import { expect, test } from 'vitest';
import { formation, stage } from './agents.js';
import { builder } from './level.js';

test('the debug view shows floors at their heights, costs by kind, links and fields, and follows edits', async () => {
  const grid = new NavGrid({ width: 60, height: 60 });
  const { world, spawn, steps } = await stage({ grid, kinds: { boat: { cells: { 4: 1 } } } });
  builder(world).box([10, 2.9, 10], [6, 0.2, 6]);
  world.spawn(Transform({ position: [10, 3, 10] }), NavLink({ to: [10, -3, 0] }));
  for (const start of formation(100, 10, [3, 40])) spawn(start, [55, 50]);
  steps(3);
  function lines(isColor, view = {}) {
    const found = [];
    const pen = { line: (from, to, { color }) => isColor(...color) && found.push(from, to) };
    drawNavigation(world, pen, { around: [30, 0, 30], ...view });
    return found;
  }
  const isGreen = (red, green) => green > 5 * red;
  const isRed = (red, green, blue) => red > 5 * Math.max(green, blue);
  const isMagenta = (red, green, blue) => Math.min(red, blue) > 5 * green;
  const isYellow = (red, green, blue) => Math.min(red, green) > 5 * blue;

  const upstairs = lines(isGreen).filter(([, y]) => y > 1);
  expect(upstairs.length).toBeGreaterThan(20);
  expect(
    upstairs.every(([x, y, z]) => Math.abs(y - 3) < 0.2 && Math.max(Math.abs(x - 10), Math.abs(z - 10)) < 3.3),
  ).toBe(true);
  expect(lines(isMagenta)).toContainEqual([20, 0, 10]);
  const [from, to] = lines(isYellow);
  expect(to[0]).toBeGreaterThan(from[0]);
  expect([lines(isRed), lines(isYellow, { fields: false })]).toEqual([[], []]);

  grid.fill({ left: 40, top: 5, right: 50, bottom: 15 }, 4);
  steps(1);
  expect(Math.min(...lines(isRed).map(([x]) => x))).toBeCloseTo(40, 1);
  expect(lines(isRed, { kind: 'boat' })).toEqual([]);
  expect(() => lines(isRed, { kind: 'cart' })).toThrow(/kind/);
});
