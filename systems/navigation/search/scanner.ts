// Block-based jumping, after Harabor and Grastien, "Improving Jump Point Search" (2014). Here the cells that stop a
// jump are kept as bits of their own, so a scan reads one word for every 32 cells.
import { BitPlane } from '../grid/bit-plane.js';
import { type CellBox, grown } from '../grid/cell-box.js';
import type { Layer } from '../grid/layers.js';
import { signOf } from './metric.js';
import { Seams } from './seams.js';

const BLOCK_SIDE = 32;
/** More steps than any grid has room for. */
export const ANY_STEPS = 1 << 14;

/** A grid's rows, or its columns laid out as rows. `along` counts within a line, and `step` is 1 or -1. */
export class Lines {
  readonly open: BitPlane;
  /** Walls, seams, and cells that have a forced neighbour when entered in that direction. */
  readonly #stopsForward: Int32Array;
  readonly #stopsBackward: Int32Array;
  /** Walls, seams, and corners whichever way they face. */
  readonly cornerStops: Int32Array;

  constructor(open: BitPlane) {
    this.open = open;
    this.#stopsForward = new Int32Array(open.words.length).fill(-1);
    this.#stopsBackward = this.#stopsForward.slice();
    this.cornerStops = this.#stopsForward.slice();
  }

  jumpStops(step: number): Int32Array {
    return step > 0 ? this.#stopsForward : this.#stopsBackward;
  }

  /** The steps to the next wall or jump point, or to an open cell about `limit` away if there is none before it. */
  jump(along: number, line: number, step: number, limit: number): number {
    const bit = this.open.bitOf(along, line);
    const steps = stepsToStop(this.jumpStops(step), bit, step, (bit + step * limit) >> 5);
    return steps < 0 ? limit : steps;
  }

  /** The corners among 32 cells: seams, and those with a wall diagonally next to them and open cells on both sides of it. */
  cornersIn(wordColumn: number, line: number): number {
    const index = this.open.wordOf(wordColumn, line);
    return this.cornerStops[index] & this.open.words[index];
  }

  markStops(firstAlong: number, endAlong: number, firstLine: number, endLine: number, seams?: BitPlane): void {
    const { words, wordsPerRow } = this.open;
    for (let line = firstLine; line < endLine; line++) {
      const last = this.open.wordOf((endAlong - 1) >> 5, line);
      for (let index = this.open.wordOf(firstAlong >> 5, line); index <= last; index++) {
        const above = index - wordsPerRow;
        const below = index + wordsPerRow;
        const opensForward = (words[above] & ~previousOf(words, above)) | (words[below] & ~previousOf(words, below));
        const opensBackward = (words[above] & ~nextOf(words, above)) | (words[below] & ~nextOf(words, below));
        const stops = ~words[index] | (seams?.words[index] ?? 0);
        this.#stopsForward[index] = stops | (opensForward & previousOf(words, index));
        this.#stopsBackward[index] = stops | (opensBackward & nextOf(words, index));
        this.cornerStops[index] = this.#stopsForward[index] | this.#stopsBackward[index];
      }
    }
  }
}

/** A layer as Jump Point Search reads it. */
export class Scanner {
  readonly open: BitPlane;
  readonly rows: Lines;
  readonly columns: Lines;
  /** Undefined while all cells cost the same. */
  seams: Seams | undefined;
  readonly #layer: Layer;
  readonly #block = new Int32Array(BLOCK_SIDE);
  #version = -1;

  constructor(layer: Layer) {
    this.#layer = layer;
    this.open = layer.open;
    this.rows = new Lines(layer.open);
    this.columns = new Lines(new BitPlane(layer.open.height, layer.open.width));
  }

  catchUp(): void {
    if (this.#version === this.#layer.version) return;
    const { grid } = this.#layer;
    this.seams = grid.weighted ? (this.seams ?? new Seams(grid, this.open)) : undefined;
    const { seams } = this;
    const boxes = this.#layer.changesSince(this.#version);
    for (const box of boxes) {
      this.#transpose(box);
      seams?.redraw(grown(box, 1, this.open));
    }
    for (const box of boxes) {
      const { left, top, right, bottom } = grown(box, 1, this.open);
      this.rows.markStops(left, right, top, bottom, seams?.rows);
      this.columns.markStops(top, bottom, left, right, seams?.columns);
    }
    this.#version = this.#layer.version;
  }

  /** How many steps a diagonal is open for, up to `limit`. */
  diagonalSteps(x: number, y: number, stepX: number, stepY: number, limit: number): number {
    const { words } = this.open;
    const rowStep = stepY * this.open.bitsPerRow;
    let bit = this.open.bitOf(x, y);
    let steps = 0;
    for (; steps < limit; steps++) {
      const beside = bit + stepX;
      const below = bit + rowStep;
      bit = below + stepX;
      if (((words[beside >> 5] >> beside) & (words[below >> 5] >> below) & (words[bit >> 5] >> bit) & 1) === 0) break;
    }
    return steps;
  }

  /** Whether a cell entered by a straight step has a forced neighbour at (x + sideX, y + sideY). */
  isForced(x: number, y: number, stepX: number, stepY: number, sideX: number, sideY: number): boolean {
    return this.open.has(x + sideX, y + sideY) && !this.open.has(x + sideX - stepX, y + sideY - stepY);
  }

  /** Whether the route that goes diagonally first and then straight is open. */
  reachesDirectly(fromX: number, fromY: number, toX: number, toY: number): boolean {
    const stepX = signOf(toX - fromX);
    const stepY = signOf(toY - fromY);
    const steps = Math.min(Math.abs(toX - fromX), Math.abs(toY - fromY));
    if (this.diagonalSteps(fromX, fromY, stepX, stepY, steps) < steps) return false;
    // A plain product can be -0, which would turn all the arithmetic after it into floating point.
    const x = fromX + Math.imul(steps, stepX);
    const y = fromY + Math.imul(steps, stepY);
    if (y === toY) return this.open.hasSpan(Math.min(x, toX), Math.max(x, toX), y);
    return this.columns.open.hasSpan(Math.min(y, toY), Math.max(y, toY), x);
  }

  #transpose({ left, top, right, bottom }: CellBox): void {
    const rows = this.open;
    const columns = this.columns.open;
    const block = this.#block;
    for (let y = top & -BLOCK_SIDE; y < bottom; y += BLOCK_SIDE) {
      for (let x = left & -BLOCK_SIDE; x < right; x += BLOCK_SIDE) {
        for (let i = 0; i < BLOCK_SIDE; i++)
          block[i] = y + i < rows.height ? rows.words[rows.wordOf(x >> 5, y + i)] : 0;
        transposeBits(block);
        const count = Math.min(BLOCK_SIDE, rows.width - x);
        for (let i = 0; i < count; i++) columns.words[columns.wordOf(y >> 5, x + i)] = block[i];
      }
    }
  }
}

/** The steps from a bit to the next one that is set, or -1 if there is none up to the word `lastIndex`. */
export function stepsToStop(stops: Int32Array, bit: number, step: number, lastIndex = -1): number {
  const next = (bit + step) | 0;
  let index = next >> 5;
  if (step > 0) {
    let word = stops[index] & (-1 << next);
    for (; word === 0; word = stops[++index]) if (index === lastIndex) return -1;
    return ((index << 5) + 31 - Math.clz32(word & (0 - word)) - bit) | 0;
  }
  let word = stops[index] & ~(-2 << next);
  for (; word === 0; word = stops[--index]) if (index === lastIndex) return -1;
  return (bit - (index << 5) - 31 + Math.clz32(word)) | 0;
}

/** For each cell of a word, the bit of the cell before it. */
function previousOf(words: Int32Array, index: number): number {
  return (words[index] << 1) | (words[index - 1] >>> 31);
}

function nextOf(words: Int32Array, index: number): number {
  return (words[index] >>> 1) | (words[index + 1] << 31);
}

/** Transposes 32×32 bits by swapping the off-diagonal quarters of ever smaller squares. */
function transposeBits(block: Int32Array): void {
  for (let half = 16, lowHalves = 0xffff; half > 0; half >>= 1, lowHalves ^= lowHalves << half) {
    for (let row = 0; row < BLOCK_SIDE; row++) {
      if (row & half) continue;
      const differing = ((block[row] >>> half) ^ block[row + half]) & lowHalves;
      block[row] ^= differing << half;
      block[row + half] ^= differing;
    }
  }
}
