import { type Remote, transfer, wrap } from 'comlink';
import { startThread } from '#platform/engine/workers/thread';
import { messageOf, ScarpError } from '../errors.js';
import type { Profiler } from '../profile/profiler.js';
import type { BatchRunner, Job, Outcome, Service, Thread, WorkerSource } from './protocol.js';
import type { Transferred } from './transfer.js';

/** What a call to a worker's method resolves to. */
export type ResultOf<Method extends (argument: never, signal: AbortSignal) => unknown> =
  Awaited<ReturnType<Method>> extends infer Result ? (Result extends Transferred<infer Value> ? Value : Result) : never;

/** How one call to a worker is made. */
export interface CallOptions {
  /** Buffers in the argument to move instead of copying. */
  readonly transfer?: readonly ArrayBuffer[];
  /** Aborting rejects the call at once with the code `cancelled`, and skips the job if it has not started. */
  readonly signal?: AbortSignal;
  /** For a job that mostly waits, such as a download: it travels alone, starts at once, and holds up no other. */
  readonly concurrent?: boolean;
}

/** What a `WorkerClient` takes. */
export interface WorkerOptions<S extends Service<S>> {
  /** Called whenever a thread starts, the first time and after a death. The calls that it makes run first. */
  readonly onStart?: (worker: WorkerClient<S>) => void;
  readonly profiler?: Profiler;
}

interface Call {
  readonly job: Job;
  readonly buffers: readonly ArrayBuffer[];
  readonly concurrent: boolean;
  readonly calledMs: number;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/**
 * The main thread's end of one worker. Calls made in one turn of the event loop travel as one message. The thread
 * starts on the first call. When it dies, its calls reject with the code `worker-died`, and the next call starts another.
 */
export class WorkerClient<S extends Service<S>> {
  readonly #source: WorkerSource;
  readonly #options: WorkerOptions<S>;
  readonly #calls = new Map<number, Call>();
  readonly #unsent = new Set<Call>();
  readonly #cancelled: number[] = [];
  #live: { thread: Thread; runner: Remote<BatchRunner> } | undefined;
  #nextId = 0;
  #flushQueued = false;
  #disposed = false;

  constructor(source: WorkerSource, options: WorkerOptions<S> = {}) {
    this.#source = source;
    this.#options = options;
  }

  /** Calls that have not been answered yet. */
  get pending(): number {
    return this.#calls.size;
  }

  call<Method extends keyof S & string>(
    method: Method,
    argument: Parameters<S[Method]>[0],
    { transfer: buffers = [], signal, concurrent = false }: CallOptions = {},
  ): Promise<ResultOf<S[Method]>> {
    return new Promise((resolve, reject) => {
      if (this.#disposed || signal?.aborted) throw this.#cancellation();
      const { thread } = this.#live ?? this.#start();
      const job = { id: this.#nextId++, method, argument };
      const abort = (): void => this.#cancel(call);
      const settling =
        <Value>(settle: (value: Value) => void) =>
        (value: Value): void => {
          signal?.removeEventListener('abort', abort);
          this.#calls.delete(job.id);
          if (this.#calls.size === 0) thread.setBusy(false);
          settle(value);
        };
      const calledMs = performance.now();
      const call: Call = {
        job,
        buffers,
        concurrent,
        calledMs,
        resolve: settling(resolve as Call['resolve']),
        reject: settling(reject),
      };
      signal?.addEventListener('abort', abort);
      this.#calls.set(job.id, call);
      this.#unsent.add(call);
      this.#queueFlush();
    });
  }

  /** Ends the thread as a crash would: its calls reject, and the next call starts another. */
  restart(): Promise<void> {
    return this.#die('it was restarted');
  }

  /** Ends the thread for good. Its calls reject with the code `cancelled`. */
  dispose(): Promise<void> {
    this.#disposed = true;
    return this.#end(this.#cancellation());
  }

  #start(): { thread: Thread } {
    const thread = startThread(this.#source, (cause) => {
      if (this.#live?.thread === thread) void this.#die(cause);
    });
    const live = { thread, runner: wrap<BatchRunner>(thread.endpoint) };
    this.#live = live;
    this.#options.onStart?.(this);
    return live;
  }

  #cancel(call: Call): void {
    if (!this.#unsent.delete(call)) {
      this.#cancelled.push(call.job.id);
      this.#queueFlush();
    }
    call.reject(this.#cancellation());
  }

  #queueFlush(): void {
    if (this.#flushQueued) return;
    this.#flushQueued = true;
    queueMicrotask(() => this.#flush());
  }

  #flush(): void {
    this.#flushQueued = false;
    if (!this.#live) return;
    const { thread, runner } = this.#live;
    if (this.#cancelled.length > 0) void runner.cancel(this.#cancelled.splice(0));
    const calls = [...this.#unsent];
    this.#unsent.clear();
    const batch = calls.filter(({ concurrent }) => !concurrent);
    if (batch.length > 0) {
      const jobs = batch.map(({ job }) => job);
      this.#expect(batch, runner.run(transfer(jobs, [...new Set(batch.flatMap(({ buffers }) => buffers))])));
    }
    for (const call of calls) {
      if (call.concurrent) this.#expect([call], runner.runConcurrently(transfer(call.job, [...call.buffers])));
    }
    thread.setBusy(this.#calls.size > 0);
  }

  #expect(calls: readonly Call[], answer: Promise<Outcome[]>): void {
    answer.then(
      (outcomes) => {
        for (const outcome of outcomes) this.#deliver(outcome);
      },
      (cause) => {
        const message = `A message to or from the ${this.#source.name} worker could not be sent: ${messageOf(cause)}`;
        for (const call of calls) call.reject(new ScarpError('bad-usage', message, { cause }));
      },
    );
  }

  #deliver({ id, value, error, startedAt, durationMs }: Outcome): void {
    const call = this.#calls.get(id);
    if (!call) return;
    const { profiler } = this.#options;
    if (profiler?.recording) {
      const name = `${this.#source.name}.${call.job.method}`;
      const startMs = Math.max(call.calledMs, startedAt - performance.timeOrigin);
      profiler.record('queue', name, call.calledMs, startMs - call.calledMs);
      profiler.record('worker', name, startMs, durationMs);
    }
    if (error) {
      const rebuilt = error.code ? new ScarpError(error.code, error.message) : new Error(error.message);
      call.reject(Object.assign(rebuilt, { stack: error.stack }));
    } else call.resolve(value);
  }

  #die(cause: string): Promise<void> {
    return this.#end(new ScarpError('worker-died', `The ${this.#source.name} worker died: ${cause}.`));
  }

  async #end(error: ScarpError): Promise<void> {
    const live = this.#live;
    this.#live = undefined;
    this.#unsent.clear();
    this.#cancelled.length = 0;
    for (const call of [...this.#calls.values()]) call.reject(error);
    await live?.thread.terminate();
  }

  #cancellation(): ScarpError {
    return new ScarpError('cancelled', `A call to the ${this.#source.name} worker was cancelled.`);
  }
}
