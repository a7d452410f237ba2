import { withRoom } from '../../../../engine/arrays.js';
import type { CellBox } from '../../grid/cell-box.js';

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
  #left = 0;
  #top = 0;
  #right = 0;
  #bottom = 0;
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

  /** Makes room at one go, which spares the copies of growing step by step. */
  reserve(length: number): void {
    this.edges = withRoom(this.edges, length);
  }

  add(target: number, cost: number): void {
    if (this.length + 2 > this.edges.length) this.edges = withRoom(this.edges, this.length + 2);
    this.edges[this.length++] = target;
    this.edges[this.length++] = cost;
  }

  /** Notes that the scan under way has looked as far as a cell. */
  reach(x: number, y: number): void {
    this.#left = Math.min(this.#left, x | 0);
    this.#top = Math.min(this.#top, y | 0);
    this.#right = Math.max(this.#right, x | 0);
    this.#bottom = Math.max(this.#bottom, y | 0);
  }

  /** Starts a list, whose scan begins at a cell. */
  begin(list: number, x: number, y: number): void {
    this.#left = x;
    this.#top = y;
    this.#right = x;
    this.#bottom = y;
    this.bounds[2 * list] = this.length;
  }

  end(list: number): void {
    const boxes = this.#boxes;
    const groupBoxes = this.#groupBoxes;
    const group = 4 * (list >> GROUP_BITS);
    this.bounds[2 * list + 1] = this.length;
    boxes[4 * list] = this.#left;
    boxes[4 * list + 1] = this.#top;
    boxes[4 * list + 2] = this.#right;
    boxes[4 * list + 3] = this.#bottom;
    groupBoxes[group] = Math.min(groupBoxes[group], this.#left);
    groupBoxes[group + 1] = Math.min(groupBoxes[group + 1], this.#top);
    groupBoxes[group + 2] = Math.max(groupBoxes[group + 2], this.#right);
    groupBoxes[group + 3] = Math.max(groupBoxes[group + 3], this.#bottom);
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
