import { startTimer } from './retry.js';

/** This thread's downloads, oldest first. */
const running = new Set<IdleTimeout>();

/** Ends a download once nothing has arrived for some time, however long the whole takes. */
export class IdleTimeout {
  readonly #milliseconds: number;
  readonly #expire: () => void;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #answered = false;

  constructor(seconds: number, expire: () => void) {
    this.#milliseconds = 1000 * seconds;
    this.#expire = expire;
    this.#restart();
    running.add(this);
  }

  /** A browser queues requests behind six open ones, so later requests that are still unanswered get more time too. */
  received(): void {
    this.#answered = true;
    let later = false;
    for (const other of running) {
      if (other === this || (later && !other.#answered)) other.#restart();
      later ||= other === this;
    }
  }

  stop(): void {
    clearTimeout(this.#timer);
    running.delete(this);
  }

  #restart(): void {
    clearTimeout(this.#timer);
    this.#timer = startTimer(this.#expire, this.#milliseconds);
  }
}
