// How the values of a field lie in memory, whatever they mean.
import type { Entity } from './handle.js';

type NumberColumn = Float64Array | Int32Array | Uint8Array;
type ColumnType<Column> = new (length: number) => Column;

interface Storage<Value, Column, Input = Value> {
  readonly initial: Value;
  capture(value: Input): Value;
  grow(column: Column | undefined, capacity: number): Column;
  read(column: Column, entity: Entity): Value;
  write(column: Column, entity: Entity, value: Value): void;
}

function growTyped<Column extends NumberColumn>(Type: ColumnType<Column>, width: number): Storage<0, Column>['grow'] {
  return (column, capacity) => {
    const grown = new Type(capacity * width);
    if (column) grown.set(column);
    return grown;
  };
}

export function scalarColumn<Column extends NumberColumn>(
  Type: ColumnType<Column>,
  initial: number,
): Storage<number, Column> {
  return {
    initial,
    capture: (value) => value,
    grow: growTyped(Type, 1),
    read: (column, entity) => column[entity],
    write: (column, entity, value) => {
      column[entity] = value;
    },
  };
}

export function vectorColumn<Tuple extends readonly number[]>(
  initial: Tuple,
): Storage<Tuple, Float64Array, ArrayLike<number>> {
  const width = initial.length;
  const toTuple = (values: ArrayLike<number>, at: number): Tuple => {
    const tuple = initial.slice();
    for (let i = 0; i < width; i++) tuple[i] = values[at + i];
    return tuple as readonly number[] as Tuple;
  };
  return {
    initial,
    capture: (value) => toTuple(value, 0),
    grow: growTyped(Float64Array, width),
    read: (column, entity) => toTuple(column, entity * width),
    write: (column, entity, value) => {
      for (let i = 0; i < width; i++) column[entity * width + i] = value[i];
    },
  };
}

/**
 * A longer list has holes for the entities that never had the component. One that leaps there is written at its far end,
 * which has JavaScript engines keep it sparse until it fills up: to lengthen it would touch megabytes.
 */
const FILLED_CAPACITY = 2 ** 17;

export function objectColumn<Value>(initial: Value): Storage<Value, Value[]> {
  return {
    initial,
    capture: (value) => value,
    grow: (column = [], capacity) => {
      const first = column.length;
      if (capacity > FILLED_CAPACITY && capacity > 8 * first) column[capacity - 1] = initial;
      else column.length = capacity;
      return capacity > FILLED_CAPACITY ? column : column.fill(initial, first);
    },
    read: (column, entity) => column[entity],
    write: (column, entity, value) => {
      column[entity] = value;
    },
  };
}
