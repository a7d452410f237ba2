import { withRoom } from '../../../engine/arrays.js';
import { TIE_BREAK } from './metric.js';

const FIRST_CAPACITY = 256;

/**
 * A binary heap of nodes by key, with the best one held apart: a search that heads for its goal mostly takes the node
 * that it has just added, which then never enters the heap. A node whose key falls is added again.
 */
export class OpenList {
  #keys = new Float64Array(FIRST_CAPACITY);
  #nodes = new Int32Array(FIRST_CAPACITY);
  #size = 0;
  #heldNode = -1;
  #heldKey = 0;
  /** The key of the node being placed. As an argument it would be boxed on the heap. */
  #movingKey = 0;

  clear(): void {
    this.#size = 0;
    this.#heldNode = -1;
  }

  push(node: number, cost: number, estimate: number): void {
    const key = cost + estimate * TIE_BREAK;
    let loser = node;
    this.#movingKey = key;
    if (this.#heldNode < 0 || key < this.#heldKey) {
      loser = this.#heldNode;
      this.#movingKey = this.#heldKey;
      this.#heldNode = node;
      this.#heldKey = key;
    }
    if (loser >= 0) this.#insert(loser);
  }

  /** The node with the lowest key, or -1 if there is none. */
  pop(): number {
    const held = this.#heldNode;
    this.#heldNode = -1;
    if (this.#size === 0 || (held >= 0 && this.#heldKey <= this.#keys[0])) return held;
    const top = this.#nodes[0];
    if (held < 0) this.#size--;
    this.#movingKey = held < 0 ? this.#keys[this.#size] : this.#heldKey;
    this.#replaceTop(held < 0 ? this.#nodes[this.#size] : held);
    return top;
  }

  #insert(node: number): void {
    const key = this.#movingKey;
    if (this.#size + 1 >= this.#keys.length) this.#grow();
    const keys = this.#keys;
    const nodes = this.#nodes;
    let at = this.#size++;
    while (at > 0) {
      const parent = (at - 1) >> 1;
      if (keys[parent] <= key) break;
      keys[at] = keys[parent];
      nodes[at] = nodes[parent];
      at = parent;
    }
    keys[at] = key;
    nodes[at] = node;
  }

  #replaceTop(node: number): void {
    const key = this.#movingKey;
    const keys = this.#keys;
    const nodes = this.#nodes;
    const size = this.#size;
    // A last child with no sibling then needs no test of its own.
    keys[size] = Infinity;
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      child += +(keys[child + 1] < keys[child]);
      if (keys[child] >= key) break;
      keys[at] = keys[child];
      nodes[at] = nodes[child];
      at = child;
    }
    keys[at] = key;
    nodes[at] = node;
  }

  #grow(): void {
    this.#keys = withRoom(this.#keys, this.#size + 2);
    this.#nodes = withRoom(this.#nodes, this.#size + 2);
  }
}
