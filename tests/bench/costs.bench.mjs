// Searches over ground of mixed cost, beside A* over every cell: with tables, without them, and while the map is edited.

import { NavGrid, PathBuffer, Pathfinder } from 'scarp/navigation';
import { noise2 } from '../../dist/engine/math/noise.js';
import { race, report } from './measure.mjs';
import { boxAt, connectedEnds, wholeNumbers, wilds } from './navigation/maps.mjs';

const [SIDE, QUERIES, QUERIES_PER_EDIT] = [1024, 40, 10];
const path = new PathBuffer();
const noise = (seed, size, x, y) => noise2(seed, x / size, y / size);

/** For each: the least speed-up that is aimed at, and a cell's cost. */
const GROUNDS = {
  puddles: [30, (x, y) => (noise(1, 45, x, y) > 0.52 ? 5 : 1)],
  'roads, fields and woods': [
    20,
    (x, y) => (Math.abs(noise(2, 250, x, y)) < 0.012 ? 1 : noise(3, 100, x, y) > 0.05 ? 4 : 2),
  ],
  slopes: [15, (x, y) => 1 + Math.floor(9 * Math.abs(noise(4, 60, x, y)) + 4 * Math.abs(noise(5, 13, x, y)))],
};

const walls = wilds(SIDE).cells;
for (const [name, [atLeast, costAt]] of Object.entries(GROUNDS)) {
  const cells = walls.map((isOpen, at) => isOpen && costAt(at % SIDE, Math.floor(at / SIDE)));
  const [grid, edited] = [0, 1].map(() => new NavGrid({ width: SIDE, height: SIDE, cells }));
  const [prepared, plain, repaired] = [grid, grid, edited].map((own) => new Pathfinder(own));
  const pick = wholeNumbers(1);
  const queries = Array.from({ length: QUERIES }, () => connectedEnds(plain, pick));
  const began = performance.now();
  prepared.prepare();
  const prepareMs = performance.now() - began;
  repaired.prepare();
  const solve = (finder, options, edit) => () =>
    queries.map(({ start, goal }, at) => {
      if (at % QUERIES_PER_EDIT === 0) edit?.();
      return finder.findInto(path, start, goal, options).cost;
    });
  const aStar = solve(plain, { algorithm: 'astar' });
  const contenders = {
    aStar,
    tables: solve(prepared),
    none: solve(plain),
    edits: solve(repaired, {}, () => edited.fill(boxAt(edited, pick(SIDE), pick(SIDE), 6, 6), 1 + pick(3))),
  };
  const expected = aStar();
  for (const way of ['tables', 'none']) {
    if (contenders[way]().some((cost, at) => Math.abs(cost - expected[at]) > 1e-4))
      throw new Error(`${way} disagrees with A* on ${name}.`);
  }
  const ms = await race(contenders, { rounds: 3, warmUp: 1 });
  report(`${name}: with tables`, ms.aStar / ms.tables, 'x A*', { atLeast });
  report(`${name}: with tables and an edit in every ${QUERIES_PER_EDIT} searches`, ms.aStar / ms.edits, 'x A*');
  report(`${name}: with no tables`, ms.aStar / ms.none, 'x A*');
  report(`${name}: preparation`, prepareMs, 'ms');
  report(`${name}: tables`, prepared.tableBytes / 2 ** 20, 'MiB');
}
