// Taken over the data and not over the text, so that an editor may indent a save, and a database reorder its keys.
import { hash } from '../../engine/math/hash.js';

export const isNumber = (value: unknown): value is number => typeof value === 'number';

const KINDS = { other: 1, numbers: 2, string: 3, list: 4, object: 5 } as const;
const double = new DataView(new ArrayBuffer(8));

export function checksumOf(body: unknown, version: number): number {
  return (version === 1 ? hashText(JSON.stringify(body, withSortedKeys) ?? '') : hashData(body)) >>> 0;
}

function withSortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

function hashText(text: string): number {
  let sum = text.length;
  for (let at = 0; at < text.length; at++) sum = hash(sum, text.charCodeAt(at));
  return sum;
}

/** Most of a large save is in long lists of numbers, so those have a loop of their own. */
function hashNumbers(numbers: readonly number[]): number {
  let sum: number = KINDS.numbers;
  for (let at = 0; at < numbers.length; at++) {
    // JSON has no -0.
    double.setFloat64(0, numbers[at] + 0, true);
    sum = hash(sum, double.getInt32(0, true), double.getInt32(4, true));
  }
  return sum;
}

function hashData(value: unknown): number {
  if (isNumber(value)) return hash(KINDS.other, hashNumbers([value]));
  if (typeof value === 'string') return hash(KINDS.string, hashText(value));
  if (typeof value !== 'object' || value === null) return hash(KINDS.other, value === null ? -1 : Number(value));
  if (Array.isArray(value) && value.every(isNumber)) return hashNumbers(value);
  let sum = 0;
  if (Array.isArray(value)) {
    for (const item of value) sum = hash(sum, hashData(item));
    return hash(KINDS.list, sum, value.length);
  }
  for (const key of Object.keys(value)) sum = (sum + hash(hashText(key), hashData(Reflect.get(value, key)))) | 0;
  return hash(KINDS.object, sum);
}
