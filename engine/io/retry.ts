import { ScarpError } from '../errors.js';
import { ReadError } from './read-error.js';

/** The usual wait before the first retry. */
export const FIRST_RETRY_SECONDS = 0.25;
/** After this many failures in a row, nothing waits any longer, unless the host says that it is busy. */
export const PATIENT_ATTEMPTS = 4;
/** In first delays: the longest wait between two tries, and how long a busy host is waited for. By default, 8 s and 2 min. */
const LONGEST_DELAY = 32;
const BUSY_PATIENCE = 480;
const MAX_BACKOFF_MS = 30_000;
/** A host that asks for more than this is not waited for. */
const MAX_RETRY_AFTER_MS = 600_000;
/** A timer set for longer than this fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** A run of failures, and what to do about the last. */
export interface Retry {
  readonly attempts: number;
  /** How long to wait before trying again, or Infinity where that cannot help. */
  readonly delayMs: number;
  /** The sum of the delays before this one. */
  readonly waitedMs: number;
  /** Whether whoever is waiting for the result should be told that it has failed. */
  readonly exhausted: boolean;
}

/** A server may recover, however long it takes. Damage, or a worker's death, is worth only a few more tries. */
export function retryAfter(error: unknown, last: Retry | null, firstDelaySeconds = FIRST_RETRY_SECONDS): Retry {
  const attempts = (last?.attempts ?? 0) + 1;
  const waitedMs = last ? last.waitedMs + last.delayMs : 0;
  const read = error instanceof ReadError ? error : undefined;
  const passing = error instanceof ScarpError && (error.code === 'io' || error.code === 'worker-died');
  if (!(read ? read.retryable : passing && attempts < PATIENT_ATTEMPTS)) {
    return { attempts, delayMs: Infinity, waitedMs, exhausted: true };
  }
  const firstMs = 1000 * firstDelaySeconds;
  const backoffMs = Math.min(MAX_BACKOFF_MS, firstMs * Math.min(LONGEST_DELAY, 2 ** (attempts - 1)));
  const delayMs = Math.max(backoffMs, read?.retryAfterMs ?? 0);
  const patient = attempts < PATIENT_ATTEMPTS || (read?.busy === true && waitedMs < BUSY_PATIENCE * firstMs);
  return { attempts, delayMs, waitedMs, exhausted: !patient || delayMs > MAX_RETRY_AFTER_MS };
}

export function startTimer(run: () => void, milliseconds: number): ReturnType<typeof setTimeout> {
  return setTimeout(run, Math.min(MAX_TIMER_MS, milliseconds));
}

/** Resolves after a time, or as soon as the signal is aborted. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = startTimer(end, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener('abort', end);
  });
}
