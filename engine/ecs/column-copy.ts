import type { Field } from './field.js';
import type { Watch } from './watch.js';

type Column = Record<number, unknown> & { readonly length: number };
type Runs = Readonly<Uint32Array>;

const WORD_BYTES = 4;

/** One field's values as they were when they were last compared. */
export class ColumnCopy {
  readonly #field: Field;
  readonly #column: () => unknown;
  readonly #width: number;
  #live: Column;
  #copy: Column;
  /** A typed column and its copy as words, so that one loop, compiled for one type, scans every kind. */
  #words: { live: Int32Array; copy: Int32Array; entityBytes: number } | undefined;

  constructor(field: Field, column: () => unknown) {
    this.#field = field;
    this.#column = column;
    this.#live = this.#copy = field.grow(undefined, 1) as Column;
    this.#width = this.#copy.length;
  }

  /** Lists in `watch` every entity of the runs that differs, and perhaps some beside those. */
  scan(runs: Runs, watch: Watch): void {
    this.#followGrowth();
    if (this.#words) scanWords(this.#words.live, this.#words.copy, this.#words.entityBytes, runs, watch);
    else scanValues(this.#live, this.#copy, this.#width, runs, watch);
  }

  /** Brings the copy up to date for these entities, and sets `differs` at the place in the list of each that differed. */
  update(entities: Uint32Array, differs: Uint8Array): void {
    this.#followGrowth();
    const [live, copy, width] = [this.#live, this.#copy, this.#width];
    for (let i = 0; i < entities.length; i++) {
      for (let at = entities[i] * width, end = at + width; at < end; at++) {
        if (!isSame(live[at], copy[at])) differs[i] = 1;
        copy[at] = live[at];
      }
    }
  }

  #followGrowth(): void {
    const live = this.#column() as Column;
    if (live === this.#live && live.length === this.#copy.length) return;
    const copy = this.#field.grow(this.#copy, live.length / this.#width) as Column;
    this.#live = live;
    this.#copy = copy;
    if (!(ArrayBuffer.isView(live) && ArrayBuffer.isView(copy))) return;
    const entityBytes = (this.#width * live.byteLength) / live.length;
    this.#words = { live: wordsOf(live), copy: wordsOf(copy), entityBytes };
  }
}

const isSame = (a: unknown, b: unknown): boolean => a === b || Object.is(a, b);

function wordsOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Int32Array {
  return new Int32Array(buffer, byteOffset, byteLength / WORD_BYTES);
}

function scanWords(live: Int32Array, copy: Int32Array, entityBytes: number, runs: Runs, watch: Watch): void {
  for (let run = 0; run < runs.length; run += 2) {
    const end = (runs[run + 1] * entityBytes + WORD_BYTES - 1) >> 2;
    for (let at = (runs[run] * entityBytes) >> 2; at < end; at++) {
      if (live[at] === copy[at]) continue;
      const first = Math.max(runs[run], Math.floor((WORD_BYTES * at) / entityBytes));
      const last = Math.min(runs[run + 1], Math.ceil((WORD_BYTES * (at + 1)) / entityBytes));
      for (let entity = first; entity < last; entity++) watch.touch(entity);
    }
  }
}

function scanValues(live: Column, copy: Column, width: number, runs: Runs, watch: Watch): void {
  for (let run = 0; run < runs.length; run += 2) {
    for (let at = runs[run] * width, end = runs[run + 1] * width; at < end; at++) {
      if (live[at] !== copy[at]) watch.touch(Math.floor(at / width));
    }
  }
}
