import type { ComponentType } from './component.js';
import type { Field } from './field.js';
import type { Entity } from './handle.js';
import { Listeners } from './listeners.js';

const FIRST_CAPACITY = 16;

/** One world's storage for one component. */
export class Table {
  /** What bitecs knows the component by. It inspects its components, so it is never given the columns. */
  readonly token = {};
  readonly component: ComponentType;
  readonly columns: Record<string, unknown>;
  readonly added = new Listeners<Entity>();
  readonly removed = new Listeners<Entity>();
  /** Rises whenever an entity gains or loses the component. */
  version = 0;
  readonly #fields: [name: string, field: Field][];
  #capacity = 0;

  constructor(component: ComponentType) {
    this.component = component;
    this.#fields = Object.entries(component.schema);
    // Each column is an own property from the start, or a field named `constructor` would find that of Object.
    this.columns = Object.fromEntries(this.#fields.map(([name]) => [name, undefined]));
    this.#grow(FIRST_CAPACITY);
  }

  /** Gives the entity the defaults. This also lets go of whatever objects it held. */
  reset(entity: Entity): void {
    if (entity >= this.#capacity) this.#grow(Math.max(2 * this.#capacity, entity + 1));
    for (const [name, field] of this.#fields) field.write(this.columns[name], entity, field.initial);
  }

  write(entity: Entity, values: Readonly<Record<string, unknown>>): void {
    for (const name in values) this.component.schema[name].write(this.columns[name], entity, values[name]);
  }

  read(entity: Entity): Record<string, unknown> {
    const values: Record<string, unknown> = {};
    for (const [name, field] of this.#fields) values[name] = field.read(this.columns[name], entity);
    return values;
  }

  #grow(capacity: number): void {
    for (const [name, field] of this.#fields) this.columns[name] = field.grow(this.columns[name], capacity);
    this.#capacity = capacity;
  }
}
