import { cellX, cellY } from '../../grid/nearest.js';
import { DIAGONAL_COST, STRAIGHT_COST } from '../metric.js';
import type { Scanner } from '../scanner.js';
import type { Corners } from './corners.js';
import { EdgeLists } from './edge-lists.js';

/** East, west, south and north. */
export const DIRECTIONS = 4;
const STEPS_X = [1, -1, 0, 0];
const STEPS_Y = [0, 0, 1, -1];

/**
 * The successors of every jump point, for each direction that it can be entered in: what Jump Point Search would scan
 * for, without the cells along diagonals. A target is `DIRECTIONS * corner + direction`.
 */
export class JumpTable {
  readonly lists = new EdgeLists(DIRECTIONS);
  readonly #scanner: Scanner;
  readonly #corners: Corners;

  constructor(scanner: Scanner, corners: Corners) {
    this.#scanner = scanner;
    this.#corners = corners;
  }

  scanCorner(corner: number): void {
    const { lists } = this;
    const x = cellX(this.#corners.cells[corner]);
    const y = cellY(this.#corners.cells[corner]);
    for (let direction = 0; direction < DIRECTIONS; direction++) {
      lists.beginList(corner, direction);
      this.#scanOnward(x, y, STEPS_X[direction], STEPS_Y[direction]);
    }
    lists.reach(x, y);
    lists.endCorner(corner);
  }

  /** Adds the successors of a start, which has come from no direction. */
  scanAllRound(x: number, y: number): void {
    for (let side = -1; side <= 1; side += 2) {
      this.#scanRow(x, y, side, 0);
      this.#scanColumn(x, y, side, 0);
      this.#scanDiagonal(x, y, side, -1);
      this.#scanDiagonal(x, y, side, 1);
    }
  }

  #scanOnward(x: number, y: number, stepX: number, stepY: number): void {
    if (!this.#scanner.open.has(x - stepX, y - stepY)) return;
    let forced = false;
    for (let side = -1; side <= 1; side += 2) {
      const sideX = stepX === 0 ? side : 0;
      const sideY = side - sideX;
      if (!this.#scanner.isForced(x, y, stepX, stepY, sideX, sideY)) continue;
      forced = true;
      this.#scanStraight(x, y, sideX, sideY);
      this.#scanDiagonal(x, y, stepX + sideX, stepY + sideY);
    }
    if (forced) this.#scanStraight(x, y, stepX, stepY);
  }

  #scanStraight(x: number, y: number, stepX: number, stepY: number): void {
    if (stepX === 0) this.#scanColumn(x, y, stepY, 0);
    else this.#scanRow(x, y, stepX, 0);
  }

  #scanDiagonal(fromX: number, fromY: number, stepX: number, stepY: number): void {
    let x = fromX;
    let y = fromY;
    for (let cost = DIAGONAL_COST; this.#scanner.canStepDiagonally(x, y, stepX, stepY); cost += DIAGONAL_COST) {
      x += stepX;
      y += stepY;
      this.#scanRow(x, y, stepX, cost);
      this.#scanColumn(x, y, stepY, cost);
    }
  }

  #scanRow(x: number, y: number, step: number, cost: number): void {
    const steps = this.#scanner.rows.jump(x, y, step);
    this.#land(x + steps * step, y, step > 0 ? 0 : 1, cost + steps * STRAIGHT_COST);
  }

  #scanColumn(x: number, y: number, step: number, cost: number): void {
    const steps = this.#scanner.columns.jump(y, x, step);
    this.#land(x, y + steps * step, step > 0 ? 2 : 3, cost + steps * STRAIGHT_COST);
  }

  #land(x: number, y: number, direction: number, cost: number): void {
    this.lists.reach(x, y);
    if (this.#scanner.open.has(x, y)) this.lists.add(DIRECTIONS * this.#corners.at(x, y) + direction, cost);
  }
}
