import { ReadError } from '../../../engine/io/fetch-bytes.js';
import type { CallOptions, WorkerClient } from '../../../engine/workers/client.js';
import { type PoolOptions, WorkerPool } from '../../../engine/workers/pool.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import { badFile, quoted } from '../../formats/refusals.js';
import { PATIENT_ATTEMPTS, retryDelayMs } from '../retry.js';
import { FILE_NAME } from './files.js';
import type { Fetched, FileOrder, TilesetService } from './service.js';

/** They are read at each use, so they may change. */
export interface DownloadSettings {
  readonly maxRequestsInFlight: number;
  readonly timeoutSeconds: number;
  readonly retrySeconds: number;
}

/** Makes the call that fetches a file of some kind. */
type Fetch<Value> = (
  worker: WorkerClient<TilesetService>,
  order: FileOrder,
  options: CallOptions,
) => Promise<Fetched<Value>>;

const WORKER: WorkerSource = {
  name: 'tileset',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }),
};

/** Has workers fetch the files of one baked world, from a server or a disk. */
export class Downloads {
  readonly #base: URL;
  readonly #settings: DownloadSettings;
  readonly #pool: WorkerPool<TilesetService>;
  /** Each ends a wait between two tries. */
  readonly #wakers = new Set<() => void>();

  constructor(base: URL, settings: DownloadSettings, options: PoolOptions<TilesetService>) {
    this.#base = base;
    this.#settings = settings;
    this.#pool = new WorkerPool(WORKER, options);
  }

  /** `name` is relative to the tileset, which is itself fetched with none. */
  async fetch<Value>(name: string | undefined, call: Fetch<Value>, signal?: AbortSignal): Promise<Value> {
    if (name !== undefined && !FILE_NAME.test(name)) {
      throw badFile(this.#base.href, `it names ${quoted(name)}, which is no file of a baked world. Bake it again.`);
    }
    const url = new URL(name ?? '', this.#base).href;
    const order = { url, name, timeoutSeconds: this.#settings.timeoutSeconds };
    const fetched = await call(this.#pool.idlest, order, { signal, concurrent: true });
    if ('value' in fetched) return fetched.value;
    throw Object.assign(new ReadError(url, '', fetched.retryable), { message: fetched.failure });
  }

  /** For a file that the world cannot do without: it is fetched again after a failure, a few times. */
  async insist<Value>(name: string | undefined, call: Fetch<Value>): Promise<Value> {
    for (let attempts = 1; ; attempts++) {
      try {
        return await this.fetch(name, call);
      } catch (error) {
        const delayMs = retryDelayMs(error, attempts, this.#settings.retrySeconds);
        if (attempts >= PATIENT_ATTEMPTS || delayMs === Infinity) throw error;
        await this.#wait(delayMs);
      }
    }
  }

  dispose(): Promise<void> {
    for (const wake of this.#wakers) wake();
    return this.#pool.dispose();
  }

  #wait(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.#wakers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, milliseconds);
      this.#wakers.add(wake);
    });
  }
}
