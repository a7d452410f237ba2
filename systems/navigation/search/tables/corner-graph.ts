// The simple subgoal graph of Uras, Koenig and Hernández, "Subgoal Graphs for Optimal Pathfinding in Eight-Neighbor
// Grids" (2013). Jumps pass some corners by, so they cannot give the distance to every corner. This graph can.
import { isSet } from '../../grid/bit-plane.js';
import { cellX, cellY } from '../../grid/cell.js';
import { DIAGONAL_COST, STRAIGHT_COST } from '../metric.js';
import { ANY_STEPS, type Scanner, stepsToStop } from '../scanner.js';
import { type Corners, NO_CORNER } from './corners.js';
import { EdgeLists } from './edge-lists.js';

/** Links each corner to those that it reaches over open ground with no other corner on the way. */
export class CornerGraph {
  readonly lists = new EdgeLists();
  readonly #scanner: Scanner;
  readonly #corners: Corners;

  constructor(scanner: Scanner, corners: Corners) {
    this.#scanner = scanner;
    this.#corners = corners;
  }

  scan(corner: number): void {
    const x = cellX(this.#corners.cells[corner]);
    const y = cellY(this.#corners.cells[corner]);
    this.lists.begin(corner, x, y);
    this.scanAllRound(x, y);
    this.lists.end(corner);
  }

  /** Adds the edges by which any open cell reaches the corners, and returns where they start. The caller takes them off again. */
  join(x: number, y: number): number {
    const corner = this.#corners.at(x, y);
    const start = this.lists.length;
    if (corner === NO_CORNER) this.scanAllRound(x, y);
    else this.lists.add(corner, 0);
    return start;
  }

  scanAllRound(x: number, y: number): void {
    const east = this.#scanLines(x, y, 1, 0, 0, 0, ANY_STEPS);
    const west = this.#scanLines(x, y, -1, 0, 0, 0, ANY_STEPS);
    for (let stepY = -1; stepY <= 1; stepY += 2) {
      const upOrDown = this.#scanLines(x, y, 0, stepY, 0, 0, ANY_STEPS);
      for (let stepX = -1; stepX <= 1; stepX += 2) {
        const steps = this.#scanDiagonal(x, y, stepX, stepY);
        if (steps === 0) continue;
        this.#scanLines(x, y, stepX, 0, stepY, steps, stepX > 0 ? east : west);
        this.#scanLines(x, y, 0, stepY, stepX, steps, upOrDown);
      }
    }
  }

  /** Returns how many plain cells it passed. */
  #scanDiagonal(x: number, y: number, stepX: number, stepY: number): number {
    const { open, cornerStops } = this.#scanner.rows;
    const rowStep = stepY * open.bitsPerRow;
    let bit = open.bitOf(x, y);
    let steps = 0;
    while (isSet(open.words, bit + stepX) && isSet(open.words, bit + rowStep)) {
      bit += rowStep + stepX;
      if (!isSet(cornerStops, bit)) steps++;
      else {
        const corner = this.#corners.at(x + (steps + 1) * stepX, y + (steps + 1) * stepY);
        if (corner !== NO_CORNER) this.lists.add(corner, (steps + 1) * DIAGONAL_COST);
        break;
      }
    }
    this.lists.reach(x + (steps + 1) * stepX, y + (steps + 1) * stepY);
    return steps;
  }

  /**
   * Scans one way from the cell itself or, if there are `diagonalSteps`, from each cell of a diagonal. No scan counts
   * further than the one before it, since beyond that a corner is in the way. Returns how far the last one got.
   */
  #scanLines(
    x: number,
    y: number,
    stepX: number,
    stepY: number,
    lineStep: number,
    diagonalSteps: number,
    limit: number,
  ): number {
    const step = stepX + stepY;
    const { open, cornerStops } = stepY === 0 ? this.#scanner.rows : this.#scanner.columns;
    const { words, bitsPerRow } = open;
    const origin = stepY === 0 ? open.bitOf(x, y) : open.bitOf(y, x);
    const asideX = stepY === 0 ? 0 : lineStep;
    const asideY = lineStep - asideX;
    let plain = limit;
    const diagonalBits = lineStep * bitsPerRow + step;
    let furthest = 0;
    for (let aside = Math.min(1, diagonalSteps); aside <= diagonalSteps && plain > 0; aside++) {
      const bit = origin + Math.imul(aside, diagonalBits);
      const steps = stepsToStop(cornerStops, bit, step, (bit + Math.imul(plain, step)) >> 5);
      if (steps < 0 || steps > plain) {
        furthest = Math.max(furthest, aside + plain);
        continue;
      }
      const ahead = aside + steps;
      furthest = Math.max(furthest, ahead);
      plain = steps - 1;
      if (!isSet(words, bit + Math.imul(steps, step))) continue;
      const corner = this.#corners.at(x + ahead * stepX + aside * asideX, y + ahead * stepY + aside * asideY);
      this.lists.add(corner, aside * DIAGONAL_COST + steps * STRAIGHT_COST);
    }
    this.lists.reach(x + furthest * stepX, y + furthest * stepY);
    return plain;
  }
}
