import fc from 'fast-check';
import { NavGrid, Pathfinder } from 'scarp/navigation';
import { expect, test } from 'vitest';
import { clearance, dijkstra, fitting, randomBox, walk, wholeNumbers } from './reference.js';

const ROUNDS = 5;
const GOALS_A_ROUND = 12;
const side = fc.constantFrom(1, 2, 9, 20, 31, 32, 33, 47, 63, 64, 65, 97);
const maps = {
  seed: fc.nat(),
  width: side,
  height: side,
  wallShare: fc.constantFrom(0, 0.02, 0.1, 0.25, 0.45),
  wallSize: fc.constantFrom(1, 3, 9),
  radius: fc.constantFrom(0, 0, 0.5, 0.6, 0.75, 1.5, 1.55, 2.3),
};

function forAll(extra, check) {
  fc.assert(fc.property(fc.record({ ...maps, ...extra }), check), { seed: 6, numRuns: 40 });
}

/** Calls `check` for many queries on a random map, which is edited between rounds. */
function eachQuery(
  { seed, width, height, wallShare, wallSize, radius, dearest = 1, patches = 30, tables = false, withCosts = true },
  check,
) {
  const pick = wholeNumbers(seed);
  const grid = new NavGrid({ width, height });
  const walls = (wallShare * width * height) / ((wallSize + 1) / 2 + 2 * Math.round(radius)) ** 2;
  for (let i = 0; i < patches && dearest > 1; i++) grid.fill(randomBox(grid, pick, 12), 1 + pick(dearest));
  for (let i = 0; i < walls; i++) grid.fill(randomBox(grid, pick, wallSize), 0);
  const finder = new Pathfinder(grid);
  if (tables) expect(finder.prepare({ radius })).toBe(true);
  for (let round = 0; round < ROUNDS; round++) {
    const fits = fitting(grid, radius);
    const start = [pick(width), pick(height)];
    const costs = withCosts ? dijkstra(grid, fits, start) : undefined;
    for (let i = 0; i < GOALS_A_ROUND; i++)
      check({ finder, grid, fits, costs, start, goal: [pick(width), pick(height)] });
    for (let edits = 1 + pick(3); edits > 0; edits--)
      grid.fill(randomBox(grid, pick, 10), pick(2) * (1 + pick(dearest)));
  }
}

function cellsWithin({ width, height }, [goalX, goalY], range) {
  const cells = [];
  for (let y = Math.max(0, Math.ceil(goalY - range)); y < height && y <= goalY + range; y++) {
    for (let x = Math.max(0, Math.ceil(goalX - range)); x < width && x <= goalX + range; x++) {
      const squared = (x - goalX) ** 2 + (y - goalY) ** 2;
      if (squared <= range * range) cells.push({ cell: y * width + x, x, y, squared });
    }
  }
  return cells;
}

function expectOptimal({ finder, grid, fits, costs, start, goal }, options) {
  const range = options.range ?? 0;
  const inRange = cellsWithin(grid, goal, range);
  const best = Math.min(...inRange.map(({ cell }) => costs[cell]));
  const path = finder.find(start, goal, options);
  const failure = inRange.some(({ x, y }) => fits(x, y)) ? 'unreachable' : 'blocked-goal';
  expect(path.status).toBe(fits(...start) ? (best < Infinity ? 'found' : failure) : 'blocked-start');
  if (path.status !== 'found') return expect(path.points).toEqual([]);
  const [endX, endY] = path.points.at(-1);
  expect(path.points[0]).toEqual(start);
  expect(Math.hypot(endX - goal[0], endY - goal[1])).toBeLessThanOrEqual(range + 1e-9);
  expect(walk(grid, fits, path.points)).toBeCloseTo(best, 6);
  expect(path.cost).toBeCloseTo(best, 6);
}

test('Jump Point Search, with tables and without, and A* agree with Dijkstra as the map is edited', () => {
  forAll({ tables: fc.constant(true) }, ({ radius, ...map }) => {
    let plain: Pathfinder | undefined;
    eachQuery({ radius, ...map }, (query) => {
      plain ??= new Pathfinder(query.grid);
      expectOptimal(query, { radius });
      expectOptimal({ ...query, finder: plain }, { radius });
      expectOptimal({ ...query, finder: plain }, { radius, algorithm: 'astar' });
    });
  });
});

test('over ground with costs, each way of searching agrees with Dijkstra as the map is edited', () => {
  forAll(
    { dearest: fc.constantFrom(2, 9, 255), patches: fc.constantFrom(0, 1, 3, 30, 2000), tables: fc.constant(true) },
    ({ radius, ...map }) => {
      let plain: Pathfinder | undefined;
      eachQuery({ radius, ...map }, (query) => {
        plain ??= new Pathfinder(query.grid);
        expectOptimal(query, { radius });
        for (const algorithm of ['jps', 'astar']) expectOptimal({ ...query, finder: plain }, { radius, algorithm });
      });
    },
  );
});

test('the jump table stays right round puddles and in them, as they come and go', () => {
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(1, 3), fc.constantFrom(0, 0, 1.5), (seed, plain, radius) => {
      const pick = wholeNumbers(seed);
      const grid = new NavGrid({ width: 80, height: 70, cells: Array(5600).fill(plain) });
      for (let walls = pick(60); walls > 0; walls--) grid.fill(randomBox(grid, pick, 6), 0);
      const finder = new Pathfinder(grid);
      finder.prepare({ radius });
      const puddles = [];
      for (let round = 0; round < 8; round++) {
        if (puddles.length === 3) for (const box of puddles.splice(0, 1 + pick(3))) grid.fill(box, plain);
        else grid.fill(puddles[puddles.push(randomBox(grid, pick, 10)) - 1], plain + 1 + pick(8));
        grid.fill(randomBox(grid, pick, 4), pick(2) * plain);
        const nearPuddle = () => {
          const { left, top } = puddles[pick(4)] ?? randomBox(grid, pick, 1);
          return [Math.min(79, left + pick(6)), Math.min(69, top + pick(6))];
        };
        const [fits, start] = [fitting(grid, radius), nearPuddle()];
        const costs = dijkstra(grid, fits, start);
        for (let i = 0; i < 25; i++)
          expectOptimal({ finder, grid, fits, costs, start, goal: nearPuddle() }, { radius });
      }
      expect(finder.tableBytes).toBeGreaterThan(0);
    }),
    { seed: 6, numRuns: 20 },
  );
});

test.each([0.1, 0.3])(
  'among blocks on %d of the cells, searches earn landmarks that cut their work, and stay optimal',
  (share) => {
    const pick = wholeNumbers(5);
    const cells = Array.from({ length: 120 * 90 }, () => (pick(100) < 100 * share ? 0 : 1 + Number(pick(500) === 0)));
    const grid = new NavGrid({ width: 120, height: 90, cells });
    const finder = new Pathfinder(grid);
    finder.prepare();
    const anyCell = () => [pick(grid.width), pick(grid.height)];
    const trips = Array.from({ length: 200 }, () => [anyCell(), anyCell()]);
    const visits = () => trips.reduce((sum, ends) => sum + finder.find(...ends).visitedCount, 0);
    for (let round = 0; round < 2; round++) {
      const first = visits();
      for (let pass = 0; pass < 15; pass++) visits();
      expect(visits()).toBeLessThan(0.9 * first);
      for (const [start] of trips.slice(0, 4)) {
        const fits = fitting(grid, 0);
        const costs = dijkstra(grid, fits, start);
        for (let i = 0; i < 40; i++) expectOptimal({ finder, grid, fits, costs, start, goal: anyCell() }, {});
      }
      grid.fill({ left: 10, top: 40, right: 110, bottom: 42 }, 1);
    }
  },
);

test('tiles stay right through many edits, as their landmarks are repaired and placed anew', () => {
  const pick = wholeNumbers(4);
  const grid = new NavGrid({ width: 150, height: 110 });
  for (let i = 0; i < 400; i++) grid.fill(randomBox(grid, pick, 9), pick(6));
  const finder = new Pathfinder(grid);
  finder.prepare();
  const anyCell = () => [pick(grid.width), pick(grid.height)];
  const meanVisits = (count, options) =>
    Array.from({ length: count }, () => finder.find(anyCell(), anyCell(), options).visitedCount).reduce(
      (a, b) => a + b,
    ) / count;
  for (let round = 0; round < 25; round++) {
    grid.fill(randomBox(grid, pick, 30), pick(3));
    meanVisits(120);
    const [fits, start] = [fitting(grid, 0), anyCell()];
    const costs = dijkstra(grid, fits, start);
    for (let i = 0; i < 20; i++) expectOptimal({ finder, grid, fits, costs, start, goal: anyCell() }, {});
  }
  expect(meanVisits(100)).toBeLessThan(meanVisits(100, { algorithm: 'astar' }) / 40);
});

test('tiles that would pass the memory cap are not built, and searches go on without them', () => {
  const grid = new NavGrid({
    width: 300,
    height: 300,
    cells: Array.from({ length: 9e4 }, (_, at) => 1 + ((at * at) % 7)),
  });
  const finder = new Pathfinder(grid, { maxTableBytes: 1.5e6 });
  expect([finder.prepare(), finder.tableBytes, finder.find([0, 0], [299, 299]).status]).toEqual([false, 0, 'found']);
});

test('a goal with a range is reached at the cheapest cell in range', () => {
  forAll({ range: fc.constantFrom(0.5, 1, 2.5, 7), dearest: fc.constantFrom(1, 1, 5) }, (map) =>
    eachQuery(map, (query) => expectOptimal(query, { radius: map.radius, range: map.range })),
  );
});

test('a partial path is the shortest to a reachable cell nearest the goal, and is never called found', () => {
  forAll({ tables: fc.boolean() }, (map) =>
    eachQuery(map, ({ finder, grid, fits, costs, start, goal }) => {
      if (!fits(...start) || costs[goal[1] * grid.width + goal[0]] < Infinity) return;
      const { status, points } = finder.find(start, goal, { radius: map.radius, partial: true });
      const [x, y] = points.at(-1);
      const asNear = cellsWithin(grid, goal, Math.hypot(x - goal[0], y - goal[1]) + 1);
      const reachable = asNear.filter(({ cell }) => costs[cell] < Infinity);
      expect(status).toBe('partial');
      expect((x - goal[0]) ** 2 + (y - goal[1]) ** 2).toBe(Math.min(...reachable.map(({ squared }) => squared)));
      expect(walk(grid, fits, points)).toBeCloseTo(costs[y * grid.width + x], 6);
    }),
  );
});

function leastClearance(grid, [fromX, fromY], [toX, toY], reach) {
  const samples = Math.ceil(20 * Math.hypot(toX - fromX, toY - fromY)) + 1;
  let least = reach;
  for (let i = 0; i <= samples; i++) {
    const [x, y] = [fromX + ((toX - fromX) * i) / samples, fromY + ((toY - fromY) * i) / samples];
    least = Math.min(least, clearance(grid, x + 0.5, y + 0.5, reach));
  }
  return least;
}

test('a smoothed path keeps its ends and its clearance, and costs no more', () => {
  forAll({ dearest: fc.constantFrom(1, 4) }, (map) =>
    eachQuery(map, ({ finder, grid, costs, start, goal }) => {
      const radius = Math.max(0.2, map.radius);
      const { status, points, cost } = finder.find(start, goal, { radius, smooth: true });
      if (status !== 'found') return;
      expect([points[0], points.at(-1)]).toEqual([start, goal]);
      expect(cost).toBeLessThanOrEqual(costs[goal[1] * grid.width + goal[0]] + 1e-6);
      const legs = points.slice(1).map((point, i) => leastClearance(grid, points[i], point, radius));
      expect(Math.min(radius, ...legs)).toBeCloseTo(radius, 5);
    }),
  );
});

test('a line of sight is clear exactly when the disc fits all along it', () => {
  forAll({}, (map) =>
    eachQuery({ ...map, withCosts: false }, ({ finder, grid, start, goal }) => {
      const radius = Math.max(0.2, map.radius);
      const least = leastClearance(grid, start, goal, radius + 0.1);
      if (Math.abs(least - radius) < 0.03) return;
      expect(finder.hasLineOfSight(start, goal, { radius })).toBe(least > radius);
    }),
  );
});
