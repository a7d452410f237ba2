// Between a map's coordinates and longitudes and latitudes.
import type { Vec2 } from '../../../../engine/math/types.js';
import { EARTH_RADIUS_METRES, planetScaleOf } from '../georeference.js';
import type { GeographicCrs, PlanarCrs } from './crs.js';
import type { Ellipsoid } from './ellipsoid.js';

const RADIANS_PER_DEGREE = Math.PI / 180;
const WGS84 = { a: 6_378_137, es: 0.006_694_379_990_14 } as const;

export interface Globe extends Ellipsoid {
  /** Longitude and latitude are in radians. Each gives NaN where the projection does not reach. */
  toAngles(point: Vec2): Vec2;
  fromAngles(angles: Vec2): Vec2;
}

/** Undefined for a projection that is unknown. `middle` says which turn of longitudes the map uses. */
export async function globeOf(system: GeographicCrs | PlanarCrs, middle: Vec2): Promise<Globe | undefined> {
  if (system.kind === 'geographic') {
    const unit = system.degreesPerUnit * RADIANS_PER_DEGREE;
    const turn = 2 * Math.PI;
    const scale = planetScaleOf(system);
    return {
      ...(scale === 1 ? WGS84 : { a: scale * EARTH_RADIUS_METRES, es: 0 }),
      toAngles: ([x, y]) => [unit * x, unit * y],
      fromAngles: ([east, north]) => [
        (east + turn * Math.round((unit * middle[0] - east) / turn)) / unit,
        north / unit,
      ],
    };
  }
  const { openProjection, parseProjection } = await import('./projection.js');
  try {
    const projection = openProjection(parseProjection(system.projection ?? ''));
    const unit = system.metresPerUnit;
    const through = (way: 'forward' | 'inverse', x: number, y: number, scale: number): Vec2 => {
      try {
        const point = projection[way]({ x, y });
        return point ? [scale * point.x, scale * point.y] : [Number.NaN, Number.NaN];
      } catch {
        return [Number.NaN, Number.NaN];
      }
    };
    // Web Mercator is worked out on a sphere, but its latitudes are those of WGS 84.
    const isWeb = projection.a === WGS84.a && projection.es === 0;
    return {
      a: projection.a,
      es: isWeb ? WGS84.es : projection.es,
      toAngles: ([x, y]) => through('inverse', unit * x, unit * y, 1),
      fromAngles: ([east, north]) => through('forward', east, north, 1 / unit),
    };
  } catch {
    return undefined;
  }
}
