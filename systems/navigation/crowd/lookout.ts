import { clamp, mix } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { Route } from '../planning/route.js';
import { canWalk } from '../planning/route-checks.js';
import type { Trip } from '../planning/trip.js';
import { NO_LINK } from '../surface/link.js';
import type { Surface } from '../surface/surface.js';
import { mapOf, Walker } from '../surface/walker.js';
import { BODY } from './bodies.js';

/**
 * Shares of its body that must pass to a corner: from a point where an agent rejoins its route, and for it not to be lost.
 * They differ so that it does not dither.
 */
export const REJOIN_SIGHT_SHARE = 0.85;
export const LOST_SIGHT_SHARE = 0.5;
/** An agent halts about this many of its radii short of what has cut its route. */
const HALTING_RADII = 2;

/** What the agent that is being steered can see of its route. */
export class Lookout {
  readonly #walker = new Walker();
  #surface!: Surface;
  #trip!: Trip;
  #bodies: Float64Array = new Float64Array(0);
  #at = 0;

  stand(surface: Surface, trip: Trip, bodies: Float64Array, at: number): void {
    this.#surface = surface;
    this.#trip = trip;
    this.#bodies = bodies;
    this.#at = at;
  }

  sees(route: Route, corner: number, radiusShare: number): boolean {
    const walker = this.#walker;
    walker.toX = route.x(corner);
    walker.toY = route.y(corner, this.#surface);
    walker.toZ = route.z(corner);
    walker.isOnRoute = true;
    return this.#look(radiusShare);
  }

  /** Along the body's way. */
  seesAhead(metres: number, radiusShare: number): boolean {
    const walker = this.#walker;
    const bodies = this.#bodies;
    const at = this.#at;
    walker.toX = bodies[at + BODY.x] + metres * bodies[at + BODY.wayX];
    walker.toZ = bodies[at + BODY.z] + metres * bodies[at + BODY.wayZ];
    walker.isOnRoute = false;
    return this.#look(radiusShare);
  }

  /** For a route that is cut somewhere: whether the agent may go on for now. */
  hasRoomToStop(route: Route, acceleration: number): boolean {
    const [bodies, at] = [this.#bodies, this.#at];
    const speed = bodies[at + BODY.pace];
    const toCorner = bodies[at + BODY.toGo] - this.#trip.lengthBeyond;
    const braking = speed * (speed / (2 * acceleration) + bodies[at + BODY.seconds]);
    const room = braking + HALTING_RADII * bodies[at + BODY.radius];
    if (toCorner < room && route.linkAhead !== NO_LINK && !this.#surface.links.has(route.linkAhead)) return false;
    const most = route.isOnField ? mapOf(this.#surface, this.#trip.floor).cellSize : toCorner;
    return this.seesAhead(Math.min(room, most), LOST_SIGHT_SHARE);
  }

  /** An agent that has been pushed behind a wall heads back to the nearest point of its leg, or else to its start. */
  rejoin(route: Route): boolean {
    const previous = route.next - 1;
    if (previous < 0) return false;
    const [surface, bodies, at] = [this.#surface, this.#bodies, this.#at];
    const [from, to] = [route.point(previous, surface), route.point(route.next, surface)];
    const here: Vec3 = [bodies[at + BODY.x], bodies[at + BODY.y], bodies[at + BODY.z]];
    const [runX, runZ] = [to[0] - from[0], to[2] - from[2]];
    const along = ((here[0] - from[0]) * runX + (here[2] - from[2]) * runZ) / (runX * runX + runZ * runZ);
    const share = clamp(along || 0, 0, 1);
    const nearest: Vec3 = [mix(from[0], to[0], share), here[1], mix(from[2], to[2], share)];
    const radius = bodies[at + BODY.radius];
    if (!canWalk(surface, nearest, to, REJOIN_SIGHT_SHARE * radius)) return false;
    if (canWalk(surface, here, nearest, LOST_SIGHT_SHARE * radius * this.#trip.girth)) {
      route.moveCorner(previous, ...nearest);
    } else if (!this.sees(route, previous, LOST_SIGHT_SHARE)) return false;
    route.headFor(previous);
    return true;
  }

  #look(radiusShare: number): boolean {
    const walker = this.#walker;
    walker.floor = this.#trip.floor;
    walker.x = this.#bodies[this.#at + BODY.x];
    walker.z = this.#bodies[this.#at + BODY.z];
    walker.radius = radiusShare * this.#trip.girth * this.#bodies[this.#at + BODY.radius];
    return walker.sees(this.#surface);
  }
}
