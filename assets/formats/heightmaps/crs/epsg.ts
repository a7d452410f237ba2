// The EPSG registry, from geotiff-geokeys-to-proj4. Its own type declarations do not resolve under NodeNext.
import * as library from 'geotiff-geokeys-to-proj4';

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

export function resolveKeys(keys: GeoKeys): Resolved {
  const resolved = (library as unknown as { toProj4: typeof resolveKeys }).toProj4(keys);
  return { ...resolved, proj4: resolved.proj4.replace(/\+to_meter=\S+/, (unit) => CORRECTED_UNITS[unit] ?? unit) };
}
