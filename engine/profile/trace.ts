import type { Span } from './profiler.js';
import type { Recording } from './record.js';

const MICROSECONDS_PER_MS = 1000;
const PROCESS = 1;

/** Gives each span a track. Workers of one kind run at the same time, and a track's spans may not overlap. */
function trackNamer(): (span: Span) => string {
  const laneEnds = new Map<string, number[]>();
  return ({ kind, name, startMs, durationMs }) => {
    if (kind === 'pass') return 'GPU';
    if (kind !== 'worker') return 'main';
    const worker = name.split('.')[0];
    const ends = laneEnds.get(worker) ?? [];
    const free = ends.findIndex((end) => end <= startMs);
    const lane = free < 0 ? ends.length : free;
    ends[lane] = startMs + durationMs;
    laneEnds.set(worker, ends);
    return `${worker} worker ${lane + 1}`;
  };
}

/** The recording in Chrome's Trace Event Format, which Perfetto opens. */
export function formatTrace({ spans, firstFrame }: Recording): string {
  const tracks = ['main'];
  const trackOf = trackNamer();
  const events = spans
    .filter(({ kind }) => kind !== 'queue')
    .sort((a, b) => a.startMs - b.startMs)
    .map((span) => {
      const track = trackOf(span);
      if (!tracks.includes(track)) tracks.push(track);
      return {
        ph: 'X',
        pid: PROCESS,
        tid: tracks.indexOf(track) + 1,
        cat: span.kind,
        name: span.name,
        ts: span.startMs * MICROSECONDS_PER_MS,
        dur: span.durationMs * MICROSECONDS_PER_MS,
        args: { frame: span.frame - firstFrame },
      };
    });
  const names = tracks.map((name, i) => ({ ph: 'M', pid: PROCESS, tid: i + 1, name: 'thread_name', args: { name } }));
  return JSON.stringify({ displayTimeUnit: 'ms', traceEvents: [...names, ...events] });
}
