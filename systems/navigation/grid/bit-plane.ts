/** Rows of clear bits above and below the grid, so that a cell's neighbours can be read without a bounds check. */
const PADDING_ROWS = 2;

/** One bit for each cell, lowest bit first. Each row ends in at least one clear bit, which also precedes the next row. */
export class BitPlane {
  readonly width: number;
  readonly height: number;
  readonly wordsPerRow: number;
  readonly bitsPerRow: number;
  readonly words: Int32Array;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.wordsPerRow = (width >> 5) + 1;
    this.bitsPerRow = this.wordsPerRow << 5;
    this.words = new Int32Array(this.wordsPerRow * (height + 2 * PADDING_ROWS));
  }

  bitOf(x: number, y: number): number {
    return (y + PADDING_ROWS) * this.bitsPerRow + x;
  }

  /** The index of the word that holds columns `32 * wordColumn` onward. */
  wordOf(wordColumn: number, y: number): number {
    return (y + PADDING_ROWS) * this.wordsPerRow + wordColumn;
  }

  /** For cells on the grid, or one step off it. */
  has(x: number, y: number): boolean {
    return isSet(this.words, this.bitOf(x, y));
  }

  /** For any whole coordinates. */
  contains(x: number, y: number): boolean {
    return x >= 0 && y >= 0 && x < this.width && y < this.height && this.has(x, y);
  }

  /** Whether the cells from `first` to `last` of a row are all on the grid and set. */
  hasSpan(first: number, last: number, y: number): boolean {
    if (first < 0 || y < 0 || last >= this.width || y >= this.height) return false;
    const { words } = this;
    const lastIndex = this.wordOf(last >> 5, y);
    let index = this.wordOf(first >> 5, y);
    let missing = ~words[index] & bitsFrom(first);
    while (index < lastIndex) {
      if (missing !== 0) return false;
      missing = ~words[++index];
    }
    return (missing & bitsUpTo(last)) === 0;
  }

  /** Sets or clears the cells of a row from `left` up to `right`. */
  fillSpan(left: number, right: number, y: number, set: boolean): void {
    for (let x = left; x < right; x = (x | 31) + 1) {
      const mask = bitsFrom(x) & bitsUpTo(Math.min(right - 1, x | 31));
      const index = this.wordOf(x >> 5, y);
      this.words[index] = set ? this.words[index] | mask : this.words[index] & ~mask;
    }
  }
}

export function isSet(words: Int32Array, bit: number): boolean {
  return ((words[bit >> 5] >> bit) & 1) !== 0;
}

/** The bits of a word at and above a position. Shifts count modulo 32, so any bit index will do. */
export function bitsFrom(bit: number): number {
  return -1 << bit;
}

export function bitsUpTo(bit: number): number {
  return ~(-2 << bit);
}

export function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

export function highestBit(word: number): number {
  return 31 - Math.clz32(word);
}
