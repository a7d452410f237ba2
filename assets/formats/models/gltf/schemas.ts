import * as v from 'valibot';
import { quoted } from '../../refusals.js';

export const finite = v.pipe(v.number(), v.finite());
export const amount = v.pipe(finite, v.minValue(0));
export const positive = v.pipe(finite, v.gtValue(0));
export const whole = v.pipe(amount, v.integer());
export const numbers = (length: number) => v.pipe(v.array(finite), v.length(length));
/** An object in which each entry may be left out. */
export function some<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.SchemaWithPartial<v.ObjectSchema<Entries, undefined>, undefined> {
  return v.partial(v.object(entries));
}

/** Where a value breaks a schema, and how. */
export function faultOf(issue: v.BaseIssue<unknown>): string {
  const place = v.getDotPath(issue) ?? 'it';
  if (issue.input === undefined) return `${place} is missing`;
  if (issue.expected === 'never') return `${quoted(place)} is unknown`;
  return `${place} must be ${issue.expected ?? issue.type}, not ${quoted(issue.received)}`;
}
