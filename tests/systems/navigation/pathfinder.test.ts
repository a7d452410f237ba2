import { drawSearch, NavGrid, PathBuffer, Pathfinder } from 'scarp/navigation';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/cli.js';
import { gridOf, randomBox, wholeNumbers } from './reference.js';

const HOOK = ['.....', '.###.', '...#.', '####.'];

function rubble(side, seed = 1) {
  const [grid, pick] = [new NavGrid({ width: side, height: side }), wholeNumbers(seed)];
  for (let wall = 0; wall < (side * side) / 60; wall++) grid.fill(randomBox(grid, pick, 7), 0);
  const anyEnds = () => [0, 1].map(() => [pick(side), pick(side)]);
  return { grid, pick, anyEnds };
}

const visitsOf = (finder, queries, options) =>
  queries.reduce((sum, ends) => sum + finder.find(...ends, options).visitedCount, 0);

test.each(['jps', 'astar'])('%s gives the ends and turns of a path, and cuts no corner', (algorithm) => {
  const { status, length, points } = new Pathfinder(gridOf(...HOOK)).find([2, 2], [4, 3], { algorithm });
  expect({ status, length, points: points.join(' ') }).toEqual({
    status: 'found',
    length: 11,
    points: '2,2 0,2 0,0 4,0 4,3',
  });
});

test('a path to its own start is one point', () => {
  expect(new Pathfinder(gridOf('.')).find([0, 0], [0, 0])).toMatchObject({
    status: 'found',
    length: 0,
    points: [[0, 0]],
  });
});

test('an unreachable goal is known without visiting a node', () => {
  const finder = new Pathfinder(gridOf('.#', '#.'));
  expect(finder.find([0, 0], [1, 1])).toMatchObject({ status: 'unreachable', visitedCount: 0, points: [] });
  expect(finder.isConnected([0, 0], [1, 1])).toBe(false);
});

test('costs are honoured, by Jump Point Search too', () => {
  const finder = new Pathfinder(gridOf('.9.', '...'));
  expect(finder.find([0, 0], [2, 0]).cost).toBeCloseTo(2 * Math.SQRT2);
  expect(finder.find([0, 0], [2, 0], { algorithm: 'jps' }).cost).toBeCloseTo(2 * Math.SQRT2);
  finder.grid.set(1, 0, 1);
  expect(finder.find([0, 0], [2, 0], { algorithm: 'jps' }).cost).toBe(2);
});

test('a search is cancelled before it starts, or while it runs', () => {
  const grid = new NavGrid({ width: 200, height: 200 });
  grid.fill({ left: 100, top: 0, right: 101, bottom: 199 }, 0);
  const finder = new Pathfinder(grid);
  expect(finder.find([0, 0], [1, 1], { signal: AbortSignal.abort() }).status).toBe('cancelled');
  let polls = 0;
  const signal = Object.defineProperty({}, 'aborted', { get: () => ++polls > 2 });
  expect(finder.find([0, 0], [199, 0], { algorithm: 'astar', signal })).toMatchObject({
    status: 'cancelled',
    points: [],
  });
});

test.each([
  [() => new Pathfinder(gridOf('..')).find([2, 0], [0, 0]), /The start 2,0 is not on the 2×1 grid/],
  [() => new Pathfinder(gridOf('..')).find([0, 0], [Number.NaN, 0]), /The goal NaN,0 is not on/],
  [() => new Pathfinder(gridOf('..')).find([0.5, 0], [0, 0]), /whole numbers/],
  [() => new Pathfinder(gridOf('..')).find([0, 0], [1, 0], { radius: -1 }), /radius must be/],
  [() => new NavGrid({ width: 8193, height: 1e9 }), /at most 8192×8192/],
  [() => new NavGrid({ width: 2, height: 2, cells: [1] }), /need 4 values/],
  [() => new NavGrid({ width: 1, height: 1, cells: [1.5] }), /whole cost from 1 to 255, not 1.5/],
  [() => gridOf('..').fill({ left: 0, top: 0, right: 3, bottom: 1 }, 0), /not whole cells of the 2×1 grid/],
])('bad input is refused with its cause (%#)', (attempt, message) => {
  expect(attempt).toThrow(message);
});

test('jumping visits far fewer nodes than A*, and tables fewer again', () => {
  const { grid, anyEnds } = rubble(200);
  const [finder, queries] = [new Pathfinder(grid), Array.from({ length: 30 }, anyEnds)];
  const [aStar, jumping] = [visitsOf(finder, queries, { algorithm: 'astar' }), visitsOf(finder, queries)];
  finder.prepare();
  expect(jumping).toBeLessThan(aStar / 5);
  expect(visitsOf(finder, queries)).toBeLessThan(jumping / 2);
});

test('tables stay optimal and useful through hundreds of edits, some of which join regions', () => {
  const { grid, pick, anyEnds } = rubble(160);
  grid.fill({ left: 80, top: 0, right: 81, bottom: 160 }, 0);
  const [prepared, plain] = [new Pathfinder(grid), new Pathfinder(grid)];
  prepared.prepare();
  for (let edit = 0; edit < 400; edit++) {
    grid.fill(randomBox(grid, pick, 8), Number(pick(4) > 0));
    for (const ends of Array.from({ length: 10 }, anyEnds)) {
      expect(prepared.find(...ends).length).toBeCloseTo(plain.find(...ends).length, 6);
    }
  }
  const queries = Array.from({ length: 100 }, anyEnds);
  expect(visitsOf(prepared, queries)).toBeLessThan(visitsOf(plain, queries) / 1.5);
});

test('tables are dropped when the whole map changes, and come back with use', () => {
  const { grid, anyEnds } = rubble(300);
  const finder = new Pathfinder(grid);
  finder.prepare();
  grid.write({ left: 0, top: 0, right: 300, bottom: 300 }, rubble(300, 2).grid.cells);
  const sizes = Array.from({ length: 1000 }, () => finder.find(...anyEnds()).visitedCount > 0 && finder.tableBytes);
  expect(
    sizes
      .filter((size) => size !== false)
      .map(Math.sign)
      .join(''),
  ).toMatch(/^0+1+$/);
});

test('tables that would pass the memory cap are not kept', () => {
  const { grid } = rubble(200);
  const roomy = new Pathfinder(grid);
  roomy.prepare();
  const tight = new Pathfinder(grid, { maxTableBytes: roomy.tableBytes + 1000 });
  expect([tight.prepare(), tight.prepare({ radius: 1 })]).toEqual([true, false]);
  expect(tight.tableBytes).toBe(roomy.tableBytes);
});

test('on a map with too many corners to scan ahead, paths stay optimal and the tables do not grow', () => {
  const pick = wholeNumbers(3);
  const grid = new NavGrid({ width: 640, height: 640, cells: new Uint8Array(640 * 640).map(() => pick(10) > 0) });
  const [prepared, plain] = [new Pathfinder(grid), new Pathfinder(grid)];
  expect(prepared.prepare()).toBe(true);
  const bytes = prepared.tableBytes;
  for (let query = 0; query < 8; query++) {
    const ends = [0, 1].map(() => [pick(640), pick(640)]);
    expect(prepared.find(...ends).length).toBeCloseTo(plain.find(...ends).length, 6);
  }
  expect(prepared.tableBytes).toBe(bytes);
});

test('the largest grid is searched, and a short query on it visits a handful of nodes', () => {
  const grid = new NavGrid({ width: 8192, height: 8192 });
  grid.fill({ left: 4000, top: 3990, right: 4001, bottom: 4011 }, 0);
  const finder = new Pathfinder(grid);
  expect(finder.find([0, 0], [8191, 8191]).status).toBe('found');
  const { length, visitedCount } = finder.find([3999, 4000], [4001, 4000]);
  expect(length).toBe(24);
  expect(visitedCount).toBeLessThan(60);
});

test('a buffer is reused from one search to the next', () => {
  const [finder, buffer] = [new Pathfinder(gridOf(...HOOK)), new PathBuffer()];
  const { coordinates } = finder.findInto(buffer, [2, 2], [4, 3]).points;
  expect(finder.findInto(buffer, [0, 0], [3, 0]).points.coordinates).toBe(coordinates);
  expect(buffer.points.toArray().join(' ')).toBe('0,0 3,0');
});

test('a picture shows the start green, the goal red, walls black and visited nodes grey', () => {
  const grid = gridOf(...HOOK);
  const [start, goal] = [
    [2, 2],
    [4, 3],
  ];
  const path = new Pathfinder(grid).find(start, goal, { algorithm: 'astar', record: true });
  const { width, data } = drawSearch(grid, { start, goal, path, scale: 8 });
  const colourAt = ([x, y]) => [...data.subarray(32 * (y * width + x)).subarray(0, 3)].join();
  expect([start, goal, [1, 1], [0, 1]].map(colourAt)).toEqual(['0,190,0', '230,0,0', '0,0,0', '150,150,150']);
  expect(path.visited).toHaveLength(12);
});

test('a bundle of the search holds no ECS, crowd or worker', async () => {
  const source = "export { NavGrid, Pathfinder } from 'scarp/navigation';";
  const entry = `${ROOT}search-only.js`;
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'silent',
    plugins: [
      { name: 'entry', resolveId: (id) => (id === entry ? id : null), load: (id) => (id === entry ? source : null) },
    ],
    resolve: { conditions: ['scarp-source'] },
    build: { write: false, lib: { entry, formats: ['es'] } },
  });
  const kept = Object.entries(output[0].modules).filter(([, { renderedLength }]) => renderedLength > 0);
  expect(
    kept
      .map(([id]) => id.slice(ROOT.length))
      .filter((id) => /node_modules|ecs|workers|crowd|planning|components/.test(id)),
  ).toEqual([]);
  expect(output[0].code).toContain('blocked-start');
});
