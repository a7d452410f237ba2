import type { WorkerClient } from '../../../engine/workers/client.js';
import { type PoolOptions, WorkerPool } from '../../../engine/workers/pool.js';
import type { Service, WorkerSource } from '../../../engine/workers/protocol.js';
import { RevisionSender } from '../../../engine/workers/revisions.js';
import type { LayerService } from './layer-service.js';

export type WorkersOptions = Pick<PoolOptions<never>, 'size' | 'profiler'>;

/** Workers that build the same layers. It keeps their copies of the settings current. */
export class LayerWorkers<Settings, S extends Service<S> = LayerService<Settings>> {
  readonly #pool: WorkerPool<S>;
  readonly #started = new Map<WorkerClient<S>, RevisionSender>();
  #settings: Settings;

  constructor(source: WorkerSource, settings: Settings, options: WorkersOptions) {
    this.#settings = settings;
    const onStart = (worker: WorkerClient<S>): void => {
      this.#started.set(worker, new RevisionSender());
      this.#tell(worker);
    };
    this.#pool = new WorkerPool(source, { ...options, onStart });
  }

  get idlest(): WorkerClient<S> {
    return this.#pool.idlest;
  }

  get size(): number {
    return this.#pool.workers.length;
  }

  get settings(): Settings {
    return this.#settings;
  }

  set settings(settings: Settings) {
    this.#settings = settings;
    for (const worker of this.#started.keys()) this.#tell(worker);
  }

  dispose(): Promise<void> {
    return this.#pool.dispose();
  }

  /** A worker that dies before it hears is told when it restarts. */
  #tell(worker: WorkerClient<S>): void {
    const revision = this.#started.get(worker)?.pack(this.#settings);
    worker.call('setSettings' as keyof S & string, revision as never).catch(() => undefined);
  }
}
