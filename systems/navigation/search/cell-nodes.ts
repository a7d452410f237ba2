import { withRoom } from '../../../engine/arrays.js';
import { packCell } from '../grid/cell.js';
import type { GridSize } from '../grid/cell-box.js';
import { OpenList } from './open-list.js';
import type { PointList } from './path-buffer.js';
import { PathTracer } from './path-tracer.js';

export const NO_NODE = -1;
const PAGE_SIDE_BITS = 3;
const PAGE_SIDE_MASK = (1 << PAGE_SIDE_BITS) - 1;
const PAGE_NODES = 1 << (2 * PAGE_SIDE_BITS);
const LAST_SEARCH = 2 ** 30;
/** No route beats this cost, so a closed node is never opened again. */
const CLOSED = -1;

/**
 * The open and closed nodes of a search over cells. Memory is lent to squares of cells as the search reaches them, so
 * it follows the size of the search and not of the grid. Nothing is cleared: an entry counts only with today's stamp.
 */
export class CellNodes {
  /** By node: its packed cell, and whatever the search noted about the way in. */
  cells = new Int32Array(0);
  arrivals = new Uint8Array(0);
  /** The cost of the node that `takeBest` returned last. */
  takenCost = 0;
  #costs = new Float64Array(0);
  #parents = new Int32Array(0);
  #stamps = new Int32Array(0);
  /** For each square: the stamp of the last search to reach it, and its first node in that search. */
  readonly #pages: Int32Array;
  readonly #pagesAcross: number;
  readonly #open = new OpenList();
  readonly #tracer = new PathTracer();
  #nodeCount = 0;
  #search = 0;

  constructor({ width, height }: GridSize) {
    this.#pagesAcross = (width >> PAGE_SIDE_BITS) + 1;
    this.#pages = new Int32Array(2 * this.#pagesAcross * ((height >> PAGE_SIDE_BITS) + 1));
  }

  begin(): void {
    if (++this.#search === LAST_SEARCH) {
      this.#search = 1;
      this.#pages.fill(0);
      this.#stamps.fill(0);
    }
    this.#nodeCount = 0;
    this.#open.clear();
  }

  /** Returns the cell's node if this is the cheapest way to it so far. The caller then queues it. */
  improve(x: number, y: number, cost: number, parent: number): number {
    const node = this.#nodeAt(x, y);
    if (this.#stamps[node] === this.#search && this.#costs[node] <= cost) return NO_NODE;
    this.#stamps[node] = this.#search;
    this.#costs[node] = cost;
    this.#parents[node] = parent;
    this.cells[node] = packCell(x, y);
    return node;
  }

  queue(node: number, estimate: number): void {
    this.#open.push(node, this.#costs[node], estimate);
  }

  /** Closes and returns the most promising open node. */
  takeBest(): number {
    let node = this.#open.pop();
    while (node !== NO_NODE && this.#costs[node] === CLOSED) node = this.#open.pop();
    if (node === NO_NODE) return node;
    this.takenCost = this.#costs[node];
    this.#costs[node] = CLOSED;
    return node;
  }

  /** The path through `last` to a packed cell, which may be its own. */
  trace(last: number, end: number, points: PointList): void {
    this.#tracer.addEarlier(end);
    for (let node = last; node !== NO_NODE; node = this.#parents[node]) this.#tracer.addEarlier(this.cells[node]);
    this.#tracer.finish(points);
  }

  #nodeAt(x: number, y: number): number {
    const page = 2 * ((y >> PAGE_SIDE_BITS) * this.#pagesAcross + (x >> PAGE_SIDE_BITS));
    if (this.#pages[page] !== this.#search) this.#lend(page);
    return this.#pages[page + 1] + (((y & PAGE_SIDE_MASK) << PAGE_SIDE_BITS) | (x & PAGE_SIDE_MASK));
  }

  #lend(page: number): void {
    this.#pages[page] = this.#search;
    this.#pages[page + 1] = this.#nodeCount;
    this.#nodeCount += PAGE_NODES;
    if (this.#nodeCount <= this.cells.length) return;
    this.cells = withRoom(this.cells, this.#nodeCount);
    this.arrivals = withRoom(this.arrivals, this.#nodeCount);
    this.#costs = withRoom(this.#costs, this.#nodeCount);
    this.#parents = withRoom(this.#parents, this.#nodeCount);
    this.#stamps = withRoom(this.#stamps, this.#nodeCount);
  }
}
