import { ScarpError } from '../../engine/errors.js';

/** Work that several callers wait for. Each may cancel its own wait, and the work stops once they all have. */
export class Joinable<Result> {
  readonly #stop = new AbortController();
  readonly result: Promise<Result>;
  #waiting = 0;

  constructor(work: (signal: AbortSignal) => Promise<Result>) {
    this.result = work(this.#stop.signal);
  }

  /** If so, it is of no use to a later caller. */
  get isAbandoned(): boolean {
    return this.#stop.signal.aborted;
  }

  /** `name` is for the error of a cancelled wait. */
  join(name: string | URL, given?: AbortSignal): Promise<Result> {
    // One of its own, since Node warns of a signal with over ten listeners.
    const signal = given && AbortSignal.any([given]);
    this.#waiting++;
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        reject(new ScarpError('cancelled', `${name}: the load was cancelled.`));
        if (--this.#waiting === 0) this.#stop.abort();
      };
      if (signal?.aborted) leave();
      else signal?.addEventListener('abort', leave, { once: true });
      this.result.then(resolve, reject).finally(() => signal?.removeEventListener('abort', leave));
    });
  }
}
