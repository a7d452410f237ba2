import type { ResultOf } from '../../../engine/workers/client.js';
import { WorkerPool } from '../../../engine/workers/pool.js';
import type { Service, WorkerSource } from '../../../engine/workers/protocol.js';

/** An idle worker is kept this long for the next file. Meanwhile it keeps no process alive. */
const IDLE_MS = 2000;

/** Workers that belong to no app. They start when they are called, and give their memory back soon after. */
export class BriefWorkers<S extends Service<S>> {
  readonly #source: WorkerSource;
  #pool: WorkerPool<S> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(source: WorkerSource) {
    this.#source = source;
  }

  async call<Method extends keyof S & string>(
    method: Method,
    argument: Parameters<S[Method]>[0],
    signal?: AbortSignal,
  ): Promise<ResultOf<S[Method]>> {
    this.#pool ??= new WorkerPool(this.#source);
    const { workers, idlest } = this.#pool;
    try {
      // Node warns of a signal with over ten listeners, and a model may have a thousand meshes.
      return await idlest.call(method, argument, { signal: signal && AbortSignal.any([signal]) });
    } finally {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => {
        for (const worker of workers) if (worker.pending === 0) void worker.restart();
      }, IDLE_MS);
      this.#timer.unref?.();
    }
  }
}

/** A view is sent with all of its buffer, which may be a whole glb. */
export function ownBytes(bytes: Uint8Array): Uint8Array {
  return bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
}
