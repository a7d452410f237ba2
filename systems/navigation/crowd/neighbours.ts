import { withRoom } from '../../../engine/arrays.js';
import { BODY } from './bodies.js';

export const MOST_NEIGHBOURS = 8;
/** Two agents notice each other when the gap between them is this many times the geometric mean of their radii. */
export const NOTICE_RADII = 5;
/** Agents that are further apart in height than this, and than their radii together, are on different floors. */
const STOREY_METRES = 1.5;
/** Bounds the work in a heap of agents that were all spawned on one spot. */
const MOST_CANDIDATES_IN_A_CELL = 32;
/** Enough that the rows round one agent never fall on the same buckets. */
const FEWEST_BUCKETS = 64;
const SMALLEST_CELL_METRES = 0.01;
const PAIRS_NOTED_AT_ONCE = 256;

/** Each agent's nearest few, found through a grid that wraps round a table whose size follows the number of agents. */
export class Neighbours {
  /** The body in each slot. Slots go bucket by bucket, so work done in their order finds its neighbours in the cache. */
  sorted = new Int32Array(0);
  /** By slot: how many neighbours it has and, at `MOST_NEIGHBOURS * slot`, their bodies. */
  counts = new Uint8Array(0);
  lists = new Int32Array(0);
  #gaps = new Float64Array(0);
  #bucketOf = new Int32Array(0);
  #bucketStarts = new Int32Array(0);
  /** Each slot's x, z and radius. */
  #discs = new Float64Array(0);
  /** Slots, two by two, that have been found near each other and are not yet in the lists. */
  #pairs = new Int32Array(0);
  #pairsLength = 0;
  #cellsPerMetre = 0;
  #smallestRadius = 0;
  #rowStride = 0;
  #bucketMask = 0;
  /** Set while their heights count. */
  #stacked: Float64Array | undefined;

  find(bodies: Float64Array, count: number, storeys: boolean): void {
    this.#stacked = storeys ? bodies : undefined;
    this.counts = withRoom(this.counts, count).fill(0, 0, count);
    this.lists = withRoom(this.lists, MOST_NEIGHBOURS * count);
    this.#gaps = withRoom(this.#gaps, MOST_NEIGHBOURS * count);
    this.#chooseGrid(bodies, count);
    this.#sort(bodies, count);
    // One agent finds at most every other.
    this.#pairs = withRoom(this.#pairs, 2 * (PAIRS_NOTED_AT_ONCE + count));
    for (let slot = 0; slot < count; slot++) {
      this.#pairUp(slot);
      if (this.#pairsLength >= 2 * PAIRS_NOTED_AT_ONCE) this.#notePairs();
    }
    this.#notePairs();
  }

  #chooseGrid(bodies: Float64Array, count: number): void {
    let radiusSum = 0;
    let smallestRadius = Infinity;
    for (let body = 0; body < count; body++) {
      radiusSum += bodies[body * BODY.size + BODY.radius];
      smallestRadius = Math.min(smallestRadius, bodies[body * BODY.size + BODY.radius]);
    }
    this.#smallestRadius = smallestRadius;
    this.#cellsPerMetre = 1 / Math.max(SMALLEST_CELL_METRES, ((2 + NOTICE_RADII) * radiusSum) / count);
    this.#bucketMask = (1 << (33 - Math.clz32(count + FEWEST_BUCKETS))) - 1;
    this.#rowStride = (Math.floor(Math.sqrt(this.#bucketMask)) - 1) | 1;
  }

  #sort(bodies: Float64Array, count: number): void {
    const bucketCount = this.#bucketMask + 1;
    this.#bucketStarts = withRoom(this.#bucketStarts, bucketCount + 1).fill(0, 0, bucketCount + 1);
    this.#bucketOf = withRoom(this.#bucketOf, count);
    this.sorted = withRoom(this.sorted, count);
    this.#discs = withRoom(this.#discs, 3 * count);
    const starts = this.#bucketStarts;
    for (let body = 0; body < count; body++) {
      const column = this.#cellOf(bodies[body * BODY.size + BODY.x]);
      this.#bucketOf[body] = this.#bucket(column, this.#cellOf(bodies[body * BODY.size + BODY.z]));
      starts[this.#bucketOf[body]]++;
    }
    for (let bucket = 1; bucket <= bucketCount; bucket++) starts[bucket] += starts[bucket - 1];
    for (let body = count - 1; body >= 0; body--) {
      const slot = --starts[this.#bucketOf[body]];
      this.sorted[slot] = body;
      this.#discs[3 * slot] = bodies[body * BODY.size + BODY.x];
      this.#discs[3 * slot + 1] = bodies[body * BODY.size + BODY.z];
      this.#discs[3 * slot + 2] = bodies[body * BODY.size + BODY.radius];
    }
  }

  #cellOf(metres: number): number {
    return Math.floor(metres * this.#cellsPerMetre) | 0;
  }

  #bucket(column: number, row: number): number {
    return (Math.imul(row, this.#rowStride) + column) & this.#bucketMask;
  }

  /** The larger of two agents finds the pair, so a few giants do not widen everyone's search. */
  #pairUp(slot: number): void {
    const starts = this.#bucketStarts;
    const reach = (2 + NOTICE_RADII) * this.#discs[3 * slot + 2];
    const firstColumn = this.#cellOf(this.#discs[3 * slot] - reach);
    const columns = this.#cellOf(this.#discs[3 * slot] + reach) - firstColumn + 1;
    const firstRow = this.#cellOf(this.#discs[3 * slot + 1] - reach);
    const rows = this.#cellOf(this.#discs[3 * slot + 1] + reach) - firstRow + 1;
    if (Math.max(rows, columns) > this.#rowStride) {
      this.#pairWith(slot, 0, starts[this.#bucketMask + 1]);
      return;
    }
    const most = MOST_CANDIDATES_IN_A_CELL * columns;
    for (let row = firstRow; row < firstRow + rows; row++) {
      const first = this.#bucket(firstColumn, row);
      const wrapped = first + columns - this.#bucketMask - 1;
      this.#pairWith(slot, starts[first], starts[first + columns - Math.max(0, wrapped)], most);
      if (wrapped > 0) this.#pairWith(slot, 0, starts[wrapped], most);
    }
  }

  #pairWith(slot: number, start: number, end: number, most = end): void {
    const discs = this.#discs;
    const radius = discs[3 * slot + 2];
    const first = Math.max(start, Math.min(slot, end - most));
    const last = Math.min(end, first + most);
    const pairs = this.#pairs;
    let found = this.#pairsLength;
    // Of equals, the earlier slot finds the pair, so the smallest agents need not look back.
    for (let other = radius > this.#smallestRadius ? first : Math.max(first, slot + 1); other < last; other++) {
      const otherRadius = discs[3 * other + 2];
      if (otherRadius > radius || (otherRadius === radius && other <= slot)) continue;
      const runX = discs[3 * other] - discs[3 * slot];
      const runZ = discs[3 * other + 1] - discs[3 * slot + 1];
      const squared = runX * runX + runZ * runZ;
      const reach =
        radius + otherRadius + NOTICE_RADII * (otherRadius === radius ? radius : Math.sqrt(radius * otherRadius));
      // Written down in any case, and kept by counting it, since a branch here could not be predicted.
      pairs[found] = slot;
      pairs[found + 1] = other;
      found += 2 * Number(squared < reach * reach);
    }
    this.#pairsLength = found;
  }

  #notePairs(): void {
    const discs = this.#discs;
    const pairs = this.#pairs;
    for (let at = 0; at < this.#pairsLength; at += 2) {
      const slot = pairs[at];
      const other = pairs[at + 1];
      if (this.#stacked && this.#areOnTwoFloors(this.#stacked, slot, other)) continue;
      const runX = discs[3 * other] - discs[3 * slot];
      const runZ = discs[3 * other + 1] - discs[3 * slot + 1];
      const gap = Math.sqrt(runX * runX + runZ * runZ) - discs[3 * slot + 2] - discs[3 * other + 2];
      this.#note(slot, this.sorted[other], gap);
      this.#note(other, this.sorted[slot], gap);
    }
    this.#pairsLength = 0;
  }

  #areOnTwoFloors(bodies: Float64Array, slot: number, other: number): boolean {
    const rise = bodies[this.sorted[slot] * BODY.size + BODY.y] - bodies[this.sorted[other] * BODY.size + BODY.y];
    return Math.abs(rise) > Math.max(STOREY_METRES, this.#discs[3 * slot + 2] + this.#discs[3 * other + 2]);
  }

  /** Keeps a list in order of gap, nearest first. */
  #note(slot: number, body: number, gap: number): void {
    const { lists } = this;
    const gaps = this.#gaps;
    const first = MOST_NEIGHBOURS * slot;
    let at = first + this.counts[slot];
    if (this.counts[slot] < MOST_NEIGHBOURS) this.counts[slot]++;
    else if (gaps[--at] <= gap) return;
    for (; at > first && gaps[at - 1] > gap; at--) {
      gaps[at] = gaps[at - 1];
      lists[at] = lists[at - 1];
    }
    gaps[at] = gap;
    lists[at] = body;
  }
}
