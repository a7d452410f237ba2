import type { App } from '../app/app.js';
import { ScarpError } from '../errors.js';
import type { AdapterDescription, Span } from './profiler.js';

export interface ProfileOptions {
  /** Frames to measure, each one fixed step long. Default: 300. */
  readonly frames?: number;
  /** Frames to run first. They are reported apart, since they hold compilation and first uploads. Default: 10. */
  readonly warmUp?: number;
  readonly onProgress?: (done: number, total: number) => void;
}

/** Everything that was measured in a run. */
export interface Recording {
  /** The first measured frame. Spans of earlier frames belong to the warm-up. */
  readonly firstFrame: number;
  readonly warmUp: number;
  /** Each measured frame from its start until the next could begin, waits for the GPU included. */
  readonly frames: readonly { readonly startMs: number; readonly wallMs: number }[];
  readonly spans: readonly Span[];
  readonly adapter: AdapterDescription | null;
  readonly counters: Readonly<Record<string, number>>;
}

/** Steps an app by its fixed step and keeps every span. */
export async function record(
  app: App,
  { frames = 300, warmUp = 10, onProgress }: ProfileOptions = {},
): Promise<Recording> {
  if (!(Number.isInteger(frames) && frames >= 1 && Number.isInteger(warmUp) && warmUp >= 0)) {
    throw new ScarpError(
      'bad-usage',
      `A profile needs whole numbers of frames, not ${frames} after ${warmUp} of warm-up.`,
    );
  }
  const { profiler } = app;
  const firstFrame = profiler.frame + 1 + warmUp;
  const spans: Span[] = [];
  const measured: { startMs: number; wallMs: number }[] = [];
  const stopListening = profiler.listen((span) => spans.push(span));
  try {
    for (let frame = 0; frame < warmUp + frames; frame++) {
      const startMs = performance.now();
      await app.advance();
      if (frame >= warmUp) measured.push({ startMs, wallMs: performance.now() - startMs });
      onProgress?.(frame + 1, warmUp + frames);
    }
    await profiler.flush();
  } finally {
    stopListening();
  }
  const counters = Object.fromEntries(profiler.counters);
  return { firstFrame, warmUp, frames: measured, spans, adapter: profiler.adapter, counters };
}
