import { ScarpError } from '../../engine/errors.js';
import { PATIENT_ATTEMPTS } from '../../engine/io/retry.js';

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
