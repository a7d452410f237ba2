/** Metres in each unit, under the names that PROJ gives them. */
export const METRES_PER_UNIT = { m: 1, dm: 0.1, cm: 0.01, mm: 0.001, km: 1000, ft: 0.3048, 'us-ft': 1200 / 3937 };

/** A unit of height. `ft` is the international foot, and `us-ft` the US survey foot. */
export type HeightUnit = 'm' | 'dm' | 'cm' | 'mm' | 'km' | 'ft' | 'us-ft';

/** A file names its unit in free text. These match it in lower case, with only its letters. */
const SPELLINGS: readonly (readonly [RegExp, number])[] = [
  [/^(m|met(re|er)s?)$/, METRES_PER_UNIT.m],
  [/^(dm|decimet(re|er)s?)$/, METRES_PER_UNIT.dm],
  [/^(cm|centimet(re|er)s?)$/, METRES_PER_UNIT.cm],
  [/^(mm|millimet(re|er)s?)$/, METRES_PER_UNIT.mm],
  [/^(km|kilomet(re|er)s?)$/, METRES_PER_UNIT.km],
  [/^((us|ussurvey|survey)(ft|foot|feet)|(ft|foot|feet)(us|ussurvey|survey))$/, METRES_PER_UNIT['us-ft']],
  // The feet of old surveys, such as Clarke's, are all within 0.001% of this one.
  [/^(\w*(foot|feet)|(intl?)?ft|(ft|foot|feet)(intl?|international))$/, METRES_PER_UNIT.ft],
  [/^(in|inch(es)?)$/, METRES_PER_UNIT.ft / 12],
  [/^(yd|yards?)$/, METRES_PER_UNIT.ft * 3],
  [/^(fath|fathoms?)$/, METRES_PER_UNIT.ft * 6],
];

/** Undefined if it is no known length. */
export function metresPerNamedUnit(name: string): number | undefined {
  const letters = name.toLowerCase().replace(/[^a-z]/g, '');
  return SPELLINGS.find(([spelling]) => spelling.test(letters))?.[1];
}
