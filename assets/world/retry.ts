import { ScarpError } from '../../engine/errors.js';
import { ReadError } from '../../engine/io/read-error.js';
import { PATIENT_ATTEMPTS, pause, retryAfter } from '../../engine/io/retry.js';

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

/** Waits before a failed download is tried again. Any other error, and one that will not pass, is thrown. */
export async function waitOutOutage(error: unknown): Promise<void> {
  if (!(error instanceof ReadError && error.retryable)) throw error;
  await pause(retryAfter(error, null).delayMs);
}
