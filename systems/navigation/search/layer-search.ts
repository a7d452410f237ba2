import type { Layer } from '../grid/layers.js';
import type { CellNodes } from './cell-nodes.js';
import { JumpSearch } from './jump-search.js';
import { STRAIGHT_COST } from './metric.js';
import type { Query } from './query.js';
import { Scanner } from './scanner.js';
import { Tables } from './tables/tables.js';

/** Tables are built unasked once searches have expanded this share of the cells, by when they cost about as much. */
const VISITS_PER_CELL_BEFORE_TABLES = 0.25;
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

/** Jump Point Search on one layer, with tables when it has them. */
export class LayerSearch {
  readonly #layer: Layer;
  readonly #query: Query;
  readonly #policy: TablePolicy;
  readonly #scanner: Scanner;
  readonly #search: JumpSearch;
  #tables: Tables | undefined;
  #preparedVersion = -1;
  #wantsTables: boolean;
  #visitsWithoutTables = 0;

  constructor(layer: Layer, nodes: CellNodes, query: Query, policy: TablePolicy) {
    this.#layer = layer;
    this.#query = query;
    this.#policy = policy;
    this.#wantsTables = policy.automatic;
    this.#scanner = new Scanner(layer);
    this.#search = new JumpSearch(this.#scanner, nodes, query);
  }

  get tableBytes(): number {
    return this.#tables?.bytes ?? 0;
  }

  /** Returns whether the tables fit. */
  prepare(): boolean {
    this.#scanner.catchUp();
    this.#tables = undefined;
    this.#tables = Tables.build(this.#layer, this.#scanner, this.#query, this.#policy.spareBytes());
    this.#wantsTables = this.#tables !== undefined;
    this.#visitsWithoutTables = 0;
    this.#preparedVersion = this.#layer.version;
    return this.#wantsTables;
  }

  /** Returns whether it finished. */
  run(): boolean {
    const query = this.#query;
    this.#scanner.catchUp();
    if (query.range > 0) return this.#search.run();
    if (this.#tables?.catchUp() === false) this.#tables = undefined;
    if (!this.#tables) return this.#runWithoutTables();
    const finished = this.#tryShortSearch() || this.#tables.run();
    // Only edits make tables grow.
    if (this.#layer.version !== this.#preparedVersion && this.#policy.spareBytes() < 0) this.#tables = undefined;
    return finished;
  }

  #runWithoutTables(): boolean {
    const { width, height } = this.#layer.open;
    const finished = this.#search.run();
    if (this.#wantsTables) this.#visitsWithoutTables += this.#query.path.visitedCount;
    if (this.#visitsWithoutTables > VISITS_PER_CELL_BEFORE_TABLES * width * height) this.prepare();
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
