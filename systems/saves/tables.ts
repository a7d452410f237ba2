// A save's entities by component, as it stores them and a world spawns them, and by entity, as `migrate` edits them.
import type { BatchColumn } from '../../engine/ecs/batch.js';
import { decodeColumn } from './columns.js';
import { badSave, type SavedTable } from './envelope.js';
import type { SaveContents } from './options.js';

/** One component's values, with a row for each entity that has it. */
export interface Table {
  readonly places: readonly number[];
  /** A row that lacks a field holds `ABSENT`. */
  readonly values: ReadonlyMap<string, BatchColumn>;
}

export const ABSENT = Symbol('absent');

/** A row's value in a column of some rows. That of a packed vector is a copy. */
export function valueAt(column: BatchColumn, rows: number, row: number): unknown {
  if (!(column instanceof Float64Array)) return column[row];
  const size = column.length / rows;
  const vector: number[] = [];
  for (let at = size * row; at < size * (row + 1); at++) vector.push(column[at]);
  return vector;
}

export function rowOf(
  { places, values }: { places: ArrayLike<number> } & Pick<Table, 'values'>,
  row: number,
): Record<string, unknown> {
  const entries = [...values].map(([name, column]) => [name, valueAt(column, places.length, row)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== ABSENT));
}

/** The rows whose values a field does not take. */
export function refusedRows(column: BatchColumn, rows: number, accepts: (value: unknown) => boolean): number[] {
  const refused: number[] = [];
  const packed = column instanceof Float64Array;
  const vector = packed && rows > 0 ? (valueAt(column, rows, 0) as number[]) : [];
  for (let row = 0; row < rows; row++) {
    for (let part = 0; part < vector.length; part++)
      vector[part] = (column as Float64Array)[vector.length * row + part];
    const value = packed ? vector : column[row];
    if (value !== ABSENT && (value === undefined || !accepts(value))) refused.push(row);
  }
  return refused;
}

export function runsOf(places: readonly number[]): number[] {
  const runs: number[] = [];
  for (const place of places) {
    if (runs[runs.length - 1] === place) runs[runs.length - 1]++;
    else runs.push(place, place + 1);
  }
  return runs;
}

export function decodeTable(
  name: string,
  { runs, fields }: SavedTable,
  { entityCount, decode }: { entityCount: number; decode: (value: unknown) => unknown },
): Table {
  const damaged = (): Error => badSave(`it is damaged in components.${name}.`);
  if (runs.length % 2 !== 0 || runs.some((end, at) => end > entityCount || end <= (runs[at - 1] ?? -1)))
    throw damaged();
  const places: number[] = [];
  for (let at = 0; at < runs.length; at += 2)
    for (let place = runs[at]; place < runs[at + 1]; place++) places.push(place);
  const values = new Map<string, BatchColumn>();
  for (const [field, saved] of Object.entries(fields)) {
    const column = decodeColumn(saved, places.length, decode);
    if (!column) throw damaged();
    values.set(field, column);
  }
  return { places, values };
}

export function toEntities(tables: ReadonlyMap<string, Table>, entityCount: number): SaveContents['entities'] {
  const entries = Array.from({ length: entityCount }, (): [string, Record<string, unknown>][] => []);
  for (const [name, table] of tables) {
    for (const [row, place] of table.places.entries()) entries[place].push([name, rowOf(table, row)]);
  }
  return entries.map((components) => Object.fromEntries(components));
}

export function toTables(entities: SaveContents['entities']): Map<string, Table> {
  const tables = new Map<string, { places: number[]; values: Map<string, unknown[]> }>();
  for (const [place, entity] of entities.entries()) {
    for (const [name, fields] of Object.entries(entity ?? {})) {
      const table = tables.get(name) ?? { places: [] as number[], values: new Map<string, unknown[]>() };
      const row = table.places.push(place) - 1;
      tables.set(name, table);
      for (const column of table.values.values()) column.push(ABSENT);
      for (const [field, value] of Object.entries(fields)) {
        const column = table.values.get(field) ?? new Array(row + 1).fill(ABSENT);
        table.values.set(field, column);
        column[row] = value;
      }
    }
  }
  return tables;
}
