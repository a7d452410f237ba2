// DWA's lossy part, which is JPEG's 8 × 8 discrete cosine transform with halves for coefficients.
import { fromHalfFloat, toHalfFloat } from '../../half-float.js';
import type { BlockShape } from './header.js';

const SIDE = 8;
const CELL = SIDE * SIDE;
/** A word with this high byte counts zeros in its low one. A count of none ends the cell. */
const ZERO_RUN = 0xff;
/** By frequency, and then by position. Rounding to 32 bits hides how engines' cosines differ. */
const BASIS = Float32Array.from({ length: CELL }, (_, at) =>
  at < SIDE ? Math.SQRT1_2 / 2 : Math.cos(((Math.PI / 2) * (2 * (at % SIDE) + 1) * Math.floor(at / SIDE)) / SIDE) / 2,
);
const diagonalOf = (at: number): number => (at % SIDE) + Math.floor(at / SIDE);
const ZIGZAG = Array.from({ length: CELL }, (_, at) => at).sort(
  (a, b) => diagonalOf(a) - diagonalOf(b) || (diagonalOf(a) % 2 === 1 ? a - b : b - a),
);

/** What is left of a block's coefficients: each cell's first, and the others. */
interface Coefficients {
  dc: Uint16Array;
  ac: Uint16Array;
}

/** Transforms each row of `from` into a column of `to`. Done twice, that is the whole transform. */
function transformRows(from: Float64Array, to: Float64Array): void {
  to.fill(0);
  for (let at = 0; at < CELL; at++) {
    if (from[at] === 0) continue;
    const [row, basis] = [at >> 3, SIDE * (at % SIDE)];
    for (let position = 0; position < SIDE; position++) to[SIDE * position + row] += from[at] * BASIS[basis + position];
  }
}

/** Rec. 709, in place. */
function toRgb([luma, blue, red]: readonly Float64Array[]): void {
  for (let at = 0; at < CELL; at++) {
    const [y, cb, cr] = [luma[at], blue[at], red[at]];
    luma[at] = y + 1.5747 * cr;
    blue[at] = y - 0.1873 * cb - 0.4682 * cr;
    red[at] = y + 1.8556 * cb;
  }
}

/** Takes the coefficients of one channel, or of three colours, and gives the halves of each. */
export function decodeCosines(left: Coefficients, { columns, rows }: BlockShape, count: number): Uint16Array[] {
  const { ac, dc } = left;
  const across = Math.ceil(columns / SIDE);
  const cellCount = across * Math.ceil(rows / SIDE);
  const planes = Array.from({ length: count }, () => new Uint16Array(columns * rows));
  const cells = planes.map(() => new Float64Array(CELL));
  const scratch = new Float64Array(CELL);
  let taken = 0;
  for (let index = 0; index < cellCount; index++) {
    for (const [channel, cell] of cells.entries()) {
      cell.fill(0)[0] = fromHalfFloat(dc[channel * cellCount + index]);
      for (let at = 1; at < CELL; taken++) {
        if (ac[taken] >> 8 === ZERO_RUN) at += ac[taken] & 0xff || CELL;
        else cell[ZIGZAG[at++]] = fromHalfFloat(ac[taken]);
      }
      transformRows(cell, scratch);
      transformRows(scratch, cell);
    }
    if (count === 3) toRgb(cells);
    const [firstColumn, firstRow] = [SIDE * (index % across), SIDE * Math.floor(index / across)];
    for (const [channel, cell] of cells.entries()) {
      for (let at = 0; at < CELL; at++) {
        const [column, row] = [firstColumn + (at % SIDE), firstRow + (at >> 3)];
        if (column < columns && row < rows) planes[channel][row * columns + column] = toHalfFloat(cell[at]);
      }
    }
  }
  if (taken > ac.length || count * cellCount > dc.length) throw new Error('a block has too few coefficients');
  left.ac = ac.subarray(taken);
  left.dc = dc.subarray(count * cellCount);
  return planes;
}
