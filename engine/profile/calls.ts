import type { Span } from './profiler.js';
import type { Collection, ThreadReading, ThreadWatch } from './thread.js';

/** What one call of a system did to the heap, and what interrupted it. */
export interface SystemCall {
  readonly span: Span;
  readonly allocatedBytes: number;
  /** The part of its time that went on collecting garbage, whoever made it. */
  readonly gcMs: number;
  /** Its time without the waits for a core. */
  readonly unstarvedMs: number;
}

const MOST_OWN_BYTES = 4096;

interface Growth extends ThreadReading {
  readonly span: Span;
  readonly fromMs: number;
  readonly toMs: number;
}

/** Reads the thread between systems, and gives each system the growth since the reading before. */
export class CallLog {
  readonly #watch: ThreadWatch;
  readonly #growths: Growth[] = [];
  #last: ThreadReading;
  #lastMs = 0;

  constructor(watch: ThreadWatch) {
    this.#watch = watch;
    this.#last = watch.read();
  }

  get heapBytes(): number {
    return this.#last.objectBytes + this.#last.bufferBytes;
  }

  /** What was allocated until now belongs to no later call. */
  mark(): void {
    this.#last = this.#watch.read();
    this.#lastMs = performance.now();
  }

  endCall(span: Span): void {
    const [before, fromMs] = [this.#last, this.#lastMs];
    this.mark();
    const objectBytes = this.#last.objectBytes - before.objectBytes;
    const bufferBytes = this.#last.bufferBytes - before.bufferBytes;
    const starvedMs = this.#last.starvedMs - before.starvedMs;
    this.#growths.push({ span, fromMs, toMs: this.#lastMs, objectBytes, bufferBytes, starvedMs });
  }

  /** What a collection freed during a call is added back, or the systems that allocate most would seem to least. */
  calls(collections: readonly Collection[]): SystemCall[] {
    // The readings and spans are themselves allocated, which is all that the thriftiest call shows.
    const ownBytes = this.#growths.reduce(
      (least, { objectBytes }) => (objectBytes > 0 ? Math.min(least, objectBytes) : least),
      MOST_OWN_BYTES,
    );
    let next = 0;
    return this.#growths.map(({ span, fromMs, toMs, objectBytes, bufferBytes, starvedMs }) => {
      let [freedBytes, gcMs] = [0, 0];
      for (; collections[next]?.startMs < toMs; next++) {
        const { startMs, durationMs } = collections[next];
        if (startMs >= fromMs) freedBytes += collections[next].freedBytes;
        if (startMs >= span.startMs && startMs < span.startMs + span.durationMs) gcMs += durationMs;
      }
      return {
        span,
        gcMs,
        unstarvedMs: Math.max(0, span.durationMs - starvedMs),
        allocatedBytes: Math.max(0, objectBytes + freedBytes - ownBytes) + Math.max(0, bufferBytes),
      };
    });
  }
}
