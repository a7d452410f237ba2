/** Holds changes back while a system or an observer runs, and applies them in order afterwards. */
export class Deferral {
  readonly #queue: (() => void)[] = [];
  #depth = 0;

  get isEmpty(): boolean {
    return this.#queue.length === 0;
  }

  /** Applies the change now, or at the end of the outermost `during`. */
  submit(change: () => void): void {
    this.#queue.push(change);
    if (this.#depth === 0) this.#drain();
  }

  during(work: () => void): void {
    this.#depth++;
    try {
      work();
    } finally {
      if (--this.#depth === 0 && !this.isEmpty) this.#drain();
    }
  }

  /** One failed change does not cost the others: the first error is thrown once all have run. */
  #drain(): void {
    const errors: unknown[] = [];
    this.#depth++;
    for (const change of this.#queue) {
      try {
        change();
      } catch (error) {
        errors.push(error);
      }
    }
    this.#queue.length = 0;
    this.#depth--;
    if (errors.length > 0) throw errors[0];
  }
}
