import { ScarpError } from '../../../engine/errors.js';
import { BriefWorkers, ownBytes } from './brief-workers.js';
import { IMAGE_DECODERS, type ImageKind } from './image-decoders.js';
import type { ImageService } from './images.worker.js';

/** A smaller file is decoded in less time than a worker takes to start. */
const LEAST_BYTES_FOR_A_WORKER = 4096;

const workers = new BriefWorkers<ImageService>({
  name: 'images',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./images.worker.js', import.meta.url), { type: 'module' }),
});

/** Decodes on this thread instead if the file is tiny, or if the page forbids workers. */
export function decodeInWorker<Kind extends ImageKind>(
  kind: Kind,
  bytes: Uint8Array,
  name: string,
  signal?: AbortSignal,
): ReturnType<(typeof IMAGE_DECODERS)[Kind]> {
  const decodeHere = (): Promise<unknown> => IMAGE_DECODERS[kind](bytes, name);
  const decoding =
    bytes.length < LEAST_BYTES_FOR_A_WORKER
      ? decodeHere()
      : workers.call('decode', { kind, bytes: ownBytes(bytes), name }, signal).catch((error) => {
          if (error instanceof ScarpError && error.code === 'worker-died') return decodeHere();
          throw error;
        });
  return decoding as ReturnType<(typeof IMAGE_DECODERS)[Kind]>;
}
