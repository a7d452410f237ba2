import { withRoom } from '../../../../engine/arrays.js';
import type { CornerGraph } from './corner-graph.js';
import { UNSCANNED } from './edge-lists.js';

/** Distances stop growing here, about 32,000 cells out, so that adding an edge never overflows. */
export const FAR = 2 ** 30 - 1;
/** A bucket is narrower than the shortest edge, so the order within one does not matter. */
const BUCKET_BITS = 15;
const END = -1;

/** Dijkstra's algorithm over the corner graph, with Dial's buckets for a queue. It only ever lowers distances. */
export class Wavefront {
  readonly #graph: CornerGraph;
  readonly #buckets = new Int32Array((FAR >> BUCKET_BITS) + 1).fill(END);
  /** Triples of a corner, the distance that it was queued at, and the next entry of its bucket. */
  #entries = new Int32Array(1024);
  #length = 0;
  #queued = 0;
  #firstBucket = FAR;

  constructor(graph: CornerGraph) {
    this.#graph = graph;
  }

  get bytes(): number {
    return this.#buckets.byteLength + this.#entries.byteLength;
  }

  add(corner: number, distance: number): void {
    const at = this.#length;
    const bucket = distance >> BUCKET_BITS;
    if (at + 3 > this.#entries.length) this.#entries = withRoom(this.#entries, at + 3);
    this.#entries[at] = corner;
    this.#entries[at + 1] = distance;
    this.#entries[at + 2] = this.#buckets[bucket];
    this.#buckets[bucket] = at;
    this.#length += 3;
    this.#queued++;
    if (bucket < this.#firstBucket) this.#firstBucket = bucket;
  }

  /** Writes each corner's distance from the nearest of some. */
  fill(distances: Int32Array, sources: readonly number[]): void {
    distances.fill(FAR);
    for (const corner of sources) {
      distances[corner] = 0;
      this.add(corner, 0);
    }
    this.spread(distances, 1, 0, FAR);
  }

  /**
   * Spreads from the corners added. A corner's distance is at `stride * corner + offset`. Returns false if that took
   * more than `budget` corners, which leaves the distances unusable.
   */
  spread(distances: Int32Array, stride: number, offset: number, budget: number): boolean {
    let left = budget;
    for (let bucket = this.#firstBucket; this.#queued > 0; bucket++) {
      left = this.#settle(bucket, distances, stride, offset, left);
    }
    this.#length = 0;
    this.#firstBucket = FAR;
    return left >= 0;
  }

  /** Empties a bucket. Returns what is left of the budget. */
  #settle(bucket: number, distances: Int32Array, stride: number, offset: number, budget: number): number {
    const { lists } = this.#graph;
    const { bounds } = lists;
    const first = this.#buckets[bucket];
    let left = budget;
    this.#buckets[bucket] = END;
    for (let entry = first; entry !== END; entry = this.#entries[entry + 2]) {
      const corner = this.#entries[entry];
      const distance = this.#entries[entry + 1];
      this.#queued--;
      if (distance !== distances[stride * corner + offset] || --left < 0) continue;
      if (bounds[2 * corner] === UNSCANNED) this.#graph.scan(corner);
      const { edges } = lists;
      for (let edge = bounds[2 * corner], end = bounds[2 * corner + 1]; edge < end; edge += 2) {
        const further = distance + edges[edge + 1];
        if (further >= distances[stride * edges[edge] + offset]) continue;
        distances[stride * edges[edge] + offset] = further;
        this.add(edges[edge], further);
      }
    }
    return left;
  }
}
