// OpenEXR's canonical Huffman code for 16-bit words, which PIZ and DWA use.
import { viewOf } from '../../bytes.js';

const HEADER_BYTES = 20;
const LONGEST_CODE = 58;
/** In the table of lengths, these stand for runs of unused symbols. */
const ZERO_RUN = { short: 59, long: 63, shortest: 2, shortestLong: 6 } as const;
const MOST_SYMBOLS = 2 ** 16 + 1;
/** Codes up to this long are found with one look-up. */
const TABLE_BITS = 12;

/** The most significant bit comes first. */
class BitReader {
  at = 0;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** Up to 17 bits. Past the end they are zeros. */
  peek(count: number): number {
    const first = this.at >>> 3;
    const window = (this.#bytes[first] << 16) | (this.#bytes[first + 1] << 8) | this.#bytes[first + 2];
    return (window >> (24 - count - (this.at & 7))) & ((1 << count) - 1);
  }

  take(count: number): number {
    const value = this.peek(count);
    this.at += count;
    return value;
  }
}

interface Code {
  /** For each length: its symbols in order, and the code of the first. */
  readonly symbols: number[][];
  readonly firstCodes: number[];
  /** By the next `TABLE_BITS` bits: 64 times the symbol plus its length, or 0 for a longer code. */
  readonly table: Int32Array;
}

function readCode(bits: BitReader, lowest: number, highest: number): Code {
  const symbols = Array.from({ length: LONGEST_CODE + 1 }, (): number[] => []);
  for (let symbol = lowest; symbol <= highest; ) {
    const length = bits.take(6);
    if (length === ZERO_RUN.long) symbol += bits.take(8) + ZERO_RUN.shortestLong;
    else if (length >= ZERO_RUN.short) symbol += length - ZERO_RUN.short + ZERO_RUN.shortest;
    else symbols[length].push(symbol++);
  }
  const firstCodes: number[] = new Array(LONGEST_CODE + 1).fill(0);
  const table = new Int32Array(1 << TABLE_BITS);
  for (let length = LONGEST_CODE, first = 0; length > 0; length--) {
    firstCodes[length] = first;
    const spare = TABLE_BITS - length;
    for (let at = 0; spare >= 0 && at < symbols[length].length; at++) {
      table.fill(64 * symbols[length][at] + length, (first + at) << spare, (first + at + 1) << spare);
    }
    first = (first + symbols[length].length) >> 1;
  }
  return { symbols, firstCodes, table };
}

function takeSymbol(bits: BitReader, { symbols, firstCodes, table }: Code): number {
  const found = table[bits.peek(TABLE_BITS)];
  if (found) {
    bits.at += found & 63;
    return found >> 6;
  }
  let code = bits.take(TABLE_BITS);
  for (let length = TABLE_BITS + 1; length <= LONGEST_CODE; length++) {
    code = 2 * code + bits.take(1);
    const index = code - firstCodes[length];
    if (index >= 0 && index < symbols[length].length) return symbols[length][index];
  }
  throw new Error('a block has a Huffman code that it does not define');
}

export function decodeHuffman(packed: Uint8Array, count: number): Uint16Array {
  // The highest symbol repeats the word before it.
  const [lowest, repeat, , bitCount] = [0, 4, 8, 12].map((at) => viewOf(packed).getUint32(at, true));
  if (repeat >= MOST_SYMBOLS) throw new Error('a block has too many Huffman codes');
  const bits = new BitReader(packed.subarray(HEADER_BYTES));
  const code = readCode(bits, lowest, repeat);
  bits.at = 8 * Math.ceil(bits.at / 8);
  const end = Math.min(bits.at + bitCount, 8 * (packed.length - HEADER_BYTES));
  const words = new Uint16Array(count);
  let to = 0;
  while (bits.at < end && to < count) {
    const symbol = takeSymbol(bits, code);
    if (symbol !== repeat) words[to++] = symbol;
    else for (let left = bits.take(8); left > 0; left--, to++) words[to] = words[to - 1];
  }
  if (to !== count || bits.at !== end) throw new Error('a block unpacks to the wrong size');
  return words;
}
