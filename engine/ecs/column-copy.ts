import type { Field } from './field.js';
import type { Entity } from './handle.js';

type Column = Record<number, unknown> & { readonly length: number };
type Wide = Int32Array | Float64Array;
type Runs = Readonly<Uint32Array>;
type Listener = (entity: Entity) => void;

/** One field's values as they were when they were last compared. */
export class ColumnCopy {
  readonly #field: Field;
  readonly #column: () => unknown;
  readonly #width: number;
  #copy: Column;

  constructor(field: Field, column: () => unknown) {
    this.#field = field;
    this.#column = column;
    this.#copy = field.grow(undefined, 1) as Column;
    this.#width = this.#copy.length;
  }

  /** Brings the copy up to date for some runs of entities, and tells of each that differed, at least once. */
  update(runs: Runs, differed: Listener): void {
    const live = this.#column() as Column;
    if (this.#copy.length < live.length) this.#copy = this.#field.grow(this.#copy, live.length / this.#width) as Column;
    const copy = this.#copy;
    if (isWide(live) && isWide(copy)) {
      updateWords(wordsOf(live), wordsOf(copy), (this.#width * live.BYTES_PER_ELEMENT) >> 2, runs, differed);
    } else updateValues(live, copy, this.#width, runs, differed);
  }
}

const isWide = (column: unknown): column is Wide => (column as Wide).BYTES_PER_ELEMENT >= 4;
const wordsOf = ({ buffer, byteOffset, byteLength }: Wide): Int32Array =>
  new Int32Array(buffer, byteOffset, byteLength >> 2);

/** Numbers are compared as words, so that the loop is compiled for one type alone, and a NaN equals itself. */
function updateWords(live: Int32Array, copy: Int32Array, width: number, runs: Runs, differed: Listener): void {
  for (let run = 0; run < runs.length; run += 2) {
    const end = (runs[run + 1] * width) | 0;
    let at = firstDifference(live, copy, (runs[run] * width) | 0, end);
    while (at < end) {
      const entity = (at / width) | 0;
      for (const next = (entity + 1) * width; at < next; at++) copy[at] = live[at];
      differed(entity);
      at = firstDifference(live, copy, at, end);
    }
  }
}

function firstDifference(live: Int32Array, copy: Int32Array, start: number, end: number): number {
  let at = start;
  while (at + 1 < end && ((live[at] ^ copy[at]) | (live[at + 1] ^ copy[at + 1])) === 0) at += 2;
  while (at < end && live[at] === copy[at]) at++;
  return at;
}

function updateValues(live: Column, copy: Column, width: number, runs: Runs, differed: Listener): void {
  for (let run = 0; run < runs.length; run += 2) {
    for (let at = runs[run] * width, end = runs[run + 1] * width; at < end; at++) {
      if (live[at] === copy[at] || Object.is(live[at], copy[at])) continue;
      copy[at] = live[at];
      differed(Math.floor(at / width));
    }
  }
}
