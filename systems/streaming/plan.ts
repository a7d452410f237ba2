import { overlaps } from '../../assets/terrain/regions.js';
import type { Region } from '../../engine/math/types.js';
import type { ChunkNode } from './chunk-node.js';
import type { StreamingSettings } from './settings.js';
import type { Viewpoints } from './viewpoint.js';

/** What is refined already counts for this much more, so that a camera near a threshold does not flip it. */
const HYSTERESIS = 1.2;
/** The priority of ground that is held in full detail. No error on screen comes near it. */
const HELD = 1e12;
/** More than a tree has. */
const LEVELS = 32;

/**
 * Chooses the chunks to have. It refines the largest error on screen first, until all are small enough or the next
 * step would pass the budget. The choice does not depend on what is loaded, so a still camera comes to rest.
 */
export class Plan {
  /** Counts the plans made. Nodes are stamped with it. */
  serial = 0;
  /** Most urgent first. A parent comes before its children. */
  readonly wanted: ChunkNode[] = [];
  /** The error that the budget allowed: the target, or more. */
  errorPixels = 0;
  /** Whether the held regions alone need more than the budget. */
  holdsExceedBudget = false;
  /** A binary heap by priority. */
  readonly #candidates: ChunkNode[] = [];
  readonly #viewpoints: Viewpoints;
  readonly #held: readonly Region[];
  readonly #settings: StreamingSettings;

  constructor(viewpoints: Viewpoints, held: readonly Region[], settings: StreamingSettings) {
    this.#viewpoints = viewpoints;
    this.#held = held;
    this.#settings = settings;
  }

  wants(node: ChunkNode): boolean {
    return node.wantedIn === this.serial;
  }

  refines(node: ChunkNode): boolean {
    return node.refinedIn === this.serial;
  }

  make(root: ChunkNode): void {
    this.serial++;
    this.wanted.length = 0;
    this.#candidates.length = 0;
    this.errorPixels = this.#settings.maxErrorPixels;
    this.holdsExceedBudget = false;
    if (!this.#viewpoints.active && this.#held.length === 0) return;

    let bytes = root.info.bytes;
    this.#want(root);
    this.#consider(root, Infinity);
    while (this.#candidates.length > 0) {
      const node = this.#takeMostUrgent();
      const { children } = node;
      let reachable = true;
      for (const child of children) {
        bytes += child.info.bytes;
        reachable &&= child.failure === null;
      }
      if (bytes > this.#settings.maxResidentBytes) {
        this.errorPixels = node.priority;
        this.holdsExceedBudget = node.priority >= HELD;
        return;
      }
      node.refinedIn = this.serial;
      for (const child of children) {
        this.#want(child);
        // While one child fails, the parent stays, and nothing finer could be shown.
        if (reachable || node.replacedBy) this.#consider(child, node.priority);
      }
    }
  }

  #want(node: ChunkNode): void {
    node.wantedIn = this.serial;
    this.wanted.push(node);
  }

  #consider(node: ChunkNode, parentPriority: number): void {
    if (node.info.quadrants.length === 0) return;
    node.priority = Math.min(parentPriority, this.#urgencyOf(node));
    if (node.priority <= this.#settings.maxErrorPixels) return;
    const heap = this.#candidates;
    let at = heap.length;
    for (; at > 0 && heap[(at - 1) >> 1].priority < node.priority; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = node;
  }

  #urgencyOf(node: ChunkNode): number {
    // One region after another: level by level, more than the budget allows would leave none in full detail.
    const held = this.#held;
    for (let rank = 0; rank < held.length; rank++) {
      if (overlaps(held[rank], node.region)) return HELD + LEVELS * (held.length - rank) + node.address.level;
    }
    const pixels = node.info.error * this.#viewpoints.weigh(node.info.box);
    return node.refinedIn === this.serial - 1 ? pixels * HYSTERESIS : pixels;
  }

  #takeMostUrgent(): ChunkNode {
    const heap = this.#candidates;
    const first = heap[0];
    const last = heap.pop() as ChunkNode;
    if (heap.length === 0) return first;
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      if (child + 1 < heap.length && heap[child + 1].priority > heap[child].priority) child++;
      if (heap[child].priority <= last.priority) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = last;
    return first;
  }
}
