import type { Collection, HeapReading, HeapWatch } from './heap.js';
import type { Span } from './profiler.js';

/** What one call of a system did to the heap. */
export interface SystemCall {
  readonly span: Span;
  readonly allocatedBytes: number;
  /** The part of its time that went on collecting garbage, whoever made it. */
  readonly gcMs: number;
}

const MOST_OWN_BYTES = 2048;

interface Growth extends HeapReading {
  readonly span: Span;
  readonly fromMs: number;
  readonly toMs: number;
}

/** Reads the heap between systems, and gives each system the growth since the reading before. */
export class AllocationLog {
  readonly #watch: HeapWatch;
  readonly #growths: Growth[] = [];
  #last: HeapReading;
  #lastMs = 0;

  constructor(watch: HeapWatch) {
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
    this.#growths.push({ span, fromMs, toMs: this.#lastMs, objectBytes, bufferBytes });
  }

  /** What a collection freed during a call is added back, or the systems that allocate most would seem to least. */
  calls(collections: readonly Collection[]): SystemCall[] {
    // The readings and spans are themselves allocated, which is all that the thriftiest call shows.
    const ownBytes = this.#growths.reduce(
      (least, { objectBytes }) => (objectBytes > 0 ? Math.min(least, objectBytes) : least),
      MOST_OWN_BYTES,
    );
    let next = 0;
    return this.#growths.map(({ span, fromMs, toMs, objectBytes, bufferBytes }) => {
      let [freedBytes, gcMs] = [0, 0];
      for (; collections[next]?.startMs < toMs; next++) {
        const { startMs, durationMs } = collections[next];
        if (startMs >= fromMs) freedBytes += collections[next].freedBytes;
        if (startMs >= span.startMs && startMs < span.startMs + span.durationMs) gcMs += durationMs;
      }
      return {
        span,
        gcMs,
        allocatedBytes: Math.max(0, objectBytes + freedBytes - ownBytes) + Math.max(0, bufferBytes),
      };
    });
  }
}
