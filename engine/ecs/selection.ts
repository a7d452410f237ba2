import { withRoom } from '../arrays.js';
import { LOG_LENGTH, type Membership } from './membership.js';

/** The entities that are in all of some sets and in none of others. It catches up with their changes when it is read. */
export class Selection {
  /** The first `#required` of these must hold an entity, and the rest must not. */
  readonly #sets: readonly Membership[];
  readonly #required: number;
  readonly #versions: number[];
  #words = new Int32Array(0);
  #count = 0;
  #changed = false;
  #result = new Uint32Array(0);

  constructor(all: readonly Membership[], none: readonly Membership[]) {
    this.#sets = [...all, ...none];
    this.#required = all.length;
    this.#versions = this.#sets.map(() => 0);
  }

  /** In rising order. A selection is read either this way or by `runs`. */
  entities(): Uint32Array {
    if (this.#catchUp()) this.#result = listEntities(this.#words, this.#count);
    return this.#result;
  }

  runs(): Uint32Array {
    if (this.#catchUp()) this.#result = listRuns(this.#words);
    return this.#result;
  }

  /** Returns whether the matches differ from the last call's. */
  #catchUp(): boolean {
    const sets = this.#sets;
    const versions = this.#versions;
    let missed = 0;
    for (let i = 0; i < sets.length; i++) missed += sets[i].version - versions[i];
    if (missed === 0) return false;

    let length = Infinity;
    for (let i = 0; i < this.#required; i++) length = Math.min(length, sets[i].words.length);
    this.#words = withRoom(this.#words, length);
    this.#changed = false;
    const replays = missed <= Math.min(LOG_LENGTH, length);
    for (let word = 0; !replays && word < length; word++) this.#match(word);
    for (let i = 0; i < sets.length; i++) {
      const { log, version } = sets[i];
      for (let at = versions[i]; replays && at < version; at++) {
        const word = log[at & (LOG_LENGTH - 1)];
        if (word < length) this.#match(word);
      }
      versions[i] = version;
    }
    return this.#changed;
  }

  #match(word: number): void {
    const sets = this.#sets;
    let bits = -1;
    for (let i = 0; i < sets.length; i++) {
      const { words } = sets[i];
      if (i < this.#required) bits &= words[word];
      else if (word < words.length) bits &= ~words[word];
    }
    if (bits === this.#words[word]) return;
    this.#count += countBits(bits) - countBits(this.#words[word]);
    this.#words[word] = bits;
    this.#changed = true;
  }
}

const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/** By sums of ever wider fields, as in Warren's Hacker's Delight. */
function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function listEntities(words: Int32Array, count: number): Uint32Array<ArrayBuffer> {
  const entities = new Uint32Array(count);
  for (let word = 0, at = 0; at < count; word++) {
    for (let bits = words[word]; bits !== 0; bits &= (bits - 1) | 0) entities[at++] = 32 * word + lowestBit(bits);
  }
  return entities;
}

/** Each place at which a bit differs from the one before it starts a run or ends one. */
function listRuns(words: Int32Array): Uint32Array<ArrayBuffer> {
  const flips = new Int32Array(words.length + 1);
  let count = 0;
  for (let word = 0, carried = 0; word < flips.length; word++) {
    const bits = word < words.length ? words[word] : 0;
    flips[word] = bits ^ ((bits << 1) | carried);
    if (flips[word] !== 0) count += countBits(flips[word]);
    carried = bits >>> 31;
  }
  return listEntities(flips, count);
}
