import { type MemoryReport, memoryOf } from './memory.js';
import type { AdapterDescription, Span, SpanKind } from './profiler.js';
import type { Recording } from './record.js';
import { callSeries, groupByName, type Series, timeSeries, totalByFrame } from './series.js';
import { mean, quantileOfSorted, sum, summarise, type Timing } from './statistics.js';
import { type SlowFrame, worstFrames } from './worst-frames.js';

export const PROFILE_FORMAT_VERSION = 1;

/** The time that one system took. */
export interface SystemTiming extends Timing {
  /** Of the main thread's time in a frame, from 0 to 1. */
  readonly share: number;
  /** The total while the scene loaded. */
  readonly loadingMs: number;
  /** The total over the warm-up frames. */
  readonly warmUpMs: number;
  /** Objects and typed arrays, in the mean frame. Null in a browser. */
  readonly allocatedBytes: number | null;
}

/** One kind of worker call, loading and warm-up included. */
export interface WorkerTiming {
  readonly name: string;
  readonly calls: number;
  readonly totalMs: number;
  readonly meanMs: number;
  /** From the call until the worker began it. */
  readonly meanQueueMs: number;
  readonly p99QueueMs: number;
}

/** A profile as plain data. Saved as JSON, it serves as a baseline. */
export interface ProfileReport {
  readonly version: number;
  readonly frames: number;
  readonly warmUpFrames: number;
  /** The wall time before the warm-up. */
  readonly loadingMs: number;
  /** Null when the app ran without a GPU. There are then no passes. */
  readonly adapter: AdapterDescription | null;
  /** All the systems of a frame together. */
  readonly mainThread: Timing;
  /** A frame from its start until the next could begin. */
  readonly wall: Timing;
  /** A fixed job that is run after each frame, which shows how fast the machine was at the time. */
  readonly yardstick: Timing;
  readonly systems: readonly SystemTiming[];
  readonly spans: readonly Timing[];
  readonly passes: readonly Timing[];
  readonly workers: readonly WorkerTiming[];
  readonly memory: MemoryReport;
  readonly worstFrames: readonly SlowFrame[];
  readonly counters: Readonly<Record<string, number>>;
}

function spansByName({ spans }: Recording, kind: SpanKind): Map<string, Span[]> {
  return groupByName(spans.filter((span) => span.kind === kind));
}

function costliestFirst(series: Series): Timing[] {
  return [...series].map(([name, milliseconds]) => summarise(name, milliseconds)).sort((a, b) => b.meanMs - a.meanMs);
}

function total(spans: readonly Span[]): number {
  return sum(spans.map((span) => span.durationMs));
}

function workerTimings(recording: Recording): WorkerTiming[] {
  const waits = spansByName(recording, 'queue');
  const timings = [...spansByName(recording, 'worker')].map(([name, calls]) => {
    const queueMs = Float64Array.from(waits.get(name) ?? [], (span) => span.durationMs).sort();
    const totalMs = total(calls);
    const queue = { meanQueueMs: mean(queueMs), p99QueueMs: quantileOfSorted(queueMs, 0.99) };
    return { name, calls: calls.length, totalMs, meanMs: totalMs / calls.length, ...queue };
  });
  return timings.sort((a, b) => b.totalMs - a.totalMs);
}

function systemTimings(recording: Recording, series: Series, mainThread: Timing): SystemTiming[] {
  const { firstFrame, warmUp } = recording;
  const calls = spansByName(recording, 'system');
  const allocated = callSeries(recording, 'allocatedBytes');
  const unstarved = callSeries(recording, 'unstarvedMs');
  return costliestFirst(series).map((timing) => {
    const totalIn = (from: number, until: number): number =>
      total(calls.get(timing.name)?.filter(({ frame }) => frame >= from && frame < until) ?? []);
    const ownMs = unstarved.get(timing.name);
    const bytes = allocated.get(timing.name);
    return {
      ...timing,
      unstarved: ownMs && summarise(timing.name, ownMs),
      share: timing.meanMs / mainThread.meanMs || 0,
      loadingMs: totalIn(-Infinity, firstFrame - warmUp),
      warmUpMs: totalIn(firstFrame - warmUp, firstFrame),
      allocatedBytes: bytes ? Math.round(mean(bytes)) : null,
    };
  });
}

/** Sums a recording up. */
export function analyse(recording: Recording): ProfileReport {
  const { frames } = recording;
  const series = timeSeries(recording, 'system');
  const frameMs = totalByFrame(recording, series.values());
  const wallMs = Float64Array.from(frames, (frame) => frame.wallMs);
  const yardstickMs = Float64Array.from(frames, (frame) => frame.yardstickMs);
  const ownMs = recording.thread && totalByFrame(recording, callSeries(recording, 'unstarvedMs').values());
  const mainThread = {
    ...summarise('main thread', frameMs),
    unstarved: ownMs ? summarise('main thread', ownMs) : undefined,
  };
  return {
    version: PROFILE_FORMAT_VERSION,
    frames: frames.length,
    warmUpFrames: recording.warmUp,
    loadingMs: recording.loadingMs,
    adapter: recording.adapter,
    mainThread,
    wall: summarise('wall', wallMs),
    yardstick: summarise('yardstick', yardstickMs),
    systems: systemTimings(recording, series, mainThread),
    spans: costliestFirst(timeSeries(recording, 'span')),
    passes: costliestFirst(timeSeries(recording, 'pass')),
    workers: workerTimings(recording),
    memory: memoryOf(recording),
    worstFrames: worstFrames(recording, frameMs),
    counters: frames[frames.length - 1].counters,
  };
}
