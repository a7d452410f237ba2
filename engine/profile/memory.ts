import type { Recording } from './record.js';
import { sum } from './statistics.js';

/** A level over the measured frames, in bytes. */
export interface ByteLevels {
  readonly first: number;
  readonly last: number;
  readonly peak: number;
}

/** The main thread's pauses for garbage collection, in systems and between frames. */
export interface Pauses {
  readonly count: number;
  readonly totalMs: number;
  readonly worstMs: number;
}

/** A browser tells nothing of its heap, so there `gc` and `heapBytes` are null. So is `gpuBytes` with no renderer. */
export interface MemoryReport {
  readonly gc: Pauses | null;
  /** The main thread's objects and typed arrays, garbage included. */
  readonly heapBytes: ByteLevels | null;
  readonly gpuBytes: ByteLevels | null;
}

function greatest(values: readonly number[]): number {
  return values.reduce((a, b) => Math.max(a, b), 0);
}

/** The heap's and the GPU's bytes in each frame. One that was not measured is empty. */
export function byteSeries({ frames }: Recording): Record<'heap' | 'gpu', number[]> {
  return {
    heap: frames.flatMap(({ heapBytes }) => heapBytes ?? []),
    gpu: frames.flatMap(({ counters }) => counters.gpuBytes ?? []),
  };
}

function levelsOf(bytes: readonly number[]): ByteLevels | null {
  return bytes.length > 0 ? { first: bytes[0], last: bytes[bytes.length - 1], peak: greatest(bytes) } : null;
}

export function memoryOf(recording: Recording): MemoryReport {
  const pauses = recording.thread?.collections.map(({ durationMs }) => durationMs);
  const { heap, gpu } = byteSeries(recording);
  return {
    gc: pauses ? { count: pauses.length, totalMs: sum(pauses), worstMs: greatest(pauses) } : null,
    heapBytes: levelsOf(heap),
    gpuBytes: levelsOf(gpu),
  };
}
