// The compressions of OpenEXR that work on bytes: RLE, ZIP and PXR24.
import { unzlibSync } from 'fflate';
import { viewOf } from '../../bytes.js';
import type { BlockShape } from './header.js';

export function inflate(packed: Uint8Array, length: number): Uint8Array {
  const bytes = unzlibSync(packed, { out: new Uint8Array(length + 1) });
  if (bytes.length !== length) throw new Error('a block unpacks to the wrong size');
  return bytes;
}

/** A negative count is followed by that many bytes, and any other by one byte that is repeated. */
export function expandRuns(packed: Uint8Array, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let to = 0;
  for (let at = 0; at < packed.length; ) {
    const count = (packed[at++] << 24) >> 24;
    if (count < 0) bytes.set(packed.subarray(at, at - count), to);
    else bytes.fill(packed[at], to, to + count + 1);
    at += count < 0 ? -count : 1;
    to += count < 0 ? -count : count + 1;
  }
  if (to !== length) throw new Error('a block unpacks to the wrong size');
  return bytes;
}

/** ZIP and RLE store the even bytes and then the odd ones, each as its difference from the one before. */
export function undoPrediction(differences: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(differences.length);
  let [from, value] = [0, 128];
  for (const first of [0, 1]) {
    for (let to = first; to < bytes.length; to += 2) {
      value = (value + differences[from++] - 128) & 255;
      bytes[to] = value;
    }
  }
  return bytes;
}

/** Each row of a channel is stored as differences, highest bytes first. A float has lost its lowest byte. */
export function unpackPxr24(packed: Uint8Array, { columns, rows, channels }: BlockShape, length: number): Uint8Array {
  const kept = channels.map(({ type, bytes }) => (type === 'float' ? 3 : bytes));
  const planes = inflate(packed, rows * columns * kept.reduce((sum, bytes) => sum + bytes));
  const unpacked = new Uint8Array(length);
  const view = viewOf(unpacked);
  for (let row = 0, from = 0, to = 0; row < rows; row++) {
    for (const [channel, { bytes }] of channels.entries()) {
      for (let column = 0, value = 0; column < columns; column++, to += bytes) {
        for (let plane = 0; plane < kept[channel]; plane++) {
          value = (value + (planes[from + plane * columns + column] << (8 * (bytes - 1 - plane)))) | 0;
        }
        if (bytes === 2) view.setUint16(to, value, true);
        else view.setInt32(to, value, true);
      }
      from += kept[channel] * columns;
    }
  }
  return unpacked;
}
