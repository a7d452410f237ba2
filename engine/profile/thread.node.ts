import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { type PerformanceEntry, PerformanceObserver } from 'node:perf_hooks';
import { setImmediate } from 'node:timers/promises';
import { GCProfiler, getHeapStatistics } from 'node:v8';
import type { Collection, HeapReading, ThreadWatch } from './thread.js';

const SCHEDULER_FILE = '/proc/thread-self/schedstat';
const NANOSECONDS_PER_MS = 1e6;
const line = Buffer.alloc(96);

function readHeap(): HeapReading {
  const statistics = getHeapStatistics();
  return { objectBytes: statistics.used_heap_size, bufferBytes: statistics.external_memory };
}

/** The file is one line: the time spent running, the time spent waiting for a core, and a count of turns. */
function starvedMs(file: number): number {
  return Number(line.toString('latin1', 0, readSync(file, line, 0, line.length, 0)).split(' ')[1]) / NANOSECONDS_PER_MS;
}

/** The observer says when each collection ran, and the profiler what it freed. Both see them all, in the same order. */
export function watchThread(): ThreadWatch | undefined {
  const entries: PerformanceEntry[] = [];
  const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
  const profiler = new GCProfiler();
  observer.observe({ type: 'gc' });
  profiler.start();
  const beganMs = performance.now();
  const scheduler = existsSync(SCHEDULER_FILE) ? openSync(SCHEDULER_FILE, 'r') : undefined;

  async function stop(): Promise<Collection[]> {
    if (scheduler !== undefined) closeSync(scheduler);
    const { statistics } = profiler.stop();
    // Entries are delivered a turn of the event loop late.
    await setImmediate();
    const pauses = [...entries, ...observer.takeRecords()].filter(({ startTime }) => startTime >= beganMs);
    observer.disconnect();
    return pauses.slice(0, statistics.length).map(({ startTime, duration }, index) => {
      const { gcType, beforeGC, afterGC } = statistics[index];
      const freedBytes = beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
      return { name: gcType, startMs: startTime, durationMs: duration, freedBytes };
    });
  }
  return { readHeap, starvedMs: () => (scheduler === undefined ? 0 : starvedMs(scheduler)), stop };
}
