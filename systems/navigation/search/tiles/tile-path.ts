import type { BitPlane } from '../../grid/bit-plane.js';
import { cellX, cellY, packCell } from '../../grid/cell.js';
import type { NavGrid } from '../../grid/nav-grid.js';
import { costDirectly } from '../direct-cost.js';
import { PathTracer } from '../path-tracer.js';
import type { TileGraph } from './tile-graph.js';
import { ROW } from './tile-layout.js';

/** Finds the cells of a path whose crossings of tiles are known, from its end back to its start. */
export class TilePath {
  readonly tracer = new PathTracer();
  readonly #grid: NavGrid;
  readonly #open: BitPlane;
  readonly #graph: TileGraph;

  constructor(grid: NavGrid, open: BitPlane, graph: TileGraph) {
    this.#grid = grid;
    this.#open = open;
    this.#graph = graph;
  }

  /** Adds the way between two packed cells of a tile, without `from` itself. */
  addEarlier(tile: number, from: number, to: number, cost: number): void {
    const { tracer } = this;
    tracer.addEarlier(to);
    if (costDirectly(this.#grid, this.#open, from, to) <= cost) return;
    const graph = this.#graph;
    const [first, last] = [graph.placeIn(tile, cellX(from), cellY(from)), graph.placeIn(tile, cellX(to), cellY(to))];
    const search = graph.load(tile);
    search.run(first, last);
    const [left, top] = [graph.leftOf(tile) - 1, graph.topOf(tile) - 1];
    for (let place = search.parents[last]; place !== first; place = search.parents[place]) {
      tracer.addEarlier(packCell(left + (place % ROW), top + ((place / ROW) | 0)));
    }
  }
}
