import type { Span } from './profiler.js';
import type { Recording } from './record.js';
import { GARBAGE_COLLECTION } from './worst-frames.js';

const MICROSECONDS_PER_MS = 1000;
const PROCESS = 1;
const MAIN_TRACK = 'main';

interface Slice extends Pick<Span, 'name' | 'startMs' | 'durationMs'> {
  readonly kind: Span['kind'] | 'frame' | 'gc';
  readonly args: Readonly<Record<string, number | string>>;
}

/** Gives each slice a track. Workers of one kind run at the same time, and a track's slices may not overlap. */
function trackNamer(): (slice: Slice) => string {
  const laneEnds = new Map<string, number[]>();
  return ({ kind, name, startMs, durationMs }) => {
    if (kind === 'pass') return 'GPU';
    if (kind === 'frame') return 'frames';
    if (kind !== 'worker') return MAIN_TRACK;
    const worker = name.split('.')[0];
    const ends = laneEnds.get(worker) ?? [];
    const free = ends.findIndex((end) => end <= startMs);
    const lane = free < 0 ? ends.length : free;
    ends[lane] = startMs + durationMs;
    laneEnds.set(worker, ends);
    return `${worker} worker ${lane + 1}`;
  };
}

function slicesOf({ spans, frames, thread, firstFrame }: Recording): Slice[] {
  const slices: Slice[] = spans
    .filter(({ kind }) => kind !== 'queue')
    .map((span) => ({ ...span, args: { frame: span.frame - firstFrame } }));
  frames.forEach(({ startMs, wallMs }, frame) => {
    slices.push({ kind: 'frame', name: 'frame', startMs, durationMs: wallMs, args: { frame } });
  });
  for (const { name, freedBytes, ...pause } of thread?.collections ?? []) {
    slices.push({ ...pause, kind: 'gc', name: GARBAGE_COLLECTION, args: { type: name, freedBytes } });
  }
  return slices.sort((a, b) => a.startMs - b.startMs || b.durationMs - a.durationMs);
}

function counterEvents({ frames }: Recording): object[] {
  return frames.flatMap(({ startMs, wallMs, heapBytes, counters }) => {
    const ts = (startMs + wallMs) * MICROSECONDS_PER_MS;
    return Object.entries({ heapBytes, ...counters })
      .filter(([, value]) => Number.isFinite(value))
      .map(([name, value]) => ({ ph: 'C', pid: PROCESS, name, ts, args: { value } }));
  });
}

/** The recording in Chrome's Trace Event Format, which Perfetto opens. */
export function formatTrace(recording: Recording): string {
  const tracks = [MAIN_TRACK];
  const trackOf = trackNamer();
  const events = slicesOf(recording).map((slice) => {
    const track = trackOf(slice);
    if (!tracks.includes(track)) tracks.push(track);
    return {
      ph: 'X',
      pid: PROCESS,
      tid: tracks.indexOf(track) + 1,
      cat: slice.kind,
      name: slice.name,
      ts: slice.startMs * MICROSECONDS_PER_MS,
      dur: slice.durationMs * MICROSECONDS_PER_MS,
      args: slice.args,
    };
  });
  const names = tracks.map((name, i) => ({ ph: 'M', pid: PROCESS, tid: i + 1, name: 'thread_name', args: { name } }));
  return JSON.stringify({ displayTimeUnit: 'ms', traceEvents: [...names, ...events, ...counterEvents(recording)] });
}
