/** Background work whose results are applied, and whose failures are thrown, inside a frame. */
export class Tasks {
  #running = 0;
  readonly #finished: (() => void)[] = [];

  get busy(): boolean {
    return this.#running > 0;
  }

  /** `apply` runs in a later call of `finish`, if there ever is one. So does `always`, first, whatever the outcome. */
  start<Result>(work: Promise<Result>, apply: (result: Result) => void, always?: () => void): void {
    this.#running++;
    const queue = (conclude: () => void): void => {
      this.#finished.push(() => {
        this.#running--;
        always?.();
        conclude();
      });
    };
    work.then(
      (result) => queue(() => apply(result)),
      (error) =>
        queue(() => {
          throw error;
        }),
    );
  }

  finish(): void {
    while (this.#finished.length > 0) this.#finished.shift()?.();
  }
}
