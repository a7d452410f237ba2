import type { AdapterDescription, Span, SpanKind } from './profiler.js';
import type { Recording } from './record.js';
import { mean, quantileOfSorted, summarise, type Timing } from './statistics.js';

export const PROFILE_FORMAT_VERSION = 1;
const WORST_FRAMES = 5;

export interface SystemTiming extends Timing {
  /** Of the main thread's time in a frame, from 0 to 1. */
  readonly share: number;
  /** The total over the warm-up frames. */
  readonly warmUpMs: number;
}

/** One kind of worker call, warm-up included. */
export interface WorkerTiming {
  readonly name: string;
  readonly calls: number;
  readonly totalMs: number;
  readonly meanMs: number;
  /** From the call until the worker began it. */
  readonly meanQueueMs: number;
  readonly p99QueueMs: number;
}

export interface SlowFrame {
  /** Counted from the first measured frame. */
  readonly frame: number;
  readonly ms: number;
  /** The system that ran furthest over its own median. */
  readonly cause: string;
  readonly causeMs: number;
}

/** A profile as plain data. Saved as JSON, it serves as a baseline. */
export interface ProfileReport {
  readonly version: number;
  readonly frames: number;
  readonly warmUpFrames: number;
  /** Null when the app ran without a GPU. There are then no passes. */
  readonly adapter: AdapterDescription | null;
  /** All the systems of a frame together. */
  readonly mainThread: Timing;
  /** A frame from its start until the next could begin. */
  readonly wall: Timing;
  readonly systems: readonly SystemTiming[];
  readonly spans: readonly Timing[];
  readonly passes: readonly Timing[];
  readonly workers: readonly WorkerTiming[];
  readonly worstFrames: readonly SlowFrame[];
  readonly counters: Readonly<Record<string, number>>;
}

function groupByName(spans: readonly Span[], kind: SpanKind): Map<string, Span[]> {
  const groups = new Map<string, Span[]>();
  for (const span of spans) {
    if (span.kind !== kind) continue;
    if (!groups.has(span.name)) groups.set(span.name, []);
    groups.get(span.name)?.push(span);
  }
  return groups;
}

/** Milliseconds in each measured frame, for each name of one kind. */
export function seriesOf({ spans, frames, firstFrame }: Recording, kind: SpanKind): Map<string, Float64Array> {
  const series = new Map<string, Float64Array>();
  for (const [name, group] of groupByName(spans, kind)) {
    const measured = group.filter(({ frame }) => frame >= firstFrame);
    const milliseconds = new Float64Array(frames.length);
    for (const { frame, durationMs } of measured) milliseconds[frame - firstFrame] += durationMs;
    if (measured.length > 0) series.set(name, milliseconds);
  }
  return series;
}

function costliestFirst(series: Map<string, Float64Array>): Timing[] {
  return [...series].map(([name, milliseconds]) => summarise(name, milliseconds)).sort((a, b) => b.meanMs - a.meanMs);
}

function total(spans: readonly Span[]): number {
  return spans.reduce((sum, span) => sum + span.durationMs, 0);
}

function workerTimings({ spans }: Recording): WorkerTiming[] {
  const waits = groupByName(spans, 'queue');
  return [...groupByName(spans, 'worker')].map(([name, calls]) => {
    const queueMs = Float64Array.from(waits.get(name) ?? [], (span) => span.durationMs).sort();
    const totalMs = total(calls);
    const queue = { meanQueueMs: mean(queueMs), p99QueueMs: quantileOfSorted(queueMs, 0.99) };
    return { name, calls: calls.length, totalMs, meanMs: totalMs / calls.length, ...queue };
  });
}

function worstFrames(
  frameMs: Float64Array,
  series: Map<string, Float64Array>,
  systems: readonly Timing[],
): SlowFrame[] {
  const slowest = [...frameMs.keys()].sort((a, b) => frameMs[b] - frameMs[a]).slice(0, WORST_FRAMES);
  return slowest.map((frame) => {
    const msOf = (system: Timing): number => series.get(system.name)?.[frame] ?? 0;
    const culprit = systems.reduce((a, b) => (msOf(b) - b.medianMs > msOf(a) - a.medianMs ? b : a));
    return { frame, ms: frameMs[frame], cause: culprit.name, causeMs: msOf(culprit) };
  });
}

export function analyse(recording: Recording): ProfileReport {
  const { frames, firstFrame, spans } = recording;
  const series = seriesOf(recording, 'system');
  const frameMs = Float64Array.from(frames, (_, frame) => [...series.values()].reduce((sum, ms) => sum + ms[frame], 0));
  const mainThread = summarise('main thread', frameMs);
  const warmUp = groupByName(
    spans.filter(({ frame }) => frame < firstFrame),
    'system',
  );
  const systems = costliestFirst(series).map((timing) => ({
    ...timing,
    share: timing.meanMs / mainThread.meanMs || 0,
    warmUpMs: total(warmUp.get(timing.name) ?? []),
  }));
  return {
    version: PROFILE_FORMAT_VERSION,
    frames: frames.length,
    warmUpFrames: recording.warmUp,
    adapter: recording.adapter,
    mainThread,
    wall: summarise(
      'wall',
      Float64Array.from(frames, ({ wallMs }) => wallMs),
    ),
    systems,
    spans: costliestFirst(seriesOf(recording, 'span')),
    passes: costliestFirst(seriesOf(recording, 'pass')),
    workers: workerTimings(recording),
    worstFrames: worstFrames(frameMs, series, systems),
    counters: recording.counters,
  };
}
