// The fast marching method (Sethian, 1996): Dijkstra's algorithm with a step that sees a front cross a cell at any angle,
// so that ways are not held to eight directions. It uses only arithmetic and square roots, which lockstep needs.
import type { Vec3 } from '../../../engine/math/types.js';
import { isSet } from '../grid/bit-plane.js';
import { START_MARGIN_CELLS } from '../grid/footing.js';
import { type Join, joinsOf } from '../routing/joins.js';
import { centreOf, type Place, placeOf } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { BucketQueue } from './bucket-queue.js';
import { finish } from './finish.js';
import type { FieldSheet } from './flow-field.js';
import { Sheet } from './sheet.js';

/** Cells that differ by less than this share of the finest may be taken in any order. */
const BUCKET_CELLS = 0.25;
/** Once it has come to all the agents, the front goes on by this much, for those that stray or come later. */
const MARGIN_METRES = 24;
const MARGIN_SHARE = 0.2;
const NO_LAST_BUCKET = 2 ** 30;
const LEAST_RISE = 1 + 2 ** -22;
/** A cost of 0 would mean that the front has not come. */
const GOAL_METRES = 1e-3;

/** Spreads from a goal over the floors until it has come to every agent. */
export class Wavefront {
  readonly #surface: Surface;
  readonly #radius: number;
  readonly #sheets: Sheet[] = [];
  readonly #byFloor = new Map<number, Sheet>();
  readonly #joinsTo = new Map<number, Join[]>();
  readonly #queue = new BucketQueue();
  readonly #bucketsPerMetre: number;
  readonly #perCost: number;
  #unreached = 0;

  constructor(surface: Surface, radius: number) {
    this.#surface = surface;
    this.#radius = radius;
    this.#bucketsPerMetre = 1 / (BUCKET_CELLS * (surface.tiles.size > 0 ? surface.tiling : surface.base).cellSize);
    this.#perCost = 1 / surface.lowestCost;
    for (const join of joinsOf(surface, radius)) {
      const joins = this.#joinsTo.get(join.to.floor);
      if (joins) joins.push(join);
      else this.#joinsTo.set(join.to.floor, [join]);
    }
  }

  /** `starts` holds the x, y and z of each agent. */
  spread(goal: Vec3, starts: Float64Array): Map<number, FieldSheet> {
    for (let at = 0; at < starts.length; at += 3) this.#noteStart([starts[at], starts[at + 1], starts[at + 2]]);
    const root = placeOf(this.#surface, goal, this.#radius, START_MARGIN_CELLS);
    if (root) this.#offerAt(root, GOAL_METRES);
    const queue = this.#queue;
    let lastBucket = NO_LAST_BUCKET;
    while (queue.pop() && queue.bucket <= lastBucket) {
      const sheet = this.#sheets[queue.sheet];
      if ((sheet.open.words[queue.cell >> 5] >> queue.cell) & 1) this.#settle(sheet, queue.cell);
      if (this.#unreached > 0 || lastBucket < NO_LAST_BUCKET) continue;
      lastBucket = Math.ceil((1 + MARGIN_SHARE) * queue.bucket + MARGIN_METRES * this.#bucketsPerMetre);
    }
    return new Map(this.#sheets.filter(({ right }) => right > 0).map((sheet) => [sheet.floor, finish(sheet)]));
  }

  #sheetOf(floor: number): Sheet {
    let sheet = this.#byFloor.get(floor);
    if (sheet) return sheet;
    sheet = new Sheet(this.#surface, floor, this.#radius, this.#sheets.length);
    for (const join of this.#joinsTo.get(floor) ?? []) sheet.addJoin(join);
    this.#sheets.push(sheet);
    this.#byFloor.set(floor, sheet);
    return sheet;
  }

  #noteStart(start: Vec3): void {
    const place = placeOf(this.#surface, start, this.#radius, START_MARGIN_CELLS);
    if (!place) return;
    const sheet = this.#sheetOf(place.floor);
    const cell = sheet.cellOf(place);
    if (!isSet(sheet.open.words, cell) || isSet(sheet.starts.words, cell)) return;
    sheet.starts.words[cell >> 5] |= 1 << cell;
    this.#unreached++;
  }

  /** Takes the front on to the floors, and over the links, that lead to a cell. */
  #cross(sheet: Sheet, cell: number): void {
    for (const { from, to, cost, link } of sheet.joins.get(cell) ?? []) {
      if (!this.#offerAt(from, sheet.costs[cell] + Math.max(GOAL_METRES, cost * this.#perCost))) continue;
      const other = this.#sheetOf(from.floor);
      const [entry, exit] = [centreOf(this.#surface, from), centreOf(this.#surface, to)];
      other.exits.set(other.cellOf(from), { cost: -other.costs[other.cellOf(from)], link, entry, exit });
    }
  }

  #offerAt(place: Place, cost: number): boolean {
    const sheet = this.#sheetOf(place.floor);
    return isSet(sheet.open.words, sheet.cellOf(place)) && this.#offer(sheet, sheet.cellOf(place), cost);
  }

  /** Returns whether the cost is the cell's best so far. */
  #offer(sheet: Sheet, cell: number, cost: number): boolean {
    const before = -sheet.costs[cell];
    if (before > 0 && before <= cost) return false;
    sheet.costs[cell] = -cost;
    this.#queue.push((cost * this.#bucketsPerMetre) | 0, sheet.index, cell);
    return true;
  }

  /** Makes a cell's cost final, and passes it on to its neighbours. */
  #settle(sheet: Sheet, cell: number): void {
    const { costs, open } = sheet;
    const { words, bitsPerRow } = open;
    const { cells, width, weighted, lowestCost } = sheet.map.grid;
    words[cell >> 5] &= ~(1 << cell);
    costs[cell] = -costs[cell];
    const row = ((cell - sheet.firstCell) / bitsPerRow) | 0;
    const column = cell - sheet.firstCell - row * bitsPerRow;
    sheet.include(column, row);
    if ((sheet.starts.words[cell >> 5] >> cell) & 1) this.#unreached--;
    if ((sheet.joined.words[cell >> 5] >> cell) & 1) this.#cross(sheet, cell);
    const at = row * width + column;
    // On ground of one cost the cells are not read, since memory sets the pace.
    if ((words[(cell - 1) >> 5] >> (cell - 1)) & 1)
      this.#update(sheet, cell, -1, weighted ? cells[at - 1] : lowestCost);
    if ((words[(cell + 1) >> 5] >> (cell + 1)) & 1) this.#update(sheet, cell, 1, weighted ? cells[at + 1] : lowestCost);
    if ((words[(cell - bitsPerRow) >> 5] >> cell) & 1) {
      this.#update(sheet, cell, -bitsPerRow, weighted ? cells[at - width] : lowestCost);
    }
    if ((words[(cell + bitsPerRow) >> 5] >> cell) & 1) {
      this.#update(sheet, cell, bitsPerRow, weighted ? cells[at + width] : lowestCost);
    }
  }

  /** Works out the cost of the cell at an offset from one that has just become final. */
  #update(sheet: Sheet, from: number, offset: number, cellCost: number): void {
    const { costs } = sheet;
    const cell = from + offset;
    const step = cellCost * sheet.metresPerCost;
    const own = costs[from];
    // The front may also have come from one side. That side does not count behind a wall's corner, where two fronts meet.
    const aside = Math.abs(offset) === 1 ? sheet.open.bitsPerRow : 1;
    const one = costs[from - aside] > 0 ? costs[cell - aside] : 0;
    const other = costs[from + aside] > 0 ? costs[cell + aside] : 0;
    const beside = one > 0 && !(other > 0 && other < one) ? one : other;
    const difference = own - beside;
    const slants = beside > 0 && Math.abs(difference) < step;
    const exact = slants ? (own + beside + Math.sqrt(2 * step * step - difference * difference)) / 2 : own + step;
    // However it is rounded, it is dearer than the cell that it comes from.
    const cost = Math.max(exact, own * LEAST_RISE);
    const before = -costs[cell];
    if (before > 0 && before <= cost) return;
    costs[cell] = -cost;
    const bucket = (cost * this.#bucketsPerMetre) | 0;
    if (before === 0 || bucket < ((before * this.#bucketsPerMetre) | 0)) this.#queue.push(bucket, sheet.index, cell);
  }
}
