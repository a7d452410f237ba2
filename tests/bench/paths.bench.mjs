// Jump Point Search beside plain A* and npm pathfinding's JPS: on still maps, on changing ones, and on a huge one.
// Usage: npm run bench -- paths [FOLDER of NAME.map and NAME.map.scen]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import PF from 'pathfinding';
import { NavGrid, PathBuffer, Pathfinder, readGridMap, readScenario } from 'scarp/navigation';
import { race, report } from './measure.mjs';
import { boxAt, connectedEnds, maze, rooms, scatter, town, wholeNumbers, wilds } from './navigation/maps.mjs';
import { plainAStar } from './navigation/plain-a-star.mjs';

/** On each map. Every contender answers all of them. */
const QUERIES = 200;
const QUERIES_PER_EDIT = 10;
const path = new PathBuffer();

const every = (stride, items) => items.filter((_, i) => i % stride === Math.min(stride, items.length) >> 1);
const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

function timed(work) {
  const began = performance.now();
  work();
  return performance.now() - began;
}

function solveAll(finder, queries) {
  for (const { start, goal } of queries) finder.findInto(path, start, goal);
}

function checkLength(name, length, expected) {
  if (Math.abs(length - expected) > 1e-4) throw new Error(`${name} found ${length} where A* found ${expected}.`);
}

function* generatedMaps() {
  for (const [make, side] of [
    [wilds, 1024],
    [town, 1024],
    [rooms, 512],
    [maze, 512],
    [scatter, 512],
  ]) {
    const grid = make(side);
    const [finder, pick] = [new Pathfinder(grid), wholeNumbers(side)];
    const queries = Array.from({ length: QUERIES }, () => connectedEnds(finder, pick));
    yield { name: `${make.name} ${side}²`, map: grid, queries };
  }
}

function* mapsIn(folder) {
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.map'))) {
    const map = readGridMap(readFileSync(join(folder, name)), name);
    const solvable = readScenario(readFileSync(join(folder, `${name}.scen`)), name, map).filter(({ length }) => length);
    if (solvable.length === 0) throw new Error(`${name}.scen holds no query that has a path.`);
    yield { name, map, queries: every(Math.ceil(solvable.length / QUERIES), solvable) };
  }
}

/** Milliseconds for a pass. It marks its grid as it searches, and the marks are cleared outside the timing. */
function peerMs({ width, height, cells }, queries) {
  const walls = Array.from({ length: height }, (_, y) =>
    Array.from(cells.subarray(y * width, (y + 1) * width), (cost) => +!cost),
  );
  const peer = new PF.JumpPointFinder({
    diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles,
    heuristic: PF.Heuristic.octile,
  });
  const grid = new PF.Grid(walls);
  // Every node has the same fields from the start, so that the search stays monomorphic.
  const clear = (node) => Object.assign(node, { g: 0, f: 0, h: 0, opened: false, closed: false, parent: null });
  const nodes = grid.nodes.flat().map(clear);
  const pass = () =>
    queries.reduce((sum, { start, goal, length }) => {
      let found;
      const ms = timed(() => {
        found = peer.findPath(...start, ...goal, grid);
      });
      checkLength('npm pathfinding', PF.Util.pathLength(found), length);
      for (const node of nodes) if (node.opened) clear(node);
      return sum + ms;
    }, 0);
  return Math.min(pass(), pass());
}

async function raceOnStillMap({ name, map, queries: ends }) {
  let prepared;
  const prepareMs = timed(() => {
    prepared = new Pathfinder(new NavGrid(map));
    prepared.prepare();
  });
  const scanning = new Pathfinder(prepared.grid);
  const aStar = plainAStar(map);
  const queries = ends.map(({ start, goal }) => ({ start, goal, length: aStar(start, goal) }));
  for (const { start, goal, length } of queries) {
    for (const finder of [prepared, scanning]) checkLength(name, finder.find(start, goal).length, length);
  }
  const ms = await race(
    {
      tables: () => solveAll(prepared, queries),
      scanning: () => solveAll(scanning, queries),
      aStar: () => queries.map(({ start, goal }) => aStar(start, goal)),
    },
    { rounds: 3, warmUp: 0 },
  );
  const ratios = {
    tables: ms.aStar / ms.tables,
    scanning: ms.aStar / ms.scanning,
    peer: peerMs(map, queries) / ms.tables,
  };
  console.log(`${name}: prepared in ${prepareMs.toFixed(0)} ms, ${(prepared.tableBytes / 2 ** 20).toFixed(1)} MB`);
  report('  a query', (1000 * ms.tables) / queries.length, 'µs');
  reportRatios(ratios);
  return ratios;
}

function reportRatios({ tables, scanning, peer }, target) {
  report('  faster than plain A*', tables, '×', target);
  report('  faster than plain A*, without tables', scanning, '×');
  report("  faster than npm pathfinding's JPS", peer, '×');
}

/** Edits place a block, take a placed one away, or knock a hole in one of the map's own walls. */
function raceOnChangingMap({ name, map }) {
  const grid = new NavGrid(map);
  const [finder, judge, aStar] = [new Pathfinder(grid), new Pathfinder(new NavGrid(map)), plainAStar(grid)];
  const pick = wholeNumbers(7);
  const placed = [];
  const total = { edits: 0, queries: 0, aStar: 0 };
  const rounds = 90;
  finder.prepare();
  for (let round = -rounds / 3; round < rounds; round++) {
    const kind = pick(5);
    const removed = kind < 2 ? placed.shift() : undefined;
    const corner = kind === 4 ? wallCell(grid, pick) : connectedEnds(judge, pick).start;
    const box = removed?.box ?? boxAt(grid, ...corner, 2 + pick(14), 2 + pick(14));
    const before = grid.read(box);
    const cells = removed?.before ?? before.map(() => +(kind === 4));
    if (!removed && kind !== 4) placed.push({ box, before });
    judge.grid.write(box, cells);
    const queries = Array.from({ length: QUERIES_PER_EDIT }, () => connectedEnds(judge, pick));
    // Repairs wait for the next search, so one that goes nowhere is timed with the edit.
    const editMs = timed(() => {
      grid.write(box, cells);
      finder.findInto(path, queries[0].start, queries[0].start);
    });
    const queriesMs = timed(() => solveAll(finder, queries));
    if (round < 0) continue;
    total.edits += editMs;
    total.queries += queriesMs;
    let lengths;
    total.aStar += timed(() => {
      lengths = queries.map(({ start, goal }) => aStar(start, goal));
    });
    checkLength(name, path.length, lengths.at(-1));
  }
  console.log(`${name}, edited before every tenth query`);
  report('  an edit with its repairs', total.edits / rounds, 'ms');
  report('  a query', (1000 * total.queries) / rounds / QUERIES_PER_EDIT, 'µs');
  report('  edits and queries, faster than plain A*', total.aStar / (total.edits + total.queries), '×', {
    atLeast: 30,
  });
}

function wallCell(grid, pick) {
  for (;;) {
    const [x, y] = [pick(grid.width - 1), pick(grid.height)];
    if (grid.get(x, y) !== grid.get(x + 1, y)) return [x, y];
  }
}

async function raceOnHugeMap() {
  const grid = new NavGrid({ width: 8192, height: 8192 });
  grid.fill(boxAt(grid, 4000, 3996, 2, 9), 0);
  const [finder, aStar] = [new Pathfinder(grid), plainAStar(grid)];
  finder.prepare();
  console.log('A short query on an empty 8192² map');
  for (const [label, y] of [
    ['in the open', 2000],
    ['round a small wall', 4000],
  ]) {
    const queries = Array(200).fill({ start: [3990, y], goal: [4010, y + 2] });
    const ms = await race({
      jps: () => solveAll(finder, queries),
      aStar: () => queries.map(({ start, goal }) => aStar(start, goal)),
    });
    report(`  ${label}, faster than plain A*`, ms.aStar / ms.jps, '×', { atLeast: 1 });
  }
}

const folder = process.argv[2];
const maps = [...(folder ? mapsIn(folder) : generatedMaps())];
if (maps.length === 0) throw new Error(`${folder} holds no .map file.`);
const ratios = [];
for (const map of maps) ratios.push(await raceOnStillMap(map));
console.log('Geometric mean');
const means = Object.keys(ratios[0]).map((key) => [key, geometricMean(ratios.map((ratio) => ratio[key]))]);
reportRatios(Object.fromEntries(means), { atLeast: 100 });
for (const map of maps.filter(({ map }) => map.width * map.height >= 1024 * 1024)) raceOnChangingMap(map);
await raceOnHugeMap();
