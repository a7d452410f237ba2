import type { MemoryReport } from './memory.js';
import type { ProfileReport } from './report.js';
import type { Timing } from './statistics.js';

/** One table of a report, as plain text in cells. The first column holds names, and the others hold figures. */
export interface Section {
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

const TIMING_HEADER = ['mean ms', 'median', 'p99', 'worst'];

const milliseconds = (value: number): string => value.toFixed(3);
export const mebibytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(1);
const count = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 2 });

function timingRow({ name, meanMs, medianMs, p99Ms, worstMs }: Timing): string[] {
  return [name, ...[meanMs, medianMs, p99Ms, worstMs].map(milliseconds)];
}

function memoryRows({ heapBytes, gpuBytes }: MemoryReport): string[][] {
  return Object.entries({ heap: heapBytes, GPU: gpuBytes }).flatMap(([name, levels]) =>
    levels ? [[name, ...[levels.first, levels.last, levels.peak].map(mebibytes)]] : [],
  );
}

export function headline({ frames, warmUpFrames, loadingMs, adapter }: ProfileReport): string {
  const where = adapter ? `on ${adapter.name}${adapter.software ? ' (a software adapter)' : ''}` : 'with no GPU';
  const loading = loadingMs > 0 ? `${(loadingMs / 1000).toFixed(1)} s of loading and ` : '';
  return `${frames} frames after ${loading}${warmUpFrames} frames of warm-up, ${where}`;
}

/** The tables that have something in them. */
export function sectionsOf(report: ProfileReport): Section[] {
  const { gc } = report.memory;
  const sections: Section[] = [
    { header: ['Frame', ...TIMING_HEADER], rows: [report.mainThread, report.wall].map(timingRow) },
    {
      header: ['System', ...TIMING_HEADER, 'share', 'KiB a frame', 'warm-up ms', 'loading ms'],
      rows: report.systems.map((one) => [
        ...timingRow(one),
        `${(100 * one.share).toFixed(1)}%`,
        one.allocatedBytes === null ? '-' : (one.allocatedBytes / 1024).toFixed(1),
        one.warmUpMs.toFixed(1),
        one.loadingMs.toFixed(1),
      ]),
    },
    { header: ['Span', ...TIMING_HEADER], rows: report.spans.map(timingRow) },
    { header: ['GPU pass', ...TIMING_HEADER], rows: report.passes.map(timingRow) },
    {
      header: ['Worker call', 'calls', 'total ms', 'mean', 'mean wait', 'p99 wait'],
      rows: report.workers.map((one) => [
        one.name,
        count(one.calls),
        ...[one.totalMs, one.meanMs, one.meanQueueMs, one.p99QueueMs].map(milliseconds),
      ]),
    },
    {
      header: ['Garbage collection', 'count', 'total ms', 'worst'],
      rows: gc ? [['pauses', count(gc.count), milliseconds(gc.totalMs), milliseconds(gc.worstMs)]] : [],
    },
    { header: ['Memory', 'first MiB', 'last', 'peak'], rows: memoryRows(report.memory) },
    {
      header: ['Worst frames, by cause', 'frame', 'frame ms', 'cause ms'],
      rows: report.worstFrames.map((one) => [
        one.cause,
        String(one.frame),
        milliseconds(one.ms),
        milliseconds(one.causeMs),
      ]),
    },
    {
      header: ['Counter', 'value'],
      rows: Object.entries(report.counters).map(([name, value]) => [name, count(value)]),
    },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}
