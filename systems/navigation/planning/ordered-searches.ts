import { ScarpError } from '../../../engine/errors.js';
import type { Profiler } from '../../../engine/profile/profiler.js';
import { WorkerClient } from '../../../engine/workers/client.js';
import type { PathfinderOptions } from '../search/pathfinder.js';
import { SurfaceFeed, type SurfaceUpdate } from '../surface/copying.js';
import type { Surface } from '../surface/surface.js';
import type { RouteAnswers } from './route-batch.js';
import { createRouteService, type RouteService } from './route-service.js';
import { MOST_DEATHS_IN_A_ROW, SOURCE } from './search-thread.js';

/** The solver starts afresh after this many batches, or edits of this many cells, which bounds what must be kept and replayed. */
const MOST_STEPS = 8192;
const MOST_EDITED_CELLS = 2 ** 24;

interface Step {
  readonly update: SurfaceUpdate | undefined;
  readonly requests: Float64Array;
  deaths: number;
  /** Until it has been answered. */
  waiter?: { resolve(answers: RouteAnswers): void; reject(error: unknown): void };
}

/**
 * Searches for lockstep. Which of two equal paths a table gives depends on the searches and edits before it, so one
 * solver sees them all in order, on whichever thread. A worker that has died is taken through them again.
 */
export class OrderedSearches {
  readonly #options: PathfinderOptions;
  readonly #own = createRouteService();
  readonly #client: WorkerClient<RouteService> | undefined;
  #log: Step[] = [];
  #feed = new SurfaceFeed();
  #steps = 0;
  #editedCells = 0;

  /** Without a profiler, it has no worker. */
  constructor(options: PathfinderOptions, profiler?: Profiler) {
    this.#options = options;
    const onStart = (): void => this.#log.forEach((step) => void this.#send(step));
    this.#client = profiler && new WorkerClient(SOURCE, { profiler, onStart });
  }

  solve(surface: Surface, requests: Float64Array): RouteAnswers | Promise<RouteAnswers> {
    if (this.#steps++ >= MOST_STEPS || this.#editedCells > MOST_EDITED_CELLS) this.#feed = new SurfaceFeed();
    const update = this.#feed.next(surface);
    if (update?.base) [this.#steps, this.#editedCells] = [0, 0];
    else if (update) {
      const parts = [...update.patches, ...update.tiles.flatMap(([, floors]) => floors ?? [])];
      for (const { cells } of parts) this.#editedCells += cells?.length ?? 0;
    }
    if (!this.#client) {
      if (update) this.#own.update({ update, options: this.#options });
      return this.#own.solve(requests).value;
    }
    const oldest = this.#log.findIndex(({ waiter }) => waiter);
    const fresh = this.#log.findLastIndex((step, at) => step.update?.base && (oldest < 0 || at <= oldest));
    if (fresh > 0) this.#log = this.#log.slice(fresh);
    return new Promise((resolve, reject) => {
      const step = { update, requests, deaths: 0, waiter: { resolve, reject } };
      void this.#send(step);
      this.#log.push(step);
    });
  }

  async dispose(): Promise<void> {
    await this.#client?.dispose();
  }

  async #send(step: Step): Promise<void> {
    const client = this.#client as WorkerClient<RouteService>;
    try {
      const updated = step.update && client.call('update', { update: step.update, options: this.#options });
      const [answers] = await Promise.all([client.call('solve', step.requests), updated]);
      step.waiter?.resolve(answers);
      step.waiter = undefined;
    } catch (error) {
      if (!step.waiter) return;
      const died = error instanceof ScarpError && error.code === 'worker-died';
      // Any call starts another thread, and with it the replay.
      if (died && step.deaths++ < MOST_DEATHS_IN_A_ROW) client.call('solve', new Float64Array(0)).catch(() => {});
      else this.#giveUp(error);
    }
  }

  #giveUp(error: unknown): void {
    for (const step of this.#log.splice(0)) {
      step.waiter?.reject(error);
      step.waiter = undefined;
    }
    this.#feed = new SurfaceFeed();
  }
}
