import type { WorkerClient } from '../../../engine/workers/client.js';
import { type PoolOptions, WorkerPool } from '../../../engine/workers/pool.js';
import type { Service, WorkerSource } from '../../../engine/workers/protocol.js';
import type { HeightField } from '../../terrain/height-field.js';
import type { LayerService } from './layer-service.js';

export type WorkersOptions = Pick<PoolOptions<never>, 'size' | 'profiler'>;

/** Workers that build the same layers. It keeps their copies of the heights and of the settings current. */
export class LayerWorkers<Settings, S extends Service<S> = LayerService<Settings>> {
  readonly #pool: WorkerPool<S>;
  readonly #started = new Set<WorkerClient<S>>();
  #field: HeightField | undefined;
  #settings: Settings;

  constructor(source: WorkerSource, settings: Settings, options: WorkersOptions) {
    this.#settings = settings;
    const onStart = (worker: WorkerClient<S>): void => {
      this.#started.add(worker);
      if (this.#field) tell(worker, 'setField', this.#field);
      tell(worker, 'setSettings', this.#settings);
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
    this.tell('setSettings', settings);
  }

  set field(field: HeightField) {
    this.#field = field;
    this.tell('setField', field);
  }

  /** Calls every worker that has started. The change must also be in the field or the settings, for the others. */
  tell(method: (keyof S | keyof LayerService<Settings>) & string, argument: unknown): void {
    for (const worker of this.#started) tell(worker, method, argument);
  }

  dispose(): Promise<void> {
    return this.#pool.dispose();
  }
}

/** A worker that dies before it hears is told everything when it restarts. */
function tell<S extends Service<S>>(worker: WorkerClient<S>, method: string, argument: unknown): void {
  worker.call(method as keyof S & string, argument as never).catch(() => undefined);
}
