import { ScarpError } from '../../engine/errors.js';
import { ReadError } from '../../engine/io/fetch-bytes.js';

/** After this many failures in a row, nothing waits any longer. */
export const PATIENT_ATTEMPTS = 4;
const MAX_DELAY_MS = 30_000;

/**
 * How long to wait before trying again, or Infinity where that cannot help. A server may recover, however long it
 * takes. Damage, or a worker's death, is worth only a few more tries.
 */
export function retryDelayMs(error: unknown, attempts: number, firstDelaySeconds: number): number {
  const passing = error instanceof ScarpError && (error.code === 'io' || error.code === 'worker-died');
  const worthwhile = error instanceof ReadError ? error.retryable : passing && attempts < PATIENT_ATTEMPTS;
  return worthwhile ? Math.min(MAX_DELAY_MS, 1000 * firstDelaySeconds * 2 ** (attempts - 1)) : Infinity;
}

/** Makes a call again, a few times, if its worker dies under it. */
export async function despiteDeaths<Result>(call: () => Promise<Result>): Promise<Result> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof ScarpError && error.code === 'worker-died' && attempts < PATIENT_ATTEMPTS)) throw error;
    }
  }
}
