import type * as Rapier from '@dimforge/rapier3d-compat';
import { type Capsule, type Footing, HOVER_METRES, SKIN_METRES, type Slide, type SlideOptions } from './capsule.js';
import { isSteep, isTooHigh } from './footing.js';
import { isPushed } from './platform.js';
import { cancelClimb, dot, scaled, sum } from './slopes.js';
import { ZERO } from './space.js';

interface Stride extends Slide {
  /** A ledge that the round foot has rolled on to, although it is too high. */
  readonly ledge?: Footing;
}

/** The tread that a step must have. */
const TREAD_METRES = 0.1;
/** A step is taken if it gets this share of the move further than a level walk does. */
const GAIN_SHARE = 0.1;

/** A move on foot. It goes up ledges of the step's height, and along higher ones. */
export function stride(
  capsule: Capsule,
  wanted: Rapier.Vector,
  from: Footing | undefined,
  options: SlideOptions,
): Slide {
  const level = walkLevel(capsule, wanted, from, options);
  const { ledge, collisions } = level;
  if (!ledge && collisions.every(({ normal1 }) => normal1.y >= capsule.leastNormalY)) return level;
  const stepped = stepUp(capsule, wanted, from, ledge ? ZERO : level.moved);
  if (stepped || !ledge) return stepped ?? level;
  cancelClimb(wanted, ledge.normal);
  // What has been pushed is not pushed again.
  const again = { through: options.through };
  const along = walkLevel(capsule, wanted, from, again);
  return along.ledge ? capsule.slide(ZERO, again) : along;
}

function walkLevel(capsule: Capsule, wanted: Rapier.Vector, from: Footing | undefined, options: SlideOptions): Stride {
  const slide = capsule.slide(wanted, options);
  const { moved } = slide;
  const to = moved.y > 0 ? capsule.support(moved) : undefined;
  if (!to) return slide;
  if (from && isTooHigh(capsule, from, to)) return { ...slide, ledge: to };
  // Rapier snaps to the ground only a move that has not risen at all.
  const below = to.gap * to.normal.y > SKIN_METRES + HOVER_METRES / 2 ? capsule.drop(moved, to.gap) : undefined;
  return below ? { ...slide, moved: { ...moved, y: moved.y - below.gap }, supported: true } : slide;
}

/**
 * Goes up, forward and down. Rapier's own stepping misses ledges at a slow walk, and at a run takes those that are
 * too high. `walked` is how far the move gets without a step.
 */
function stepUp(
  capsule: Capsule,
  wanted: Rapier.Vector,
  from: Footing | undefined,
  walked: Rapier.Vector,
): Slide | undefined {
  const { stepHeight, radius, mass } = capsule.settings;
  const up = capsule.slide({ x: 0, y: stepHeight, z: 0 }).moved;
  // A run could otherwise reach two stairs in one move.
  const shortened = scaled(wanted, Math.min(1, radius / Math.hypot(wanted.x, wanted.z)));
  const forward = capsule.slide(shortened, { after: up, snap: false }).moved;
  if (dot(forward, wanted) - dot(walked, wanted) < GAIN_SHARE * dot(shortened, wanted)) return undefined;
  const over = sum(up, forward);
  const to = capsule.drop(over, over.y + 2 * HOVER_METRES);
  if (!to || isPushed(to.collider.parent(), mass) || isSteep(capsule, to, true)) return undefined;
  if (isTooHigh(capsule, from ?? { ...to, point: capsule.feet, normal: { x: 0, y: 1, z: 0 } }, to)) return undefined;
  if (to.normal.y < capsule.leastNormalY && !hasTread(capsule, to, up)) return undefined;
  return { moved: { ...over, y: over.y - to.gap }, supported: true, collisions: [] };
}

function hasTread(capsule: Capsule, { normal: { x, z } }: Footing, up: Rapier.Vector): boolean {
  const inwards = scaled({ x, y: 0, z }, -TREAD_METRES / Math.hypot(x, z));
  const { moved } = capsule.slide(inwards, { after: up, snap: false });
  return dot(moved, inwards) > (1 - GAIN_SHARE) * TREAD_METRES ** 2;
}
