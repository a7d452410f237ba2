import type { Pixels } from '../../geometry/material.js';
import { startsWith, viewOf } from '../bytes.js';
import { badFile, checkSides, damaged } from '../refusals.js';
import { BriefWorkers, ownBytes } from './brief-workers.js';
import type { WebpService } from './webp.worker.js';

const workers = new BriefWorkers<WebpService>({
  name: 'webp',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./webp.worker.js', import.meta.url), { type: 'module' }),
});

/** The first chunk's kind, and then its contents, start here. */
const CHUNK = { kind: 12, data: 20 } as const;
const HEADER_BYTES = 30;
const IS_ANIMATED = 2;

/** From the header of an extended, a lossless or a lossy file. */
export function sidesOfWebp(bytes: Uint8Array, name: string): [width: number, height: number] {
  if (bytes.length < HEADER_BYTES) throw damaged(name, 'WebP', 'it ends within its header');
  const view = viewOf(bytes);
  const bits = (at: number, shift: number, count: number): number =>
    (view.getUint32(CHUNK.data + at, true) >>> shift) & (2 ** count - 1);
  const kind = bytes.subarray(CHUNK.kind);
  if (startsWith(kind, 'VP8X')) return [1 + bits(4, 0, 24), 1 + bits(6, 8, 24)];
  if (startsWith(kind, 'VP8L')) return [1 + bits(1, 0, 14), 1 + bits(1, 14, 14)];
  return [bits(6, 0, 14), bits(6, 16, 14)];
}

export function isLossyWebp(bytes: Uint8Array): boolean {
  for (
    let at = CHUNK.kind;
    at + 8 <= bytes.length;
    at += 8 + 2 * Math.ceil(viewOf(bytes).getUint32(at + 4, true) / 2)
  ) {
    if (startsWith(bytes.subarray(at), 'VP8 ')) return true;
  }
  return false;
}

/** Decodes in a worker, to the same pixels everywhere. */
export async function decodeWebp(bytes: Uint8Array, name: string, signal?: AbortSignal): Promise<Pixels> {
  try {
    const length = 8 + viewOf(bytes).getUint32(4, true);
    if (bytes.length < length) throw new Error(`it has ${bytes.length} of its ${length} bytes`);
    if (startsWith(bytes.subarray(CHUNK.kind), 'VP8X') && bytes[CHUNK.data] & IS_ANIMATED) {
      throw badFile(name, 'this WebP is an animation. Save one frame of it.');
    }
    checkSides(name, ...sidesOfWebp(bytes, name));
    return await workers.call('decode', ownBytes(bytes), signal);
  } catch (cause) {
    throw damaged(name, 'WebP', cause);
  }
}
