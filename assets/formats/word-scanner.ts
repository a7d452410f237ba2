import type { ScarpError } from '../../engine/errors.js';
import { startsWith } from './bytes.js';
import { badFile, quoted } from './refusals.js';

const [LINE_FEED, RETURN, SPACE, MINUS, POINT, ZERO] = [...'\n\r -.0'].map((character) => character.charCodeAt(0));
const BYTE_ORDER_MARK = '\xef\xbb\xbf';
/** Up to this many digits, a whole number and a power of ten are both exact, so their quotient is rounded correctly. */
export const MAX_EXACT_DIGITS = 15;
const MAX_WORD_BYTES = 400;
const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/** The number that a word spells, or undefined. Unlike `Number`, it takes neither hexadecimal nor an empty word. */
export function parseDecimal(word: string): number | undefined {
  return DECIMAL.test(word) ? Number(word) : undefined;
}

/** Why a word is not a number, as the end of a message. */
export function notANumber(word: string): string {
  if (word.includes(',')) {
    return `${quoted(word)} has a comma. Save the file with decimal points, and with spaces between its numbers.`;
  }
  return `${quoted(word)} is not a number.`;
}

/** Walks the words of a text file. It works on bytes, since a large grid is longer than a string may be. */
export class WordScanner {
  readonly #bytes: Uint8Array;
  readonly #name: string;
  readonly #decoder = new TextDecoder();
  #start = 0;
  #end: number;

  constructor(bytes: Uint8Array, name: string) {
    this.#bytes = bytes;
    this.#name = name;
    this.#end = startsWith(bytes, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
    this.next();
  }

  get done(): boolean {
    return this.#start >= this.#bytes.length;
  }

  /** From the current word on. */
  get bytesLeft(): number {
    return this.#bytes.length - this.#start;
  }

  get word(): string {
    return this.#decoder.decode(this.#bytes.subarray(this.#start, Math.min(this.#end, this.#start + MAX_WORD_BYTES)));
  }

  next(): void {
    const bytes = this.#bytes;
    let at = this.#end;
    while (at < bytes.length && bytes[at] <= SPACE) at++;
    this.#start = at;
    while (at < bytes.length && bytes[at] > SPACE) at++;
    this.#end = at;
  }

  /** Takes the current word as a number. "nan" is one. */
  takeNumber(): number {
    const value = this.#plainNumber() ?? this.#anyNumber();
    this.next();
    return value;
  }

  /** An error about the current word, which names its line. */
  refusal(cause: string): ScarpError {
    const bytes = this.#bytes;
    let line = 1;
    for (let at = 0; at < this.#start; at++) {
      if (bytes[at] === LINE_FEED || (bytes[at] === RETURN && bytes[at + 1] !== LINE_FEED)) line++;
    }
    return badFile(this.#name, `line ${line}: ${cause}`);
  }

  /** The usual spelling, read without making a string. */
  #plainNumber(): number | undefined {
    const bytes = this.#bytes;
    const negative = bytes[this.#start] === MINUS;
    let whole = 0;
    let digits = 0;
    let divisor = 0;
    for (let at = this.#start + Number(negative); at < this.#end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) {
        whole = 10 * whole + digit;
        divisor *= 10;
        digits++;
      } else if (bytes[at] === POINT && divisor === 0) divisor = 1;
      else return undefined;
    }
    if (digits === 0 || digits > MAX_EXACT_DIGITS) return undefined;
    return (negative ? -whole : whole) / (divisor || 1);
  }

  #anyNumber(): number {
    const { word } = this;
    const value = /^[-+]?nan$/i.test(word) ? Number.NaN : parseDecimal(word);
    if (value !== undefined) return value;
    throw this.refusal(this.done ? 'the file ends where a number should be. It is cut off.' : notANumber(word));
  }
}
