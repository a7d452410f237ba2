import { withRoom } from '../../../../engine/arrays.js';
import { cellX, cellY, packCell } from '../../grid/cell.js';
import { DIAGONAL_COST, octile } from '../metric.js';
import { OpenList } from '../open-list.js';
import { PathTracer } from '../path-tracer.js';
import type { Query } from '../query.js';
import type { Scanner } from '../scanner.js';
import type { BorderLandmarks } from './border-landmarks.js';
import { apart, larger } from './branchless.js';
import { type Corners, NO_CORNER } from './corners.js';
import { UNSCANNED } from './edge-lists.js';
import { DIRECTIONS, type JumpTable } from './jump-table.js';
import { LANDMARKS, type Landmarks } from './landmarks.js';

/**
 * The layout of what a search notes about a corner, which counts only with that search's stamp. The cost is a double
 * in the first two places, so that a corner takes one trip to memory.
 */
const NOTE = { stamp: 2, parent: 3, estimate: 4, direction: 5, size: 6 } as const;
const COST_STRIDE = NOTE.size / 2;
/** The estimate of a corner whose landmarks have not been looked at. */
const UNESTIMATED = -1;
/** An entry in the open list is twice its corner, plus this if its key was made without landmarks. */
const PROVISIONAL = 1;
const LAST_SEARCH = 2 ** 30;
const CLOSED = -1;

/** Jump Point Search that looks its successors up, and is steered by landmarks. Its costs are in multiples of the cheapest cell's. */
export class TableSearch {
  readonly #scanner: Scanner;
  readonly #corners: Corners;
  readonly #jumps: JumpTable;
  readonly #landmarks: Landmarks;
  readonly #query: Query;
  readonly #open = new OpenList();
  readonly #tracer = new PathTracer();
  readonly #goalDistances = new Int32Array(LANDMARKS);
  #notes = new Int32Array(0);
  #costs = new Float64Array(0);
  #search = 0;
  /** Used in place of the other landmarks. */
  #border: BorderLandmarks | undefined;
  /** The cheapest way that is known: the corner from which it goes directly to the goal, and its cost. */
  #last = NO_CORNER;
  #best = Infinity;

  constructor(scanner: Scanner, corners: Corners, jumps: JumpTable, landmarks: Landmarks, query: Query) {
    this.#scanner = scanner;
    this.#corners = corners;
    this.#jumps = jumps;
    this.#landmarks = landmarks;
    this.#query = query;
  }

  get bytes(): number {
    return this.#notes.byteLength;
  }

  makeRoom(cornerCount: number): void {
    this.#notes = withRoom(this.#notes, NOTE.size * cornerCount);
    this.#costs = new Float64Array(this.#notes.buffer, 0, this.#notes.length >> 1);
  }

  /** Returns whether it finished. The goal is a single cell. */
  run(border?: BorderLandmarks): boolean {
    const query = this.#query;
    this.#border = border;
    const { startX, startY, goalX, goalY } = query;
    if (!query.visit(startX, startY)) return false;
    this.#best = Infinity;
    if (this.#endsFrom(NO_CORNER, startX, startY)) return this.#trace();
    this.#begin();
    const { lists } = this.#jumps;
    const { cells } = this.#corners;
    const notes = this.#notes;
    const costs = this.#costs;
    for (let entry = this.#open.pop(); entry >= 0; entry = this.#open.pop()) {
      const corner = entry >> 1;
      const note = NOTE.size * corner;
      const cost = costs[COST_STRIDE * corner];
      if (cost === CLOSED) continue;
      const x = cellX(cells[corner]);
      const y = cellY(cells[corner]);
      const direct = octile(x - goalX, y - goalY);
      if (entry & PROVISIONAL) {
        if (notes[note + NOTE.estimate] !== UNESTIMATED) continue;
        notes[note + NOTE.estimate] = this.#estimate(corner, direct);
        this.#open.push(2 * corner, cost, notes[note + NOTE.estimate]);
        continue;
      }
      if (cost + notes[note + NOTE.estimate] >= this.#best) break;
      if (!query.visit(x, y)) return false;
      // Where a landmark knows of a longer way, the direct one cannot be open.
      if (notes[note + NOTE.estimate] === direct && this.#endsFrom(corner, x, y)) break;
      const list = 2 * (DIRECTIONS * corner + notes[note + NOTE.direction]);
      if (lists.bounds[list] === UNSCANNED) this.#jumps.scan(corner, notes[note + NOTE.direction]);
      this.#expand(corner, cells[corner], lists.bounds[list], lists.bounds[list + 1]);
    }
    return this.#best < Infinity && this.#trace();
  }

  /** Notes the direct way from the best open node, and returns whether that meets its estimate, and so is optimal. */
  #endsFrom(corner: number, x: number, y: number): boolean {
    const { goalX, goalY } = this.#query;
    if (!this.#scanner.reachesDirectly(x, y, goalX, goalY)) return false;
    const direct = octile(x - goalX, y - goalY);
    const rest = this.#scanner.seams?.costDirectly(x, y, goalX, goalY) ?? direct;
    const total = rest + (corner === NO_CORNER ? 0 : this.#costs[COST_STRIDE * corner]);
    if (total < this.#best) {
      this.#best = total;
      this.#last = corner;
    }
    return rest === direct;
  }

  #begin(): void {
    const { startX, startY, goalX, goalY } = this.#query;
    const { lists } = this.#jumps;
    if (++this.#search === LAST_SEARCH) {
      this.#search = 1;
      this.#notes.fill(0);
    }
    this.#open.clear();
    if (!this.#border) this.#landmarks.measure(goalX, goalY, this.#goalDistances);
    const start = lists.length;
    this.#jumps.scanAllRound(startX, startY);
    this.#expand(NO_CORNER, packCell(startX, startY), start, lists.length);
    lists.length = start;
  }

  /** Landmarks are looked at only for a successor that could be next. Any other waits on its straight-line estimate. */
  #expand(parent: number, cell: number, firstEdge: number, endEdge: number): void {
    const { edges } = this.#jumps.lists;
    const { cells } = this.#corners;
    const { goalX, goalY } = this.#query;
    const notes = this.#notes;
    const costs = this.#costs;
    const search = this.#search;
    const { seams } = this.#scanner;
    const parentRate = seams ? seams.rateAt(cellX(cell), cellY(cell)) : 1;
    let parentCost = 0;
    let parentEstimate = 0;
    if (parent !== NO_CORNER) {
      parentCost = costs[COST_STRIDE * parent];
      parentEstimate = notes[NOTE.size * parent + NOTE.estimate];
      costs[COST_STRIDE * parent] = CLOSED;
    }
    for (let edge = firstEdge; edge < endEdge; edge += 2) {
      const corner = edges[edge] >> 2;
      const note = NOTE.size * corner;
      const length = edges[edge + 1];
      // A jump of more than a step stays within cells of one cost.
      const rate =
        seams && length <= DIAGONAL_COST ? seams.rateAt(cellX(cells[corner]), cellY(cells[corner])) : parentRate;
      const cost = parentCost + 0.5 * (parentRate + rate) * length;
      let estimate = UNESTIMATED;
      if (notes[note + NOTE.stamp] === search) {
        if (costs[COST_STRIDE * corner] <= cost) continue;
        estimate = notes[note + NOTE.estimate];
      }
      const direct = octile(cellX(cells[corner]) - goalX, cellY(cells[corner]) - goalY);
      if (estimate === UNESTIMATED && length + direct <= parentEstimate) estimate = this.#estimate(corner, direct);
      costs[COST_STRIDE * corner] = cost;
      notes[note + NOTE.stamp] = search;
      notes[note + NOTE.parent] = parent;
      notes[note + NOTE.estimate] = estimate;
      notes[note + NOTE.direction] = edges[edge] & 3;
      const entry = 2 * corner + (estimate === UNESTIMATED ? PROVISIONAL : 0);
      this.#open.push(entry, cost, Math.max(estimate, direct));
    }
  }

  /** The largest bound that any landmark gives. Four at a time, in two chains, lets the processor overlap them. */
  #estimate(corner: number, direct: number): number {
    if (this.#border) return this.#border.estimate(corner, direct);
    const { distances } = this.#landmarks;
    const goal = this.#goalDistances;
    let best = direct;
    for (let landmark = 0, at = LANDMARKS * corner; landmark < goal.length; landmark += 4, at += 4) {
      const first = larger(apart(distances[at], goal[landmark]), apart(distances[at + 1], goal[landmark + 1]));
      const second = larger(apart(distances[at + 2], goal[landmark + 2]), apart(distances[at + 3], goal[landmark + 3]));
      best = larger(best, larger(first, second));
    }
    return best;
  }

  #trace(): boolean {
    const { startX, startY, goalX, goalY, path } = this.#query;
    const tracer = this.#tracer;
    tracer.addEarlier(packCell(goalX, goalY));
    for (let corner = this.#last; corner !== NO_CORNER; corner = this.#notes[NOTE.size * corner + NOTE.parent]) {
      tracer.addEarlier(this.#corners.cells[corner]);
    }
    tracer.addEarlier(packCell(startX, startY));
    tracer.finish(path.points);
    return true;
  }
}
