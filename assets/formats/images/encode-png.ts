import { encode } from 'fast-png';
import type { Pixels } from '../../geometry/material.js';

/** Writes 8-bit RGBA pixels as a PNG file. */
export function encodePng({ width, height, data }: Pixels): Uint8Array {
  return encode({ width, height, data, channels: 4, depth: 8 });
}
