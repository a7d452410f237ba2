import { watchThread } from '#platform/engine/profile/thread';
import type { App } from '../app/app.js';
import { check } from '../check/check.js';
import { is } from '../check/is.js';
import { CallLog, type SystemCall } from './calls.js';
import type { AdapterDescription, Span } from './profiler.js';
import type { Collection, ThreadWatch } from './thread.js';
import { timeYardstick } from './yardstick.js';

/** What `record` runs. */
export interface ProfileOptions {
  /** Frames to measure, each one fixed step long. Default: 120. */
  readonly frames?: number;
  /** Frames to run first. They are reported apart, since they hold compilation and first uploads. Default: 10. */
  readonly warmUp?: number;
  /** Runs before the warm-up. Its frames and worker calls are recorded, and reported as loading. */
  readonly load?: () => Promise<void>;
  readonly onProgress?: (done: number, total: number) => void;
}

/** One frame of a recording. */
export interface RecordedFrame {
  readonly startMs: number;
  /** Until the next could begin, waits for the GPU included. */
  readonly wallMs: number;
  readonly yardstickMs: number;
  /** At its end, as are the counters. Undefined in a browser. */
  readonly heapBytes: number | undefined;
  readonly counters: Readonly<Record<string, number>>;
}

/** Everything that was measured in a run, for `analyse`, `formatTrace` and `formatHtml`. Its fields may change. */
export interface Recording {
  /** The first measured frame. The warm-up comes before it, and loading before that. */
  readonly firstFrame: number;
  readonly warmUp: number;
  readonly loadingMs: number;
  readonly frames: readonly RecordedFrame[];
  readonly spans: readonly Span[];
  /** During the measured frames. Null in a browser. */
  readonly thread: { readonly collections: readonly Collection[]; readonly calls: readonly SystemCall[] } | null;
  readonly adapter: AdapterDescription | null;
}

const OPTIONS = is.object<ProfileOptions>({
  frames: is.integer({ min: 1 }),
  warmUp: is.integer({ min: 0 }),
  load: is.function,
  onProgress: is.function,
});

/** Steps an app by its fixed step and keeps every span. */
export async function record(app: App, options: ProfileOptions = {}): Promise<Recording> {
  check('record()', options, OPTIONS);
  const { frames = 120, warmUp = 10, load, onProgress } = options;
  const { profiler } = app;
  const spans: Span[] = [];
  const stopListening = profiler.listen((span) => spans.push(span));
  let done = 0;
  const onFrame = (): void => onProgress?.(++done, warmUp + frames);
  try {
    const beganMs = performance.now();
    await load?.();
    const loadingMs = load ? performance.now() - beganMs : 0;
    const firstFrame = profiler.frame + 1 + warmUp;
    // The warm-up is watched as the rest is, so that the profiler's own code is compiled by the end of it.
    await runFrames(app, warmUp, onFrame);
    const measured = await runFrames(app, frames, onFrame);
    await profiler.flush();
    return { firstFrame, warmUp, loadingMs, ...measured, spans, adapter: profiler.adapter };
  } finally {
    stopListening();
  }
}

async function runFrames(app: App, count: number, onFrame: () => void): Promise<Pick<Recording, 'frames' | 'thread'>> {
  const { profiler } = app;
  const watch: ThreadWatch | undefined = watchThread();
  const log = watch && new CallLog(watch);
  const stopListening = profiler.listen((span) => span.kind === 'system' && log?.endCall(span));
  const frames: RecordedFrame[] = [];
  let collections: Collection[] = [];
  try {
    while (frames.length < count) {
      const startMs = performance.now();
      log?.beginFrame();
      await app.advance();
      const counters = Object.fromEntries(profiler.counters);
      const yardstickMs = timeYardstick();
      frames.push({ startMs, yardstickMs, heapBytes: log?.heapBytes, counters, wallMs: performance.now() - startMs });
      onFrame();
    }
  } finally {
    stopListening();
    if (watch) collections = await watch.stop();
  }
  return { frames, thread: log ? { collections, calls: log.calls(collections) } : null };
}
