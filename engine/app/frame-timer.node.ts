import { setTimeout } from 'node:timers/promises';

const FRAME_MS = 1000 / 60;

/** With no display to follow, frames fall on a 60 Hz grid. Resolves with the time in milliseconds. */
export async function nextFrame(): Promise<number> {
  await setTimeout(Math.ceil(FRAME_MS - (performance.now() % FRAME_MS)));
  return performance.now();
}
