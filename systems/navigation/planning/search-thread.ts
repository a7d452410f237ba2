import type { Profiler } from '../../../engine/profile/profiler.js';
import { WorkerClient } from '../../../engine/workers/client.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import { buffersOf } from '../../../engine/workers/transfer.js';
import type { FieldData } from '../flow/flow-field.js';
import type { FieldRequest } from '../flow/solve-field.js';
import type { PathfinderOptions } from '../search/pathfinder.js';
import { SurfaceFeed } from '../surface/copying.js';
import type { Surface } from '../surface/surface.js';
import type { RouteAnswers } from './route-batch.js';
import type { RouteService } from './route-service.js';

export const MOST_DEATHS_IN_A_ROW = 3;

export const SOURCE: WorkerSource = {
  name: 'navigation',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./navigation.worker.js', import.meta.url), { type: 'module' }),
};

/** A worker whose copy of the surface is brought up to date before each search, and restored when the worker restarts. */
export class SearchThread {
  readonly #client: WorkerClient<RouteService>;
  readonly #options: PathfinderOptions;
  #feed = new SurfaceFeed();
  #surface: Surface | undefined;
  #updated: Promise<unknown> = Promise.resolve();

  constructor(options: PathfinderOptions, profiler: Profiler) {
    this.#options = options;
    this.#client = new WorkerClient(SOURCE, { profiler, onStart: () => this.#restore() });
  }

  get pending(): number {
    return this.#client.pending;
  }

  async solve(surface: Surface, requests: Float64Array<ArrayBuffer>, signal: AbortSignal): Promise<RouteAnswers> {
    this.#send(surface);
    const solved = this.#client.call('solve', requests, { transfer: [requests.buffer], signal });
    return (await Promise.all([solved, this.#updated]))[0];
  }

  async flow(surface: Surface, request: FieldRequest): Promise<FieldData | null> {
    this.#send(surface);
    return (await Promise.all([this.#client.call('flow', request), this.#updated]))[0];
  }

  dispose(): Promise<void> {
    return this.#client.dispose();
  }

  #restore(): void {
    if (!this.#surface) return;
    this.#feed = new SurfaceFeed();
    this.#send(this.#surface);
  }

  #send(surface: Surface): void {
    const update = this.#feed.next(surface);
    if (!update) return;
    // The call may start the thread, which must not then be sent the whole surface a second time.
    if (update.base) this.#surface = undefined;
    const transfer = buffersOf([update.base?.cells, update.patches]);
    this.#updated = this.#client.call('update', { update, options: this.#options }, { transfer });
    // A failed update is reported by the searches that follow it.
    this.#updated.catch(() => {});
    this.#surface = surface;
  }
}
