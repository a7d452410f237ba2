import type { CellBox } from '../../grid/cell-box.js';
import { withRoom } from '../growth.js';

export const UNSCANNED = -1;
/** Corners are tested against an edit in groups first. */
const GROUP_BITS = 6;
const EMPTY_BOX = [0x7fff, 0x7fff, -1, -1];

/** For each corner, some lists of what scanning from it found, and the box of cells that those scans depend on. */
export class EdgeLists {
  /** Pairs of a target and a cost. */
  edges = new Int32Array(1024);
  length = 0;
  /** For each corner: where each of its lists starts in `edges`, and then where the last one ends. */
  bounds = new Int32Array(0);
  readonly #stride: number;
  /** Left, top, right and bottom, all included, for each corner and for each group. */
  #boxes = new Int16Array(0);
  #groupBoxes = new Int16Array(0);
  readonly #box = Int16Array.from(EMPTY_BOX);
  #wasted = 0;

  constructor(listsPerCorner: number) {
    this.#stride = listsPerCorner + 1;
  }

  get bytes(): number {
    return this.edges.byteLength + this.bounds.byteLength + this.#boxes.byteLength + this.#groupBoxes.byteLength;
  }

  makeRoom(cornerCount: number): void {
    const boundsBefore = this.bounds.length;
    const groupsBefore = this.#groupBoxes.length;
    this.bounds = withRoom(this.bounds, this.#stride * cornerCount).fill(UNSCANNED, boundsBefore);
    this.#boxes = withRoom(this.#boxes, 4 * cornerCount);
    this.#groupBoxes = withRoom(this.#groupBoxes, 4 * ((cornerCount >> GROUP_BITS) + 1));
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

  beginList(corner: number, list: number): void {
    if (list === 0) for (let side = 0; side < 4; side++) this.#box[side] = EMPTY_BOX[side];
    this.bounds[this.#stride * corner + list] = this.length;
  }

  endCorner(corner: number): void {
    this.bounds[this.#stride * (corner + 1) - 1] = this.length;
    const group = 4 * (corner >> GROUP_BITS);
    for (let side = 0; side < 4; side++) {
      const edge = this.#box[side];
      const groupEdge = this.#groupBoxes[group + side];
      this.#boxes[4 * corner + side] = edge;
      this.#groupBoxes[group + side] = side < 2 ? Math.min(edge, groupEdge) : Math.max(edge, groupEdge);
    }
  }

  /** Drops the lists whose scans reached into a box, and adds their corners to `forgotten`. */
  forget(box: CellBox, cornerCount: number, forgotten?: number[]): void {
    for (let first = 0; first < cornerCount; first += 1 << GROUP_BITS) {
      if (!overlaps(this.#groupBoxes, first >> GROUP_BITS, box)) continue;
      for (let corner = first; corner < Math.min(cornerCount, first + (1 << GROUP_BITS)); corner++) {
        const at = this.#stride * corner;
        if (this.bounds[at] === UNSCANNED || !overlaps(this.#boxes, corner, box)) continue;
        this.#wasted += this.bounds[at + this.#stride - 1] - this.bounds[at];
        this.bounds[at] = UNSCANNED;
        forgotten?.push(corner);
      }
    }
    if (2 * this.#wasted > this.length) this.#compact(cornerCount);
  }

  #compact(cornerCount: number): void {
    const { bounds, edges } = this;
    const stride = this.#stride;
    this.edges = new Int32Array(this.length);
    this.length = 0;
    this.#wasted = 0;
    for (let at = 0; at < stride * cornerCount; at += stride) {
      if (bounds[at] === UNSCANNED) continue;
      const shift = this.length - bounds[at];
      for (let edge = bounds[at]; edge < bounds[at + stride - 1]; edge++) this.edges[this.length++] = edges[edge];
      for (let list = 0; list < stride; list++) bounds[at + list] += shift;
    }
  }
}

function overlaps(boxes: Int16Array, index: number, { left, top, right, bottom }: CellBox): boolean {
  const at = 4 * index;
  return boxes[at] < right && boxes[at + 1] < bottom && boxes[at + 2] >= left && boxes[at + 3] >= top;
}
