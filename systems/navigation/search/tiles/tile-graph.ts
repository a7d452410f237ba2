// The overlay graph of Delling, Goldberg, Pajor and Werneck, "Customizable Route Planning" (2011). Its nodes are the
// tiles' border cells, and its edges are the cheapest ways across a tile that touch no other border cell.
import type { BitPlane } from '../../grid/bit-plane.js';
import { type CellBox, grown } from '../../grid/cell-box.js';
import type { NavGrid } from '../../grid/nav-grid.js';
import {
  BORDER_AT,
  BORDER_CELLS,
  BORDER_PLACES,
  nodeOffsets,
  placeOf,
  TILE_BITS,
  TILE_NODES,
  TILE_STEPS,
} from './tile-layout.js';
import { NO_PLACE, TileSearch } from './tile-search.js';

/** The edges of one tile. Those from a border cell run from its start up to the next one's. */
export interface TileEdges {
  readonly starts: Uint16Array;
  /** Among the tile's border cells. */
  readonly targets: Uint8Array;
  readonly costs: Uint32Array | Float64Array;
}

/** The most tiles that one node lies in. */
export const MOST_TILES = 4;

export class TileGraph {
  readonly tileCount: number;
  readonly nodeCount: number;
  readonly offsets: Int32Array;
  readonly search: TileSearch;
  /** The tiles that `tilesOf` found, and which of each one's border cells the node is. */
  readonly foundTiles = new Int32Array(MOST_TILES);
  readonly foundBorders = new Int32Array(MOST_TILES);
  bytes = 0;
  readonly #grid: NavGrid;
  readonly #across: number;
  readonly #tiles: (TileEdges | undefined)[];
  /** For a tile that has been edited: how many of its border cells have been searched from since. */
  readonly #uses: Uint8Array;
  /** Open tiles of one cost are all alike. */
  readonly #even: (TileEdges | undefined)[] = [];
  readonly #scratch = {
    starts: new Uint16Array(BORDER_CELLS + 1),
    targets: new Uint8Array(BORDER_CELLS ** 2),
    costs: new Float64Array(BORDER_CELLS ** 2),
  };

  constructor(grid: NavGrid, open: BitPlane) {
    this.#grid = grid;
    // One more column and row number the nodes of the last tiles' far sides.
    this.#across = ((grid.width - 1) >> TILE_BITS) + 2;
    this.tileCount = this.#across * (((grid.height - 1) >> TILE_BITS) + 2);
    this.nodeCount = TILE_NODES * this.tileCount;
    this.offsets = nodeOffsets(this.#across);
    this.search = new TileSearch(grid, open);
    this.#tiles = Array(this.tileCount).fill(undefined);
    this.#uses = new Uint8Array(this.tileCount);
  }

  tileAt(x: number, y: number): number {
    return (y >> TILE_BITS) * this.#across + (x >> TILE_BITS);
  }

  leftOf(tile: number): number {
    return (tile % this.#across) << TILE_BITS;
  }

  topOf(tile: number): number {
    return ((tile / this.#across) | 0) << TILE_BITS;
  }

  xOf(node: number): number {
    return this.leftOf(node >> (TILE_BITS + 1)) + (node & TILE_STEPS ? 0 : node & (TILE_STEPS - 1));
  }

  yOf(node: number): number {
    return this.topOf(node >> (TILE_BITS + 1)) + (node & TILE_STEPS ? node & (TILE_STEPS - 1) : 0);
  }

  /** A cell's place among those of a tile. */
  placeIn(tile: number, x: number, y: number): number {
    return placeOf(x - this.leftOf(tile), y - this.topOf(tile));
  }

  load(tile: number): TileSearch {
    this.search.load(this.leftOf(tile), this.topOf(tile));
    return this.search;
  }

  /** Returns how many tiles a border cell lies in. */
  tilesOf(x: number, y: number): number {
    const [across, down] = [x & (TILE_STEPS - 1), y & (TILE_STEPS - 1)];
    const own = this.tileAt(x, y);
    let count = 0;
    for (let up = 0; up <= (down === 0 && y > 0 ? 1 : 0); up++) {
      for (let back = 0; back <= (across === 0 && x > 0 ? 1 : 0); back++) {
        this.foundTiles[count] = own - up * this.#across - back;
        this.foundBorders[count++] = BORDER_AT[placeOf(across + back * TILE_STEPS, down + up * TILE_STEPS)];
      }
    }
    return count;
  }

  /** A tile that has been edited is searched for one border cell at a time, until that has cost as much as building it. */
  edgesOf(tile: number, border: number): TileEdges {
    const built = this.#tiles[tile];
    if (built) return built;
    if (++this.#uses[tile] > BORDER_CELLS / 2) return this.build(tile);
    const scratch = this.#scratch;
    this.load(tile);
    scratch.starts[border] = 0;
    scratch.starts[border + 1] = this.#listEdges(border, 0);
    return scratch;
  }

  build(tile: number): TileEdges {
    let edges = this.#tiles[tile];
    if (edges) return edges;
    const { evenCost } = this.load(tile);
    edges = this.#even[evenCost] ?? this.#findEdges();
    if (evenCost > 0) this.#even[evenCost] = edges;
    else this.bytes += bytesOf(edges);
    this.#tiles[tile] = edges;
    return edges;
  }

  /** Drops the edges of the tiles that a box touches, and adds those tiles to a set. */
  forget(box: CellBox, changed: Set<number>): void {
    const { left, top } = grown(box, 1, this.#grid);
    for (let y = top & -TILE_STEPS; y < box.bottom; y += TILE_STEPS) {
      for (let x = left & -TILE_STEPS; x < box.right; x += TILE_STEPS) {
        const tile = this.tileAt(x, y);
        const edges = this.#tiles[tile];
        if (edges && !this.#even.includes(edges)) this.bytes -= bytesOf(edges);
        this.#tiles[tile] = undefined;
        this.#uses[tile] = 0;
        changed.add(tile);
      }
    }
  }

  #findEdges(): TileEdges {
    const { starts, targets, costs } = this.#scratch;
    starts[0] = 0;
    for (let border = 0; border < BORDER_CELLS; border++) starts[border + 1] = this.#listEdges(border, starts[border]);
    const found = costs.subarray(0, starts[BORDER_CELLS]);
    const isSmall = found.every((cost) => cost < 2 ** 32);
    return {
      starts: starts.slice(),
      targets: targets.slice(0, found.length),
      costs: isSmall ? new Uint32Array(found) : found.slice(),
    };
  }

  /** Of the loaded tile. Returns where the list ends. */
  #listEdges(border: number, start: number): number {
    const { search } = this;
    const { targets, costs } = this.#scratch;
    search.run(BORDER_PLACES[border], NO_PLACE);
    let end = start;
    for (let target = 0; target < BORDER_CELLS; target++) {
      const place = BORDER_PLACES[target];
      if (target === border || search.distances[place] === Infinity || search.isRelayed[place] !== 0) continue;
      targets[end] = target;
      costs[end++] = search.distances[place];
    }
    return end;
  }
}

const bytesOf = ({ starts, targets, costs }: TileEdges): number =>
  starts.byteLength + targets.byteLength + costs.byteLength;
