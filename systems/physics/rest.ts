import { Pose } from './pose.js';

/** No point of a resting body strays further than this, nor than a share of the body's radius. */
const STRAY_METRES = 0.05;
const STRAY_SHARE = 0.1;
/** To stay so near for this long, a body must average half of the speed under which Rapier lets it sleep. */
const REST_SECONDS = 2;

/**
 * Notices that a body is going nowhere. Rapier goes by speed alone, and has no rolling friction, so a crate that lies
 * across two of the ground's triangles can rock there for ever.
 */
export class Rest {
  readonly #anchor = new Pose();
  #seconds = 0;

  get reached(): boolean {
    return this.#seconds >= REST_SECONDS;
  }

  /** Takes the body's pose, some time after it last did. */
  follow(pose: Pose, radius: number, seconds: number): void {
    const anchor = this.#anchor;
    let shiftSquared = 0;
    let turnSquared = 0;
    for (let axis = 0; axis < 3; axis++) shiftSquared += (pose.position[axis] - anchor.position[axis]) ** 2;
    for (let part = 0; part < 4; part++) turnSquared += (pose.rotation[part] - anchor.rotation[part]) ** 2;
    // Two quaternions that are near each other are half their angle apart.
    const stray = Math.sqrt(shiftSquared) + 2 * radius * Math.sqrt(turnSquared);
    this.#seconds += seconds;
    if (stray < Math.min(STRAY_METRES, STRAY_SHARE * radius)) return;
    anchor.moveTo(pose);
    this.reset();
  }

  reset(): void {
    this.#seconds = 0;
  }
}
