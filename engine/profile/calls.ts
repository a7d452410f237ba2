import type { Span } from './profiler.js';
import type { Collection, HeapReading, ThreadWatch } from './thread.js';

/** What one call of a system did to the heap, and what interrupted it. */
export interface SystemCall {
  readonly span: Span;
  readonly allocatedBytes: number;
  /** The part of its time that went on collecting garbage, whoever made it. */
  readonly gcMs: number;
  /** Its time without the waits for a core. */
  readonly unstarvedMs: number;
}

const MOST_OWN_BYTES = 2048;
/** A call this short did not lose its core, and asking would cost more than the call did. */
const UNINTERRUPTED_MS = 0.1;

interface Growth extends HeapReading {
  readonly span: Span;
  readonly fromMs: number;
  readonly toMs: number;
  readonly starvedMs: number;
}

/** Reads the thread between systems, and gives each system the growth since the reading before. */
export class CallLog {
  readonly #watch: ThreadWatch;
  readonly #growths: Growth[] = [];
  #last: HeapReading;
  #lastMs = 0;
  #starvedMs = 0;

  constructor(watch: ThreadWatch) {
    this.#watch = watch;
    this.#last = watch.readHeap();
  }

  get heapBytes(): number {
    return this.#last.objectBytes + this.#last.bufferBytes;
  }

  /** What happened until now belongs to no later call. */
  beginFrame(): void {
    this.#takeStarvedMs();
    this.#readHeap();
  }

  endCall(span: Span): void {
    const [before, fromMs] = [this.#last, this.#lastMs];
    const starvedMs = span.durationMs > UNINTERRUPTED_MS ? this.#takeStarvedMs() : 0;
    this.#readHeap();
    const objectBytes = this.#last.objectBytes - before.objectBytes;
    const bufferBytes = this.#last.bufferBytes - before.bufferBytes;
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

  #readHeap(): void {
    this.#last = this.#watch.readHeap();
    this.#lastMs = performance.now();
  }

  #takeStarvedMs(): number {
    const before = this.#starvedMs;
    this.#starvedMs = this.#watch.starvedMs();
    return this.#starvedMs - before;
  }
}
