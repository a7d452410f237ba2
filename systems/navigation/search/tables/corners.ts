import { withRoom } from '../../../../engine/arrays.js';
import { clamp } from '../../../../engine/math/scalar.js';
import { lowestBit } from '../../grid/bit-plane.js';
import { NO_CELL, packCell } from '../../grid/cell.js';
import type { CellBox } from '../../grid/cell-box.js';
import type { Lines } from '../scanner.js';

export const NO_CORNER = -1;
/** Corners are first numbered square by square, so that those near each other lie together in memory. */
const SQUARE_SIDE = 32;
/** Each run of cells in a row has a chain of its corners. Runs are shorter where corners are dense, so chains stay short. */
const MOST_CHAIN_BITS = 4;
const CORNERS_PER_CHAIN = 0.5;

/** Numbers for the cells at which a shortest path can turn: round a wall, or where the cost changes. These are all the jump points there are. */
export class Corners {
  /** Numbers in use lie below this. */
  count = 0;
  /** Each corner's packed cell, or `NO_CELL` for a number that is free. */
  cells: Int32Array;
  #next: Int32Array;
  readonly #chains: Int32Array;
  readonly #chainBits: number;
  readonly #free: number[] = [];
  readonly #rows: Lines;

  constructor(rows: Lines, capacity: number) {
    this.#rows = rows;
    this.cells = new Int32Array(capacity);
    this.#next = new Int32Array(capacity);
    const bitCount = 32 * rows.open.words.length;
    this.#chainBits = clamp(Math.floor(Math.log2((CORNERS_PER_CHAIN * bitCount) / capacity)), 0, MOST_CHAIN_BITS);
    this.#chains = new Int32Array(bitCount >> this.#chainBits).fill(NO_CORNER);
  }

  get bytes(): number {
    return this.cells.byteLength + this.#next.byteLength + this.#chains.byteLength;
  }

  at(x: number, y: number): number {
    const cell = packCell(x, y);
    let corner = this.#chains[this.#chainOf(x, y)];
    while (corner !== NO_CORNER && this.cells[corner] !== cell) corner = this.#next[corner];
    return corner;
  }

  /** Frees the numbers of the corners that have gone from a box, and lists those that have come. */
  update({ left, top, right, bottom }: CellBox, added: number[]): void {
    const isFirst = this.count === 0;
    for (let squareTop = top; squareTop < bottom; squareTop += SQUARE_SIDE) {
      for (let wordLeft = left & -32; wordLeft < right; wordLeft += 32) {
        for (let y = squareTop; y < Math.min(bottom, squareTop + SQUARE_SIDE); y++) {
          let fresh = this.#rows.cornersIn(wordLeft >> 5, y);
          for (let x = wordLeft; !isFirst && x < wordLeft + 32; x += 1 << this.#chainBits) {
            fresh = this.#sift(this.#chainOf(x, y), fresh);
          }
          for (; fresh !== 0; fresh &= fresh - 1) added.push(this.#add(wordLeft + lowestBit(fresh), y));
        }
      }
    }
  }

  #chainOf(x: number, y: number): number {
    return this.#rows.open.bitOf(x, y) >> this.#chainBits;
  }

  /** Drops a chain's corners that are not among the bits, and returns the bits without those that are. */
  #sift(chain: number, bits: number): number {
    let unnumbered = bits;
    let corner = this.#chains[chain];
    this.#chains[chain] = NO_CORNER;
    while (corner !== NO_CORNER) {
      const next = this.#next[corner];
      const bit = 1 << this.cells[corner];
      if (bits & bit) this.#link(chain, corner);
      else {
        this.cells[corner] = NO_CELL;
        this.#free.push(corner);
      }
      unnumbered &= ~bit;
      corner = next;
    }
    return unnumbered;
  }

  #add(x: number, y: number): number {
    const corner = this.#free.pop() ?? this.count++;
    if (this.count > this.cells.length) {
      this.cells = withRoom(this.cells, this.count);
      this.#next = withRoom(this.#next, this.count);
    }
    this.cells[corner] = packCell(x, y);
    this.#link(this.#chainOf(x, y), corner);
    return corner;
  }

  #link(chain: number, corner: number): void {
    this.#next[corner] = this.#chains[chain];
    this.#chains[chain] = corner;
  }
}

export function countCorners(rows: Lines): number {
  let count = 0;
  for (let y = 0; y < rows.open.height; y++) {
    for (let word = 0; word < rows.open.wordsPerRow; word++) {
      for (let bits = rows.cornersIn(word, y); bits !== 0; bits &= bits - 1) count++;
    }
  }
  return count;
}
