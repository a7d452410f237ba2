import { type PerformanceEntry, PerformanceObserver } from 'node:perf_hooks';
import { setImmediate } from 'node:timers/promises';
import { GCProfiler, getHeapStatistics } from 'node:v8';
import type { Collection, HeapReading, HeapWatch } from './heap.js';

function read(): HeapReading {
  const statistics = getHeapStatistics();
  return { objectBytes: statistics.used_heap_size, bufferBytes: statistics.external_memory };
}

/** The observer says when each collection ran, and the profiler what it freed. Both see them all, in the same order. */
export function watchHeap(): HeapWatch | undefined {
  const entries: PerformanceEntry[] = [];
  const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
  const profiler = new GCProfiler();
  observer.observe({ type: 'gc' });
  profiler.start();
  const beganMs = performance.now();

  async function stop(): Promise<Collection[]> {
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
  return { read, stop };
}
