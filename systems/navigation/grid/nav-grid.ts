import { MAX_GRID_SIDE } from '../../../assets/formats/grid-map.js';
import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { ScarpError } from '../../../engine/errors.js';
import { checkCell } from '../checks.js';
import { areaOf, type CellBox, type GridSize, wholeOf } from './cell-box.js';
import { EditLog } from './edit-log.js';

export const BLOCKED = 0;
const MAX_COST = 255;

/** What a `NavGrid` is made from. */
export interface GridCells extends GridSize {
  /** Row by row: 0 is blocked, and 1 to 255 is what a step there costs. They are copied. Default: all 1. */
  readonly cells?: ArrayLike<number>;
}

const side = is.integer({ min: 1 });
const OPTIONS = is.object<GridCells>(
  { width: side, height: side, cells: is.where('a list of costs', (cells) => 'length' in Object(cells)) },
  { required: ['width', 'height'], open: true },
);

/** Cells that are blocked or have a cost. Whatever searches it follows its edits by itself. */
export class NavGrid implements GridSize {
  readonly width: number;
  readonly height: number;
  /** @internal */
  readonly edits: EditLog;
  readonly #cells: Uint8Array;
  readonly #cellsAtCost = new Int32Array(MAX_COST + 1);
  #lowestCost = 1;
  #weighted = false;

  constructor(options: GridCells) {
    check('new NavGrid()', options, OPTIONS);
    const { width, height, cells } = options;
    checkGridSize(width, height);
    this.width = width;
    this.height = height;
    this.edits = new EditLog(this);
    this.#cells = new Uint8Array(width * height).fill(1);
    this.#cellsAtCost[1] = width * height;
    if (cells) this.write(wholeOf(this), cells);
  }

  /** Row by row. Read them; change them only with `set`, `fill` and `write`. */
  get cells(): Readonly<Uint8Array> {
    return this.#cells;
  }

  /** Whether open cells differ in cost. */
  get weighted(): boolean {
    return this.#weighted;
  }

  get lowestCost(): number {
    return this.#lowestCost;
  }

  /**
   * The share of the open cells that cost more than the cheapest.
   * @internal
   */
  get dearShare(): number {
    const open = this.#cells.length - this.#cellsAtCost[BLOCKED];
    return this.#weighted ? 1 - this.#cellsAtCost[this.#lowestCost] / open : 0;
  }

  get(x: number, y: number): number {
    checkCell(this, x, y, 'The cell');
    return this.#cells[y * this.width + x];
  }

  set(x: number, y: number, cost: number): void {
    checkCell(this, x, y, 'The cell');
    this.fill({ left: x, top: y, right: x + 1, bottom: y + 1 }, cost);
  }

  fill(box: CellBox, cost: number): void {
    this.#checkBox(box);
    checkCost(cost);
    this.write(box, new Uint8Array(areaOf(box)).fill(cost));
  }

  /** A copy of the cells in a box, row by row. */
  read(box: CellBox): Uint8Array<ArrayBuffer> {
    this.#checkBox(box);
    const { left, top, right, bottom } = box;
    const copy = new Uint8Array(areaOf(box));
    for (let y = top; y < bottom; y++) {
      copy.set(this.#cells.subarray(y * this.width + left, y * this.width + right), (y - top) * (right - left));
    }
    return copy;
  }

  /** Replaces the cells in a box, row by row. Only those that differ count as edited. */
  write(box: CellBox, costs: ArrayLike<number>): void {
    this.#checkBox(box);
    if (costs.length !== areaOf(box)) {
      const size = `${box.right - box.left}×${box.bottom - box.top}`;
      throw new ScarpError('bad-usage', `${size} cells need ${areaOf(box)} values, not ${costs.length}.`);
    }
    const bytes = costs instanceof Uint8Array ? costs : Uint8Array.from(costs, checkCost);
    const changed = this.#replace(box, bytes);
    if (areaOf(changed) === 0) return;
    this.edits.add(changed);
    const isUsed = (count: number, cost: number): boolean => count > 0 && cost !== BLOCKED;
    this.#lowestCost = Math.max(1, this.#cellsAtCost.findIndex(isUsed));
    this.#weighted = this.#cellsAtCost.findLastIndex(isUsed) > this.#lowestCost;
  }

  #replace(box: CellBox, costs: Uint8Array): CellBox {
    const cells = this.#cells;
    const cellsAtCost = this.#cellsAtCost;
    let [left, top, right, bottom] = [box.right, box.bottom, box.left, box.top];
    for (let y = box.top, from = 0; y < box.bottom; y++) {
      for (let x = box.left, at = y * this.width + x; x < box.right; x++, at++, from++) {
        if (cells[at] === costs[from]) continue;
        cellsAtCost[cells[at]]--;
        cellsAtCost[costs[from]]++;
        cells[at] = costs[from];
        if (x < left) left = x;
        if (x >= right) right = x + 1;
        if (y < top) top = y;
        bottom = y + 1;
      }
    }
    return { left, top, right, bottom };
  }

  #checkBox({ left, top, right, bottom }: CellBox): void {
    const inside = left >= 0 && top >= 0 && right <= this.width && bottom <= this.height;
    if (inside && left <= right && top <= bottom && [left, top, right, bottom].every(Number.isInteger)) return;
    const box = `left ${left}, top ${top}, right ${right}, bottom ${bottom}`;
    throw new ScarpError('bad-usage', `The box (${box}) is not whole cells of the ${this.width}×${this.height} grid.`);
  }
}

function checkGridSize(width: number, height: number): void {
  if (width > MAX_GRID_SIDE || height > MAX_GRID_SIDE) {
    const limit = `${MAX_GRID_SIDE}×${MAX_GRID_SIDE}`;
    throw new ScarpError('limit', `A grid holds at most ${limit} cells, not ${width}×${height}. Use larger cells.`);
  }
}

function checkCost(cost: number): number {
  if (Number.isInteger(cost) && cost >= 0 && cost <= MAX_COST) return cost;
  throw new ScarpError('bad-usage', `A cell is 0 (blocked) or a whole cost from 1 to ${MAX_COST}, not ${cost}.`);
}
