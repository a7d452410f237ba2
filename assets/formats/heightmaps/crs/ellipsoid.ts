import type { Vec2, Vec3 } from '../../../../engine/math/types.js';

export interface Ellipsoid {
  /** The radius of the equator, in metres. */
  readonly a: number;
  /** The square of the eccentricity. */
  readonly es: number;
}

/** In metres from the centre of the ellipsoid, where neither a pole nor the date line is special. */
export function positionOn({ a, es }: Ellipsoid, [east, north]: Vec2): Vec3 {
  const sine = Math.sin(north);
  const normal = a / Math.sqrt(1 - es * sine * sine);
  const fromAxis = normal * Math.cos(north);
  return [fromAxis * Math.cos(east), fromAxis * Math.sin(east), normal * (1 - es) * sine];
}

/** Of the point on the surface that lies in a direction from the centre. */
export function anglesToward({ es }: Ellipsoid, [x, y, z]: Vec3): Vec2 {
  return [Math.atan2(y, x), Math.atan2(z, (1 - es) * Math.hypot(x, y))];
}
