import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { isImmutable } from '../../../engine/immutable.js';
import type { CliffStyle } from './style.js';

const FINGERPRINT_BYTES = 8;

/** Web Crypto and WebAssembly are faster, but must be awaited, and a layer's `digest` cannot wait. */
function hashBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): string {
  return bytesToHex(sha256(new Uint8Array(buffer, byteOffset, byteLength)).subarray(0, FINGERPRINT_BYTES));
}

const hashes = new WeakMap<ArrayBufferView, string>();

function hashOnce(array: ArrayBufferView): string {
  const hash = hashes.get(array) ?? hashBytes(array);
  if (isImmutable(array)) hashes.set(array, hash);
  return hash;
}

/** A 64-bit hash of plain data and typed arrays, in hexadecimal. It tells edits apart, and is not cryptographic. */
export function fingerprintOf(value: unknown): string {
  const text = JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? hashOnce(part) : part));
  return hashBytes(new TextEncoder().encode(text));
}

type Fingerprints = Pick<CliffStyle, 'fingerprint' | 'artFingerprint'>;

export function fingerprintsOf(style: Omit<CliffStyle, keyof Fingerprints>): Fingerprints {
  const { minSlope, depth, tileSize, seed, material, relief, stacking, masks } = style;
  const artFingerprint = fingerprintOf({ minSlope, depth, tileSize, seed, material, relief, stacking });
  return { artFingerprint, fingerprint: fingerprintOf([artFingerprint, masks]) };
}
