// Where costs change. A jump stops at such a cell, which is expanded by its own rule, as in Carlson, Moghadam, Harabor,
// Stuckey and Ebrahimi, "Optimal Pathfinding on Weighted Grid Maps" (2023).
import { BitPlane } from '../grid/bit-plane.js';
import { packCell } from '../grid/cell.js';
import type { CellBox } from '../grid/cell-box.js';
import { BLOCKED, type NavGrid } from '../grid/nav-grid.js';
import { costDirectly } from './direct-cost.js';
import { DIAGONAL_COST, STRAIGHT_COST } from './metric.js';

/** The open cells that have an open neighbour of another cost. */
export class Seams {
  readonly rows: BitPlane;
  readonly columns: BitPlane;
  count = 0;
  readonly #grid: NavGrid;
  readonly #open: BitPlane;

  constructor(grid: NavGrid, open: BitPlane) {
    this.#grid = grid;
    this.#open = open;
    this.rows = new BitPlane(grid.width, grid.height);
    this.columns = new BitPlane(grid.height, grid.width);
  }

  redraw({ left, top, right, bottom }: CellBox): void {
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const isSeam = this.#open.has(x, y) && this.#differsAround(x, y);
        if (isSeam === this.rows.has(x, y)) continue;
        this.rows.fillSpan(x, x + 1, y, isSeam);
        this.columns.fillSpan(y, y + 1, x, isSeam);
        this.count += isSeam ? 1 : -1;
      }
    }
  }

  /**
   * Whether a step on from a cell is worth taking, given the step that came to it. It is not if the cell before has a
   * cheaper way there, or one as cheap that takes the same two steps with the diagonal first.
   */
  leadsOn(x: number, y: number, cameX: number, cameY: number, stepX: number, stepY: number): boolean {
    const onward = this.#stepCost(x, y, stepX, stepY);
    if (onward === Infinity || (cameX === 0 && cameY === 0)) return onward < Infinity;
    const [fromX, fromY, runX, runY] = [x - cameX, y - cameY, cameX + stepX, cameY + stepY];
    if (runX === 0 && runY === 0) return false;
    const cost = this.#stepCost(fromX, fromY, cameX, cameY) + onward;
    if (Math.abs(runX) <= 1 && Math.abs(runY) <= 1 && this.#stepCost(fromX, fromY, runX, runY) < cost) return false;
    const first = this.#stepCost(fromX, fromY, stepX, stepY);
    const swapped = first === Infinity ? first : first + this.#stepCost(fromX + stepX, fromY + stepY, cameX, cameY);
    return swapped > cost || (swapped === cost && !((cameX === 0 || cameY === 0) && stepX !== 0 && stepY !== 0));
  }

  /** What a cell costs, as a multiple of the cheapest. */
  rateAt(x: number, y: number): number {
    const { cells, width, lowestCost } = this.#grid;
    return cells[y * width + x] / lowestCost;
  }

  /** Of the way that goes diagonally first and then straight, in those multiples. */
  costDirectly(fromX: number, fromY: number, toX: number, toY: number): number {
    const grid = this.#grid;
    return costDirectly(grid, this.#open, packCell(fromX, fromY), packCell(toX, toY)) / (2 * grid.lowestCost);
  }

  #stepCost(x: number, y: number, stepX: number, stepY: number): number {
    const { cells, width } = this.#grid;
    const open = this.#open;
    if (!(open.has(x + stepX, y + stepY) && open.has(x + stepX, y) && open.has(x, y + stepY))) return Infinity;
    const length = stepX !== 0 && stepY !== 0 ? DIAGONAL_COST : STRAIGHT_COST;
    return length * (cells[y * width + x] + cells[(y + stepY) * width + x + stepX]);
  }

  #differsAround(x: number, y: number): boolean {
    const { cells, width, height } = this.#grid;
    const own = cells[y * width + x];
    for (let row = Math.max(y - 1, 0); row <= Math.min(y + 1, height - 1); row++) {
      for (let column = Math.max(x - 1, 0); column <= Math.min(x + 1, width - 1); column++) {
        const cost = cells[row * width + column];
        if (cost !== own && cost !== BLOCKED) return true;
      }
    }
    return false;
  }
}
