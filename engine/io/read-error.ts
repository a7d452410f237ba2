import { ScarpError } from '../errors.js';

/** What is known of a failed read's prospects. */
export interface ReadFailure {
  /** Whether asking again might help. */
  readonly retryable?: boolean;
  /** The host says that it is overloaded or restarting, so it is worth waiting for. */
  readonly busy?: boolean;
  /** How long the host asked to be left alone. */
  readonly retryAfterMs?: number;
}

/** A read that failed. */
export class ReadError extends ScarpError {
  readonly retryable: boolean;
  readonly busy: boolean;
  readonly retryAfterMs: number;

  constructor(location: string | URL, cause: string, failure: ReadFailure = {}) {
    super(failure.retryable ? 'io' : 'bad-input', `${location}: ${cause}`);
    this.retryable = failure.retryable ?? false;
    this.busy = failure.busy ?? false;
    this.retryAfterMs = failure.retryAfterMs ?? 0;
  }
}

/** A read that its caller stopped is no failure of the file, and must not be tried again. */
export function throwIfCancelled(location: string | URL, signal?: AbortSignal): void {
  if (signal?.aborted)
    throw new ScarpError('cancelled', `${location}: the read was cancelled.`, { cause: signal.reason });
}
