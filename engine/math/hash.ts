// Integer hashes: the same on every engine, and independent of the order in which they are asked for.

const GOLDEN_RATIO_32 = 0x9e3779b9;

/** Spreads every input bit over the word, with MurmurHash3's finalising constants. */
function avalanche(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/** A signed 32-bit hash of up to four integers. */
export function hash(seed: number, a: number, b = 0, c = 0): number {
  const first = avalanche((Math.imul(seed, GOLDEN_RATIO_32) + a + 1) | 0);
  const second = avalanche((first + Math.imul(b, GOLDEN_RATIO_32)) | 0);
  return c === 0 ? second : avalanche((second + Math.imul(c, GOLDEN_RATIO_32)) | 0);
}

/** The same hash as a number from 0 up to 1. */
export function hashUnit(seed: number, a: number, b = 0, c = 0): number {
  return (hash(seed, a, b, c) >>> 0) / 4294967296;
}

export type Random = () => number;

/** A repeatable stream of numbers from 0 up to 1. */
export function seededRandom(seed: number): () => number {
  let drawn = 0;
  return () => hashUnit(seed, drawn++);
}
