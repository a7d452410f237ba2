// Schemas for a style's settings. Each message goes on from the setting's name.
import * as v from 'valibot';

export function between(low: number, high: number): v.GenericSchema<number> {
  const message = `must be a number from ${low} to ${high}`;
  return v.pipe(v.number(message), v.minValue(low, message), v.maxValue(high, message));
}

export function oneOf<const Names extends readonly string[]>(names: Names): v.PicklistSchema<Names, string> {
  return v.picklist(names, `must be one of ${names.join(', ')}`);
}

export const BEDDING_FIELDS = {
  /** How far the beds tilt from level, in degrees. */
  dip: between(0, 60),
  /** The compass bearing of a level line on a bed, in degrees from north (-z) toward east (+x). Beds dip to its right. */
  strike: between(-360, 360),
};

/** A section of a style. A field that is left out, or the whole section, comes from `base`. */
export function section<Values extends object>(
  fields: v.ObjectEntries,
  base: Values,
): v.GenericSchema<unknown, Values> {
  return v.pipe(
    v.optional(v.partial(v.strictObject(fields)), {}),
    v.transform((given) => ({
      ...base,
      ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    })),
  );
}
