import { encode } from 'fast-png';
import type { Pixels } from '../../geometry/material.js';

export function encodePng({ width, height, data }: Pixels): Uint8Array {
  return encode({ width, height, data, channels: 4, depth: 8 });
}
