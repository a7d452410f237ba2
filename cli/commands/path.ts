import { type Command, Option } from 'commander';
import { type Pixels, ScarpError, seededRandom, type Vec2 } from 'scarp';
import {
  drawSearch,
  type FindOptions,
  NavGrid,
  PathBuffer,
  Pathfinder,
  type PathStatus,
  readGridMap,
  readScenario,
  type ScenarioQuery,
} from 'scarp/navigation';
import { readBytes } from '../../engine/io/read.node.js';
import { writeWhole } from '../../engine/io/write.node.js';
import { printJson, showProgress } from '../output.js';
import { decimal, pair, whole } from '../parse.js';
import { sideBySide } from '../side-by-side.js';

const ALGORITHM_NAMES = { astar: 'A*', jps: 'JPS' } as const;
type Algorithm = keyof typeof ALGORITHM_NAMES;
const PANEL_PIXELS = 768;
/** A picture's times are the best of this long a run of searches, so that they are not those of the compiler. */
const PICTURE_TIMING_MS = 200;
const WARM_UP_UNTIL_MS = 400;
const WARM_UP_BATCH = 20;

interface Flags extends FindOptions {
  readonly scen?: string;
  readonly from?: Vec2;
  readonly to?: Vec2;
  readonly repeat: number;
  readonly tables?: boolean;
  readonly out?: string;
  readonly json?: boolean;
}

interface Answer {
  status: PathStatus;
  length: number;
  visited: number;
  /** Where its points end among all the answers' coordinates. */
  end: number;
}

interface Solution {
  readonly searchMs: number;
  readonly answers: readonly Answer[];
  readonly coordinates: Uint16Array;
}

export function define(command: Command): void {
  command
    .description('Find optimal paths on a Moving AI map')
    .argument('<map>', 'a .map file')
    .addOption(new Option('--scen <file>', 'solve every query of a .scen file').conflicts(['from', 'to', 'out']))
    .option('--from <x,y>', 'the start of one query', pair('X,Y'))
    .option('--to <x,y>', 'its goal', pair('X,Y'))
    .addOption(new Option('--algorithm <name>', 'the search (default: jps)').choices(Object.keys(ALGORITHM_NAMES)))
    .option('--radius <cells>', "the agent's radius", decimal({ min: 0 }))
    .option('--range <cells>', 'end this near to the goal', decimal({ min: 0 }))
    .option('--partial', 'go as near as possible to a goal that is out of reach')
    .option('--smooth', 'cut corners by line of sight')
    .option('--tables', 'build the speed-up tables first (the default with --scen)')
    .option('--no-tables', 'search without them')
    .option('--repeat <n>', 'warm up, and time the fastest of this many passes', whole({ min: 1 }), 1)
    .option('--out <file.png>', 'draw the nodes visited: A* beside JPS, or only the --algorithm given')
    .option('--json', 'print the paths as JSON')
    .action(run);
}

async function run(mapFile: string, flags: Flags): Promise<void> {
  const { scen, out, algorithm, radius, range, partial, smooth, tables = scen !== undefined } = flags;
  if (out !== undefined && !/\.png$/i.test(out)) {
    throw new ScarpError('bad-usage', `${out}: the picture is a PNG, so give --out a name that ends in .png.`);
  }
  const map = readGridMap(await readBytes(mapFile), mapFile);
  const queries = scen === undefined ? [endsFrom(flags)] : readScenario(await readBytes(scen), scen, map);
  const options = { algorithm, radius, range, partial, smooth };

  const began = performance.now();
  const finder = new Pathfinder(new NavGrid(map), tables && algorithm !== 'astar' ? {} : { maxTableBytes: 0 });
  finder.prepare({ radius });
  const built = performance.now();
  if (flags.repeat > 1) warmUp(finder, options, began + WARM_UP_UNTIL_MS);
  const prepareMs = performance.now() - began;
  const warmUpMs = prepareMs - (built - began);
  const solution = solve(finder, queries, options, flags.repeat);

  const captions = out === undefined ? [] : await draw(out, finder, queries[0], options);
  if (flags.json)
    printJson({
      prepareMs,
      warmUpMs,
      searchMs: solution.searchMs,
      tableBytes: finder.tableBytes,
      paths: pathsOf(solution),
    });
  else console.log([...summarise(solution, built - began), ...captions].join('\n'));
}

function endsFrom({ from, to }: Flags): ScenarioQuery {
  if (from && to) return { start: from, goal: to, length: 0 };
  throw new ScarpError('bad-usage', 'Give --scen FILE, or both --from X,Y and --to X,Y.');
}

/** A pass over a small map ends before the search has been compiled, so timed runs start with random queries. */
function warmUp(finder: Pathfinder, options: FindOptions, untilMs: number): void {
  const { width, cells } = finder.grid;
  const random = seededRandom(1);
  const cellNear = (centre: number, reach: number): number => {
    const [stepX, stepY] = [0, 1].map(() => Math.floor((2 * random() - 1) * reach));
    return Math.abs(centre + stepY * width + stepX) % cells.length;
  };
  const anyQuery = (): ScenarioQuery => {
    let start = Math.floor(random() * cells.length);
    for (let tries = 0; tries < WARM_UP_BATCH && !cells[start]; tries++) start = Math.floor(random() * cells.length);
    const goal = cellNear(start, width * random() * random());
    return { start: [start % width, (start / width) | 0], goal: [goal % width, (goal / width) | 0], length: 0.5 };
  };
  while (performance.now() < untilMs) solve(finder, Array.from({ length: WARM_UP_BATCH }, anyQuery), options, 1);
}

function solve(finder: Pathfinder, queries: readonly ScenarioQuery[], options: FindOptions, passes: number): Solution {
  const path = new PathBuffer();
  const answers = queries.map((): Answer => ({ status: 'cancelled', length: Number.NaN, visited: 0, end: 0 }));
  let coordinates = new Uint16Array(0);
  let searchMs = Infinity;
  for (let pass = 0; pass < passes; pass++) {
    const began = performance.now();
    for (let i = 0, end = 0; i < queries.length; i++) {
      const { points } = finder.findInto(path, queries[i].start, queries[i].goal, options);
      if (end + 2 * points.count > coordinates.length) {
        const full = coordinates;
        coordinates = new Uint16Array(2 * (end + 2 * points.count));
        coordinates.set(full);
      }
      for (let at = 0; at < 2 * points.count; at++) coordinates[end++] = points.coordinates[at];
      answers[i].status = path.status;
      answers[i].length = path.length;
      answers[i].visited = path.visitedCount;
      answers[i].end = end;
    }
    searchMs = Math.min(searchMs, performance.now() - began);
    if (passes > 1) showProgress('Searching', pass + 1, passes);
  }
  return { searchMs, answers, coordinates };
}

/** A scenario can hold millions of points, so each path makes its own only while it is being printed. */
function pathsOf({ answers, coordinates }: Solution): object[] {
  return answers.map(({ end, ...answer }, i) => ({
    toJSON() {
      const points: Vec2[] = [];
      for (let at = answers[i - 1]?.end ?? 0; at < end; at += 2) points.push([coordinates[at], coordinates[at + 1]]);
      return { ...answer, points };
    },
  }));
}

function summarise({ searchMs, answers }: Solution, prepareMs: number): string[] {
  const prepared = `Prepared in ${prepareMs.toFixed(1)} ms; searched in ${searchMs.toFixed(3)} ms`;
  if (answers.length === 1) {
    const [{ status, length, visited, end }] = answers;
    const found = end > 0 ? `: length ${length.toFixed(3)}, ${end / 2} points, ${visited} nodes visited` : '';
    return [`${status}${found}`, `${prepared}.`];
  }
  const counts = new Map<PathStatus, number>();
  for (const { status } of answers) counts.set(status, (counts.get(status) ?? 0) + 1);
  const outcomes = [...counts].map(([status, count]) => `, ${count} ${status}`).join('');
  const each = answers.length === 0 ? '' : `, ${((1000 * searchMs) / answers.length).toFixed(1)} µs a query`;
  return [`${answers.length} queries${outcomes}`, `${prepared}${each}.`];
}

/** Returns the captions. */
async function draw(file: string, finder: Pathfinder, ends: ScenarioQuery, options: FindOptions): Promise<string[]> {
  const { grid } = finder;
  const scale = Math.max(1, Math.floor(PANEL_PIXELS / Math.max(grid.width, grid.height)));
  const algorithms = options.algorithm ? [options.algorithm] : (Object.keys(ALGORITHM_NAMES) as Algorithm[]);
  const panels = algorithms.map((algorithm): { caption: string; pixels: Pixels } => {
    let searchMs = Infinity;
    for (const untilMs = performance.now() + PICTURE_TIMING_MS; performance.now() < untilMs; ) {
      searchMs = Math.min(searchMs, solve(finder, [ends], { ...options, algorithm }, 1).searchMs);
    }
    const path = finder.find(ends.start, ends.goal, { ...options, algorithm, record: true });
    const caption = `${ALGORITHM_NAMES[algorithm]}: ${path.visitedCount} nodes, ${searchMs.toFixed(3)} ms`;
    return { caption, pixels: drawSearch(grid, { ...ends, path, scale }) };
  });
  const { encodePng } = await import('scarp/formats');
  await writeWhole(file, encodePng(sideBySide(panels)));
  return panels.map(({ caption }) => caption);
}
