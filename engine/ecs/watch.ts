import { withRoom } from '../arrays.js';
import type { Entity } from './handle.js';

const LISTED = 1;
const GAINED = 2;
const LOST = 4;
const CHANGED = 8;

/**
 * Lists the entities that gained a component, lost it or had it set, each once, in no order. It compares no values and
 * sees no write through the store: `trackChanges` does both, on top of one of these. `gained` and `lost` are for a watch of one component.
 */
export class Watch {
  /** The first `count` are listed. */
  entities = new Uint32Array(0);
  count = 0;
  readonly close: () => void;
  #marks = new Uint8Array(0);

  constructor(close: () => void) {
    this.close = close;
  }

  /** Whether a listed entity has the component now, and got it since the last `clear`. */
  gained(entity: Entity): boolean {
    return (this.#marks[entity] & GAINED) !== 0;
  }

  /** Whether a listed entity had the component at the last `clear`, and has lost it since, if only for a time. */
  lost(entity: Entity): boolean {
    return (this.#marks[entity] & LOST) !== 0;
  }

  /** Lists an entity, as setting it would. */
  touch(entity: Entity): void {
    if (entity >= this.#marks.length) this.#marks = withRoom(this.#marks, entity + 1);
    if (this.#marks[entity] !== 0) return;
    this.#marks[entity] = LISTED;
    if (this.count === this.entities.length) this.entities = withRoom(this.entities, this.count + 1);
    this.entities[this.count++] = entity;
  }

  /** @internal */
  markChanged(entity: Entity): void {
    this.touch(entity);
    this.#marks[entity] |= CHANGED;
  }

  /** @internal */
  changed(entity: Entity): boolean {
    return (this.#marks[entity] & CHANGED) !== 0;
  }

  /** @internal */
  toggle(entity: Entity, present: boolean): void {
    this.touch(entity);
    this.#marks[entity] ^= present || this.gained(entity) ? GAINED : LOST;
  }

  clear(): void {
    for (let i = 0; i < this.count; i++) this.#marks[this.entities[i]] = 0;
    this.count = 0;
  }
}
