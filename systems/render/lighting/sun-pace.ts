import { vec3 } from 'gl-matrix';
import type { Directional } from './lights.js';

/** Nothing that follows a gliding sun lags it by more than this many radians. */
const MOST_LAG = 0.05;
/** A sun that is moved in fixed steps may rest for this many frames and still be gliding. */
const REST_FRAMES = 4;

/**
 * Tells a sun that glides, as over a day, from one that is set. What is dear to redraw follows the first at intervals,
 * and the second at once.
 */
export class SunPace {
  isGliding = false;
  #last: Directional | undefined;
  #restedFrames = Infinity;

  /** Call it once in each frame. */
  follow(sun: Directional | undefined, continues: boolean): void {
    const last = this.#last;
    const hasMoved = sun && last && !vec3.exactEquals(sun.direction, last.direction);
    const wasMoving = this.#restedFrames < REST_FRAMES;
    this.isGliding = continues && wasMoving && (this.isGliding || !!hasMoved);
    this.#restedFrames = hasMoved ? 0 : this.#restedFrames + 1;
    this.#last = sun;
  }

  /** Whether what was drawn for a direction may be kept until its turn comes. */
  mayKeep(direction: Readonly<vec3> | undefined): boolean {
    return this.isGliding && !!direction && !!this.#last && vec3.distance(direction, this.#last.direction) < MOST_LAG;
  }
}
