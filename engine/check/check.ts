import { ScarpError, type ScarpErrorCode } from '../errors.js';

/** A rule for a value. `is` makes the usual ones, and every field of a component is one. */
export interface Check {
  /** What it takes, as the end of the sentence "It must be ...". */
  readonly expects: string;
  accepts(value: unknown): boolean;
  /** For a value that is refused because of one of its parts: a sentence that names that part. */
  explain?(name: string, value: unknown): string | undefined;
}

/** The items of a list, and the characters of a string, that a message quotes. */
const MOST_QUOTED = { items: 8, characters: 60 };

/** A value as a message quotes it, so that `"1"` and `1` can be told apart. */
function quote(value: unknown, nested = false): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, MOST_QUOTED.characters));
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Promise) return 'a promise: await it';
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return 'an object';
  const list = value as unknown[];
  if (nested || !(list.length <= MOST_QUOTED.items)) return `a list of ${list.length}`;
  return `[${Array.from(list, (item) => quote(item, true)).join(', ')}]`;
}

/** The sentence that says why `rule` refuses `value`. */
export function refusal(name: string, value: unknown, rule: Check): string {
  return rule.explain?.(name, value) ?? `${name} must be ${rule.expects}, not ${quote(value)}.`;
}

/**
 * Throws a `ScarpError` that names whichever part of `value` is wrong. `name` is a call, such as `'wind()'`, for its
 * options, or else what the value is known as. Nothing is allocated for a value that is right.
 */
export function check(name: string, value: unknown, rule: Check, code: ScarpErrorCode = 'bad-usage'): void {
  if (!rule.accepts(value)) throw new ScarpError(code, refusal(name, value, rule));
}
