import type { ComponentType } from './component.js';
import type { Field } from './field.js';
import type { Entity } from './handle.js';

const FIRST_CAPACITY = 16;

/** One field of a table, with its column. */
export interface TableSlot {
  readonly name: string;
  readonly field: Field;
  column: unknown;
}

/** The columns of one component. */
export class Table {
  readonly component: ComponentType;
  readonly columns: Record<string, unknown>;
  readonly slots: readonly TableSlot[];
  #capacity = 0;

  constructor(component: ComponentType) {
    this.component = component;
    this.slots = Object.entries(component.schema).map(([name, field]) => ({ name, field, column: undefined }));
    // Each column is an own property from the start, or a field named `constructor` would find that of Object.
    this.columns = Object.fromEntries(this.slots.map(({ name }) => [name, undefined]));
    this.#grow(FIRST_CAPACITY);
  }

  /** Gives the entity the defaults. */
  reset(entity: Entity): void {
    // To the next power of two, so that a first entity with a high id does not have the next one double it.
    if (entity >= this.#capacity) this.#grow(2 ** (32 - Math.clz32(entity)));
    for (const { field, column } of this.slots) field.write(column, entity, field.initial);
  }

  /** Lets go of whatever objects the entity held. */
  release(entity: Entity): void {
    for (const { field, column } of this.slots) {
      if (!ArrayBuffer.isView(column)) field.write(column, entity, field.initial);
    }
  }

  read(entity: Entity): Record<string, unknown> {
    const values: Record<string, unknown> = {};
    for (const { name, field, column } of this.slots) values[name] = field.read(column, entity);
    return values;
  }

  #grow(capacity: number): void {
    for (const slot of this.slots) {
      slot.column = slot.field.grow(slot.column, capacity);
      this.columns[slot.name] = slot.column;
    }
    this.#capacity = capacity;
  }
}
