import { withRoom } from '../arrays.js';
import { refusal } from '../check/check.js';
import { unknownKey } from '../check/spelling.js';
import { ScarpError } from '../errors.js';
import type { ComponentInit, ComponentType } from './component.js';
import type { Entity, EntityHandle, EntityRef } from './handle.js';
import { Listeners } from './listeners.js';
import { Membership } from './membership.js';
import { Table, type TableSlot } from './table.js';
import type { Watch } from './watch.js';

/** All that one world keeps for one component: its columns, who has it, and who wants to know. */
export class Storage extends Table {
  readonly members = new Membership();
  readonly added = new Listeners<Entity>();
  readonly removed = new Listeners<Entity>();
  readonly reading = new Listeners<Entity>();
  readonly watches: Watch[] = [];
  /** Those whose components require this one. */
  readonly dependents: Storage[] = [];
  /** Whether `world.store` has ever given out the columns. A program may keep them, and write at any time. */
  handedOut = false;
  /** By entity: 1 once `world.get` has given out its values. */
  copied = new Uint8Array(0);

  attach(entity: Entity): void {
    this.reset(entity);
    this.copied = withRoom(this.copied, entity + 1);
    this.copied[entity] = 0;
    this.#toggle(entity, true);
  }

  detach(entity: Entity): void {
    this.release(entity);
    this.#toggle(entity, false);
  }

  touch(entity: Entity): void {
    for (const watch of this.watches) watch.touch(entity);
  }

  #toggle(entity: Entity, present: boolean): void {
    this.members.toggle(entity);
    for (const watch of this.watches) watch.toggle(entity, present);
  }
}

/** Values that have been checked, and fixed as they were at the call, ready to be written. */
export class Captured implements ComponentInit {
  readonly storage: Storage;
  /** Whether the entity lacked the component until this was applied. */
  gained = false;
  /** By slot. */
  readonly #values: unknown[];

  constructor(storage: Storage, { values, unchecked }: ComponentInit, handleOf: (entity: EntityRef) => EntityHandle) {
    const { slots, component } = storage;
    this.storage = storage;
    this.#values = slots.map(absent);
    if (values === null) throw new ScarpError('bad-usage', `${component.name}() takes an object of values, not null.`);
    for (const name in values) {
      const value = values[name];
      const isChecked = !unchecked?.includes(name);
      if (value === undefined && isChecked) continue;
      const index = indexOf(slots, name);
      if (index < 0) throw new ScarpError('bad-usage', unknownKey(component.name, name, Object.keys(component.schema)));
      const { field } = slots[index];
      if (isChecked && !field.accepts(value)) {
        throw new ScarpError('bad-usage', refusal(`${component.name}.${name}`, value, field));
      }
      this.#values[index] = isChecked ? field.capture(value, handleOf) : value;
    }
  }

  get component(): ComponentType {
    return this.storage.component;
  }

  get values(): Record<string, unknown> {
    const entries = this.storage.slots.map(({ name }, index) => [name, this.#values[index]]);
    return Object.fromEntries(entries.filter(([, value]) => value !== ABSENT));
  }

  /** Takes over the values that a later call gave. */
  amend(later: Captured): void {
    for (const [index, value] of later.#values.entries()) if (value !== ABSENT) this.#values[index] = value;
  }

  write(entity: Entity): void {
    const { slots } = this.storage;
    for (let index = 0; index < slots.length; index++) {
      const value = this.#values[index];
      if (value !== ABSENT) slots[index].field.write(slots[index].column, entity, value);
    }
    this.storage.touch(entity);
  }
}

const ABSENT = {};
const absent = (): unknown => ABSENT;

/** Components have few fields, so a search is quicker than a lookup by name. */
function indexOf(slots: readonly TableSlot[], name: string): number {
  for (let index = 0; index < slots.length; index++) if (slots[index].name === name) return index;
  return -1;
}
