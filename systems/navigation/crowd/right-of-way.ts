// Who gives way to whom, and how close two agents may come.
import { mix } from '../../../engine/math/scalar.js';
import { BODY } from './bodies.js';

export const SQUEEZE_FROM_SECONDS = 1.5;
/** With this much impatience two agents keep half of their distance, which lets them pass where one just fits. */
export const FULL_IMPATIENCE_SECONDS = 3;
const SIDEWAYS_SHARE = 0.5;
/** One that is stuck even so, behind an agent that stands and cannot be pushed, goes on to keep this little. */
export const MOST_IMPATIENCE_SECONDS = 6;
const THINNEST_SHARE = 0.25;
/** Ways whose cosine is below this are opposed. */
const OPPOSED_COSINE = -0.3;
/** Two that meet in a door at more than a right angle keep this share, until both are stuck. */
const WEDGED_COSINE = 0;
const WEDGED_SHARE = 0.8;
const OUTWEIGHING_RATIO = 2;

export function stands(bodies: Float64Array, at: number): boolean {
  return bodies[at + BODY.wayX] === 0 && bodies[at + BODY.wayZ] === 0;
}

/** The share of their full distance that two agents keep: 1, unless one is squeezing past the other. */
export function firmness(bodies: Float64Array, at: number, other: number): number {
  const impatience = Math.max(bodies[at + BODY.impatience], bodies[other + BODY.impatience]);
  if (impatience <= SQUEEZE_FROM_SECONDS) return 1;
  const isStill = stands(bodies, at) || stands(bodies, other);
  const mates = bodies[at + BODY.goalKey] === bodies[other + BODY.goalKey];
  const turned = (impatience - SQUEEZE_FROM_SECONDS) / (FULL_IMPATIENCE_SECONDS - SQUEEZE_FROM_SECONDS);
  const stuck = (impatience - FULL_IMPATIENCE_SECONDS) / (MOST_IMPATIENCE_SECONDS - FULL_IMPATIENCE_SECONDS);
  if (isStill && mates) return 1;
  if (isStill) return stuck > 0 ? mix(SIDEWAYS_SHARE, THINNEST_SHARE, stuck) : mix(1, SIDEWAYS_SHARE, turned);
  if (!mates && cosineOf(bodies, at, other, BODY.onwardX) < OPPOSED_COSINE)
    return mix(1, SIDEWAYS_SHARE, Math.min(1, turned));
  // Those that make for one door queue, unless they are wedged in it.
  const bothStuck = Math.min(bodies[at + BODY.impatience], bodies[other + BODY.impatience]) > FULL_IMPATIENCE_SECONDS;
  if (cosineOf(bodies, at, other, BODY.wayX) >= WEDGED_COSINE) return 1;
  return bothStuck ? mix(WEDGED_SHARE, SIDEWAYS_SHARE, stuck) : mix(1, WEDGED_SHARE, Math.min(1, turned));
}

/** Between the same unit vector of two bodies. */
function cosineOf(bodies: Float64Array, at: number, other: number, vector: number): number {
  return bodies[at + vector] * bodies[other + vector] + bodies[at + vector + 1] * bodies[other + vector + 1];
}

/**
 * 1 if the other should give way, -1 if this one should, and 0 if neither. The small give way to the large, those who
 * stand to those who walk, and of two that head for each other, the one behind or, if they are opposed, the one with
 * further to go.
 */
export function precedenceOf(bodies: Float64Array, at: number, other: number): number {
  if (bodies[at + BODY.radius] > OUTWEIGHING_RATIO * bodies[other + BODY.radius]) return 1;
  if (bodies[other + BODY.radius] > OUTWEIGHING_RATIO * bodies[at + BODY.radius]) return -1;
  if (stands(bodies, at) || stands(bodies, other)) return Number(stands(bodies, other)) - Number(stands(bodies, at));
  const towardX = bodies[other + BODY.x] - bodies[at + BODY.x];
  const towardZ = bodies[other + BODY.z] - bodies[at + BODY.z];
  const approach = bodies[at + BODY.wayX] * towardX + bodies[at + BODY.wayZ] * towardZ;
  const approached = -(bodies[other + BODY.wayX] * towardX + bodies[other + BODY.wayZ] * towardZ);
  if (approach <= 0 || approached <= 0) return 0;
  if (cosineOf(bodies, at, other, BODY.onwardX) >= OPPOSED_COSINE && approach !== approached)
    return Math.sign(approached - approach);
  return Math.sign(
    bodies[other + BODY.toGo] - bodies[at + BODY.toGo] || bodies[other + BODY.entity] - bodies[at + BODY.entity],
  );
}
