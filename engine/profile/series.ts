import type { SystemCall } from './calls.js';
import type { Span, SpanKind } from './profiler.js';
import type { Recording } from './record.js';

/** For each name, a figure for each measured frame. */
export type Series = ReadonlyMap<string, Float64Array>;

export function groupByName<Item extends { readonly name: string }>(items: readonly Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    if (!groups.has(item.name)) groups.set(item.name, []);
    groups.get(item.name)?.push(item);
  }
  return groups;
}

function tally({ frames, firstFrame }: Recording, amounts: readonly (readonly [Span, number])[]): Series {
  const series = new Map<string, Float64Array>();
  for (const [{ name, frame }, amount] of amounts) {
    if (frame < firstFrame) continue;
    const figures = series.get(name) ?? new Float64Array(frames.length);
    figures[frame - firstFrame] += amount;
    series.set(name, figures);
  }
  return series;
}

/** The milliseconds of one kind of span. */
export function timeSeries(recording: Recording, kind: SpanKind): Series {
  const spans = recording.spans.filter((span) => span.kind === kind);
  return tally(
    recording,
    spans.map((span) => [span, span.durationMs]),
  );
}

/** One figure of each system's calls. It is empty in a browser. */
export function callSeries(recording: Recording, figure: Exclude<keyof SystemCall, 'span'>): Series {
  return tally(recording, recording.thread?.calls.map((call) => [call.span, call[figure]]) ?? []);
}

/** All the names of a series together. */
export function totalByFrame({ frames }: Recording, series: Iterable<Float64Array>): Float64Array {
  const totals = new Float64Array(frames.length);
  for (const figures of series) {
    for (let frame = 0; frame < totals.length; frame++) totals[frame] += figures[frame];
  }
  return totals;
}
