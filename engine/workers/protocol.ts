import type { Endpoint } from 'comlink';
import type { ScarpErrorCode } from '../errors.js';

/** What a worker offers: functions of one cloneable argument. The signal is aborted when a concurrent call is cancelled. */
export type Service<Self> = { [Method in keyof Self]: (argument: never, signal: AbortSignal) => unknown };

/** Where a worker's entry module is. Both forms are needed, because bundlers recognise only the literal one. */
export interface WorkerSource {
  readonly name: string;
  /** For Node: the `import.meta.url` of a module that lies beside the entry, which is named `NAME.worker.js`. */
  readonly beside: string;
  /** The entry's file, if it is named otherwise. Bundlers take every `*.worker.js`, so one for Node alone must be. */
  readonly entry?: string;
  /** Whether its entry in a browser calls `offerService`, not `serve`. */
  readonly offers?: boolean;
  /** For browsers: `() => new Worker(new URL('./NAME.worker.js', import.meta.url), { type: 'module' })`. */
  readonly inBrowser: () => Worker;
}

/** What a worker posts once it can serve, and is answered with, together with a port. */
export const OFFER = 'scarp: a worker offers its service';

export interface Thread {
  readonly endpoint: Endpoint;
  /** In Node, an idle worker does not keep the process alive. */
  setBusy(busy: boolean): void;
  terminate(): Promise<void>;
}

export interface Job {
  readonly id: number;
  readonly method: string;
  readonly argument: unknown;
}

/** Failures travel as values, because comlink drops an error's class and code. */
export interface Outcome {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: { readonly code?: ScarpErrorCode; readonly message: string; readonly stack?: string };
  /** Milliseconds since the Unix epoch, since threads have different `performance.now()` origins. */
  readonly startedAt: number;
  readonly durationMs: number;
}

export interface BatchRunner {
  run(jobs: readonly Job[]): Promise<Outcome[]>;
  runConcurrently(job: Job): Promise<Outcome[]>;
  cancel(ids: readonly number[]): void;
}
