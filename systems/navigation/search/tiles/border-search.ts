import { packCell } from '../../grid/cell.js';
import type { Layer } from '../../grid/layers.js';
import type { NavGrid } from '../../grid/nav-grid.js';
import { OpenList } from '../open-list.js';
import type { Query } from '../query.js';
import type { TileGraph } from './tile-graph.js';
import { LANDMARKS } from './tile-landmarks.js';
import { BORDER_CELLS, BORDER_PLACES, TILE_NODES } from './tile-layout.js';
import { TilePath } from './tile-path.js';
import { NO_PLACE } from './tile-search.js';

const START = -1;
/** In place of a node's estimate. */
const CLOSED = -1;

/** A* over the tiles' borders. Its ends are joined to those of their own tiles by searching there. */
export class BorderSearch {
  readonly #grid: NavGrid;
  readonly #graph: TileGraph;
  readonly #query: Query;
  readonly #path: TilePath;
  readonly #open = new OpenList();
  /** The goal is a node too, after all the others. */
  readonly #goal: number;
  /** By node. A cost is infinite between searches. */
  readonly #costs: Float64Array;
  readonly #estimates: Float64Array;
  readonly #parents: Int32Array;
  readonly #crossedTiles: Int32Array;
  readonly #reached: Int32Array;
  #reachedCount = 0;
  /** From each border cell of the goal's tile. */
  readonly #toGoal = new Float64Array(BORDER_CELLS);
  /** For each landmark, the least and the greatest number of a node that the goal may be no way from. */
  readonly #goalBounds = new Float64Array(2 * LANDMARKS);
  #landmarks: Float64Array | undefined;

  constructor(grid: NavGrid, layer: Layer, graph: TileGraph, query: Query) {
    this.#grid = grid;
    this.#graph = graph;
    this.#query = query;
    this.#path = new TilePath(grid, layer.open, graph);
    this.#goal = graph.nodeCount;
    const count = graph.nodeCount + 1;
    this.#costs = new Float64Array(count).fill(Infinity);
    this.#estimates = new Float64Array(count);
    this.#parents = new Int32Array(count);
    this.#crossedTiles = new Int32Array(count);
    this.#reached = new Int32Array(count);
  }

  get bytes(): number {
    return 2 * this.#costs.byteLength + 3 * this.#parents.byteLength;
  }

  /** Returns whether it finished. The goal is a single cell. */
  run(landmarks: Float64Array | undefined): boolean {
    const { goalX, goalY } = this.#query;
    const goalTile = this.#graph.tileAt(goalX, goalY);
    this.#landmarks = landmarks;
    this.#open.clear();
    this.#joinGoal(goalTile);
    this.#joinStart(goalTile);
    const isFinished = this.#search(goalTile);
    if (isFinished) this.#trace();
    while (this.#reachedCount > 0) this.#costs[this.#reached[--this.#reachedCount]] = Infinity;
    return isFinished;
  }

  #joinGoal(tile: number): void {
    const graph = this.#graph;
    const bounds = this.#goalBounds.fill(Infinity, 0, LANDMARKS).fill(-Infinity, LANDMARKS);
    const landmarks = this.#landmarks;
    const search = graph.load(tile);
    search.run(graph.placeIn(tile, this.#query.goalX, this.#query.goalY), NO_PLACE);
    for (let border = 0; border < BORDER_CELLS; border++) {
      const place = BORDER_PLACES[border];
      const cost = search.isRelayed[place] === 0 ? search.distances[place] : Infinity;
      this.#toGoal[border] = cost;
      const at = LANDMARKS * (TILE_NODES * tile + graph.offsets[border]);
      for (let landmark = 0; landmarks && cost < Infinity && landmark < LANDMARKS; landmark++) {
        bounds[landmark] = Math.min(bounds[landmark], landmarks[at + landmark] + cost);
        bounds[LANDMARKS + landmark] = Math.max(bounds[LANDMARKS + landmark], landmarks[at + landmark] - cost);
      }
    }
  }

  #joinStart(goalTile: number): void {
    const graph = this.#graph;
    const { startX, startY, goalX, goalY } = this.#query;
    const tile = graph.tileAt(startX, startY);
    const search = graph.load(tile);
    search.run(graph.placeIn(tile, startX, startY), NO_PLACE);
    for (let border = 0; border < BORDER_CELLS; border++) {
      const place = BORDER_PLACES[border];
      if (search.isRelayed[place] !== 0 || search.distances[place] === Infinity) continue;
      this.#improve(TILE_NODES * tile + graph.offsets[border], search.distances[place], START, tile);
    }
    const within = tile === goalTile ? search.distances[graph.placeIn(tile, goalX, goalY)] : Infinity;
    if (within < Infinity) this.#improve(this.#goal, within, START, tile);
  }

  #search(goalTile: number): boolean {
    const graph = this.#graph;
    const { offsets, foundTiles, foundBorders } = graph;
    const best = this.#costs;
    const goal = this.#goal;
    for (let node = this.#open.pop(); node >= 0; node = this.#open.pop()) {
      if (node === goal) return true;
      if (this.#estimates[node] === CLOSED) continue;
      this.#estimates[node] = CLOSED;
      const x = graph.xOf(node);
      const y = graph.yOf(node);
      if (!this.#query.visit(x, y)) return false;
      const cost = best[node];
      for (let found = graph.tilesOf(x, y) - 1; found >= 0; found--) {
        const tile = foundTiles[found];
        const border = foundBorders[found];
        if (tile === goalTile && cost + this.#toGoal[border] < best[goal])
          this.#improve(goal, cost + this.#toGoal[border], node, tile);
        const { starts, targets, costs } = graph.edgesOf(tile, border);
        const first = TILE_NODES * tile;
        for (let edge = starts[border], end = starts[border + 1]; edge < end; edge++) {
          const next = first + offsets[targets[edge]];
          if (cost + costs[edge] < best[next]) this.#improve(next, cost + costs[edge], node, tile);
        }
      }
    }
    return false;
  }

  #improve(node: number, cost: number, parent: number, tile: number): void {
    if (this.#costs[node] === Infinity) {
      this.#reached[this.#reachedCount++] = node;
      this.#estimates[node] = node === this.#goal ? 0 : this.#estimate(node);
    }
    this.#costs[node] = cost;
    this.#parents[node] = parent;
    this.#crossedTiles[node] = tile;
    this.#open.push(node, cost, this.#estimates[node]);
  }

  #estimate(node: number): number {
    const landmarks = this.#landmarks;
    const bounds = this.#goalBounds;
    let most = 2 * this.#grid.lowestCost * this.#query.estimate(this.#graph.xOf(node), this.#graph.yOf(node));
    for (let landmark = 0; landmarks && landmark < LANDMARKS; landmark++) {
      const distance = landmarks[LANDMARKS * node + landmark];
      if (bounds[landmark] - distance > most) most = bounds[landmark] - distance;
      if (distance - bounds[LANDMARKS + landmark] > most) most = distance - bounds[LANDMARKS + landmark];
    }
    return most;
  }

  #trace(): void {
    const graph = this.#graph;
    const { startX, startY, goalX, goalY, path } = this.#query;
    let cell = packCell(goalX, goalY);
    for (let node = this.#goal; node !== START; node = this.#parents[node]) {
      const parent = this.#parents[node];
      const earlier = parent === START ? packCell(startX, startY) : packCell(graph.xOf(parent), graph.yOf(parent));
      const cost = this.#costs[node] - (parent === START ? 0 : this.#costs[parent]);
      this.#path.addEarlier(this.#crossedTiles[node], earlier, cell, cost);
      cell = earlier;
    }
    this.#path.tracer.addEarlier(cell);
    this.#path.tracer.finish(path.points);
  }
}
