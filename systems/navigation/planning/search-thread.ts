import type { Profiler } from '../../../engine/profile/profiler.js';
import { WorkerClient } from '../../../engine/workers/client.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import { buffersOf } from '../../../engine/workers/transfer.js';
import { wholeOf } from '../grid/cell-box.js';
import type { NavGrid } from '../grid/nav-grid.js';
import type { PathfinderOptions } from '../search/pathfinder.js';
import type { RouteAnswers } from './route-batch.js';
import type { RouteService } from './route-service.js';

const SOURCE: WorkerSource = {
  name: 'navigation',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./navigation.worker.js', import.meta.url), { type: 'module' }),
};

/** A worker whose copy of the grid is brought up to date before each search, and restored when the worker restarts. */
export class SearchThread {
  readonly #client: WorkerClient<RouteService>;
  readonly #options: PathfinderOptions;
  #grid: NavGrid | undefined;
  #version = -1;
  #updated: Promise<unknown> = Promise.resolve();

  constructor(options: PathfinderOptions, profiler: Profiler) {
    this.#options = options;
    this.#client = new WorkerClient(SOURCE, { profiler, onStart: () => this.#grid && this.#load(this.#grid) });
  }

  get pending(): number {
    return this.#client.pending;
  }

  async solve(grid: NavGrid, requests: Float64Array<ArrayBuffer>, signal: AbortSignal): Promise<RouteAnswers> {
    if (grid !== this.#grid) this.#load(grid);
    else if (grid.edits.version !== this.#version) this.#edit(grid);
    const solved = this.#client.call('solve', requests, { transfer: [requests.buffer], signal });
    return (await Promise.all([solved, this.#updated]))[0];
  }

  dispose(): Promise<void> {
    return this.#client.dispose();
  }

  #load(grid: NavGrid): void {
    const { width, height } = grid;
    const cells = grid.read(wholeOf(grid));
    // The call may start the thread, which must not then be sent the grid a second time.
    this.#grid = undefined;
    this.#track(this.#client.call('load', { width, height, cells, ...this.#options }, { transfer: [cells.buffer] }));
    this.#grid = grid;
    this.#version = grid.edits.version;
  }

  #edit(grid: NavGrid): void {
    const patches = grid.edits.since(this.#version).map((box) => ({ box, cells: grid.read(box) }));
    this.#track(this.#client.call('edit', patches, { transfer: buffersOf(patches) }));
    this.#version = grid.edits.version;
  }

  /** A failed update is reported by the searches that follow it. */
  #track(update: Promise<unknown>): void {
    this.#updated = update;
    update.catch(() => {});
  }
}
