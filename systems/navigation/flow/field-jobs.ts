import type { App } from '../../../engine/app/app.js';
import { ScarpError } from '../../../engine/errors.js';
import type { NavigationSettings } from '../options.js';
import { RouteSolver } from '../planning/route-solver.js';
import { SearchThread } from '../planning/search-thread.js';
import { SurfaceHistory } from '../planning/surface-history.js';
import type { Surface } from '../surface/surface.js';
import type { FieldData } from './flow-field.js';
import { type FieldRequest, solveField } from './solve-field.js';

/** A field takes far longer than a search, so in lockstep it is given this many ticks. */
const LOCKSTEP_TICKS = 20;
const MOST_DEATHS_IN_A_ROW = 3;
/** A field's few searches would never repay tables. */
const NO_TABLES = { maxTableBytes: 0 };

export interface FieldJob {
  /** Of the surface that it sees. */
  readonly version: number;
  /** Whether all its tiles were built. */
  readonly isComplete: boolean;
  readonly dueTick: number;
  settled: Promise<void>;
  outcome?: { readonly data: FieldData | null } | { readonly error: unknown };
}

/** Makes fields on a thread of their own, so that searches do not wait behind them. It starts with the first. */
export class FieldJobs {
  readonly #settings: NavigationSettings;
  readonly #ticks: number;
  readonly #thread: SearchThread | undefined;
  readonly #history = new SurfaceHistory();
  #ownSolver: RouteSolver | undefined;

  constructor(app: App, settings: NavigationSettings) {
    this.#settings = settings;
    this.#ticks = settings.lockstep ? Math.max(LOCKSTEP_TICKS, app.maxFixedSteps) : 0;
    this.#thread = settings.workers > 0 ? new SearchThread(NO_TABLES, app.profiler) : undefined;
  }

  start(surface: Surface, request: FieldRequest, tick: number): FieldJob {
    const job: FieldJob = {
      version: surface.version,
      isComplete: surface.isComplete,
      dueTick: tick + this.#ticks,
      settled: Promise.resolve(),
    };
    if (this.#thread) job.settled = this.#solveOn(this.#thread, job, surface, request);
    else {
      if (this.#ownSolver?.surface !== surface) this.#ownSolver = new RouteSolver(surface, NO_TABLES);
      job.outcome = { data: solveField(this.#ownSolver, request) };
    }
    return job;
  }

  /** Whether its outcome is to be taken on this tick. */
  isDue(job: FieldJob, tick: number): boolean {
    if (!this.#settings.lockstep) return job.outcome !== undefined;
    if (job.dueTick > tick) return false;
    const fix = 'Use run() or await advance() in place of step(), or set workers: 0.';
    job.outcome ??= { error: new ScarpError('bad-usage', `In lockstep, frames must wait for their fields. ${fix}`) };
    return true;
  }

  async dispose(): Promise<void> {
    await this.#thread?.dispose();
  }

  async #solveOn(thread: SearchThread, job: FieldJob, surface: Surface, request: FieldRequest): Promise<void> {
    const revision = this.#settings.lockstep ? this.#history.mark(surface) : undefined;
    for (let deaths = 0; !job.outcome; deaths++) {
      job.outcome = await thread.flow(revision?.restore() ?? surface, request).then(
        (data) => ({ data }),
        (error) => (error?.code === 'worker-died' && deaths < MOST_DEATHS_IN_A_ROW ? undefined : { error }),
      );
    }
    revision?.release();
  }
}
