/** Metres in each unit, under the names that PROJ gives them. */
export const METRES_PER_UNIT = { m: 1, dm: 0.1, cm: 0.01, mm: 0.001, km: 1000, ft: 0.3048, 'us-ft': 1200 / 3937 };

/** A unit of height. `ft` is the international foot, and `us-ft` the US survey foot. */
export type HeightUnit = 'm' | 'dm' | 'cm' | 'mm' | 'km' | 'ft' | 'us-ft';
