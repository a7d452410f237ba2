import { coreCount } from '#platform/engine/workers/thread';
import { ScarpError } from '../errors.js';
import { WorkerClient, type WorkerOptions } from './client.js';
import type { Service, WorkerSource } from './protocol.js';

/** What a `WorkerPool` takes. */
export interface PoolOptions<S extends Service<S>> extends WorkerOptions<S> {
  /** Default: one for each core but the main thread's, up to four. */
  readonly size?: number;
}

const MAX_DEFAULT_SIZE = 4;

/** Workers that offer the same service. Each starts only when it is first called. */
export class WorkerPool<S extends Service<S>> {
  readonly workers: readonly WorkerClient<S>[];

  constructor(source: WorkerSource, options: PoolOptions<S> = {}) {
    const { size = Math.max(1, Math.min(MAX_DEFAULT_SIZE, coreCount() - 1)) } = options;
    if (!(Number.isInteger(size) && size >= 1)) {
      throw new ScarpError('bad-usage', `The number of workers must be a whole number of at least 1, not ${size}.`);
    }
    this.workers = Array.from({ length: size }, () => new WorkerClient(source, options));
  }

  /** The worker with the fewest unanswered calls. */
  get idlest(): WorkerClient<S> {
    return this.workers.reduce((best, worker) => (worker.pending < best.pending ? worker : best));
  }

  async dispose(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.dispose()));
  }
}
