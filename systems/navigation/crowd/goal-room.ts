import { cellX, cellY, NO_CELL, packCell } from '../grid/cell.js';
import { footingOf, GOAL_MARGIN_CELLS } from '../grid/footing.js';
import type { NavMap } from '../map/nav-map.js';
import { type Chord, Walls } from './walls.js';

/** A passage is a door if it has at most this share of the width of the ground on one side of it. */
const DOOR_SHARE = 0.6;
/** Unless it is a corridor, it is also narrower than the goal's side, by more than a slanting wall's steps. */
const NARROWING_SHARE = 0.85;
/** A passage is a corridor if it keeps its width for this many times that width, and otherwise only a doorway. */
const CORRIDOR_WIDTHS = 2;
const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** What a way out from the goal has passed: the widest ground, and the narrowest passage that may prove a door. */
interface Widths {
  readonly widest: number;
  readonly neck: number;
  /** The cells of passage that it has just come along. */
  readonly run: number;
}

/**
 * The ground on which a crowd has reached its goal: what can be seen from there past no wall and through no door and,
 * if the crowd outgrows that, what lies round its corners. Cells are judged when they are first asked about.
 */
export class GoalRoom {
  readonly #map: NavMap;
  /** In cells. */
  readonly #radius: number;
  readonly #goal: number;
  readonly #walls: Walls;
  readonly #atGoal: Widths;
  /** Cells this near to the goal are inside with no need to look. In the open, that is all of them. */
  readonly #clearance: number;
  /** By cell: the way to it, or null if it is outside. */
  readonly #judged = new Map<number, Widths | null>();
  /** The cells that a flood from the goal has found. It spreads from each within view first, and then beyond. */
  readonly #flooded = new Set<number>();
  readonly #frontInView = this.#flooded.values();
  readonly #frontBeyond = this.#flooded.values();
  /** How far from the goal, along either axis, any judged cell lies. */
  #extent = 0;
  #gridVersion: number;

  constructor(map: NavMap, goalX: number, goalZ: number, radius: number) {
    this.#map = map;
    this.#radius = radius * map.cellsPerMetre;
    this.#goal = footingOf(map.layers, map.column(goalX), map.row(goalZ), this.#radius, GOAL_MARGIN_CELLS);
    this.#walls = new Walls(map.layers.forRadius(this.#radius).open, this.#radius);
    this.#gridVersion = map.grid.edits.version;
    this.#atGoal = this.#goal === NO_CELL ? { widest: 0, neck: 0, run: 0 } : widthsAt(this.#walls, this.#goal);
    this.#clearance = this.#goal === NO_CELL ? 0 : Math.max(0, this.#walls.clearanceAt(this.#goal) - 1);
    if (this.#goal !== NO_CELL) this.#flooded.add(this.#goal);
  }

  /** Whether no edit has come near enough to change an answer. */
  isCurrent(): boolean {
    const { edits } = this.#map.grid;
    if (this.#gridVersion === edits.version) return true;
    if (this.#goal === NO_CELL) return false;
    const reach = this.#extent + this.#walls.reach;
    const [x, y] = [cellX(this.#goal), cellY(this.#goal)];
    for (const { left, top, right, bottom } of edits.since(this.#gridVersion)) {
      if (left <= x + reach && right >= x - reach && top <= y + reach && bottom >= y - reach) return false;
    }
    this.#gridVersion = edits.version;
    return true;
  }

  /** A goal that an obstacle has covered has no sides, so it contains every point. */
  contains(x: number, z: number): boolean {
    const map = this.#map;
    return this.#goal === NO_CELL || this.#judge(Math.floor(map.column(x)), Math.floor(map.row(z))) !== null;
  }

  /** Spreads until it covers so many square metres or can go no further, and returns what it covers. */
  growTo(area: number): number {
    if (this.#goal === NO_CELL) return area;
    const cellArea = this.#map.cellSize * this.#map.cellSize;
    while (this.#flooded.size * cellArea < area) {
      const inView = this.#frontInView.next().value;
      const cell = inView ?? this.#frontBeyond.next().value;
      if (cell === undefined) break;
      for (const [stepX, stepY] of SIDES) {
        const [x, y] = [cellX(cell) + stepX, cellY(cell) + stepY];
        if (this.#judge(x, y) || (inView === undefined && this.#annex(cell, x, y))) this.#flooded.add(packCell(x, y));
      }
    }
    return this.#flooded.size * cellArea;
  }

  hasGrownOver(x: number, z: number): boolean {
    const column = Math.floor(this.#map.column(x));
    const row = Math.floor(this.#map.row(z));
    const distance = Math.max(Math.abs(column - cellX(this.#goal)), Math.abs(row - cellY(this.#goal)));
    return distance <= this.#extent + 1 && this.#flooded.has(packCell(column, row));
  }

  #judge(x: number, y: number): Widths | null {
    if (!this.#map.open.contains(x, y)) return null;
    const known = this.#judged.get(packCell(x, y));
    if (known !== undefined) return known;
    const footing = this.#footingOf(x, y);
    const widths = footing === NO_CELL ? null : this.#lookAt(footing);
    this.#judged.set(packCell(x, y), widths);
    this.#extent = Math.max(this.#extent, Math.abs(x - cellX(this.#goal)), Math.abs(y - cellY(this.#goal)));
    return widths;
  }

  /** Takes in a cell that is out of view, unless a door lies between it and its neighbour in the room. */
  #annex(neighbour: number, x: number, y: number): boolean {
    const footing = this.#footingOf(x, y);
    if (footing === NO_CELL) return false;
    const widths = pass(this.#judge(cellX(neighbour), cellY(neighbour)), this.#walls.chordAt(footing));
    this.#judged.set(packCell(x, y), widths);
    return widths !== null;
  }

  /** Gaps too narrow for the agents count as wall, so a cell beside a wall goes by the nearest that is clear of it. */
  #footingOf(x: number, y: number): number {
    return footingOf(this.#map.layers, x + 0.5, y + 0.5, this.#radius, GOAL_MARGIN_CELLS);
  }

  #lookAt(cell: number): Widths | null {
    let widths: Widths | null = this.#atGoal;
    const runX = cellX(cell) - cellX(this.#goal);
    const runY = cellY(cell) - cellY(this.#goal);
    const length = Math.sqrt(runX * runX + runY * runY);
    if (length <= this.#clearance) return widths;
    const seen = this.#walls.cast(this.#goal, runX / length, runY / length, length, (passed) => {
      widths &&= pass(widths, this.#walls.chordAt(passed));
    });
    return seen === length ? widths : null;
  }
}

/** A goal in a corridor begins in a neck, which makes the corridor's mouth a door. */
function widthsAt(walls: Walls, cell: number): Widths {
  const { width, along } = walls.chordAt(cell);
  if (!along) return { widest: width, neck: Infinity, run: 0 };
  const run = Math.min(CORRIDOR_WIDTHS * width, walls.reach / 2);
  const staysNarrow = (sign: number): boolean => {
    let widest = width;
    walls.cast(cell, sign * along[0], sign * along[1], run, (passed) => {
      widest = Math.max(widest, walls.chordAt(passed).width);
    });
    return NARROWING_SHARE * widest <= width;
  };
  return { widest: width, neck: staysNarrow(1) || staysNarrow(-1) ? width : Infinity, run: 0 };
}

/** Takes a way one cell on. It ends, as null, where it enters a door or turns out to have come through one. */
function pass(before: Widths | null, { width, along }: Chord): Widths | null {
  if (!before || before.neck <= DOOR_SHARE * width) return null;
  const widest = Math.max(before.widest, width);
  if (!along) return { widest, neck: before.neck, run: 0 };
  if (width <= DOOR_SHARE * widest) return null;
  const isNeck = width <= NARROWING_SHARE * widest || before.run >= CORRIDOR_WIDTHS * width;
  return { widest, neck: isNeck ? Math.min(before.neck, width) : before.neck, run: before.run + 1 };
}
