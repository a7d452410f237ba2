import type { Layer } from '../../grid/layers.js';
import type { NavGrid } from '../../grid/nav-grid.js';
import type { Query } from '../query.js';
import { BorderSearch } from './border-search.js';
import { TileGraph } from './tile-graph.js';
import { LANDMARKS, TileLandmarks } from './tile-landmarks.js';

/** Landmarks are repaired once searches without them have expanded this many nodes for each tile that was edited. */
const VISITS_PER_REPAIR = 2000;
/** They are placed anew once edits, all told, have touched this share of the tiles, since repairs only loosen them. */
const WORN_SHARE = 1;
/** One tile in this many is built first. It is prime, to miss a map's patterns. */
const SCATTER = 13;
/** The rest are not built if at least so many foretell this many times the memory that there is. */
const SAMPLE = { tiles: 64, excess: 1.5 } as const;
const NODE_BYTES = 8 * LANDMARKS + 36;

/** The speed-up tables for a layer whose cells differ in cost. */
export class TileTables {
  readonly #layer: Layer;
  readonly #query: Query;
  readonly #graph: TileGraph;
  readonly #landmarks: TileLandmarks;
  readonly #search: BorderSearch;
  #version: number;
  /** The tiles that have been edited since the landmarks were sound. */
  readonly #edited = new Set<number>();
  #visitsWithoutLandmarks = 0;
  #repairedTiles = 0;

  private constructor(grid: NavGrid, layer: Layer, graph: TileGraph, query: Query) {
    this.#layer = layer;
    this.#query = query;
    this.#graph = graph;
    this.#version = layer.version;
    this.#landmarks = new TileLandmarks(graph, layer);
    this.#landmarks.place();
    this.#search = new BorderSearch(grid, layer, graph, query);
  }

  /** Undefined if they would take more than `mostBytes`. */
  static build(grid: NavGrid, layer: Layer, query: Query, mostBytes: number): TileTables | undefined {
    const graph = new TileGraph(grid, layer.open);
    const spare = mostBytes - NODE_BYTES * (graph.nodeCount + 1);
    const { tileCount } = graph;
    for (let start = 0, built = 0; start < SCATTER; start++) {
      if (spare < 0 || (built > SAMPLE.tiles && (graph.bytes * tileCount) / built > SAMPLE.excess * spare))
        return undefined;
      for (let tile = start; tile < tileCount && graph.bytes <= spare; tile += SCATTER, built++) graph.build(tile);
    }
    return graph.bytes <= spare ? new TileTables(grid, layer, graph, query) : undefined;
  }

  get bytes(): number {
    return this.#graph.bytes + this.#landmarks.bytes + this.#search.bytes;
  }

  catchUp(): boolean {
    for (const box of this.#layer.changesSince(this.#version)) this.#graph.forget(box, this.#edited);
    this.#version = this.#layer.version;
    return true;
  }

  /** Returns whether it finished. */
  run(): boolean {
    const edited = this.#edited;
    if (edited.size > 0 && this.#visitsWithoutLandmarks >= VISITS_PER_REPAIR * edited.size) this.#repair();
    const isFinished = this.#search.run(edited.size === 0 ? this.#landmarks.distances : undefined);
    if (edited.size > 0) this.#visitsWithoutLandmarks += this.#query.path.visitedCount;
    return isFinished;
  }

  #repair(): void {
    this.#repairedTiles += this.#edited.size;
    if (this.#repairedTiles < WORN_SHARE * this.#graph.tileCount) this.#landmarks.repair(this.#edited);
    else {
      this.#landmarks.place();
      this.#repairedTiles = 0;
    }
    this.#edited.clear();
    this.#visitsWithoutLandmarks = 0;
  }
}
