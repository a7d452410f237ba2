import type * as Rapier from '@dimforge/rapier3d-compat';
import { type Capsule, type Footing, SKIN_METRES } from './capsule.js';
import { dot, lengthOf, scaled, steepestDescent } from './slopes.js';

/** A move that gets less than this share of the way has been stopped. */
export const STOPPED_SHARE = 0.1;
/** The fall that is tried, to see whether a character can slide. */
const TRIAL_METRES = 0.2;
/** A ledge of just the step's height is climbed, although contacts are found only so exactly. */
const LEDGE_TOLERANCE_METRES = 0.005;
/** A contact whose normal is this near to its face's, as a cosine, is not on an edge. */
const SAME_NORMAL = 0.995;

/**
 * Whether a contact is too steep to stand on. The edge of a stair meets the round foot steeply too, so for one who
 * walked there, the face just behind the contact has the last word.
 */
export function isSteep(capsule: Capsule, footing: Footing, walked: boolean): boolean {
  if (footing.normal.y >= capsule.leastNormalY) return false;
  return !walked || (capsule.faceAt(footing)?.y ?? 0) < capsule.leastNormalY;
}

/**
 * The way that a character on steep ground slides. There is none if it is wedged, as between two rocks, where it could
 * otherwise never get out, or in a gully whose floor is gentle enough to stand in.
 */
export function slipOf(capsule: Capsule): Rapier.Vector | undefined {
  const fall = { x: 0, y: -1, z: 0 };
  const { moved: fallen, collisions } = capsule.slide(scaled(fall, TRIAL_METRES));
  const touched = collisions.filter(({ translationDeltaApplied: gone }) => lengthOf(gone) < 2 * SKIN_METRES);
  const way = steepestDescent(touched.map(({ normal1 }) => normal1));
  if (!way || Math.hypot(way.x, way.z) >= capsule.leastNormalY) return undefined;
  const gets = (moved: Rapier.Vector): boolean => lengthOf(moved) >= STOPPED_SHARE * TRIAL_METRES;
  if (gets(fallen)) return fall;
  // Rapier slides along one surface at a time, and so sticks in a crease.
  return gets(capsule.slide(scaled(way, TRIAL_METRES)).moved) ? way : undefined;
}

/**
 * Whether one footing is on too high a ledge to be reached from another.
 */
export function isTooHigh(capsule: Capsule, from: Footing, to: Footing): boolean {
  const highest = capsule.settings.stepHeight + LEDGE_TOLERANCE_METRES;
  if (to.point.y - from.point.y <= highest) return false;
  // The rise may have been along the slope that it was on, or along one that began within the move.
  const [left, reached] = [capsule.faceAt(from) ?? from.normal, capsule.faceAt(to) ?? to.normal];
  if (heightOver(to.point, from.point, left) <= highest) return false;
  return dot(reached, to.normal) <= SAME_NORMAL || -heightOver(from.point, to.point, reached) > highest;
}

/** How far a point is above the plane through another. */
function heightOver(point: Rapier.Vector, through: Rapier.Vector, normal: Rapier.Vector): number {
  return (dot(point, normal) - dot(through, normal)) / normal.y;
}
