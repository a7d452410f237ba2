// The Moving AI benchmark formats: N. R. Sturtevant, "Benchmarks for Grid-Based Pathfinding" (2012).
import type { Vec2 } from '../../engine/math/types.js';
import { badFile, pastLimit, quoted } from './refusals.js';

/** The most cells along either side of a grid. */
export const MAX_GRID_SIDE = 8192;
/** Of a map or a scenario. The characters are twice the cells of the largest map. */
const MAX_FILE = { characters: 2 ** 27, lines: 1_000_000 };
const OPEN_SYMBOLS = '.GS';
const BLOCKED_SYMBOLS = '@OTW';
/** A scenario's line ends in these numbers. Its map's name comes before them, and may hold spaces. */
const SCENARIO_NUMBERS = 7;

/** The cells of a Moving AI map, as a `NavGrid` takes them. */
export interface GridMap {
  readonly width: number;
  readonly height: number;
  /** Row by row: 1 is open, and 0 is blocked. */
  readonly cells: Uint8Array;
}

/** One line of a Moving AI scenario. */
export interface ScenarioQuery {
  readonly start: Vec2;
  readonly goal: Vec2;
  /** The published optimal length, which is rounded. 0 between different cells means that there is no path. */
  readonly length: number;
}

interface Line {
  readonly text: string;
  readonly number: number;
}

/** Reads a .map file. `name` is for messages. */
export function readGridMap(content: Uint8Array | string, name = 'The map'): GridMap {
  const lines = linesOf(content, name);
  const headerEnd = lines.findIndex(({ text }) => text.toLowerCase() === 'map');
  if (headerEnd < 0) {
    throw badFile(name, 'this is not a Moving AI map, which starts "type octile", "height N", "width N" and "map".');
  }
  const [width, height] = ['width', 'height'].map((key) => sideIn(lines.slice(0, headerEnd), key, name));
  if (Math.max(width, height) > MAX_GRID_SIDE) {
    throw pastLimit(name, `it is ${width}×${height}, and the limit is ${MAX_GRID_SIDE} a side. Crop or coarsen it.`);
  }
  const rows = lines.slice(headerEnd + 1);
  if (rows.length !== height) throw badFile(name, `its header gives height ${height}, but it has ${rows.length} rows.`);
  const cells = new Uint8Array(width * height);
  rows.forEach((row, y) => {
    readRow(row, cells.subarray(y * width, (y + 1) * width), name);
  });
  return { width, height, cells };
}

/** Reads a .scen file. Given its map, it also checks that every query lies on it. */
export function readScenario(
  content: Uint8Array | string,
  name = 'The scenario',
  map?: Pick<GridMap, 'width' | 'height'>,
): ScenarioQuery[] {
  const lines = linesOf(content, name);
  if (lines.length === 0) throw badFile(name, 'it is empty. A Moving AI scenario starts "version 1".');
  return lines.slice(/^version\b/i.test(lines[0].text) ? 1 : 0).map(({ text, number }) => {
    const words = text.split(/\s+/).slice(2).slice(-SCENARIO_NUMBERS);
    const length = Number(words.pop());
    const wholes = words.map(Number);
    const [, , startX, startY, goalX, goalY] = wholes;
    if (!(length >= 0 && goalY >= 0 && wholes.every((value) => Number.isInteger(value) && value >= 0))) {
      const form = 'bucket, map, width, height, start x, start y, goal x, goal y and length, between tabs or spaces';
      throw badFile(name, `line ${number}, ${quoted(text)}, is not a query. Give ${form}, with a decimal point.`);
    }
    if (map && (Math.max(startX, goalX) >= map.width || Math.max(startY, goalY) >= map.height)) {
      const ends = `${startX},${startY} to ${goalX},${goalY}`;
      throw badFile(name, `line ${number}: ${ends} is off the ${map.width}×${map.height} map. Is it for another map?`);
    }
    return { start: [startX, startY], goal: [goalX, goalY], length };
  });
}

/** The lines that are not blank, trimmed. */
function linesOf(content: Uint8Array | string, name: string): Line[] {
  if (content.length > MAX_FILE.characters) throw pastLimit(name, `it may have ${MAX_FILE.characters} characters.`);
  const text = typeof content === 'string' ? content : new TextDecoder().decode(content);
  const lines = text.split(/\r\n|\r|\n/, MAX_FILE.lines + 1);
  if (lines.length > MAX_FILE.lines) throw pastLimit(name, `it may have ${MAX_FILE.lines} lines. Split it.`);
  return lines.map((line, index) => ({ text: line.trim(), number: index + 1 })).filter((line) => line.text !== '');
}

function sideIn(header: readonly Line[], key: string, name: string): number {
  const line = header.find(({ text }) => text.toLowerCase().startsWith(key));
  if (!line) throw badFile(name, `its header has no ${key}. Add a line such as "${key} 512" before "map".`);
  const side = Number(line.text.slice(key.length));
  if (Number.isInteger(side) && side > 0) return side;
  throw badFile(name, `line ${line.number}, ${quoted(line.text)}, must give the ${key} as a whole number above 0.`);
}

function readRow({ text, number }: Line, cells: Uint8Array, name: string): void {
  if (text.length !== cells.length) {
    throw badFile(name, `line ${number} has ${text.length} cells, but the header gives width ${cells.length}.`);
  }
  for (let x = 0; x < text.length; x++) {
    if (OPEN_SYMBOLS.includes(text[x])) cells[x] = 1;
    else if (!BLOCKED_SYMBOLS.includes(text[x])) {
      const fix = `Use one of ${OPEN_SYMBOLS} for open ground, or of ${BLOCKED_SYMBOLS} for a wall.`;
      throw badFile(name, `line ${number}, column ${x + 1}: ${quoted(text[x])} is not a kind of cell. ${fix}`);
    }
  }
}
