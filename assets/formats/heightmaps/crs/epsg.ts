// The EPSG registry, from geotiff-geokeys-to-proj4. Its own type declarations do not resolve under NodeNext.
import * as library from 'geotiff-geokeys-to-proj4';
import { METRES_PER_UNIT } from '../units.js';

/** By their names in GeoTIFF 1.0. */
export type GeoKeys = Readonly<Record<string, number | undefined>>;

export interface Resolved {
  /** A PROJ string, in metres or degrees. */
  readonly proj4: string;
  /** Metres or degrees in a unit of each axis. */
  readonly conversionParameters: { readonly x: number; readonly z: number };
  /** Whether it is geographic. So is whatever the registry does not hold. */
  readonly isGCS: boolean;
  readonly errors: object;
}

/** The library has the wrong size for two units. No system is in a unit of either wrong size. */
const CORRECTED_UNITS: Readonly<Record<string, string>> = {
  // The Indian yard.
  '+to_meter=0.3047995': '+to_meter=0.9143985307',
  // Clarke's yard.
  '+to_meter=3.3047972654': '+to_meter=0.9143917962',
};

/** Projected systems that the library lacks, since a PROJ string cannot state their methods. All are survey grids, true to scale. */
const LACKED_IN_METRES = [
  2218, 2221, 2296, 2297, 2298, 2299, 2300, 2301, 2302, 2303, 2304, 2305, 2306, 2307, 2963, 2985, 2986, 3052, 3053,
  3144, 3145, 3173, 5017, 5224, 5225, 5515, 5516, 7082, 32600, 32700,
];
const TUNISIA_MINING_GRID = 22300;

/** Metres in the unit of a projected system that the library lacks. Undefined if the registry lacks it too. */
export function unitOfLacked(code: number | undefined): number | undefined {
  if (code === TUNISIA_MINING_GRID) return METRES_PER_UNIT.km;
  return LACKED_IN_METRES.includes(code as number) ? METRES_PER_UNIT.m : undefined;
}

export function resolveKeys(keys: GeoKeys): Resolved {
  const resolved = (library as unknown as { toProj4: typeof resolveKeys }).toProj4(keys);
  return { ...resolved, proj4: resolved.proj4.replace(/\+to_meter=\S+/, (unit) => CORRECTED_UNITS[unit] ?? unit) };
}
