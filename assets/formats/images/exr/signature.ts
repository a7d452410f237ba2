import { startsWith } from '../../bytes.js';

export function isExr(bytes: Uint8Array): boolean {
  return startsWith(bytes, 'v/1\x01');
}
