import { areaOf, type CellBox, grown, wholeOf } from '../../grid/cell-box.js';
import type { Layer } from '../../grid/layers.js';
import type { Query } from '../query.js';
import type { Scanner } from '../scanner.js';
import { BORDER_LANDMARKS, BorderLandmarks } from './border-landmarks.js';
import { CornerGraph } from './corner-graph.js';
import { Corners, countCorners } from './corners.js';
import { DIRECTIONS, JumpTable } from './jump-table.js';
import { Landmarks } from './landmarks.js';
import { TableSearch } from './table-search.js';
import { Wavefront } from './wavefront.js';

/** Low guesses, which let a map that cannot fit be refused before anything is allocated. */
const LEAST_BYTES_PER_CORNER = 200;
const LEAST_BYTES_PER_CELL = 0.25;
/** Room for the corners that edits will add. */
const SPARE_CORNERS = 1.05;
/** One corner in this many is scanned first, to foresee the size of the lists. It is prime, to miss a map's patterns. */
const SAMPLE_STRIDE = 61;
const FEWEST_CORNERS_TO_FORESEE = 10_000;
/** Past this, a corner's jumps are scanned when a search first comes to it, into room that has been kept for them. */
const MOST_CORNERS_WITH_JUMPS = 100_000;
const SPARE_EDGES = 1.1;
const CELLS_PER_CORNER = 16;
/** A map with more corners for each cell than this is one of scattered blocks. */
const SCATTERED_SHARE = 1 / 8;
/**
 * Repairs are paid for in scans, out of savings that each search adds to. When those run out the map is changing faster
 * than the tables are worth, and they are dropped. Each figure is a fixed part and a share of the corners.
 */
const SCANS_SAVED = { fixed: 16, share: 1 / 64 };
const MOST_SAVINGS = { fixed: 2000, share: 0.5 };

/** The speed-up tables of one layer, and the search that uses them. */
export class Tables {
  readonly #layer: Layer;
  readonly #corners: Corners;
  readonly #graph: CornerGraph;
  readonly #jumps: JumpTable;
  readonly #landmarks: Landmarks;
  readonly #search: TableSearch;
  readonly #query: Query;
  readonly #wavefront: Wavefront;
  #border: BorderLandmarks | undefined;
  #version: number;
  #savings = Infinity;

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
    this.#wavefront = new Wavefront(this.#graph);
    this.#landmarks = new Landmarks(layer, this.#corners, this.#graph, this.#wavefront);
    this.#search = new TableSearch(scanner, this.#corners, this.#jumps, this.#landmarks, query);
    this.#makeRoom(capacity);
  }

  get bytes(): number {
    const listBytes = this.#graph.lists.bytes + this.#jumps.lists.bytes;
    const landmarkBytes = this.#landmarks.bytes + (this.#border?.distances.byteLength ?? 0);
    return this.#corners.bytes + listBytes + landmarkBytes + this.#search.bytes;
  }

  /** Follows the layer's edits. Returns false if that is not worth it, and the tables are to be dropped. */
  catchUp(): boolean {
    if (this.#version === this.#layer.version) return true;
    // A scan depends on the cells next to those that it read, and a corner on the cells next to it.
    const boxes = this.#layer.changesSince(this.#version).map((box) => grown(box, 1, this.#layer.open));
    this.#savings = Math.min(this.#savings, MOST_SAVINGS.fixed + MOST_SAVINGS.share * this.#corners.count);
    for (const box of boxes) this.#savings -= scansToRepair(box);
    if (this.#savings < 0) return false;
    this.#repair(boxes);
    this.#version = this.#layer.version;
    return true;
  }

  run(): boolean {
    const query = this.#query;
    const border = this.#border?.isReady ? this.#border : undefined;
    const backwards = border?.choose(query);
    if (backwards) query.reverse();
    const finished = this.#search.run(border);
    if (backwards) query.reverse();
    this.#landmarks.earn(query.path.visitedCount);
    this.#border?.earn(query.path.visitedCount);
    this.#savings += SCANS_SAVED.fixed + SCANS_SAVED.share * this.#corners.count;
    return finished;
  }

  #fill(maxBytes: number): boolean {
    this.#corners.update(wholeOf(this.#layer.open), []);
    const { count } = this.#corners;
    for (let corner = 0; corner < count; corner += SAMPLE_STRIDE) this.#scan(corner, true);
    if (count >= FEWEST_CORNERS_TO_FORESEE && !this.#reserveFromSample(maxBytes)) return false;
    for (let corner = 0; corner < count; corner++) {
      if (corner % SAMPLE_STRIDE !== 0) this.#scan(corner, count <= MOST_CORNERS_WITH_JUMPS);
      else if (this.bytes > maxBytes) return false;
    }
    this.#landmarks.placeFirst();
    const isScattered = count > SCATTERED_SHARE * areaOf(wholeOf(this.#layer.open)) && count <= MOST_CORNERS_WITH_JUMPS;
    if (isScattered && this.bytes + Int32Array.BYTES_PER_ELEMENT * BORDER_LANDMARKS * count <= maxBytes) {
      this.#border = new BorderLandmarks(this.#layer, this.#corners, this.#graph, this.#wavefront);
    }
    return this.bytes <= maxBytes;
  }

  #scan(corner: number, withJumps: boolean): void {
    this.#graph.scan(corner);
    if (!withJumps) return;
    for (let direction = 0; direction < DIRECTIONS; direction++) this.#jumps.scan(corner, direction);
  }

  /** Returns whether the room that the sample foretells is within the cap. */
  #reserveFromSample(maxBytes: number): boolean {
    const all = [this.#graph.lists, this.#jumps.lists];
    const lengths = all.map(({ length }) => Math.ceil(SPARE_EDGES * SAMPLE_STRIDE * length));
    if (Int32Array.BYTES_PER_ELEMENT * (lengths[0] + lengths[1]) > maxBytes) return false;
    for (const [index, lists] of all.entries()) lists.reserve(lengths[index]);
    return true;
  }

  /** Lists are scanned again only when something comes to them. */
  #repair(boxes: readonly CellBox[]): void {
    const added: number[] = [];
    for (const box of boxes) {
      this.#graph.lists.forget(box);
      this.#jumps.lists.forget(box);
      this.#corners.update(box, added);
    }
    this.#makeRoom(this.#corners.count);
    this.#landmarks.repair(boxes, added);
    this.#border?.drop();
  }

  #makeRoom(cornerCount: number): void {
    this.#jumps.lists.makeRoom(DIRECTIONS * cornerCount);
    for (const part of [this.#graph.lists, this.#landmarks, this.#search]) part.makeRoom(cornerCount);
  }
}

/** One for each cell of the rim, and a guess at the corners inside. */
function scansToRepair(box: CellBox): number {
  return 2 * (box.right - box.left + box.bottom - box.top) + areaOf(box) / CELLS_PER_CORNER;
}
