import { NavAgent } from '../../../components/navigation.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import { clamp } from '../../../engine/math/scalar.js';
import { FieldReader } from '../flow/field-reader.js';
import type { FlowField } from '../flow/flow-field.js';
import { type Route, SIGHT_SHARE } from '../planning/route.js';
import type { Trip } from '../planning/trip.js';
import { BASE_FLOOR } from '../surface/floor.js';
import { NO_LINK } from '../surface/link.js';
import type { Surface } from '../surface/surface.js';
import { mapOf, OTHER_FLOOR_METRES } from '../surface/walker.js';
import { BODY } from './bodies.js';
import { LOST_SIGHT_SHARE, Lookout, REJOIN_SIGHT_SHARE } from './lookout.js';
import { watchProgress } from './progress.js';

/** An agent looks past its next corner the more often the nearer it is. A long look costs most, and saves least. */
const NEAR_CORNER_SECONDS = 0.6;
const REMOTE_CORNER_SECONDS = 4;
const TICKS_BETWEEN_NEAR_LOOKS = 4;
const STEERINGS_BETWEEN_FAR_LOOKS = 32;
const STEERINGS_BETWEEN_REMOTE_LOOKS = 256;
const STEERINGS_BETWEEN_WALL_LOOKS = 8;
/** The share of its body that must pass to the corner after one that it has reached. */
const CORNER_SIGHT_SHARE = 0.75;
/** A corner is reached within this share of the radius. A point counts as having this share of a cell for one. */
const REACHED_SHARE = 0.25;
/** After this long without progress, an agent gives up on the corner that it is at, or cannot quite see. */
const LONGEST_WAIT_SECONDS = 3;
/** An agent that has made no headway for this long stands in the queue before a blocked way. */
const QUEUED_SECONDS = 0.7;
const ONWARD_RADII = 5;
/** An agent leaves its field when it sees the end from within this many cells and seconds of where it may stop. */
const FIELD_END_CELLS = 3;
const FIELD_END_SECONDS = 0.5;
/** It looks for the end from within this distance, if the field's way there is hardly longer than a line. */
const FIELD_SIGHT_METRES = 80;
const STRAIGHT_SHARE = 1.1;

/** Chooses the way that each agent heads. */
export class Follower {
  surface!: Surface;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #lookout = new Lookout();
  readonly #reader = new FieldReader();

  constructor(world: World) {
    this.#agents = world.store(NavAgent);
  }

  /** Fills in the body's way and what is left to go, given its top speed as its pace. Returns false if it is lost. */
  follow(trip: Trip, route: Route, bodies: Float64Array, at: number): boolean {
    this.#lookout.stand(this.surface, trip, bodies, at);
    if (route.field) route.field.used = true;
    if (route.isOnField && !this.#followField(trip, route, bodies, at)) return false;
    if (!route.isOnField && !this.#followCorners(trip, route, bodies, at)) return false;
    const isShut = route.cut || trip.blocked !== undefined;
    const isQueued = trip.blocked !== undefined && trip.stalledSeconds > QUEUED_SECONDS;
    trip.halted = isQueued || (isShut && !this.#lookout.hasRoomToStop(route, this.#agents.acceleration[trip.entity]));
    watchProgress(trip, bodies, at);
    lookOnward(trip, route, bodies, at);
    return true;
  }

  #followField(trip: Trip, route: Route, bodies: Float64Array, at: number): boolean {
    const { data } = route.field as FlowField;
    const reader = this.#reader;
    reader.floor = trip.floor;
    reader.x = bodies[at + BODY.x];
    reader.z = bodies[at + BODY.z];
    reader.radius = bodies[at + BODY.radius];
    const isStuck = trip.touchedWall && trip.stalledSeconds > LONGEST_WAIT_SECONDS;
    trip.touchedWall = false;
    // A floor that has been built again is not in the field until that has been made again too.
    if (!data || !reader.read(this.surface, data)) return false;
    bodies[at + BODY.wayX] = reader.wayX;
    bodies[at + BODY.wayZ] = reader.wayZ;
    bodies[at + BODY.toGo] = reader.toGo + trip.lengthBeyond;
    if (reader.link) {
      const { entry, exit, link } = reader.link;
      route.crossFrom([reader.x, bodies[at + BODY.y], reader.z], entry, exit, link);
      trip.leastToGo = Infinity;
      return true;
    }
    const { cellSize } = mapOf(this.surface, trip.floor);
    const nearMetres = FIELD_END_CELLS * cellSize + FIELD_END_SECONDS * bodies[at + BODY.pace];
    const hasEnded = reader.wayX === 0 && reader.wayZ === 0;
    if (hasEnded || (reader.toGo < nearMetres && this.#lookout.sees(route, route.next, SIGHT_SHARE))) {
      route.field = undefined;
      route.moveCorner(route.next - 1, reader.x, bodies[at + BODY.y], reader.z);
      trip.leastToGo = Infinity;
      return true;
    }
    this.#headForEnd(trip, route, bodies, at);
    return !isStuck || this.#lookout.seesAhead(cellSize, LOST_SIGHT_SHARE);
  }

  /** A field's ways draw together sooner than straight lines do, which would crowd its agents into a column. */
  #headForEnd(trip: Trip, route: Route, bodies: Float64Array, at: number): void {
    const distance = distanceToCorner(trip, bodies, at);
    const mayBeInSight = distance < FIELD_SIGHT_METRES && this.#reader.toGo < STRAIGHT_SHARE * distance;
    if (!mayBeInSight || this.surface.base.grid.weighted) route.seesEnd = false;
    else if (bodies[at + BODY.ticks] > 1 || (trip.steerings + trip.entity) % STEERINGS_BETWEEN_WALL_LOOKS === 0) {
      route.seesEnd = this.#lookout.sees(route, route.next, SIGHT_SHARE);
    }
    if (!route.seesEnd) return;
    bodies[at + BODY.wayX] = (trip.nextX - bodies[at + BODY.x]) / distance;
    bodies[at + BODY.wayZ] = (trip.nextZ - bodies[at + BODY.z]) / distance;
  }

  #followCorners(trip: Trip, route: Route, bodies: Float64Array, at: number): boolean {
    const lookout = this.#lookout;
    const isDue = !trip.isOnDeck && !route.cut && (trip.steerings + trip.entity) % STEERINGS_BETWEEN_WALL_LOOKS === 0;
    if (isDue && (trip.touchedWall || this.#changesLevel(trip, route, bodies, at))) {
      trip.touchedWall = false;
      const share = trip.stalledSeconds > LONGEST_WAIT_SECONDS ? REJOIN_SIGHT_SHARE : LOST_SIGHT_SHARE;
      if (!trip.blocked && !lookout.sees(route, route.next, share) && !lookout.rejoin(route)) return false;
    }
    while (route.next < route.last && route.linkAhead === NO_LINK && this.#isDoneWithCorner(trip, route, bodies, at)) {
      route.headFor(route.next + 1);
      // After a short cut the leg starts here, which is what a check for cuts and a return to the route must go by.
      if (lookout.sees(route, route.next, SIGHT_SHARE)) {
        route.moveCorner(route.next - 1, bodies[at + BODY.x], bodies[at + BODY.y], bodies[at + BODY.z]);
        trip.timesLost = 0;
      }
    }
    const distance = distanceToCorner(trip, bodies, at);
    const perMetre = distance > 0 ? 1 / distance : 0;
    bodies[at + BODY.wayX] = (trip.nextX - bodies[at + BODY.x]) * perMetre;
    bodies[at + BODY.wayZ] = (trip.nextZ - bodies[at + BODY.z]) * perMetre;
    bodies[at + BODY.toGo] = distance + trip.lengthBeyond;
    return true;
  }

  /** One that is jostled past a ramp's foot meets no wall, and would walk on under the floor that it is making for. */
  #changesLevel(trip: Trip, route: Route, bodies: Float64Array, at: number): boolean {
    if (trip.floor === BASE_FLOOR) return false;
    return Math.abs(route.y(route.next, this.surface) - bodies[at + BODY.y]) > OTHER_FLOOR_METRES;
  }

  #isDoneWithCorner(trip: Trip, route: Route, bodies: Float64Array, at: number): boolean {
    const distance = distanceToCorner(trip, bodies, at);
    const speed = bodies[at + BODY.pace];
    const { cellSize, grid } = mapOf(this.surface, trip.floor);
    const radius = bodies[at + BODY.radius];
    const reach = REACHED_SHARE * Math.max(radius, REACHED_SHARE * cellSize);
    if (distance <= reach + speed * bodies[at + BODY.seconds]) {
      // A route that is cut is followed up to the cut.
      const goesOn = trip.stalledSeconds > LONGEST_WAIT_SECONDS || route.cut;
      if (goesOn || this.#lookout.sees(route, route.next + 1, CORNER_SIGHT_SHARE)) return true;
      // A long stride must not overshoot.
      if (bodies[at + BODY.ticks] > 1)
        bodies[at + BODY.pace] = clamp(distance / bodies[at + BODY.seconds], reach, speed);
      return false;
    }
    // Where costs differ, a corner may be there to keep off dear ground, which sight cannot tell.
    const weighted = grid.weighted || this.surface.base.grid.weighted;
    const nearMetres = weighted ? radius * (1 + 2 * trip.impatience) : cellSize + speed * NEAR_CORNER_SECONDS;
    const near = distance < nearMetres;
    if (weighted && !near) return false;
    const phase = trip.steerings + trip.entity;
    const remote = distance > speed * REMOTE_CORNER_SECONDS;
    const due = near
      ? phase % TICKS_BETWEEN_NEAR_LOOKS < (bodies[at + BODY.ticks] || 1)
      : phase % (remote ? STEERINGS_BETWEEN_REMOTE_LOOKS : STEERINGS_BETWEEN_FAR_LOOKS) === 0;
    return due && this.#lookout.sees(route, route.next + 1, SIGHT_SHARE);
  }
}

function lookOnward(trip: Trip, route: Route, bodies: Float64Array, at: number): void {
  bodies[at + BODY.onwardX] = bodies[at + BODY.wayX];
  bodies[at + BODY.onwardZ] = bodies[at + BODY.wayZ];
  if (trip.impatience === 0 || route.next === route.last || route.isOnField) return;
  if (distanceToCorner(trip, bodies, at) > ONWARD_RADII * bodies[at + BODY.radius]) return;
  const runX = route.x(route.next + 1) - trip.nextX;
  const runZ = route.z(route.next + 1) - trip.nextZ;
  const perLength = 1 / (Math.sqrt(runX * runX + runZ * runZ) || 1);
  bodies[at + BODY.onwardX] = runX * perLength;
  bodies[at + BODY.onwardZ] = runZ * perLength;
}

function distanceToCorner(trip: Trip, bodies: Float64Array, at: number): number {
  const runX = trip.nextX - bodies[at + BODY.x];
  const runZ = trip.nextZ - bodies[at + BODY.z];
  return Math.sqrt(runX * runX + runZ * runZ);
}
