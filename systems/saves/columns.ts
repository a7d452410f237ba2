// A field's values for many entities, as JSON.
import type { BatchColumn } from '../../engine/ecs/batch.js';
import { isNumber } from './checksum.js';
import type { SavedColumn } from './envelope.js';

type Convert = (value: unknown) => unknown;

export function encodeColumn(column: BatchColumn, rows: number, encode: Convert): SavedColumn {
  if (column instanceof Float64Array) return { size: column.length / rows, values: encodePacked(column, encode) };
  const places = new Map<unknown, number>();
  const values: number[] = [];
  for (const value of column) {
    if (!places.has(value)) places.set(value, places.size);
    // Values that are this varied gain little from a palette.
    if (places.size > Math.sqrt(rows)) return { values: column.map(encode) };
    values.push(places.get(value) as number);
  }
  return rows > 1 ? { palette: [...places.keys()].map(encode), values } : { values: column.map(encode) };
}

/** Undefined if it does not have these many rows, or is otherwise damaged. */
export function decodeColumn(
  { size, palette, values }: SavedColumn,
  rows: number,
  decode: Convert,
): BatchColumn | undefined {
  if (values.length !== (size ?? 1) * rows) return undefined;
  if (size) {
    const numbers = values.every(isNumber) ? values : values.map(decode);
    return numbers.every(isNumber) ? new Float64Array(numbers) : undefined;
  }
  if (!palette) return values.map(decode);
  const decoded = palette.map(decode);
  return values.every((at) => isNumber(at) && at in decoded) ? values.map((at) => decoded[at as number]) : undefined;
}

/** A list of nothing but numbers is kept apart from the others, so that the engine stores them unboxed. */
function encodePacked(column: Float64Array, encode: Convert): unknown[] {
  const numbers: number[] = [];
  for (let at = 0; at < column.length; at++) {
    if (!Number.isFinite(column[at])) return Array.from(column, encode);
    numbers.push(column[at]);
  }
  return numbers;
}
