import { clamp, mix } from '../../../engine/math/scalar.js';
import { isClear, Sweep } from '../grid/sight.js';
import type { NavMap } from '../map/nav-map.js';
import { type Route, SIGHT_SHARE } from '../planning/route.js';
import type { Trip } from '../planning/trip.js';
import { FULL_IMPATIENCE_SECONDS } from './avoidance.js';
import { BODY } from './bodies.js';

/** An agent looks past its next corner the more often the nearer it is. A long look costs most, and saves least. */
const NEAR_CORNER_SECONDS = 0.6;
const REMOTE_CORNER_SECONDS = 4;
const TICKS_BETWEEN_NEAR_LOOKS = 4;
const TICKS_BETWEEN_FAR_LOOKS = 32;
const TICKS_BETWEEN_REMOTE_LOOKS = 256;
/**
 * Shares of its body that must pass to a corner: from a point where an agent rejoins its route, for it to go on from the
 * corner before, and for it not to be lost. They differ so that it does not dither.
 */
const REJOIN_SIGHT_SHARE = 0.85;
const CORNER_SIGHT_SHARE = 0.75;
const LOST_SIGHT_SHARE = 0.5;
/** A corner is reached within this share of the radius. A point counts as having this share of a cell for one. */
const REACHED_SHARE = 0.25;
/** After this long without progress, an agent gives up on the corner that it is at, or cannot quite see. */
const LONGEST_WAIT_SECONDS = 3;
/** Getting this share of its radius nearer to the goal counts as progress. */
const PROGRESS_RADII = 0.3;
const STALL_SECONDS = 0.4;
const CALMING_RATE = 0.5;

/** Chooses the corner that each agent heads for. */
export class Follower {
  map!: NavMap;
  bodies = new Float64Array(0);
  tick = 0;
  dt = 0;
  readonly #sight = new Sweep();

  /** Fills in the body's way and what is left to go, given its top speed as its pace. Returns false if it is lost. */
  follow(trip: Trip, route: Route, at: number): boolean {
    const { bodies } = this;
    const phase = this.tick + trip.entity;
    if (trip.touchedWall && phase % (2 * TICKS_BETWEEN_NEAR_LOOKS) === 0) {
      trip.touchedWall = false;
      const share = trip.stalledSeconds > LONGEST_WAIT_SECONDS ? REJOIN_SIGHT_SHARE : LOST_SIGHT_SHARE;
      if (!this.#sees(at, route, route.next, share) && !this.#rejoin(route, at)) return false;
    }
    while (route.next < route.last && this.#isDoneWithCorner(trip, route, at)) {
      route.headFor(route.next + 1);
      // After a short cut the leg starts here, which is what a check for cuts and a return to the route must go by.
      if (this.#sees(at, route, route.next, SIGHT_SHARE)) {
        route.restartLeg(bodies[at + BODY.x], bodies[at + BODY.z]);
        trip.timesLost = 0;
      }
    }
    const distance = this.#distanceTo(at, route);
    const perMetre = distance > 0 ? 1 / distance : 0;
    bodies[at + BODY.wayX] = (route.nextX - bodies[at + BODY.x]) * perMetre;
    bodies[at + BODY.wayZ] = (route.nextZ - bodies[at + BODY.z]) * perMetre;
    bodies[at + BODY.toGo] = distance + route.lengthBeyond;
    this.#watchProgress(trip, at);
    return true;
  }

  #distanceTo(at: number, route: Route): number {
    const runX = route.nextX - this.bodies[at + BODY.x];
    const runZ = route.nextZ - this.bodies[at + BODY.z];
    return Math.sqrt(runX * runX + runZ * runZ);
  }

  #sees(at: number, route: Route, corner: number, radiusShare: number): boolean {
    const { bodies, map } = this;
    const sight = this.#sight;
    sight.fromX = map.column(bodies[at + BODY.x]);
    sight.fromY = map.row(bodies[at + BODY.z]);
    sight.toX = map.column(route.x(corner));
    sight.toY = map.row(route.z(corner));
    sight.radius = radiusShare * bodies[at + BODY.radius] * map.cellsPerMetre;
    return isClear(map.open, sight);
  }

  #isDoneWithCorner(trip: Trip, route: Route, at: number): boolean {
    const distance = this.#distanceTo(at, route);
    const speed = this.bodies[at + BODY.pace];
    const { cellSize, grid } = this.map;
    const radius = this.bodies[at + BODY.radius];
    if (distance <= REACHED_SHARE * Math.max(radius, REACHED_SHARE * cellSize) + speed * this.dt) {
      return trip.stalledSeconds > LONGEST_WAIT_SECONDS || this.#sees(at, route, route.next + 1, CORNER_SIGHT_SHARE);
    }
    // Where costs differ, a corner may be there to keep off dear ground, which sight cannot tell.
    const nearMetres = grid.weighted ? radius * (1 + 2 * trip.impatience) : cellSize + speed * NEAR_CORNER_SECONDS;
    const near = distance < nearMetres;
    if (grid.weighted && !near) return false;
    const phase = this.tick + trip.entity;
    if (phase % TICKS_BETWEEN_NEAR_LOOKS !== 0) return false;
    const remote = distance > speed * REMOTE_CORNER_SECONDS;
    const due = near || phase % (remote ? TICKS_BETWEEN_REMOTE_LOOKS : TICKS_BETWEEN_FAR_LOOKS) === 0;
    return due && this.#sees(at, route, route.next + 1, SIGHT_SHARE);
  }

  /** An agent that has been pushed behind a wall heads back to the nearest point of its leg, or else to its start. */
  #rejoin(route: Route, at: number): boolean {
    const previous = route.next - 1;
    if (previous < 0) return false;
    const fromX = route.x(previous);
    const fromZ = route.z(previous);
    const runX = route.nextX - fromX;
    const runZ = route.nextZ - fromZ;
    const x = this.bodies[at + BODY.x];
    const z = this.bodies[at + BODY.z];
    const share = clamp(((x - fromX) * runX + (z - fromZ) * runZ) / (runX * runX + runZ * runZ) || 0, 0, 1);
    const nearestX = mix(fromX, fromX + runX, share);
    const nearestZ = mix(fromZ, fromZ + runZ, share);
    const radius = this.bodies[at + BODY.radius];
    if (!this.map.canSweep(nearestX, nearestZ, route.nextX, route.nextZ, REJOIN_SIGHT_SHARE * radius)) return false;
    if (this.map.canSweep(x, z, nearestX, nearestZ, LOST_SIGHT_SHARE * radius)) route.restartLeg(nearestX, nearestZ);
    else if (!this.#sees(at, route, previous, LOST_SIGHT_SHARE)) return false;
    route.headFor(previous);
    return true;
  }

  #watchProgress(trip: Trip, at: number): void {
    const { bodies, dt } = this;
    trip.stalledSeconds += dt;
    if (bodies[at + BODY.toGo] < trip.leastToGo - PROGRESS_RADII * bodies[at + BODY.radius]) {
      // A new route is not itself progress.
      if (trip.leastToGo < Infinity) trip.stalledSeconds = 0;
      trip.leastToGo = bodies[at + BODY.toGo];
    }
    // Calming down in mid-squeeze would jam a corridor all over again.
    const calming = trip.squeezing ? 0 : CALMING_RATE * dt;
    const change = trip.stalledSeconds > STALL_SECONDS ? dt : -calming;
    trip.impatience = clamp(trip.impatience + change, 0, FULL_IMPATIENCE_SECONDS);
  }
}
