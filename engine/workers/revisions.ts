// Sends a worker one revision of some data after another, without the immutable arrays that the last one had too.
import { isImmutable, mapLeaves } from '../immutable.js';

/** What `RevisionSender.pack` gives, to post to a worker. */
export interface Revision<Data> {
  /** It has an empty array in place of each immutable one. */
  readonly data: Data;
  /** The number that each of those stands for. A message keeps the identity of its objects. */
  readonly numbers: ReadonlyMap<object, number>;
  /** By number: those that the worker lacks. */
  readonly arrays: ReadonlyMap<number, ArrayBufferView>;
}

/** Senders share their numbers, since a revision that restarts a worker arrives after that of its new sender. */
const numbered = new WeakMap<ArrayBufferView, number>();
let count = 0;

/** Packs revisions of plain data for one worker, without the `immutable` arrays that it has. Make another when it restarts. */
export class RevisionSender {
  #held = new Set<ArrayBufferView>();

  pack<Data>(given: Data): Revision<Data> {
    const held = new Set<ArrayBufferView>();
    const numbers = new Map<object, number>();
    const arrays = new Map<number, ArrayBufferView>();
    const data = mapLeaves(given, (leaf) => {
      if (!isImmutable(leaf)) return leaf;
      const number = numbered.get(leaf) ?? count++;
      numbered.set(leaf, number);
      if (!this.#held.has(leaf)) arrays.set(number, leaf);
      held.add(leaf);
      const placeholder = new ArrayBuffer(0);
      numbers.set(placeholder, number);
      return placeholder;
    });
    this.#held = held;
    return { data, numbers, arrays };
  }
}

/** Unpacks what a `RevisionSender` packed, in the worker. It must be given each revision, in order. */
export class RevisionReceiver {
  #held = new Map<number, ArrayBufferView | undefined>();

  unpack<Data>({ data, numbers, arrays }: Revision<Data>): Data {
    const held = new Map(Array.from(numbers.values(), (at) => [at, arrays.get(at) ?? this.#held.get(at)]));
    this.#held = held;
    return mapLeaves(data, (leaf) => held.get(numbers.get(leaf) ?? -1) ?? leaf);
  }
}
