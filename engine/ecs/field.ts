import type { Vec2, Vec3, Vec4 } from '../math/types.js';
import type { Entity, EntityHandle, EntityRef } from './handle.js';

/** One column of a component. It is written as `Input`, read back as `Value` and stored in a `Column`. */
export interface Field<Value = unknown, Column = unknown, Input = Value> {
  readonly initial: Value;
  /** What the field takes, as the end of the sentence "It must be ...". */
  readonly expects: string;
  /** The names that a `choice` takes. */
  readonly choices?: readonly string[];
  accepts(value: unknown): boolean;
  /** Fixes a value at the time of the call, so that later changes to the caller's copy do not reach the world. */
  capture(value: Input, handleOf: (entity: EntityRef) => EntityHandle): Value;
  grow(column: Column | undefined, capacity: number): Column;
  read(column: Column, entity: Entity): Value;
  write(column: Column, entity: Entity, value: Value): void;
}

export interface Range {
  readonly min?: number;
  readonly max?: number;
}

type NumberColumn = Float64Array | Int32Array | Uint8Array;
type ColumnType<Column> = new (length: number) => Column;

// These names are what an editor shows for a component, in place of each field's three type arguments.
export type NumberField = Field<number, Float64Array>;
export type IntegerField = Field<number, Int32Array>;
export type BooleanField = Field<boolean, Uint8Array>;
/** Written as a tuple, or as one of gl-matrix's arrays. */
export type VectorField<Tuple> = Field<Tuple, Float64Array, Tuple | ArrayLike<number>>;
export type ObjectField<Value> = Field<Value, Value[]>;
export type EntityField = Field<EntityHandle | null, (EntityHandle | null)[], EntityRef | null>;

function growTyped<Column extends NumberColumn>(Type: ColumnType<Column>, width: number): Field<0, Column>['grow'] {
  return (column, capacity) => {
    const grown = new Type(capacity * width);
    if (column) grown.set(column);
    return grown;
  };
}

function describeRange({ min, max }: Range): string {
  if (min !== undefined && max !== undefined) return ` from ${min} to ${max}`;
  if (min !== undefined) return ` of at least ${min}`;
  return max === undefined ? '' : ` of at most ${max}`;
}

function scalar<Column extends NumberColumn>(
  Type: ColumnType<Column>,
  initial: number,
  range: Range,
): Field<number, Column> {
  const { min = -Infinity, max = Infinity } = range;
  return {
    initial,
    expects: `a number${describeRange(range)}`,
    accepts: (value) => typeof value === 'number' && value >= min && value <= max,
    capture: (value) => value,
    grow: growTyped(Type, 1),
    read: (column, entity) => column[entity],
    write: (column, entity, value) => {
      column[entity] = value;
    },
  };
}

function vector<Tuple extends readonly number[]>(initial: Tuple): VectorField<Tuple> {
  const width = initial.length;
  const toTuple = (values: ArrayLike<number>): Tuple => Array.from(values) as readonly number[] as Tuple;
  return {
    initial,
    expects: `${width} finite numbers`,
    accepts: (value) =>
      (value as ArrayLike<number> | null)?.length === width && Array.prototype.every.call(value, Number.isFinite),
    capture: toTuple,
    grow: growTyped(Float64Array, width),
    read: (column, entity) => toTuple(column.subarray(entity * width, (entity + 1) * width)),
    write: (column, entity, value) => {
      for (let i = 0; i < width; i++) column[entity * width + i] = value[i];
    },
  };
}

function object<Value>(initial: Value): ObjectField<Value> {
  return {
    initial,
    expects: 'given',
    accepts: () => true,
    capture: (value) => value,
    grow: (column = [], capacity) => {
      while (column.length < capacity) column.push(initial);
      return column;
    },
    read: (column, entity) => column[entity],
    write: (column, entity, value) => {
      column[entity] = value;
    },
  };
}

/** The kinds of field that a component's schema is made of. Each takes its default first. */
export const field = {
  /** Stored in a Float64Array. */
  number: (initial = 0, range: Range = {}): NumberField => scalar(Float64Array, initial, range),

  /** Stored in an Int32Array. */
  integer(initial = 0, range: Range = {}): IntegerField {
    const base = scalar(Int32Array, initial, range);
    return {
      ...base,
      expects: `a 32-bit whole number${describeRange(range)}`,
      accepts: (value) => base.accepts(value) && value === ((value as number) | 0),
    };
  },

  /** Stored as 0 or 1 in a Uint8Array. */
  boolean: (initial = false): BooleanField => ({
    initial,
    expects: 'true or false',
    accepts: (value) => typeof value === 'boolean',
    capture: (value) => value,
    grow: growTyped(Uint8Array, 1),
    read: (column, entity) => column[entity] !== 0,
    write: (column, entity, value) => {
      column[entity] = Number(value);
    },
  }),

  /** Stored in a Float64Array, at `2 * entity`. */
  vec2: (initial: Vec2 = [0, 0]): VectorField<Vec2> => vector(initial),
  /** Stored in a Float64Array, at `3 * entity`. */
  vec3: (initial: Vec3 = [0, 0, 0]): VectorField<Vec3> => vector(initial),
  /** Stored in a Float64Array, at `4 * entity`. */
  vec4: (initial: Vec4 = [0, 0, 0, 0]): VectorField<Vec4> => vector(initial),

  /** One of a list of names; the first is the default. */
  choice: <const Name extends string>(names: readonly [Name, ...Name[]]): ObjectField<Name> => ({
    ...object<Name>(names[0]),
    expects: `one of ${names.join(', ')}`,
    choices: names,
    accepts: (value) => names.includes(value as Name),
  }),

  /** Any value, kept by reference in a plain array. Every entity shares the default, so never change it in place. */
  object,

  /** A reference to another entity, or null. It is stored as a handle. */
  entity: (): EntityField => ({
    ...object<EntityHandle | null>(null),
    expects: 'an entity, a handle or null',
    accepts: (value) => value === null || typeof value === 'number' || (typeof value === 'object' && 'alive' in value),
    capture: (value, handleOf) => (value === null ? null : handleOf(value)),
  }),
};
