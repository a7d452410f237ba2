import { ScarpError } from '../../../engine/errors.js';

/** Turns `NavAgent.kind` into an index. An agent of an unknown kind walks as the default does, and the game is told once. */
export class KindNames {
  readonly #names: readonly string[];
  readonly #unknown = new Set<string>();
  readonly #faults: string[] = [];

  constructor(names: readonly string[]) {
    this.#names = names;
  }

  indexOf(name: string, entity: number): number {
    const index = this.#names.indexOf(name);
    if (index < 0 && !this.#unknown.has(name)) {
      this.#unknown.add(name);
      const known =
        this.#names.length > 1
          ? `The kinds are ${this.#names.slice(1).join(', ')}.`
          : 'Add it to navigation({ kinds }).';
      this.#faults.push(`The NavAgent of entity ${entity} is of the unknown kind "${name}". ${known}`);
    }
    return Math.max(0, index);
  }

  /** For when no request is half made. */
  report(): void {
    const fault = this.#faults.shift();
    if (fault) throw new ScarpError('bad-usage', fault);
  }
}
