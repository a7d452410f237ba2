import { hash } from '../../../engine/math/hash.js';

function hashBytes(view: ArrayBufferView): string {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  let first = 1;
  let second = 2;
  for (let at = 0; at < bytes.length; at += 4) {
    const word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
    first = hash(first, word);
    second = hash(second, at, word);
  }
  return [first, second].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}

/** A 64-bit hash of plain data and typed arrays, in hexadecimal. It tells edits apart, and is not cryptographic. */
export function fingerprintOf(value: unknown): string {
  const text = JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? hashBytes(part) : part));
  return hashBytes(new TextEncoder().encode(text));
}
