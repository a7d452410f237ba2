import type { ComponentInit, ComponentType } from './component.js';
import type { Entity, EntityHandle } from './handle.js';

/** What a change will do. A spawn names its entity by id, and any other change is void once its handle is dead. */
export type Change =
  | { readonly kind: 'spawn'; readonly entity: Entity; readonly inits: readonly ComponentInit[] }
  | { readonly kind: 'add' | 'set'; readonly handle: EntityHandle; readonly inits: readonly ComponentInit[] }
  | { readonly kind: 'remove'; readonly handle: EntityHandle; readonly components: readonly ComponentType[] }
  | { readonly kind: 'despawn'; readonly handle: EntityHandle };

/** Holds changes back while a system or an observer runs, and applies them in order afterwards. */
export class Deferral {
  readonly #queue: Change[] = [];
  readonly #apply: (change: Change) => void;
  /** The place in the queue of the change that is being applied, or -1. */
  #current = -1;
  #depth = 0;

  constructor(apply: (change: Change) => void) {
    this.#apply = apply;
  }

  get isEmpty(): boolean {
    return this.#queue.length === 0;
  }

  /** The changes that are yet to show. Observers hear of a removal before it is made, and of anything else after. */
  get waiting(): readonly Change[] {
    const kind = this.#queue[this.#current]?.kind;
    return this.#queue.slice(this.#current + (kind === 'remove' || kind === 'despawn' ? 0 : 1));
  }

  /** Applies the change now, or at the end of the outermost `during`. */
  submit(change: Change): void {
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
    while (++this.#current < this.#queue.length) {
      try {
        this.#apply(this.#queue[this.#current]);
      } catch (error) {
        errors.push(error);
      }
    }
    this.#current = -1;
    this.#queue.length = 0;
    this.#depth--;
    if (errors.length > 0) throw errors[0];
  }
}
