// Jump Point Search without corner cutting: Harabor and Grastien, "The JPS Pathfinding System" (2012).
import { cellX, cellY, packCell } from '../grid/cell.js';
import type { NavGrid } from '../grid/nav-grid.js';
import { type CellNodes, NO_NODE } from './cell-nodes.js';
import { DIAGONAL_COST, STRAIGHT_COST } from './metric.js';
import type { Query } from './query.js';
import { ANY_STEPS, type Scanner } from './scanner.js';
import type { Seams } from './seams.js';

/** How far a diagonal may raise the estimated total before the rest of it is put off: a fixed part, and a share. */
const DETOUR_COST = 3 * STRAIGHT_COST;
const DETOUR_SHARE = 0.25;
/** A straight jump pauses this much further off than the goal is. */
const SPARE_JUMP_CELLS = 256;

/**
 * The search that needs no tables. Cells along a diagonal are not queued: what their scans find is queued in their
 * place. A jump that leads far away from the goal is cut short and queued, so a short search never sweeps a huge map.
 */
export class JumpSearch {
  readonly #grid: NavGrid;
  readonly #scanner: Scanner;
  readonly #nodes: CellNodes;
  readonly #query: Query;
  #parent = NO_NODE;
  #longestJump = 0;
  /** Whether a scan must watch for the end, because a clear way there may not be the cheapest, or it is more than a cell. */
  #scansForEnd = false;
  /** What a cell costs at the least. */
  #lowestCost = 1;

  constructor(grid: NavGrid, scanner: Scanner, nodes: CellNodes, query: Query) {
    this.#grid = grid;
    this.#scanner = scanner;
    this.#nodes = nodes;
    this.#query = query;
  }

  /** Returns whether it finished. */
  run(): boolean {
    const nodes = this.#nodes;
    const query = this.#query;
    const { goalX, goalY, range } = query;
    this.#longestJump = SPARE_JUMP_CELLS + Math.abs(goalX - query.startX) + Math.abs(goalY - query.startY);
    const { seams } = this.#scanner;
    const scansForEnd = range > 0 || seams !== undefined;
    this.#scansForEnd = scansForEnd;
    this.#lowestCost = seams ? this.#grid.lowestCost : 1;
    nodes.begin();
    this.#parent = NO_NODE;
    this.#offer(query.startX, query.startY, 0, 0, 0);
    for (let node = nodes.takeBest(); node !== NO_NODE; node = nodes.takeBest()) {
      const x = cellX(nodes.cells[node]);
      const y = cellY(nodes.cells[node]);
      if (!query.visit(x, y)) return false;
      // The best node's estimate is a lower bound on every path, so a route that meets it is optimal.
      if (scansForEnd ? query.endsAt(x, y) : this.#scanner.reachesDirectly(x, y, goalX, goalY)) {
        nodes.trace(node, scansForEnd ? nodes.cells[node] : packCell(goalX, goalY), query.path.points);
        return true;
      }
      this.#parent = node;
      const cameX = (nodes.arrivals[node] & 3) - 1;
      const cameY = (nodes.arrivals[node] >> 2) - 1;
      if (seams?.rows.has(x, y)) this.#expandSeam(seams, x, y, cameX, cameY);
      else this.#expand(x, y, cameX, cameY);
    }
    return false;
  }

  #expand(x: number, y: number, stepX: number, stepY: number): void {
    const cost = this.#nodes.takenCost;
    if (stepX === 0 && stepY === 0) {
      for (let side = -1; side <= 1; side += 2) {
        this.#scanRow(x, y, side, cost);
        this.#scanColumn(x, y, side, cost);
        this.#scanDiagonal(x, y, side, -1);
        this.#scanDiagonal(x, y, side, 1);
      }
      return;
    }
    if (stepX !== 0) this.#scanRow(x, y, stepX, cost);
    if (stepY !== 0) this.#scanColumn(x, y, stepY, cost);
    if (stepX !== 0 && stepY !== 0) this.#scanDiagonal(x, y, stepX, stepY);
    else for (let side = -1; side <= 1; side += 2) this.#turn(x, y, stepX, stepY, side);
  }

  #expandSeam(seams: Seams, x: number, y: number, cameX: number, cameY: number): void {
    for (let stepY = -1; stepY <= 1; stepY++) {
      for (let stepX = -1; stepX <= 1; stepX++) {
        if ((stepX === 0 && stepY === 0) || !seams.leadsOn(x, y, cameX, cameY, stepX, stepY)) continue;
        if (stepY === 0) this.#scanRow(x, y, stepX, this.#nodes.takenCost);
        else if (stepX === 0) this.#scanColumn(x, y, stepY, this.#nodes.takenCost);
        else this.#scanDiagonal(x, y, stepX, stepY);
      }
    }
  }

  /** What a jump's length is multiplied by. One that goes more than a step stays within cells of one cost. */
  #rate(x: number, y: number, toX: number, toY: number): number {
    if (!this.#scanner.seams) return 1;
    const { cells, width } = this.#grid;
    return 0.5 * (cells[y * width + x] + cells[toY * width + toX]);
  }

  #turn(x: number, y: number, stepX: number, stepY: number, side: number): void {
    const sideX = stepX === 0 ? side : 0;
    const sideY = side - sideX;
    if (!this.#scanner.isForced(x, y, stepX, stepY, sideX, sideY)) return;
    if (sideX !== 0) this.#scanRow(x, y, side, this.#nodes.takenCost);
    else this.#scanColumn(x, y, side, this.#nodes.takenCost);
    this.#scanDiagonal(x, y, stepX + sideX, stepY + sideY);
  }

  #scanDiagonal(fromX: number, fromY: number, stepX: number, stepY: number): void {
    const query = this.#query;
    let cost = this.#nodes.takenCost;
    let x = fromX;
    let y = fromY;
    const { seams } = this.#scanner;
    const lowest = this.#lowestCost;
    const highestTotal = cost + lowest * ((1 + DETOUR_SHARE) * query.estimate(x, y) + DETOUR_COST);
    while (this.#scanner.diagonalSteps(x, y, stepX, stepY, 1) === 1) {
      cost += DIAGONAL_COST * this.#rate(x, y, x + stepX, y + stepY);
      x += stepX;
      y += stepY;
      if (cost + lowest * query.estimate(x, y) > highestTotal || query.endsAt(x, y) || seams?.rows.has(x, y)) {
        this.#offer(x, y, stepX, stepY, cost);
        return;
      }
      this.#scanRow(x, y, stepX, cost);
      this.#scanColumn(x, y, stepY, cost);
    }
  }

  #scanRow(x: number, y: number, step: number, cost: number): void {
    const { goalX, goalY, range } = this.#query;
    let steps = this.#scanner.rows.jump(x, y, step, this.#longestJump);
    if (this.#scansForEnd) steps = Math.min(steps, stepsIntoRange((goalX - x) * step, goalY - y, range));
    if (this.#scanner.open.has(x + steps * step, y)) {
      this.#offer(x + steps * step, y, step, 0, cost + steps * STRAIGHT_COST * this.#rate(x, y, x + steps * step, y));
    }
  }

  #scanColumn(x: number, y: number, step: number, cost: number): void {
    const { goalX, goalY, range } = this.#query;
    let steps = this.#scanner.columns.jump(y, x, step, this.#longestJump);
    if (this.#scansForEnd) steps = Math.min(steps, stepsIntoRange((goalY - y) * step, goalX - x, range));
    if (this.#scanner.open.has(x, y + steps * step)) {
      this.#offer(x, y + steps * step, 0, step, cost + steps * STRAIGHT_COST * this.#rate(x, y, x, y + steps * step));
    }
  }

  #offer(x: number, y: number, stepX: number, stepY: number, cost: number): void {
    const nodes = this.#nodes;
    const node = nodes.improve(x, y, cost, this.#parent);
    if (node === NO_NODE) return;
    nodes.arrivals[node] = ((stepY + 1) << 2) | (stepX + 1);
    nodes.queue(node, this.#lowestCost * this.#query.estimate(x, y));
  }
}

/** The steps along a line, from outside the goal's range, until it is inside. The goal lies `ahead` and `aside`. */
function stepsIntoRange(ahead: number, aside: number, range: number): number {
  const spare = Math.floor(range * range) - aside * aside;
  return ahead > 0 && spare >= 0 ? ahead - Math.floor(Math.sqrt(spare)) : ANY_STEPS;
}
