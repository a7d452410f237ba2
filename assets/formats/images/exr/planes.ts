import type { BlockShape } from './header.js';

/** Lays out a block row by row, from the bytes of each whole channel. */
export function interleaveRows(planes: readonly ArrayBufferView[], { rows }: BlockShape): Uint8Array {
  const unpacked = new Uint8Array(planes.reduce((sum, { byteLength }) => sum + byteLength, 0));
  for (let row = 0, to = 0; row < rows; row++) {
    for (const { buffer, byteOffset, byteLength } of planes) {
      const length = byteLength / rows;
      unpacked.set(new Uint8Array(buffer, byteOffset + row * length, length), to);
      to += length;
    }
  }
  return unpacked;
}
