import type * as Rapier from '@dimforge/rapier3d-compat';

const SPARE_BYTES = 2 ** 24;
/** About what a body's contacts with the ground come to take. */
const BYTES_PER_BODY = 2 ** 15;
const MOST_BYTES = 2 ** 28;

/**
 * Rapier's memory grows 64 kB at a time, and V8 counts the whole of it as newly allocated each time. Past 64 MB, each
 * growth sets off a full collection. So it is made to grow in a few large steps, whose pages cost nothing until they are used.
 */
export function keepMemorySpare(rapier: typeof Rapier, newBodies = 0): void {
  rapier.reserveMemory(Math.min(SPARE_BYTES + BYTES_PER_BODY * newBodies, MOST_BYTES));
}
