import type { Recording } from './record.js';
import { callSeries, type Series, timeSeries, totalByFrame } from './series.js';
import { summarise } from './statistics.js';

export const GARBAGE_COLLECTION = 'garbage collection';
const WORST_FRAMES = 5;

/** One of the longest frames, and its likely cause. */
export interface SlowFrame {
  /** Counted from the first measured frame. */
  readonly frame: number;
  readonly ms: number;
  /** The system that ran furthest over its own median, or "garbage collection". */
  readonly cause: string;
  readonly causeMs: number;
}

/** Where the main thread's time went: each system without the collections that interrupted it, and then those. */
export function causesOf(recording: Recording): (readonly [name: string, ms: Float64Array])[] {
  const pauses: Series = callSeries(recording, 'gcMs');
  const systems = [...timeSeries(recording, 'system')].map(
    ([name, times]) => [name, times.map((ms, frame) => Math.max(0, ms - (pauses.get(name)?.[frame] ?? 0)))] as const,
  );
  return [...systems, [GARBAGE_COLLECTION, totalByFrame(recording, pauses.values())]];
}

export function worstFrames(recording: Recording, frameMs: Float64Array): SlowFrame[] {
  const causes = causesOf(recording).map(([name, ms]) => ({ ms, ...summarise(name, ms) }));
  const slowest = [...frameMs.keys()].sort((a, b) => frameMs[b] - frameMs[a]).slice(0, WORST_FRAMES);
  return slowest.map((frame) => {
    const excess = ({ ms, medianMs }: (typeof causes)[number]): number => ms[frame] - medianMs;
    const culprit = causes.reduce((a, b) => (excess(b) > excess(a) ? b : a));
    return { frame, ms: frameMs[frame], cause: culprit.name, causeMs: culprit.ms[frame] };
  });
}
