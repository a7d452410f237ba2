import type { Profiler } from '../profile/profiler.js';
import { BUFFER } from './flags.js';
import type { Gpu } from './gpu.js';
import { takeBytes } from './readback.js';

/** Passes beyond this many in one frame go untimed. */
const MAX_PASSES = 256;
const PASS_BYTES = 2 * BigUint64Array.BYTES_PER_ELEMENT;
const NANOSECONDS_PER_MS = 1e6;

/**
 * As `gpu.run`, and while the profiler records, it is given the GPU's time for each pass. Passes that share a name are
 * added up.
 */
export function runTimed(gpu: Gpu, profiler: Profiler, work: () => void): Promise<void> {
  if (!(profiler.recording && gpu.device.features.has('timestamp-query'))) return gpu.run(work);
  const timer = gpu.cached(runTimed, () => ({
    busyUntilMs: 0,
    querySet: gpu.device.createQuerySet({ label: 'pass times', type: 'timestamp', count: 2 * MAX_PASSES }),
    resolved: gpu.buffer('pass times', MAX_PASSES * PASS_BYTES, BUFFER.queryResolve | BUFFER.copySource),
  }));
  const { querySet, resolved } = timer;
  const names: string[] = [];
  let readback: GPUBuffer | undefined;
  const done = gpu.run(() => {
    gpu.timing = (name) => {
      if (names.length === MAX_PASSES) return undefined;
      const end = 2 * names.push(name) - 1;
      return { querySet, beginningOfPassWriteIndex: end - 1, endOfPassWriteIndex: end };
    };
    try {
      work();
    } finally {
      gpu.timing = undefined;
    }
    if (names.length === 0) return;
    readback = gpu.buffer('pass times readback', names.length * PASS_BYTES, BUFFER.mapRead);
    gpu.encoder.resolveQuerySet(querySet, 0, 2 * names.length, resolved, 0);
    gpu.encoder.copyBufferToBuffer(resolved, 0, readback, 0, readback.size);
  });
  const { frame } = profiler;
  const submittedMs = performance.now();
  return done.then(async () => {
    if (!readback) return;
    const times = new BigUint64Array(await takeBytes(gpu, readback));
    const totals = new Map<string, number>();
    names.forEach((name, pass) => {
      const milliseconds = Math.max(0, Number(times[2 * pass + 1] - times[2 * pass])) / NANOSECONDS_PER_MS;
      totals.set(name, (totals.get(name) ?? 0) + milliseconds);
    });
    // The GPU has a clock of its own, so passes are laid end to end from when it could have begun them.
    timer.busyUntilMs = Math.max(timer.busyUntilMs, submittedMs);
    for (const [name, durationMs] of totals) {
      profiler.record('pass', name, timer.busyUntilMs, durationMs, frame);
      timer.busyUntilMs += durationMs;
    }
  });
}
