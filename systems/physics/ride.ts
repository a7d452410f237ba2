import type * as Rapier from '@dimforge/rapier3d-compat';
import { lengthOf, scaled, sum } from './slopes.js';
import { ZERO } from './space.js';

/** How many steps are remembered. It is a whole number of frames at most low frame rates. */
const REMEMBERED_STEPS = 12;
/** A platform moves smoothly if, over this many steps, each velocity is within a share of the one before. */
const SMOOTH_STEPS = 6;
const SMOOTH_SHARE = 0.2;
/** A step that is this many times as long as any other was a teleport. */
const LEAP_FACTOR = 4;

/**
 * How a character's platform has been moving. One that the game moves by its `Transform` may go in jerks, once a frame,
 * or leap to a new place, and the speed of one such step would fling its rider away.
 */
export class Ride {
  /** The `userData` of Rapier's body, which is the same in every space. */
  #platform: unknown;
  readonly #velocities: Rapier.Vector[] = [];

  /** Takes the velocity at which a platform has carried its rider in this step, and returns the one to leave it with. */
  follow(platform: Rapier.RigidBody | null, velocity: Rapier.Vector): Rapier.Vector {
    const velocities = this.#velocities;
    if (platform?.userData !== this.#platform) velocities.length = 0;
    this.#platform = platform?.userData;
    if (!platform?.isKinematic()) return velocity;
    if (velocities.push({ ...velocity }) > REMEMBERED_STEPS) velocities.shift();
    const kept = withoutLeap(velocities);
    return isSmooth(kept.slice(-SMOOTH_STEPS)) ? { ...kept[kept.length - 1] } : meanOf(kept);
  }
}

function withoutLeap(velocities: readonly Rapier.Vector[]): readonly Rapier.Vector[] {
  const [fastest, next] = [...velocities].sort((a, b) => lengthOf(b) - lengthOf(a));
  const leapt = next && lengthOf(fastest) > LEAP_FACTOR * lengthOf(next);
  return leapt ? velocities.filter((velocity) => velocity !== fastest) : velocities;
}

function isSmooth(velocities: readonly Rapier.Vector[]): boolean {
  return velocities.slice(1).every((velocity, before) => {
    const change = sum(velocity, scaled(velocities[before], -1));
    return lengthOf(change) <= SMOOTH_SHARE * lengthOf(velocity);
  });
}

function meanOf(velocities: readonly Rapier.Vector[]): Rapier.Vector {
  return scaled(velocities.reduce(sum, ZERO), 1 / velocities.length);
}
