import { xxHash32 } from 'js-xxhash';
import type { CliffStyle } from './style.js';

/** Two hashes of 32 bits make one of 64. This xxHash is plain JavaScript, so it needs no setting up and no await. */
const SEEDS = [0, 1];

function hashBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): string {
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  return SEEDS.map((seed) => xxHash32(bytes, seed).toString(16).padStart(8, '0')).join('');
}

/** A 64-bit hash of plain data and typed arrays, in hexadecimal. It tells edits apart, and is not cryptographic. */
export function fingerprintOf(value: unknown): string {
  const text = JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? hashBytes(part) : part));
  return hashBytes(new TextEncoder().encode(text));
}

type Fingerprints = Pick<CliffStyle, 'fingerprint' | 'artFingerprint'>;

export function fingerprintsOf(style: Omit<CliffStyle, keyof Fingerprints>): Fingerprints {
  const { minSlope, depth, tileSize, seed, material, relief, stacking, masks } = style;
  const artFingerprint = fingerprintOf({ minSlope, depth, tileSize, seed, material, relief, stacking });
  return { artFingerprint, fingerprint: fingerprintOf([artFingerprint, masks]) };
}
