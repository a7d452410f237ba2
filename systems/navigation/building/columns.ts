import { withRoom } from '../../../engine/arrays.js';

export const NO_SPAN = -1;
export const ROUNDING_METRES = 1e-3;
/** For a span with nothing to stand on. */
export const NO_TREAD = -Infinity;

/**
 * What is solid in each column of a square of cells, as spans from the lowest up. Spans with too little room between
 * them for an agent are merged.
 */
export class Columns {
  side = 0;
  /** By column. */
  first = new Int32Array(0);
  /** By span. `treads` holds the height of its highest face that is level enough to walk on. */
  next = new Int32Array(0);
  bottoms = new Float64Array(0);
  tops = new Float64Array(0);
  treads = new Float64Array(0);
  count = 0;
  /** The span that `add` adds. As arguments, these would be boxed on the heap. */
  bottom = 0;
  top = 0;
  tread = 0;
  #headroom = 0;

  reset(side: number, headroom: number): void {
    this.side = side;
    this.first = withRoom(this.first, side * side).fill(NO_SPAN);
    this.count = 0;
    this.#headroom = headroom - ROUNDING_METRES;
  }

  /** Returns the span that it has become part of. */
  add(column: number): number {
    if (this.count === this.next.length) this.#grow();
    const { next, bottoms, tops, treads } = this;
    let below = NO_SPAN;
    let span = this.first[column];
    for (; span !== NO_SPAN && this.bottom - tops[span] >= this.#headroom; span = next[span]) below = span;
    if (span === NO_SPAN || bottoms[span] - this.top >= this.#headroom) {
      const added = this.count++;
      next[added] = span;
      bottoms[added] = this.bottom;
      tops[added] = this.top;
      treads[added] = this.tread;
      if (below === NO_SPAN) this.first[column] = added;
      else next[below] = added;
      return added;
    }
    if (this.bottom < bottoms[span]) bottoms[span] = this.bottom;
    if (this.top > tops[span]) tops[span] = this.top;
    if (this.tread > treads[span]) treads[span] = this.tread;
    for (
      let above = next[span];
      above !== NO_SPAN && bottoms[above] - tops[span] < this.#headroom;
      above = next[span]
    ) {
      tops[span] = Math.max(tops[span], tops[above]);
      treads[span] = Math.max(treads[span], treads[above]);
      next[span] = next[above];
    }
    return span;
  }

  /** For an empty column that gets no more: a span whose extent nothing reads. */
  addFirst(column: number): number {
    if (this.count === this.next.length) this.#grow();
    this.next[this.count] = NO_SPAN;
    this.first[column] = this.count;
    return this.count++;
  }

  #grow(): void {
    const room = this.count + 1;
    this.next = withRoom(this.next, room);
    this.bottoms = withRoom(this.bottoms, room);
    this.tops = withRoom(this.tops, room);
    this.treads = withRoom(this.treads, room);
  }
}
