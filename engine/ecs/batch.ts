// One component's values for many entities, field by field, so that none needs an object of its own.
import type { ComponentType } from './component.js';
import type { Field } from './field.js';
import type { Entity } from './handle.js';
import type { Storage } from './storage.js';

/** A field's value in each row. Those of a vector may be packed: `size` numbers for each row. @experimental */
export type BatchColumn = unknown[] | Float64Array;

/** One component of the entities that are spawned together. @experimental */
export interface ComponentBatch {
  readonly component: ComponentType;
  /** For each row, its entity's place among those. */
  readonly places: ArrayLike<number>;
  /** As the columns are to hold them: they are neither checked nor captured. A field that is left out keeps its default. */
  readonly values: ReadonlyMap<string, BatchColumn>;
}

/** How many numbers of a field a packed column holds for each row. It is 0 if the field cannot be packed. */
function packedSize(field: Field, column: unknown): number {
  return column instanceof Float64Array ? (field.size ?? 0) : 0;
}

export function readBatch(storage: Storage, entities: readonly Entity[]): Map<string, BatchColumn> {
  for (const entity of entities) if (storage.members.has(entity)) storage.reading.notify(entity);
  const values = new Map<string, BatchColumn>();
  for (const { name, field, column } of storage.slots) {
    const size = packedSize(field, column);
    if (size > 0) values.set(name, gather(column as Float64Array, size, entities));
    else
      values.set(
        name,
        entities.map((entity) => field.read(column, entity)),
      );
  }
  return values;
}

/** Gives new entities a component, and tells no observer. */
export function attachBatch(storage: Storage, entities: readonly Entity[], values: ComponentBatch['values']): void {
  for (const entity of entities) storage.attach(entity);
  for (const { name, field, column } of storage.slots) {
    const given = values.get(name);
    if (given instanceof Float64Array) scatter(given, packedSize(field, column), entities, column as Float64Array);
    else if (given) for (let row = 0; row < entities.length; row++) field.write(column, entities[row], given[row]);
  }
}

/** One observer's failure does not cost the other entities: the first error is thrown once all have been announced. */
export function announceBatches(gains: readonly { storage: Storage; entities: readonly Entity[] }[]): void {
  const errors: unknown[] = [];
  for (const { storage, entities } of gains) {
    for (const entity of entities) {
      try {
        storage.added.notify(entity);
      } catch (error) {
        errors.push(error);
      }
    }
  }
  if (errors.length > 0) throw errors[0];
}

function gather(column: Float64Array, size: number, entities: readonly Entity[]): Float64Array {
  const packed = new Float64Array(size * entities.length);
  for (let row = 0; row < entities.length; row++) {
    for (let part = 0; part < size; part++) packed[size * row + part] = column[size * entities[row] + part];
  }
  return packed;
}

function scatter(packed: Float64Array, size: number, entities: readonly Entity[], column: Float64Array): void {
  for (let row = 0; row < entities.length; row++) {
    for (let part = 0; part < size; part++) column[size * entities[row] + part] = packed[size * row + part];
  }
}
