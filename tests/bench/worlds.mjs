// What the benchmarks of baking and streaming share.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';

export const MEBIBYTE = 2 ** 20;
export const FRAME_SECONDS = 1 / 60;

/** Rolling country with a butte in the middle of every square of `spacing` metres, so that any part is like any other. */
export function butteCountry({ samples, rows = samples, cellSize, spacing }) {
  const heights = new Float32Array(samples * rows);
  for (let at = 0; at < heights.length; at++) {
    const x = (at % samples) * cellSize;
    const z = Math.floor(at / samples) * cellSize;
    const hills = 70 * Math.sin(x / 530) * Math.cos(z / 410) + 9 * Math.sin(x / 61 + z / 97) + Math.sin(z / 11);
    const out = Math.hypot((x % spacing) - spacing / 2, (z % spacing) - spacing / 2);
    heights[at] = 200 + hills + 2.5 * Math.max(0, Math.min(20, 60 - out));
  }
  return { width: samples, height: rows, cellSize: [cellSize, cellSize], heights };
}

/** A new folder that is removed when the process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'scarp-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs a frame and waits out its time. Returns all the milliseconds that the main thread was busy, callbacks included. */
export async function pacedFrame(step, frameMs = 1000 * FRAME_SECONDS) {
  const before = performance.eventLoopUtilization();
  const end = performance.now() + frameMs;
  step();
  await new Promise((resolve) => setTimeout(resolve, Math.max(0, end - performance.now())));
  return performance.eventLoopUtilization(before).active;
}
