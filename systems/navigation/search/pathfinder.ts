import { check } from '../../../engine/check/check.js';
import { is } from '../../../engine/check/is.js';
import { ScarpError } from '../../../engine/errors.js';
import { isSignal } from '../../../engine/io/checks.js';
import type { Vec2 } from '../../../engine/math/types.js';
import { checkEnds, isAmount } from '../checks.js';
import { cellX, cellY, NO_CELL } from '../grid/cell.js';
import { type Layer, type Layers, layersOf } from '../grid/layers.js';
import { NavGrid } from '../grid/nav-grid.js';
import { ANY_REGION, NearestCell } from '../grid/nearest.js';
import { NO_REGION } from '../grid/regions.js';
import { canSweep, costAlong } from '../grid/sight.js';
import { searchAStar } from './a-star.js';
import { CellNodes } from './cell-nodes.js';
import { LayerSearch, type TablePolicy } from './layer-search.js';
import { PathBuffer, type PathStatus } from './path-buffer.js';
import { type CancelSignal, Query } from './query.js';
import { shift, smooth } from './smooth.js';

const DEFAULT_TABLE_BYTES = 256 * 2 ** 20;
const NO_VISIT_LIMIT = 2 ** 30 - 1;
const NO_OPTIONS = {};

/** How a `Pathfinder` keeps its speed-up tables. */
export interface PathfinderOptions {
  /** The most memory for the tables that `prepare` builds, for all radii together. Default: 256 MB. */
  readonly maxTableBytes?: number;
  /** Call `prepare` unasked for each radius that is searched often. The search that does so is slow. */
  readonly autoPrepare?: boolean;
}

/** The size of the agent that a search is for. */
export interface RadiusOption {
  /** In cells. A cell is open to the agent if a disc this large on its centre overlaps no wall. Default: 0. */
  readonly radius?: number;
}

/** The terms of one search. */
export interface FindOptions extends RadiusOption {
  /** Default: `jps`, but `astar` where there are no tables and the cost changes at nearly every cell. */
  readonly algorithm?: 'jps' | 'astar';
  /** Any cell this near to the goal will do, in a straight line, walls or not. It uses no tables. Default: 0. */
  readonly range?: number;
  /** When the goal is blocked or out of reach, go to the reachable cell nearest to it. */
  readonly partial?: boolean;
  /** Cut corners by line of sight, keeping the radius clear and never adding cost. */
  readonly smooth?: boolean;
  /** List the nodes that the search expands. */
  readonly record?: boolean;
  /** Read before the search, and every 256 nodes during it. */
  readonly signal?: CancelSignal;
}

/** The outcome of a search, in cells. */
export interface Path {
  readonly status: PathStatus;
  /** In cells. It is 0, and there are no points, unless the status is `found` or `partial`. */
  readonly length: number;
  /** The length, with each part weighted by the cost of its cell. */
  readonly cost: number;
  /** Both ends and each turn, joined by straight or 45° runs unless smoothed. */
  readonly points: Vec2[];
  /** How many nodes were expanded. */
  readonly visitedCount: number;
  /** With `record`: those nodes, in order. */
  readonly visited: Vec2[];
}

const OPTIONS = is.object<PathfinderOptions>({ maxTableBytes: isAmount, autoPrepare: is.boolean });
/** The calls that read only the radius take these too, so that a game may give one object to all. */
const FIND_OPTIONS = is.object<FindOptions>({
  radius: isAmount,
  algorithm: is.choice(['jps', 'astar']),
  range: isAmount,
  partial: is.boolean,
  smooth: is.boolean,
  record: is.boolean,
  signal: isSignal,
});

/** Finds optimal paths on a grid, between eight neighbours and without cutting corners. */
export class Pathfinder {
  readonly grid: NavGrid;
  readonly #tablePolicy: TablePolicy;
  readonly #layers: Layers;
  readonly #searches = new WeakMap<Layer, LayerSearch>();
  readonly #nodes: CellNodes;
  readonly #query = new Query();
  readonly #nearest = new NearestCell();
  readonly #buffer = new PathBuffer();

  constructor(grid: NavGrid, options: PathfinderOptions = {}) {
    check('new Pathfinder()', options, OPTIONS);
    const { maxTableBytes = DEFAULT_TABLE_BYTES, autoPrepare = false } = options;
    if (!(grid instanceof NavGrid)) {
      throw new ScarpError('bad-usage', 'A Pathfinder needs a grid, as in new NavGrid({ width, height, cells }).');
    }
    this.grid = grid;
    this.#tablePolicy = { automatic: autoPrepare, spareBytes: () => maxTableBytes - this.tableBytes };
    this.#layers = layersOf(grid);
    this.#nodes = new CellNodes(grid);
  }

  /** The memory that the speed-up tables hold now. */
  get tableBytes(): number {
    let bytes = 0;
    for (const layer of this.#layers.all) bytes += this.#searches.get(layer)?.tableBytes ?? 0;
    return bytes;
  }

  /**
   * Builds speed-up tables for a radius, which are then repaired as the grid changes. Returns false if they would pass
   * the memory cap. Paths are optimal with them or without.
   */
  prepare(options: RadiusOption = NO_OPTIONS): boolean {
    check('prepare()', options, FIND_OPTIONS);
    const { radius = 0 } = options;
    const layer = this.#layerFor(radius);
    layer.labelRegions();
    return this.#searchOf(layer).prepare();
  }

  find(start: Vec2, goal: Vec2, options: FindOptions = NO_OPTIONS): Path {
    const { status, length, cost, points, visitedCount, visited } = this.findInto(this.#buffer, start, goal, options);
    return { status, length, cost, points: points.toArray(), visitedCount, visited: visited.toArray() };
  }

  /** Like `find`, but it reuses the buffer's memory, and so allocates nothing. */
  findInto(path: PathBuffer, start: Vec2, goal: Vec2, options: FindOptions = NO_OPTIONS): PathBuffer {
    check('find()', options, FIND_OPTIONS);
    const { radius = 0, range = 0, partial = false, algorithm } = options;
    checkEnds(this.grid, start, goal);
    const layer = this.#layerFor(radius);
    const query = this.#query;
    query.startX = start[0] | 0;
    query.startY = start[1] | 0;
    query.goalX = goal[0] | 0;
    query.goalY = goal[1] | 0;
    query.range = Math.min(range, this.grid.width + this.grid.height);
    query.record = options.record === true;
    query.signal = options.signal;
    query.visitLimit = NO_VISIT_LIMIT;
    query.path = path;
    path.visitedCount = 0;
    path.visited.count = 0;
    path.points.count = 0;
    path.status = options.signal?.aborted ? 'cancelled' : this.#foresee(layer, partial);
    if (path.status === 'found' || path.status === 'partial') {
      const finished =
        algorithm === 'astar'
          ? searchAStar(this.grid, layer.open, this.#nodes, query)
          : this.#searchOf(layer).run(algorithm === 'jps');
      if (!finished) path.status = 'cancelled';
    }
    if (options.smooth) this.#smooth(path, radius);
    this.#measure(path);
    return path;
  }

  /** Whether there is a path, from region labels alone. */
  isConnected(start: Vec2, goal: Vec2, options: RadiusOption = NO_OPTIONS): boolean {
    check('isConnected()', options, FIND_OPTIONS);
    const { radius = 0 } = options;
    checkEnds(this.grid, start, goal);
    const { regions } = this.#layerFor(radius);
    const region = regions.at(start[0], start[1]);
    return region !== NO_REGION && region === regions.at(goal[0], goal[1]);
  }

  /** Whether a disc can slide straight from one cell's centre to another's. */
  hasLineOfSight(start: Vec2, goal: Vec2, options: RadiusOption = NO_OPTIONS): boolean {
    check('hasLineOfSight()', options, FIND_OPTIONS);
    const { radius = 0 } = options;
    checkEnds(this.grid, start, goal);
    const { open } = this.#layerFor(0);
    return canSweep(open, start[0] + 0.5, start[1] + 0.5, goal[0] + 0.5, goal[1] + 0.5, radius);
  }

  #layerFor(radius: number): Layer {
    return this.#layers.forRadius(radius);
  }

  #searchOf(layer: Layer): LayerSearch {
    return this.#searches.get(layer) ?? this.#addSearch(layer);
  }

  #addSearch(layer: Layer): LayerSearch {
    const search = new LayerSearch(layer, this.#nodes, this.#query, this.#tablePolicy);
    this.#searches.set(layer, search);
    return search;
  }

  /** The outcome, known from region labels before any search. For a partial path it moves the query's goal. */
  #foresee(layer: Layer, partial: boolean): PathStatus {
    const query = this.#query;
    const { goalX, goalY, range } = query;
    const region = layer.regions.at(query.startX, query.startY);
    if (region === NO_REGION) return 'blocked-start';
    if (layer.regions.at(goalX, goalY) === region) return 'found';
    if (range > 0 && this.#nearest.find(layer, goalX, goalY, range, region) !== NO_CELL) return 'found';
    if (!partial) {
      return this.#nearest.find(layer, goalX, goalY, range, ANY_REGION) === NO_CELL ? 'blocked-goal' : 'unreachable';
    }
    const nearest = this.#nearest.find(layer, goalX, goalY, Infinity, region);
    query.goalX = cellX(nearest);
    query.goalY = cellY(nearest);
    query.range = 0;
    return 'partial';
  }

  #smooth({ points }: PathBuffer, radius: number): void {
    shift(points, 0.5);
    smooth(points, this.grid, this.#layerFor(0).open, radius);
    shift(points, -0.5);
  }

  #measure(path: PathBuffer): void {
    const { coordinates, count } = path.points;
    const { weighted, lowestCost } = this.grid;
    let length = 0;
    let cost = 0;
    for (let at = 2; at < 2 * count; at += 2) {
      const x = coordinates[at] + 0.5;
      const y = coordinates[at + 1] + 0.5;
      const runX = coordinates[at] - coordinates[at - 2];
      const runY = coordinates[at + 1] - coordinates[at - 1];
      length += Math.sqrt(runX * runX + runY * runY);
      if (weighted) cost += costAlong(this.grid, x - runX, y - runY, x, y);
    }
    path.length = length;
    path.cost = weighted ? cost : length * lowestCost;
  }
}
