// PIZ: the 16-bit words that occur are renumbered, put through a Haar wavelet, and Huffman coded.
import { viewOf } from '../../bytes.js';
import type { BlockShape } from './header.js';
import { decodeHuffman } from './huffman.js';
import { interleaveRows } from './planes.js';

const WORDS = 2 ** 16;
/** With fewer words in use than this, sums and differences cannot overflow, and are stored plainly. */
const PLAIN_WORDS = 2 ** 14;

/** Turns the mean at `low` and the difference at `high` into the two words that they came from. */
type Step = (words: Uint16Array, low: number, high: number) => void;

const plainStep: Step = (words, low, high) => {
  const difference = (words[high] << 16) >> 16;
  words[low] += (difference & 1) + (difference >> 1);
  words[high] = words[low] - difference;
};

const modularStep: Step = (words, low, high) => {
  const difference = words[high];
  words[high] = words[low] - (difference >> 1);
  words[low] = difference + words[high] - WORDS / 2;
};

/** `stride` is the words in each sample, of which the first is worked on. */
function undoWavelet(words: Uint16Array, { columns, rows }: BlockShape, stride: number, step: Step): void {
  for (let span = 2 ** (31 - Math.clz32(Math.min(columns, rows))); span > 1; span /= 2) {
    const [across, down] = [(stride * span) >> 1, (stride * columns * span) >> 1];
    let row = 0;
    for (; row + span <= rows; row += span) {
      let at = row * columns * stride;
      for (let column = 0; column + span <= columns; column += span, at += 2 * across) {
        step(words, at, at + down);
        step(words, at + across, at + across + down);
        step(words, at, at + across);
        step(words, at + down, at + down + across);
      }
      if (columns & (span / 2)) step(words, at, at + down);
    }
    if (!(rows & (span / 2))) continue;
    for (let column = 0, at = row * columns * stride; column + span <= columns; column += span, at += 2 * across) {
      step(words, at, at + across);
    }
  }
}

export function unpackPiz(packed: Uint8Array, shape: BlockShape, length: number): Uint8Array {
  const view = viewOf(packed);
  const [firstByte, lastByte] = [view.getUint16(0, true), view.getUint16(2, true)];
  const bitmap = packed.subarray(4, 4 + Math.max(0, lastByte - firstByte + 1));
  const wordOf = new Uint16Array(WORDS);
  let used = 1;
  for (let bit = firstByte === 0 ? 1 : 0; bit < 8 * bitmap.length; bit++) {
    if (bitmap[bit >> 3] & (1 << (bit & 7))) wordOf[used++] = 8 * firstByte + bit;
  }
  const start = 8 + bitmap.length;
  const words = decodeHuffman(packed.subarray(start, start + view.getUint32(start - 4, true)), length / 2);
  let first = 0;
  const planes = shape.channels.map(({ bytes }) => {
    const plane = words.subarray(first, first + (shape.columns * shape.rows * bytes) / 2);
    first += plane.length;
    for (let word = 0; word < bytes / 2; word++) {
      undoWavelet(plane.subarray(word), shape, bytes / 2, used <= PLAIN_WORDS ? plainStep : modularStep);
    }
    return plane;
  });
  for (let at = 0; at < words.length; at++) words[at] = wordOf[words[at]];
  return interleaveRows(planes, shape);
}
