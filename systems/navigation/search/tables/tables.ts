import { areaOf, type CellBox, grown, wholeOf } from '../../grid/cell-box.js';
import type { Layer } from '../../grid/layers.js';
import { NO_CELL } from '../../grid/nearest.js';
import type { Query } from '../query.js';
import type { Scanner } from '../scanner.js';
import { CornerGraph } from './corner-graph.js';
import { Corners, countCorners } from './corners.js';
import { JumpTable } from './jump-table.js';
import { Landmarks } from './landmarks.js';
import { TableSearch } from './table-search.js';

/** Low guesses, which let a map that cannot fit be refused before anything is allocated. */
const LEAST_BYTES_PER_CORNER = 180;
const LEAST_BYTES_PER_CELL = 0.25;
/** Room for the corners that edits will add. */
const SPARE_CORNERS = 1.05;
/** Past this share of the map, building anew is quicker than repairing. */
const LARGEST_REPAIR_SHARE = 0.25;
/** A scan depends on the cells next to those that it read, and a corner on the cells next to it. */
const EDIT_MARGIN_CELLS = 2;

/** The speed-up tables of one layer, and the search that uses them. */
export class Tables {
  readonly #layer: Layer;
  readonly #corners: Corners;
  readonly #graph: CornerGraph;
  readonly #jumps: JumpTable;
  readonly #landmarks: Landmarks;
  readonly #search: TableSearch;
  readonly #query: Query;
  #version: number;

  /** Returns nothing if the tables would take more than `maxBytes`. */
  static build(layer: Layer, scanner: Scanner, query: Query, maxBytes: number): Tables | undefined {
    const capacity = Math.ceil(SPARE_CORNERS * countCorners(scanner.rows));
    if (LEAST_BYTES_PER_CORNER * capacity + LEAST_BYTES_PER_CELL * areaOf(wholeOf(layer.open)) > maxBytes) return;
    const tables = new Tables(layer, scanner, query, capacity);
    return tables.#fill(maxBytes) ? tables : undefined;
  }

  private constructor(layer: Layer, scanner: Scanner, query: Query, capacity: number) {
    this.#layer = layer;
    this.#query = query;
    this.#version = layer.version;
    this.#corners = new Corners(scanner.rows, capacity);
    this.#graph = new CornerGraph(scanner, this.#corners);
    this.#jumps = new JumpTable(scanner, this.#corners);
    this.#landmarks = new Landmarks(layer, this.#corners, this.#graph);
    this.#search = new TableSearch(scanner, this.#corners, this.#jumps, this.#landmarks, query);
    this.#makeRoom(capacity);
  }

  get bytes(): number {
    const listBytes = this.#graph.lists.bytes + this.#jumps.lists.bytes;
    return this.#corners.bytes + listBytes + this.#landmarks.bytes + this.#search.bytes;
  }

  /** Follows the layer's edits. Returns false if they are too large for that, and the tables are to be dropped. */
  catchUp(): boolean {
    if (this.#version === this.#layer.version) return true;
    const { open } = this.#layer;
    const edits = this.#layer.changesSince(this.#version);
    if (edits.reduce((sum, box) => sum + areaOf(box), 0) > LARGEST_REPAIR_SHARE * areaOf(wholeOf(open))) return false;
    this.#repair(edits.map((box) => grown(box, EDIT_MARGIN_CELLS, open)));
    this.#version = this.#layer.version;
    return true;
  }

  run(): boolean {
    const finished = this.#search.run();
    this.#landmarks.earn(this.#query.path.visitedCount);
    return finished;
  }

  #fill(maxBytes: number): boolean {
    this.#corners.update(wholeOf(this.#layer.open), []);
    for (let corner = 0; corner < this.#corners.count; corner++) {
      this.#graph.scanCorner(corner);
      this.#jumps.scanCorner(corner);
      if (this.bytes > maxBytes) return false;
    }
    this.#landmarks.placeAll();
    return this.bytes <= maxBytes;
  }

  /** The landmarks need the corner graph at once. Jumps are scanned again only when a search comes to them. */
  #repair(boxes: readonly CellBox[]): void {
    const corners = this.#corners;
    const forgotten: number[] = [];
    const added: number[] = [];
    for (const box of boxes) {
      this.#graph.lists.forget(box, corners.count, forgotten);
      this.#jumps.lists.forget(box, corners.count);
    }
    for (const box of boxes) corners.update(box, added);
    this.#makeRoom(corners.count);
    const rescanned = [...new Set([...forgotten, ...added])].filter((corner) => corners.cells[corner] !== NO_CELL);
    for (const corner of rescanned) this.#graph.scanCorner(corner);
    this.#landmarks.repair(added, rescanned);
  }

  #makeRoom(cornerCount: number): void {
    for (const part of [this.#graph.lists, this.#jumps.lists, this.#landmarks, this.#search])
      part.makeRoom(cornerCount);
  }
}
