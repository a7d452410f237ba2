// Where rain goes on a whole map. A priority flood (Barnes et al. 2014) grows inwards from the outlets, lowest node
// first, so that every node drains, and hollows do so over their lowest pass.
import type { HeightField } from '../height-field.js';
import { COMPASS_X, COMPASS_Z } from '../lattice.js';

export interface Flood {
  /** The node that each drains to, or `OUTLET`. */
  readonly receivers: Int32Array;
  /** The nodes that have ground, each after its receiver. */
  readonly order: Int32Array;
  /** The level that each would be filled to. */
  readonly filled: Float32Array;
  /** The nodes that drain through each, with itself. */
  readonly gathered: Float32Array;
}

export const OUTLET = -1;
const UNSEEN = -2;
const QUEUED = -3;
/** The lowest ground is a sea if it is level over this share of the map. */
const LEAST_SEA_SHARE = 0.02;

/** A binary heap of nodes. Of two at one height the earlier comes first, so that level ground drains by the shortest way. */
class LowestFirst {
  size = 0;
  readonly #nodes: Int32Array;
  readonly #turns: Int32Array;
  readonly #heights: Float32Array;
  #turn = 0;

  constructor(heights: Float32Array) {
    this.#heights = heights;
    this.#nodes = new Int32Array(heights.length);
    this.#turns = new Int32Array(heights.length);
  }

  push(node: number): void {
    const nodes = this.#nodes;
    this.#turns[node] = this.#turn++;
    let at = this.size++;
    for (; at > 0 && this.#isBefore(node, nodes[(at - 1) >> 1]); at = (at - 1) >> 1) nodes[at] = nodes[(at - 1) >> 1];
    nodes[at] = node;
  }

  pop(): number {
    const nodes = this.#nodes;
    const first = nodes[0];
    const last = nodes[--this.size];
    let at = 0;
    for (let child = 1; child < this.size; child = 2 * at + 1) {
      if (child + 1 < this.size && this.#isBefore(nodes[child + 1], nodes[child])) child++;
      if (!this.#isBefore(nodes[child], last)) break;
      nodes[at] = nodes[child];
      at = child;
    }
    nodes[at] = last;
    return first;
  }

  #isBefore(a: number, b: number): boolean {
    const lower = this.#heights[b] - this.#heights[a];
    return lower > 0 || (lower === 0 && this.#turns[a] < this.#turns[b]);
  }
}

/** Surveys give the sea a height of exactly 0. Any other map has none. */
function hasSea({ heights }: HeightField): boolean {
  let [level, lower] = [0, 0];
  for (const height of heights) {
    if (height === 0) level++;
    else if (height < 0) lower++;
  }
  return level > LEAST_SEA_SHARE * heights.length && lower < level;
}

/** Rain leaves by the rim, a void, a sea, or a node that is marked as `drained`. */
export function flood(field: HeightField, drained: Uint8Array): Flood {
  const { width, height, cellSize, heights } = field;
  const receivers = new Int32Array(heights.length).fill(UNSEEN);
  const filled = heights.slice();
  const order = new Int32Array(heights.length);
  const queue = new LowestFirst(heights);
  const offsets = COMPASS_X.map((east, way) => east + COMPASS_Z[way] * width);
  const runs = COMPASS_X.map((east, way) =>
    Math.sqrt(east * east * cellSize[0] ** 2 + (COMPASS_Z[way] * cellSize[1]) ** 2),
  );
  const isInland = (node: number): boolean =>
    node > width && node < (height - 1) * width && node % width > 0 && node % width < width - 1;
  const sea = hasSea(field) ? 0 : -Infinity;
  let count = 0;

  const spreadFrom = (node: number): void => {
    order[count++] = node;
    for (const offset of offsets) {
      if (receivers[node + offset] !== UNSEEN) continue;
      receivers[node + offset] = QUEUED;
      queue.push(node + offset);
    }
  };
  for (let node = 0; node < heights.length; node++) {
    const isDry =
      !drained[node] &&
      heights[node] > sea &&
      isInland(node) &&
      !offsets.some((offset) => Number.isNaN(heights[node + offset]));
    if (isDry) continue;
    receivers[node] = Number.isNaN(heights[node]) ? OUTLET : QUEUED;
    if (receivers[node] === QUEUED) queue.push(node);
  }
  const isOutlet = receivers.map((state) => (state === UNSEEN ? 0 : 1));
  while (queue.size > 0) {
    const node = queue.pop();
    let receiver = OUTLET;
    let steepest = -Infinity;
    let lowest = isOutlet[node] ? -Infinity : Infinity;
    for (let way = 0; way < offsets.length && !isOutlet[node]; way++) {
      const near = node + offsets[way];
      if (receivers[near] === UNSEEN || receivers[near] === QUEUED) continue;
      lowest = Math.min(lowest, filled[near]);
      const slope = (heights[node] - heights[near]) / runs[way];
      if (slope > steepest) [receiver, steepest] = [near, slope];
    }
    receivers[node] = receiver;
    filled[node] = Math.max(heights[node], lowest);
    spreadFrom(node);
  }

  const gathered = new Float32Array(heights.length).fill(1);
  for (let at = count - 1; at >= 0; at--) {
    if (receivers[order[at]] !== OUTLET) gathered[receivers[order[at]]] += gathered[order[at]];
  }
  return { receivers, order: order.subarray(0, count), filled, gathered };
}
