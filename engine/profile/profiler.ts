/** Where a span ran: in a system, inside one, in a worker, waiting for a worker, or on the GPU. */
export type SpanKind = 'system' | 'span' | 'worker' | 'queue' | 'pass';

/** One timed piece of work: a system's run, a part of one, a worker's call or a GPU pass. */
export interface Span {
  readonly kind: SpanKind;
  readonly name: string;
  readonly frame: number;
  /** On the main thread's `performance.now()` clock. */
  readonly startMs: number;
  readonly durationMs: number;
}

/** The GPU adapter that a profile was made on. */
export interface AdapterDescription {
  readonly name: string;
  readonly software: boolean;
}

/** An app's counters, which are always kept, and its timings, which are taken only while something listens. */
export class Profiler {
  readonly counters = new Map<string, number>();
  /** The frame that is running, or that ran last. */
  frame = -1;
  /** Set by whatever opens a GPU. */
  adapter: AdapterDescription | null = null;
  #listeners: readonly ((span: Span) => void)[] = [];
  readonly #lateTimings = new Set<Promise<unknown>>();

  get recording(): boolean {
    return this.#listeners.length > 0;
  }

  /** Returns the function that stops listening. */
  listen(listener: (span: Span) => void): () => void {
    this.#listeners = [...this.#listeners, listener];
    return () => {
      this.#listeners = this.#listeners.filter((other) => other !== listener);
    };
  }

  /** Adds to a running total, such as paths solved. */
  count(name: string, amount = 1): void {
    this.counters.set(name, (this.counters.get(name) ?? 0) + amount);
  }

  /** Sets a level, such as bytes resident. */
  gauge(name: string, value: number): void {
    this.counters.set(name, value);
  }

  /** Timings that arrive late, as the GPU's do, give the frame that they belong to. */
  record(kind: SpanKind, name: string, startMs: number, durationMs: number, frame = this.frame): void {
    for (const listener of this.#listeners) listener({ kind, name, frame, startMs, durationMs });
  }

  /** Tells `flush` of timings that are still on their way. */
  expect(timings: Promise<unknown>): void {
    const arrived = (): boolean => this.#lateTimings.delete(timings);
    this.#lateTimings.add(timings);
    timings.then(arrived, arrived);
  }

  /** Resolves once the timings of every frame so far have been recorded. */
  async flush(): Promise<void> {
    await Promise.allSettled(this.#lateTimings);
  }

  /** Runs `work`, and times it while recording. */
  span<Result>(name: string, work: () => Result): Result {
    if (!this.recording) return work();
    const startMs = performance.now();
    try {
      return work();
    } finally {
      this.record('span', name, startMs, performance.now() - startMs);
    }
  }
}
