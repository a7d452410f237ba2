/** Notices that a game has changed some columns, by comparing them with a copy. Show it the same ones in each round. */
export class Watch {
  readonly #numbers: number[] = [];
  readonly #objects: unknown[] = [];
  #nextNumber = 0;
  #nextObject = 0;
  #differs = false;

  numbers(column: ArrayLike<number>, index = 0, width = 1): this {
    for (let at = index * width; at < (index + 1) * width; at++) {
      if (this.#numbers[this.#nextNumber] !== column[at]) this.#differs = true;
      this.#numbers[this.#nextNumber++] = column[at];
    }
    return this;
  }

  object(value: unknown): this {
    if (this.#objects[this.#nextObject] !== value) this.#differs = true;
    this.#objects[this.#nextObject++] = value;
    return this;
  }

  /** Ends the round, and says whether it differed from the one before. The first round does. */
  changed(): boolean {
    const differs = this.#differs;
    this.#differs = false;
    this.#nextNumber = 0;
    this.#nextObject = 0;
    return differs;
  }
}
