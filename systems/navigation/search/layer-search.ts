import type { Layer } from '../grid/layers.js';
import { searchAStar } from './a-star.js';
import type { CellNodes } from './cell-nodes.js';
import { JumpSearch } from './jump-search.js';
import { STRAIGHT_COST } from './metric.js';
import type { Query } from './query.js';
import { Scanner } from './scanner.js';
import { Tables } from './tables/tables.js';
import { TileTables } from './tiles/tile-tables.js';

/** Tables are built unasked once searches have expanded this share of the cells, by when they cost about as much. */
const VISITS_PER_CELL_BEFORE_TABLES = { corners: 0.25, tiles: 2 } as const;
/** With no more than this share of dear cells, landmarks that ignore costs still guide the jump table well. */
const MOST_DEAR_SHARE = 0.03;
/** Where more than this share of the cells are seams, jumps are too short to pay, and a search with no tables is A*. */
const MOST_SEAM_SHARE = 0.25;
/**
 * Joining a query's ends to the tables scans all that they see, which on an empty map is most of it. So a query that
 * spans less than this share of the map first gets a few visits without them.
 */
const SHORT_QUERY_SHARE = 1 / 16;
const SHORT_QUERY_VISITS = 24;

export interface TablePolicy {
  /** Whether to build tables without being asked to. */
  readonly automatic: boolean;
  /** What is left under the memory cap. It is negative once the cap has been passed. */
  spareBytes(): number;
}

/** Searches one layer in the way that suits its costs, with tables when it has them. */
export class LayerSearch {
  readonly #layer: Layer;
  readonly #nodes: CellNodes;
  readonly #query: Query;
  readonly #policy: TablePolicy;
  readonly #scanner: Scanner;
  readonly #search: JumpSearch;
  #tables: Tables | TileTables | undefined;
  #preparedVersion = -1;
  #wantsTables: boolean;
  #visitsWithoutTables = 0;

  constructor(layer: Layer, nodes: CellNodes, query: Query, policy: TablePolicy) {
    this.#layer = layer;
    this.#nodes = nodes;
    this.#query = query;
    this.#policy = policy;
    this.#wantsTables = policy.automatic;
    this.#scanner = new Scanner(layer);
    this.#search = new JumpSearch(layer.grid, this.#scanner, nodes, query);
  }

  get tableBytes(): number {
    return this.#tables?.bytes ?? 0;
  }

  /** Returns whether the tables fit. */
  prepare(): boolean {
    this.#tables = undefined;
    const [layer, query, bytes] = [this.#layer, this.#query, this.#policy.spareBytes()];
    const takesTiles = layer.grid.dearShare > MOST_DEAR_SHARE;
    if (!takesTiles) this.#scanner.catchUp();
    this.#tables = takesTiles
      ? TileTables.build(layer.grid, layer, query, bytes)
      : Tables.build(layer, this.#scanner, query, bytes);
    this.#wantsTables = this.#tables !== undefined;
    this.#visitsWithoutTables = 0;
    this.#preparedVersion = this.#layer.version;
    return this.#wantsTables;
  }

  /** Returns whether it finished. With `mustJump`, it never expands every cell. */
  run(mustJump: boolean): boolean {
    if (this.#query.range > 0) return this.#scan(mustJump);
    const { grid, version } = this.#layer;
    const tables = this.#tables;
    const jumps = tables instanceof Tables;
    if (jumps) this.#scanner.catchUp();
    const isOutgrown = jumps && grid.dearShare > 2 * MOST_DEAR_SHARE;
    if (!tables || isOutgrown || !tables.catchUp()) return this.#runWithoutTables(mustJump);
    const finished = (jumps && this.#tryShortSearch()) || tables.run();
    // Only edits make tables grow.
    if (version !== this.#preparedVersion && this.#policy.spareBytes() < 0) this.#tables = undefined;
    return finished;
  }

  #scan(mustJump: boolean): boolean {
    const { grid, open } = this.#layer;
    this.#scanner.catchUp();
    const isRough = !mustJump && (this.#scanner.seams?.count ?? 0) > MOST_SEAM_SHARE * grid.width * grid.height;
    return isRough ? searchAStar(grid, open, this.#nodes, this.#query) : this.#search.run();
  }

  #runWithoutTables(mustJump: boolean): boolean {
    const { width, height, dearShare } = this.#layer.grid;
    this.#tables = undefined;
    const finished = this.#scan(mustJump);
    if (this.#wantsTables) this.#visitsWithoutTables += this.#query.path.visitedCount;
    const visitsPerCell = VISITS_PER_CELL_BEFORE_TABLES[dearShare > MOST_DEAR_SHARE ? 'tiles' : 'corners'];
    if (this.#visitsWithoutTables > visitsPerCell * width * height) this.prepare();
    return finished;
  }

  #tryShortSearch(): boolean {
    const query = this.#query;
    const { width, height } = this.#layer.open;
    const { startX, startY, visitLimit } = query;
    if (query.estimate(startX, startY) > SHORT_QUERY_SHARE * STRAIGHT_COST * Math.max(width, height)) return false;
    query.visitLimit = SHORT_QUERY_VISITS;
    const finished = this.#search.run();
    query.visitLimit = visitLimit;
    return finished;
  }
}
