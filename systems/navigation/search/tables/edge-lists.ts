import type { CellBox } from '../../grid/cell-box.js';
import { withRoom } from '../growth.js';

export const UNSCANNED = -1;
/** Lists are tested against an edit in groups first. */
const GROUP_BITS = 6;
const EMPTY_BOX = [0x7fff, 0x7fff, -1, -1];

/** Numbered lists of what a scan found, each with the box of cells that its scan depends on. */
export class EdgeLists {
  /** Pairs of a target and a cost. */
  edges = new Int32Array(1024);
  length = 0;
  /** For each list: where it starts in `edges`, or `UNSCANNED`, and where it ends. */
  bounds = new Int32Array(0);
  /** Left, top, right and bottom, all included, for each list and for each group. */
  #boxes = new Int16Array(0);
  #groupBoxes = new Int16Array(0);
  readonly #box = Int16Array.from(EMPTY_BOX);
  #wasted = 0;

  get bytes(): number {
    return this.edges.byteLength + this.bounds.byteLength + this.#boxes.byteLength + this.#groupBoxes.byteLength;
  }

  makeRoom(listCount: number): void {
    const boundsBefore = this.bounds.length;
    const groupsBefore = this.#groupBoxes.length;
    this.bounds = withRoom(this.bounds, 2 * listCount).fill(UNSCANNED, boundsBefore);
    this.#boxes = withRoom(this.#boxes, 4 * listCount);
    this.#groupBoxes = withRoom(this.#groupBoxes, 4 * ((listCount >> GROUP_BITS) + 1));
    for (let at = groupsBefore; at < this.#groupBoxes.length; at++) this.#groupBoxes[at] = EMPTY_BOX[at % 4];
  }

  add(target: number, cost: number): void {
    if (this.length + 2 > this.edges.length) this.edges = withRoom(this.edges, this.length + 2);
    this.edges[this.length++] = target;
    this.edges[this.length++] = cost;
  }

  /** Notes that the scan under way has looked as far as a cell. */
  reach(x: number, y: number): void {
    const box = this.#box;
    if (x < box[0]) box[0] = x;
    if (y < box[1]) box[1] = y;
    if (x > box[2]) box[2] = x;
    if (y > box[3]) box[3] = y;
  }

  /** Starts a list, whose scan begins at a cell. */
  begin(list: number, x: number, y: number): void {
    for (let side = 0; side < 4; side++) this.#box[side] = side & 1 ? y : x;
    this.bounds[2 * list] = this.length;
  }

  end(list: number): void {
    this.bounds[2 * list + 1] = this.length;
    const group = 4 * (list >> GROUP_BITS);
    for (let side = 0; side < 4; side++) {
      const edge = this.#box[side];
      const groupEdge = this.#groupBoxes[group + side];
      this.#boxes[4 * list + side] = edge;
      this.#groupBoxes[group + side] = side < 2 ? Math.min(edge, groupEdge) : Math.max(edge, groupEdge);
    }
  }

  /** Drops the lists whose scans reached into a box. */
  forget(box: CellBox): void {
    const { bounds } = this;
    const listCount = bounds.length >> 1;
    for (let first = 0; first < listCount; first += 1 << GROUP_BITS) {
      if (!overlaps(this.#groupBoxes, first >> GROUP_BITS, box)) continue;
      for (let list = first; list < Math.min(listCount, first + (1 << GROUP_BITS)); list++) {
        if (bounds[2 * list] === UNSCANNED || !overlaps(this.#boxes, list, box)) continue;
        this.#wasted += bounds[2 * list + 1] - bounds[2 * list];
        bounds[2 * list] = UNSCANNED;
      }
    }
    if (2 * this.#wasted > this.edges.length) this.#compact();
  }

  #compact(): void {
    const { bounds, edges } = this;
    this.edges = new Int32Array(edges.length);
    this.length = 0;
    this.#wasted = 0;
    for (let at = 0; at + 1 < bounds.length; at += 2) {
      if (bounds[at] === UNSCANNED) continue;
      const start = this.length;
      for (let edge = bounds[at]; edge < bounds[at + 1]; edge++) this.edges[this.length++] = edges[edge];
      bounds[at] = start;
      bounds[at + 1] = this.length;
    }
  }
}

function overlaps(boxes: Int16Array, index: number, { left, top, right, bottom }: CellBox): boolean {
  const at = 4 * index;
  return boxes[at] < right && boxes[at + 1] < bottom && boxes[at + 2] >= left && boxes[at + 3] >= top;
}
