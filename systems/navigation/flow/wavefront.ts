// The fast marching method (Sethian, 1996): Dijkstra's algorithm with a step that sees a front cross a cell at any angle,
// so that ways are not held to eight directions. It uses only arithmetic and square roots, which lockstep needs.
import type { Vec3 } from '../../../engine/math/types.js';
import { isSet } from '../grid/bit-plane.js';
import { START_MARGIN_CELLS } from '../grid/footing.js';
import { type Join, joinsOf } from '../routing/joins.js';
import { NO_LINK } from '../surface/link.js';
import { centreOf, type Place, placeOf } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { BucketQueue } from './bucket-queue.js';
import type { FieldSheet } from './flow-field.js';
import { Sheet } from './sheet.js';

/** Cells that differ by less than this share of the finest may be taken in any order. */
const BUCKET_CELLS = 0.25;
/** Once it has come to all the agents, the front goes on by this much, for those that stray or come later. */
const MARGIN_METRES = 24;
const MARGIN_SHARE = 0.2;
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
    let lastBucket = Infinity;
    while (queue.pop() && queue.bucket <= lastBucket) {
      const sheet = this.#sheets[queue.sheet];
      if (isSet(sheet.open.words, queue.cell)) this.#settle(sheet, queue.cell);
      if (this.#unreached > 0 || lastBucket < Infinity) continue;
      lastBucket = (1 + MARGIN_SHARE) * queue.bucket + MARGIN_METRES * this.#bucketsPerMetre;
    }
    return new Map(this.#sheets.filter(({ right }) => right > 0).map((sheet) => [sheet.floor, sheet.crop()]));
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
      if (link === NO_LINK) other.setWay(other.cellOf(from), exit[0] - entry[0], exit[2] - entry[2]);
      else other.setLink(other.cellOf(from), { link, entry, exit });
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
    const bucket = (cost * this.#bucketsPerMetre) | 0;
    if (before === 0 || bucket < ((before * this.#bucketsPerMetre) | 0)) this.#queue.push(bucket, sheet.index, cell);
    return true;
  }

  #settle(sheet: Sheet, cell: number): void {
    const { words, bitsPerRow } = sheet.open;
    const { cells, width } = sheet.map.grid;
    words[cell >> 5] &= ~(1 << cell);
    sheet.costs[cell] = -sheet.costs[cell];
    const row = sheet.row(cell);
    const column = cell - sheet.open.bitOf(0, row);
    if (column < sheet.left) sheet.left = column;
    if (column >= sheet.right) sheet.right = column + 1;
    if (row < sheet.top) sheet.top = row;
    if (row >= sheet.bottom) sheet.bottom = row + 1;
    if (isSet(sheet.starts.words, cell)) this.#unreached--;
    if (isSet(sheet.joined.words, cell)) this.#cross(sheet, cell);
    const at = row * width + column;
    if (isSet(words, cell - 1)) this.#update(sheet, cell - 1, cells[at - 1]);
    if (isSet(words, cell + 1)) this.#update(sheet, cell + 1, cells[at + 1]);
    if (isSet(words, cell - bitsPerRow)) this.#update(sheet, cell - bitsPerRow, cells[at - width]);
    if (isSet(words, cell + bitsPerRow)) this.#update(sheet, cell + bitsPerRow, cells[at + width]);
  }

  /** Works out a cell's cost and way from those of its neighbours that are final. */
  #update(sheet: Sheet, cell: number, cellCost: number): void {
    const { costs } = sheet;
    const { bitsPerRow } = sheet.open;
    const step = cellCost * this.#perCost * sheet.map.cellSize;
    const stepX = isCheaper(costs[cell - 1], costs[cell + 1]) ? -1 : 1;
    const stepZ = isCheaper(costs[cell - bitsPerRow], costs[cell + bitsPerRow]) ? -1 : 1;
    const across = costs[cell + stepX];
    const along = costs[cell + stepZ * bitsPerRow];
    const difference = across - along;
    // Where two fronts meet behind a wall's corner, a way between them would lead into it.
    const slants =
      across > 0 && along > 0 && Math.abs(difference) < step && costs[cell + stepX + stepZ * bitsPerRow] > 0;
    if (slants) {
      const cost = (across + along + Math.sqrt(2 * step * step - difference * difference)) / 2;
      if (this.#offer(sheet, cell, cost)) sheet.setWay(cell, stepX * (cost - across), stepZ * (cost - along));
      return;
    }
    const goesAcross = isCheaper(across, along);
    if (!this.#offer(sheet, cell, (goesAcross ? across : along) + step)) return;
    sheet.setWay(cell, goesAcross ? stepX : 0, goesAcross ? 0 : stepZ);
  }
}

/** Only costs that are final count. */
function isCheaper(one: number, other: number): boolean {
  return one > 0 && !(other > 0 && other <= one);
}
