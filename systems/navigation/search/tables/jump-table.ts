import { isSet } from '../../grid/bit-plane.js';
import { cellX, cellY } from '../../grid/cell.js';
import { DIAGONAL_COST, STRAIGHT_COST } from '../metric.js';
import { ANY_STEPS, type Scanner, stepsToStop } from '../scanner.js';
import type { Corners } from './corners.js';
import { EdgeLists } from './edge-lists.js';

/** East, west, south and north. */
export const DIRECTIONS = 4;
const STEPS_X = [1, -1, 0, 0];
const STEPS_Y = [0, 0, 1, -1];

function directionOf(stepX: number, stepY: number): number {
  return (stepY === 0 ? 0 : 2) + (stepX + stepY < 0 ? 1 : 0);
}

/**
 * The successors of every jump point, for each direction that it can be entered in: what Jump Point Search would scan
 * for, without the cells along diagonals. Lists and targets are both `DIRECTIONS * corner + direction`.
 * A seam is left every way, so it has only its first list. An edge holds its length, whatever its cells cost.
 */
export class JumpTable {
  readonly lists = new EdgeLists();
  readonly #scanner: Scanner;
  readonly #corners: Corners;

  constructor(scanner: Scanner, corners: Corners) {
    this.#scanner = scanner;
    this.#corners = corners;
  }

  scan(corner: number, direction: number): void {
    const x = cellX(this.#corners.cells[corner]);
    const y = cellY(this.#corners.cells[corner]);
    this.lists.begin(DIRECTIONS * corner + direction, x, y);
    if (!this.#isSeam(x, y)) this.#scanOnward(x, y, STEPS_X[direction], STEPS_Y[direction]);
    else if (direction === 0) this.scanAllRound(x, y);
    this.lists.end(DIRECTIONS * corner + direction);
  }

  /** Adds the successors of a start, which has come from no direction. */
  scanAllRound(x: number, y: number): void {
    for (let side = -1; side <= 1; side += 2) {
      this.#scanStraight(x, y, side, 0);
      this.#scanStraight(x, y, 0, side);
      this.#scanDiagonal(x, y, side, -1);
      this.#scanDiagonal(x, y, side, 1);
    }
  }

  #isSeam(x: number, y: number): boolean {
    return this.#scanner.seams?.rows.has(x, y) === true;
  }

  #add(x: number, y: number, direction: number, length: number): void {
    this.lists.add(DIRECTIONS * this.#corners.at(x, y) + (this.#isSeam(x, y) ? 0 : direction), length);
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
    this.#scanLines(x, y, directionOf(stepX, stepY), 0, 0);
  }

  #scanDiagonal(x: number, y: number, stepX: number, stepY: number): void {
    let steps = this.#scanner.diagonalSteps(x, y, stepX, stepY, ANY_STEPS);
    for (let step = 1; this.#scanner.seams && step <= steps; step++) {
      const seamX = x + step * stepX;
      const seamY = y + step * stepY;
      if (!this.#isSeam(seamX, seamY)) continue;
      this.#add(seamX, seamY, 0, step * DIAGONAL_COST);
      this.lists.reach(seamX, seamY);
      steps = step - 1;
    }
    if (steps === 0) return;
    this.#scanLines(x, y, directionOf(stepX, 0), stepY, steps);
    this.#scanLines(x, y, directionOf(0, stepY), stepX, steps);
  }

  /** Jumps one way from the cell itself or, if there are `diagonalSteps`, from each cell of a diagonal. */
  #scanLines(x: number, y: number, direction: number, lineStep: number, diagonalSteps: number): void {
    const stepX = STEPS_X[direction];
    const stepY = STEPS_Y[direction];
    const step = stepX + stepY;
    const lines = stepY === 0 ? this.#scanner.rows : this.#scanner.columns;
    const stops = lines.jumpStops(step);
    const { words, bitsPerRow } = lines.open;
    const origin = stepY === 0 ? lines.open.bitOf(x, y) : lines.open.bitOf(y, x);
    const asideX = stepY === 0 ? 0 : lineStep;
    const asideY = lineStep - asideX;
    const diagonalBits = lineStep * bitsPerRow + step;
    let furthest = 0;
    for (let aside = Math.min(1, diagonalSteps); aside <= diagonalSteps; aside++) {
      const bit = origin + Math.imul(aside, diagonalBits);
      const steps = stepsToStop(stops, bit, step);
      const ahead = aside + steps;
      furthest = Math.max(furthest, ahead);
      if (!isSet(words, bit + Math.imul(steps, step))) continue;
      const length = aside * DIAGONAL_COST + steps * STRAIGHT_COST;
      this.#add(x + ahead * stepX + aside * asideX, y + ahead * stepY + aside * asideY, direction, length);
    }
    this.lists.reach(x + furthest * stepX + diagonalSteps * asideX, y + furthest * stepY + diagonalSteps * asideY);
  }
}
