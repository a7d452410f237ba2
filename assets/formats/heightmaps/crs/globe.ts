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

/** Of all the values that lie whole periods from one, the nearest to `target`. */
function nearest(value: number, period: number, target: number): number {
  return value + period * Math.round((target - value) / period);
}

/** Undefined for a projection that is unknown. `middle` says which turn of longitudes the map uses. */
export async function globeOf(system: GeographicCrs | PlanarCrs, middle: Vec2): Promise<Globe | undefined> {
  if (system.kind === 'geographic') {
    const unit = system.degreesPerUnit * RADIANS_PER_DEGREE;
    const scale = planetScaleOf(system);
    return {
      ...(scale === 1 ? WGS84 : { a: scale * EARTH_RADIUS_METRES, es: 0 }),
      toAngles: ([x, y]) => [unit * x, unit * y],
      fromAngles: ([east, north]) => [nearest(east, 2 * Math.PI, unit * middle[0]) / unit, north / unit],
    };
  }
  const { openProjection, parseProjection, periodOf } = await import('./projection.js');
  try {
    const definition = parseProjection(system.projection ?? '');
    const projection = openProjection(definition);
    const period = periodOf(definition);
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
      fromAngles([east, north]) {
        const [x, y] = through('forward', east, north, 1 / unit);
        return [period ? nearest(x, period / unit, middle[0]) : x, y];
      },
    };
  } catch {
    return undefined;
  }
}
