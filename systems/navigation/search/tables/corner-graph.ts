// The simple subgoal graph of Uras, Koenig and Hernández, "Subgoal Graphs for Optimal Pathfinding in Eight-Neighbor
// Grids" (2013). Jumps pass some corners by, so they cannot give the distance to every corner. This graph can.
import { cellX, cellY } from '../../grid/nearest.js';
import { DIAGONAL_COST, STRAIGHT_COST } from '../metric.js';
import type { Scanner } from '../scanner.js';
import type { Corners } from './corners.js';
import { EdgeLists } from './edge-lists.js';

const NO_LIMIT = 1 << 14;

/** Links each corner to those that it reaches over open ground with no other corner on the way. */
export class CornerGraph {
  readonly lists = new EdgeLists(1);
  readonly #scanner: Scanner;
  readonly #corners: Corners;

  constructor(scanner: Scanner, corners: Corners) {
    this.#scanner = scanner;
    this.#corners = corners;
  }

  scanCorner(corner: number): void {
    this.lists.beginList(corner, 0);
    this.scanAllRound(cellX(this.#corners.cells[corner]), cellY(this.#corners.cells[corner]));
    this.lists.endCorner(corner);
  }

  scanAllRound(x: number, y: number): void {
    const east = this.#scanRow(x, y, 1, NO_LIMIT, 0);
    const west = this.#scanRow(x, y, -1, NO_LIMIT, 0);
    for (let stepY = -1; stepY <= 1; stepY += 2) {
      const upOrDown = this.#scanColumn(x, y, stepY, NO_LIMIT, 0);
      this.#scanQuadrant(x, y, 1, stepY, east, upOrDown);
      this.#scanQuadrant(x, y, -1, stepY, west, upOrDown);
    }
  }

  /** Each scan off the diagonal goes no further than the one before it: beyond that, a corner is in the way. */
  #scanQuadrant(fromX: number, fromY: number, stepX: number, stepY: number, acrossX: number, acrossY: number): void {
    let x = fromX;
    let y = fromY;
    let limitX = acrossX;
    let limitY = acrossY;
    for (let cost = DIAGONAL_COST; this.#scanner.canStepDiagonally(x, y, stepX, stepY); cost += DIAGONAL_COST) {
      x += stepX;
      y += stepY;
      if ((this.#scanner.rows.cornersIn(x >> 5, y) >> x) & 1) {
        this.lists.add(this.#corners.at(x, y), cost);
        break;
      }
      if (limitX > 0) limitX = this.#scanRow(x, y, stepX, limitX, cost);
      if (limitY > 0) limitY = this.#scanColumn(x, y, stepY, limitY, cost);
    }
    this.lists.reach(x, y);
  }

  /** Returns how many plain cells it passed. */
  #scanRow(x: number, y: number, step: number, limit: number, cost: number): number {
    const steps = this.#scanner.rows.stepsToCorner(x, y, step, limit);
    this.lists.reach(x + Math.min(steps, limit) * step, y);
    if (steps > limit) return limit;
    this.#land(x + steps * step, y, cost + steps * STRAIGHT_COST);
    return steps - 1;
  }

  #scanColumn(x: number, y: number, step: number, limit: number, cost: number): number {
    const steps = this.#scanner.columns.stepsToCorner(y, x, step, limit);
    this.lists.reach(x, y + Math.min(steps, limit) * step);
    if (steps > limit) return limit;
    this.#land(x, y + steps * step, cost + steps * STRAIGHT_COST);
    return steps - 1;
  }

  #land(x: number, y: number, cost: number): void {
    if (this.#scanner.open.has(x, y)) this.lists.add(this.#corners.at(x, y), cost);
  }
}
