import type { Vec2, Vec3 } from '../../../../engine/math/types.js';
import { positionOn } from './ellipsoid.js';
import { isSurveyGrid, openProjection, type Projection, parseProjection } from './projection.js';

/** Half the distance over which the scale is measured, in map metres. */
const REACH = 500;
/** A point that does not come back to within this many map metres lies outside the projection's domain. */
const ROUND_TRIP_SLACK = 100;

/**
 * Metres on the ground in one metre on the map, at a point and along each of some directions of unit length.
 * Undefined if the projection is unknown, or does not reach there.
 */
export function groundScales(text: string, [x, y]: Vec2, directions: readonly Vec2[]): number[] | undefined {
  try {
    const definition = parseProjection(text);
    if (isSurveyGrid(definition)) return directions.map(() => 1);
    const projection = openProjection(definition);
    const scales = directions.map(([east, north]) => {
      const [from, to] = [-REACH, REACH].map((step) => positionOf(projection, x + step * east, y + step * north));
      // It is rounded, because sines differ in their last bits between engines.
      return Math.fround(Math.hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]) / (2 * REACH));
    });
    return scales.every((scale) => scale > 0) ? scales : undefined;
  } catch {
    return undefined;
  }
}

function positionOf(projection: Projection, x: number, y: number): Vec3 {
  const place = projection.inverse({ x, y });
  const back = place && projection.forward({ ...place });
  if (!place || !back || !(Math.abs(back.y - y) < ROUND_TRIP_SLACK)) throw new RangeError('outside the projection');
  return positionOn(projection, [place.x, place.y]);
}
