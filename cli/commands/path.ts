import { type Command, Option } from 'commander';
import { type Pixels, ScarpError, type Vec2 } from 'scarp';
import {
  drawSearch,
  type FindOptions,
  NavGrid,
  Pathfinder,
  type PathStatus,
  readGridMap,
  readScenario,
  type ScenarioQuery,
} from 'scarp/navigation';
import { readBytes } from '../../engine/io/read.node.js';
import { writeWhole } from '../../engine/io/write.node.js';
import { printJson } from '../output.js';
import { decimal, pair, whole } from '../parse.js';
import { sideBySide } from '../side-by-side.js';
import { pathsOf, type Solution, solve } from '../timed-paths.js';

const ALGORITHM_NAMES = { astar: 'A*', jps: 'JPS' } as const;
type Algorithm = keyof typeof ALGORITHM_NAMES;
const PANEL_PIXELS = 768;
/** A picture's times are the best of this long a run of searches, so that they are not those of the compiler. */
const PICTURE_TIMING_MS = 200;

interface Flags extends FindOptions {
  readonly scen?: string;
  readonly from?: Vec2;
  readonly to?: Vec2;
  readonly repeat: number;
  readonly tables?: boolean;
  readonly out?: string;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .description('find optimal paths on a Moving AI map')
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
    .option('--repeat <n>', 'time the fastest of this many passes', whole({ min: 1 }), 1)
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
  const prepareMs = performance.now() - began;
  const solution = solve(finder, queries, options, flags.repeat);

  const captions = out === undefined ? [] : await draw(out, finder, queries[0], options);
  const { searchMs } = solution;
  if (flags.json) printJson({ prepareMs, searchMs, tableBytes: finder.tableBytes, paths: pathsOf(solution) });
  else console.log([...summarise(solution, prepareMs), ...captions].join('\n'));
}

function endsFrom({ from, to }: Flags): ScenarioQuery {
  if (from && to) return { start: from, goal: to, length: 0 };
  throw new ScarpError('bad-usage', 'Give --scen FILE, or both --from X,Y and --to X,Y.');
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
