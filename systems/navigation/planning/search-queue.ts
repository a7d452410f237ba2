import type { App } from '../../../engine/app/app.js';
import { ScarpError } from '../../../engine/errors.js';
import type { NavigationSettings } from '../options.js';
import { PATH_STATUSES } from '../search/path-buffer.js';
import type { Surface } from '../surface/surface.js';
import { OrderedSearches } from './ordered-searches.js';
import { REQUEST, type RouteAnswers } from './route-batch.js';
import { moveOffPosts } from './route-posts.js';
import { RouteSolver } from './route-solver.js';
import { MOST_DEATHS_IN_A_ROW, SearchThread } from './search-thread.js';

/** A tick's batch is one message, made of jobs this large so that parts of it can be cancelled. */
const REQUESTS_PER_JOB = 32;

/** Whoever waits for a route. */
export interface Asker {
  priority: number;
  /** In the queue or in a job, until its answer is delivered. */
  search: 'queued' | Job | undefined;
}

export interface Job {
  readonly askers: Asker[];
  /** Of the surface that the searches see. */
  readonly version: number;
  /** Whether all its tiles were built. If not, only a route that reaches its goal is believed. */
  readonly isComplete: boolean;
  readonly surface: Surface;
  /** By asker. */
  readonly radii: number[];
  readonly dueTick: number;
  readonly cancellation: AbortController;
  wanted: number;
  settled: Promise<void>;
  outcome?: { readonly answers: RouteAnswers } | { readonly error: unknown };
}

export interface SearchClient<A extends Asker> {
  describe(asker: A, request: Float64Array, at: number): void;
  deliver(asker: A, answers: RouteAnswers, index: number, version: number): void;
}

/** Searches that wait, by priority and then in order, and a bounded number that are under way. */
export class SearchQueue<A extends Asker> {
  readonly #app: App;
  readonly #settings: NavigationSettings;
  readonly #client: SearchClient<A>;
  readonly #threads: SearchThread[];
  readonly #maxTableBytes: number | undefined;
  /** By priority, each in order of asking. None is empty. */
  readonly #waiting = new Map<number, Set<A>>();
  readonly #jobs: Job[] = [];
  #ownSolver: RouteSolver | undefined;
  readonly #ordered: OrderedSearches | undefined;
  #underWay = 0;

  constructor(app: App, settings: NavigationSettings, client: SearchClient<A>) {
    this.#app = app;
    this.#settings = settings;
    this.#client = client;
    const { maxTableBytes, lockstep, workers } = settings;
    this.#maxTableBytes = maxTableBytes;
    this.#ordered = lockstep
      ? new OrderedSearches({ maxTableBytes }, workers > 0 ? app.profiler : undefined)
      : undefined;
    this.#threads = Array.from(
      { length: lockstep ? 0 : workers },
      () => new SearchThread({ maxTableBytes }, app.profiler),
    );
  }

  /** Askers that have no answer yet. */
  get length(): number {
    let length = this.#underWay;
    for (const line of this.#waiting.values()) length += line.size;
    return length;
  }

  ask(asker: A, priority: number): void {
    if (asker.search === 'queued' && asker.priority === priority) return;
    this.cancel(asker);
    asker.search = 'queued';
    asker.priority = priority;
    this.#waiting.set(priority, (this.#waiting.get(priority) ?? new Set<A>()).add(asker));
  }

  cancel(asker: A): void {
    const { search } = asker;
    asker.search = undefined;
    if (search === 'queued') this.#leaveLine(asker);
    else if (search && --search.wanted === 0) search.cancellation.abort();
  }

  /** Sends this tick's batch. Half of the room is kept for the next, so that a worker need not wait for a frame. */
  send(surface: Surface, tick: number): void {
    const { maxSearches, lockstep } = this.#settings;
    const room = Math.min(Math.ceil(maxSearches / 2), maxSearches - this.#underWay);
    if (room === 0 || this.#waiting.size === 0) return;
    const chosen = this.#takeFirst(room);
    // A frame holds at most this many ticks, so the barrier after some frame comes before the answers are due.
    const dueTick = lockstep ? tick + this.#app.maxFixedSteps : tick;
    for (let first = 0; first < chosen.length; first += REQUESTS_PER_JOB) {
      this.#startJob(chosen.slice(first, first + REQUESTS_PER_JOB), surface, dueTick);
    }
  }

  /** Hands out the answers that have come or, in lockstep, exactly those that are due. */
  receive(tick: number): void {
    const jobs = this.#jobs;
    for (let i = 0; i < jobs.length; ) {
      const job = jobs[i];
      if (this.#settings.lockstep ? job.dueTick > tick : !job.outcome) i++;
      else {
        jobs.splice(i, 1);
        this.#underWay -= job.askers.length;
        try {
          if (job.wanted > 0) this.#deliver(job);
        } finally {
          // After a failed search or a listener that threw, the rest would otherwise wait for ever.
          for (const asker of job.askers as A[]) if (asker.search === job) this.ask(asker, asker.priority);
        }
      }
    }
  }

  /** Resolves when every search under way has been answered. */
  whenAnswered(): Promise<unknown> | undefined {
    return this.#jobs.length === 0 ? undefined : Promise.all(this.#jobs.map((job) => job.settled));
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.#threads, this.#ordered].map((solver) => solver?.dispose()));
  }

  #takeFirst(count: number): A[] {
    const chosen: A[] = [];
    for (const [, line] of [...this.#waiting].sort(([one], [other]) => other - one)) {
      for (const asker of line) {
        if (chosen.length === count) return chosen;
        chosen.push(asker);
        this.#leaveLine(asker);
      }
    }
    return chosen;
  }

  #leaveLine(asker: A): void {
    const line = this.#waiting.get(asker.priority);
    line?.delete(asker);
    if (line?.size === 0) this.#waiting.delete(asker.priority);
  }

  #startJob(askers: A[], surface: Surface, dueTick: number): void {
    const requests = new Float64Array(askers.length * REQUEST.size);
    const job: Job = {
      askers,
      surface,
      radii: [],
      version: surface.version,
      isComplete: surface.isComplete,
      dueTick,
      cancellation: new AbortController(),
      wanted: askers.length,
      settled: Promise.resolve(),
    };
    askers.forEach((asker, i) => {
      asker.search = job;
      this.#client.describe(asker, requests, i * REQUEST.size);
      job.radii.push(requests[i * REQUEST.size + REQUEST.radius]);
    });
    this.#jobs.push(job);
    this.#underWay += askers.length;
    if (this.#ordered) this.#solveInOrder(job, this.#ordered.solve(surface, requests));
    else if (this.#threads.length > 0) job.settled = this.#solveOnThread(job, surface, requests);
    else {
      if (this.#ownSolver?.surface !== surface)
        this.#ownSolver = new RouteSolver(surface, { maxTableBytes: this.#maxTableBytes });
      job.outcome = { answers: this.#ownSolver.solve(requests) };
    }
  }

  #solveInOrder(job: Job, answers: RouteAnswers | Promise<RouteAnswers>): void {
    const settle = (outcome: Job['outcome']): void => {
      job.outcome = outcome;
    };
    if (!(answers instanceof Promise)) settle({ answers });
    else
      job.settled = answers.then(
        (late) => settle({ answers: late }),
        (error) => settle({ error }),
      );
  }

  async #solveOnThread(job: Job, surface: Surface, requests: Float64Array): Promise<void> {
    for (let deaths = 0; !job.outcome; deaths++) {
      const thread = this.#threads.reduce((idlest, other) => (other.pending < idlest.pending ? other : idlest));
      try {
        job.outcome = {
          answers: await thread.solve(surface, requests.slice(), job.cancellation.signal),
        };
      } catch (error) {
        const died = error instanceof ScarpError && error.code === 'worker-died';
        if (!died || deaths === MOST_DEATHS_IN_A_ROW) job.outcome = { error };
      }
    }
  }

  #deliver(job: Job): void {
    const { outcome } = job;
    if (!outcome) {
      const fix = 'Use run() or await advance() in place of step(), or set workers: 0.';
      throw new ScarpError('bad-usage', `In lockstep, frames must wait for their searches. ${fix}`);
    }
    if ('error' in outcome) throw outcome.error;
    (job.askers as A[]).forEach((asker, index) => {
      const { statuses, shortfalls } = outcome.answers;
      const reaches = PATH_STATUSES[statuses[index]] === 'found' && shortfalls[index] === 0;
      if (asker.search !== job || !(reaches || job.isComplete)) return;
      asker.search = undefined;
      if (job.surface.posts) moveOffPosts(job.surface, outcome.answers, index, job.radii[index]);
      this.#client.deliver(asker, outcome.answers, index, job.version);
    });
  }
}
