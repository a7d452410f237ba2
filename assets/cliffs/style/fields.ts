// Schemas for a style's settings. Each message goes on from the setting's name.
import * as v from 'valibot';

export function between(low: number, high: number): v.GenericSchema<number> {
  const message = `must be a number from ${low} to ${high}`;
  return v.pipe(v.number(message), v.minValue(low, message), v.maxValue(high, message));
}

export function oneOf<const Names extends readonly string[]>(names: Names): v.PicklistSchema<Names, string> {
  return v.picklist(names, `must be one of ${names.join(', ')}`);
}
