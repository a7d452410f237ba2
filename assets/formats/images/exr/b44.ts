// B44: each 4 × 4 halves are one whole value and fifteen differences of six bits. B44A also has a short form for flat ones.
import { fromHalfFloat, toHalfFloat } from '../../half-float.js';
import type { BlockShape } from './header.js';
import { interleaveRows } from './planes.js';

const CELL_BYTES = { full: 14, flat: 3 } as const;
/** A shift this large marks a flat cell. */
const FLAT_SHIFT = 13;
/** The differences run down the first column, and then down each other one, from the column before. */
const ORDER = [4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15];
const SIGN = 0x8000;

/** Returns the bytes that it took. */
function readCell(packed: Uint8Array, at: number, cell: Uint16Array): number {
  const sixBits = (index: number): number => {
    const first = at + 2 + ((6 * index) >> 3);
    return (((packed[first] << 8) | packed[first + 1]) >> (10 - ((6 * index) & 7))) & 63;
  };
  const shift = sixBits(0);
  cell.fill((packed[at] << 8) | packed[at + 1]);
  for (let index = 0; shift < FLAT_SHIFT && index < ORDER.length; index++) {
    const to = ORDER[index];
    cell[to] = cell[to % 4 === 0 ? to - 4 : to - 1] + ((sixBits(index + 1) - 32) << shift);
  }
  // They were stored so that their order as integers is their order as numbers.
  for (let index = 0; index < cell.length; index++)
    cell[index] = cell[index] & SIGN ? cell[index] ^ SIGN : ~cell[index];
  return shift < FLAT_SHIFT ? CELL_BYTES.full : CELL_BYTES.flat;
}

export function unpackB44(packed: Uint8Array, shape: BlockShape): Uint8Array {
  const { columns, rows } = shape;
  const cell = new Uint16Array(16);
  let at = 0;
  const planes = shape.channels.map(({ type, bytes, isLinear }) => {
    if (type !== 'half') {
      at += bytes * columns * rows;
      return packed.subarray(at - bytes * columns * rows, at);
    }
    const plane = new Uint16Array(columns * rows);
    for (let top = 0; top < rows; top += 4) {
      for (let left = 0; left < columns; left += 4) {
        at += readCell(packed, at, cell);
        for (let row = top; row < Math.min(rows, top + 4); row++) {
          const first = 4 * (row - top);
          plane.set(cell.subarray(first, first + Math.min(4, columns - left)), row * columns + left);
        }
      }
    }
    return isLinear ? plane.map((half) => toHalfFloat(8 * Math.log(fromHalfFloat(half)) || 0)) : plane;
  });
  if (at !== packed.length) throw new Error('a block unpacks to the wrong size');
  return interleaveRows(planes, shape);
}
