import { withRoom } from '../../../engine/arrays.js';

const NONE = 0;
const ENTRY = { sheet: 0, cell: 1, next: 2, size: 3 } as const;

/**
 * Cells in order of cost, to within a bucket's width: the untidy queue of Yatziv, Bartesaghi and Sapiro (2006). Both
 * operations take constant time. No cell may be cheaper than the last one taken.
 */
export class BucketQueue {
  /** What `pop` has taken. */
  sheet = 0;
  cell = 0;
  /** The bucket that it came from. */
  bucket = 0;
  #heads = new Int32Array(1024);
  #entries = new Int32Array(1024 * ENTRY.size);
  #used = ENTRY.size;
  #free = NONE;
  #length = 0;

  push(bucket: number, sheet: number, cell: number): void {
    const index = Math.max(bucket, this.bucket);
    if (index >= this.#heads.length) this.#heads = withRoom(this.#heads, index + 1);
    let entry = this.#free;
    if (entry === NONE) {
      entry = this.#used;
      this.#used += ENTRY.size;
      this.#entries = withRoom(this.#entries, this.#used);
    } else this.#free = this.#entries[entry + ENTRY.next];
    const entries = this.#entries;
    entries[entry + ENTRY.sheet] = sheet;
    entries[entry + ENTRY.cell] = cell;
    entries[entry + ENTRY.next] = this.#heads[index];
    this.#heads[index] = entry;
    this.#length++;
  }

  /** Returns whether there was any. */
  pop(): boolean {
    if (this.#length === 0) return false;
    const heads = this.#heads;
    const entries = this.#entries;
    while (heads[this.bucket] === NONE) this.bucket++;
    const entry = heads[this.bucket];
    heads[this.bucket] = entries[entry + ENTRY.next];
    this.sheet = entries[entry + ENTRY.sheet];
    this.cell = entries[entry + ENTRY.cell];
    entries[entry + ENTRY.next] = this.#free;
    this.#free = entry;
    this.#length--;
    return true;
  }
}
