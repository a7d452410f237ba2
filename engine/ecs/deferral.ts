import type { ComponentBatch } from './batch.js';
import type { ComponentInit, ComponentType } from './component.js';
import type { Entity, EntityHandle } from './handle.js';

/** What a change will do. A spawn names its entity by id, and any other change is void once its handle is dead. */
export type Change<Init extends ComponentInit = ComponentInit> =
  | { readonly kind: 'spawn'; readonly entity: Entity; readonly inits: readonly Init[] }
  | {
      readonly kind: 'batch';
      readonly handles: readonly EntityHandle[];
      readonly components: readonly ComponentBatch[];
    }
  | { readonly kind: 'add' | 'set'; readonly handle: EntityHandle; readonly inits: readonly Init[] }
  | { readonly kind: 'remove'; readonly handle: EntityHandle; readonly components: readonly ComponentType[] }
  | { readonly kind: 'despawn'; readonly handle: EntityHandle };

/** Holds changes back while a system or an observer runs, and applies them in order afterwards. */
export class Deferral<Init extends ComponentInit> {
  /** The first `#length` wait. The array keeps its own length, since cutting it would free its memory each time. */
  readonly #queue: (Change<Init> | undefined)[] = [];
  #length = 0;
  readonly #apply: (change: Change<Init>) => void;
  /** The place in the queue of the change that is being applied, or -1. */
  #current = -1;
  #depth = 0;
  /** What each entity is to be given by the first `#indexed` changes. It is made only when it is asked for. */
  readonly #adds = new Map<Entity, Init[]>();
  #indexed = 0;

  constructor(apply: (change: Change<Init>) => void) {
    this.#apply = apply;
  }

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  /** The changes that are yet to show. Observers hear of a removal before it is made, and of anything else after. */
  get waiting(): readonly Change[] {
    const kind = this.#queue[this.#current]?.kind;
    const first = this.#current + (kind === 'remove' || kind === 'despawn' ? 0 : 1);
    return this.#queue.slice(first, this.#length) as Change[];
  }

  /** What the queue's calls of `add` give to an entity, whether or not they have been applied. */
  addsTo(entity: Entity): readonly Init[] | undefined {
    for (; this.#indexed < this.#length; this.#indexed++) {
      const change = this.#queue[this.#indexed];
      if (change?.kind !== 'add') continue;
      const inits = this.#adds.get(change.handle.entity) ?? [];
      inits.push(...change.inits);
      this.#adds.set(change.handle.entity, inits);
    }
    return this.#adds.get(entity);
  }

  /** Applies the change now, or at the end of the outermost `during`. */
  submit(change: Change<Init>): void {
    this.#queue[this.#length++] = change;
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
    const queue = this.#queue;
    let failure: { error: unknown } | undefined;
    this.#depth++;
    while (++this.#current < this.#length) {
      try {
        this.#apply(queue[this.#current] as Change<Init>);
      } catch (error) {
        failure ??= { error };
      }
      queue[this.#current] = undefined;
    }
    if (this.#indexed > 0) this.#adds.clear();
    this.#indexed = 0;
    this.#current = -1;
    this.#length = 0;
    this.#depth--;
    if (failure) throw failure.error;
  }
}
