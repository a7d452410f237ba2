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

export const resolveKeys: (keys: GeoKeys) => Resolved = (library as unknown as { toProj4: typeof resolveKeys }).toProj4;
