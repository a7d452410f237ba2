// Among tiles, each edit costs the legs and gates of the floors round it, and a check of every route. So a small obstacle
// that drives there is left out of the cells until it stops, and agents steer round it.
import type { Entity } from '../../../engine/ecs/handle.js';
import type { Surface } from '../surface/surface.js';
import type { Footprint } from './footprint.js';

/** In metres a tick. One that is slower is as good as a wall, and one that is faster has been put somewhere else. */
const SLOWEST = 0.005;
const FASTEST = 1.5;
/** One that the game moves between ticks may stand for a few of them. */
const LONGEST_PAUSE_TICKS = 6;
const LONGEST_HALF_METRES = 4;

interface Move {
  readonly x: number;
  readonly z: number;
  readonly tick: number;
  readonly passes: boolean;
}

/** Tells which obstacles are passing. */
export class Passing {
  readonly #surface: Surface;
  /** By entity: its last move, if that was lately. */
  readonly #moves = new Map<Entity, Move>();

  constructor(surface: Surface) {
    this.#surface = surface;
  }

  /** For an obstacle that is not where the cells have it, or is in none. */
  passes(entity: Entity, { x, z, sideX, sideZ, depthX, depthZ }: Footprint, tick: number): boolean {
    const last = this.#moves.get(entity);
    const ticks = tick - (last?.tick ?? -Infinity);
    if (last && last.x === x && last.z === z) return last.passes && ticks <= LONGEST_PAUSE_TICKS;
    const speed = last ? Math.sqrt((x - last.x) * (x - last.x) + (z - last.z) * (z - last.z)) / Math.max(1, ticks) : 0;
    const isSmall =
      Math.max(sideX * sideX + sideZ * sideZ, depthX * depthX + depthZ * depthZ) <= LONGEST_HALF_METRES ** 2;
    const drives = isSmall && ticks <= LONGEST_PAUSE_TICKS && speed >= SLOWEST && speed <= FASTEST;
    const isSolid = sideX * depthZ !== sideZ * depthX;
    const passes =
      drives && isSolid && (last?.passes === true || (ticks > 0 && this.#surface.tileAt(x, z, 0) !== undefined));
    this.#moves.set(entity, { x, z, tick, passes });
    return passes;
  }

  forgetOld(tick: number): void {
    for (const [entity, move] of this.#moves) if (tick - move.tick > LONGEST_PAUSE_TICKS) this.#moves.delete(entity);
  }
}
