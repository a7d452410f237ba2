import { ScarpError } from '../../../engine/errors.js';
import { BriefWorkers, ownBytes } from './brief-workers.js';
import type { MeshoptService } from './meshopt.worker.js';
import type { MeshoptView } from './meshopt-views.js';

/** Less than this is unpacked in a small part of a frame, and far sooner than a worker starts. */
const LEAST_BYTES_FOR_A_WORKER = 2 ** 18;

const workers = new BriefWorkers<MeshoptService>({
  name: 'meshopt',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./meshopt.worker.js', import.meta.url), { type: 'module' }),
});

export async function decodeMeshopt(
  views: readonly MeshoptView[],
  signal?: AbortSignal,
): Promise<Uint8Array<ArrayBuffer>[]> {
  const decodeHere = async (): Promise<Uint8Array<ArrayBuffer>[]> =>
    (await import('./meshopt-views.js')).decodeViews(views);
  const total = views.reduce((sum, { count, byteStride }) => sum + count * byteStride, 0);
  if (total < LEAST_BYTES_FOR_A_WORKER) return decodeHere();
  const job = views.map((view) => ({ ...view, bytes: ownBytes(view.bytes) }));
  return workers.call('decode', job, signal).catch((error) => {
    // A page may forbid workers.
    if (error instanceof ScarpError && error.code === 'worker-died') return decodeHere();
    throw error;
  });
}
