import { NavAgent } from '../../../components/navigation.js';
import type { App } from '../../../engine/app/app.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { Planner } from '../planning/planner.js';
import type { Route } from '../planning/route.js';
import type { Trip } from '../planning/trip.js';
import type { Strides } from '../steering/strides.js';
import { NO_LINK } from '../surface/link.js';
import type { Surface } from '../surface/surface.js';
import { mapOf } from '../surface/walker.js';
import { Arrival } from './arrival.js';
import { FULL_LEAN_SECONDS } from './avoidance.js';
import { BODY, CONTACT } from './bodies.js';
import type { Carriers } from './carriers.js';
import { Crossings } from './crossings.js';
import { Dodger } from './dodging.js';
import { Follower } from './following.js';
import { Gatherings } from './gatherings.js';
import { Mover } from './mover.js';
import { Placement } from './placement.js';
import { Spot } from './spot.js';

const MOST_TIMES_LOST = 20;
const FIRST_STEP_RADII = 0.25;

/** Steers one agent, in two halves with avoidance between them: it makes the agent's body, and then moves it as that wishes. */
export class Steerer {
  readonly placement: Placement;
  readonly #planner: Planner;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #strides: Strides;
  /** Where `locate` found the agent, or where `move` has it end. */
  readonly spot = new Spot();
  readonly #follower: Follower;
  readonly #dodger: Dodger;
  readonly #mover: Mover;
  readonly #gatherings: Gatherings;
  readonly #arrival: Arrival;
  readonly #crossings: Crossings;

  constructor(app: App, planner: Planner, strides: Strides, carriers: Carriers) {
    const { world } = app;
    this.#planner = planner;
    this.#agents = world.store(NavAgent);
    this.#strides = strides;
    this.placement = new Placement(world, planner, { strides, carriers, spot: this.spot });
    this.#follower = new Follower(world);
    this.#dodger = new Dodger(world, planner.traffic);
    this.#mover = new Mover(world, { strides, carriers, spot: this.spot });
    this.#gatherings = new Gatherings(app, planner, strides);
    this.#arrival = new Arrival(world, planner, this.#gatherings);
    this.#crossings = new Crossings(app, planner, this.#mover);
  }

  /** Begins a tick, on which a far agent is steered once in `interval`. */
  begin(surface: Surface, edited: boolean, interval: number): void {
    for (const part of [this.placement, this.#follower, this.#dodger, this.#mover, this.#arrival])
      part.surface = surface;
    this.placement.edited = edited;
    this.#gatherings.update(surface, interval);
  }

  /** Finds an agent that is to be steered now. One on a link is moved along that instead, and gives false. */
  locate(trip: Trip): boolean {
    if (this.#crossings.advance(trip)) return false;
    this.placement.locate(trip);
    return true;
  }

  /** Has a new agent that has just been located stand on the ground for some ticks, unsteered. */
  stand(trip: Trip, ticks: number): void {
    const { spot } = this;
    spot.y = mapOf(this.placement.surface, trip.floor).heightAt(spot.x, spot.z, spot.y);
    this.#strides.standFor(trip.entity, spot, ticks);
  }

  /** Starts a body at the latest agent's spot. */
  place(bodies: Float64Array, at: number): void {
    bodies[at + BODY.x] = this.spot.x;
    bodies[at + BODY.y] = this.spot.y;
    bodies[at + BODY.z] = this.spot.z;
  }

  /** Fills in the rest of a body that has its place and its time. */
  prepare(trip: Trip, bodies: Float64Array, at: number): void {
    const { entity, route } = trip;
    const { radius, velocity, speed } = this.#agents;
    const { upkeep } = this.#planner;
    trip.steerings++;
    bodies[at + BODY.entity] = entity;
    bodies[at + BODY.radius] = radius[entity];
    bodies[at + BODY.velocityX] = velocity[3 * entity];
    bodies[at + BODY.velocityZ] = velocity[3 * entity + 2];
    bodies[at + BODY.pace] = speed[entity];
    if (route && upkeep.isDue(trip, route, bodies[at + BODY.ticks] > 1)) {
      upkeep.review(trip, route, [bodies[at + BODY.x], bodies[at + BODY.y], bodies[at + BODY.z]]);
    }
    if (!(route && this.#setOut(trip, route, bodies, at))) {
      bodies[at + BODY.wayX] = 0;
      bodies[at + BODY.wayZ] = 0;
      bodies[at + BODY.pace] = 0;
      if (!trip.isAsking) trip.impatience = 0;
    }
    trip.steeredRoute = trip.route;
    const hurried = trip.entering || (!trip.route && this.#gatherings.isMakingRoom(trip));
    bodies[at + BODY.impatience] = hurried ? Math.max(FULL_LEAN_SECONDS, trip.impatience) : trip.impatience;
    bodies[at + BODY.goalKey] = trip.route || trip.gatheredArea > 0 ? trip.goalKey : Number.NaN;
  }

  /** Returns the ticks for which the agent then glides, or 0 if it is to be steered on the next. */
  move(trip: Trip, bodies: Float64Array, at: number): number {
    const mover = this.#mover;
    if (!trip.route && trip.steeredRoute) stop(bodies, at);
    const ticks = bodies[at + BODY.ticks] | 0;
    if (trip.route && !trip.steeredRoute && ticks > 1) this.#startOff(trip, bodies, at);
    const { route } = trip;
    if (ticks === 0) this.#dodger.dodge(trip, bodies, at);
    trip.squeezing = (bodies[at + BODY.contacts] & CONTACT.oncoming) !== 0;
    // A stride that would cut through a wall, or lead up to a link, is taken tick by tick instead.
    const isCareful = route !== undefined && route.linkAhead !== NO_LINK && this.#crossings.isNear(trip, bodies, at);
    if ((ticks > 1 && isCareful) || !mover.plan(trip, bodies, at)) {
      bodies[at + BODY.ticks] = 0;
      bodies[at + BODY.seconds] = this.#crossings.tickSeconds;
      mover.plan(trip, bodies, at);
    }
    if (!route && trip.gatheredArea > 0) this.#gatherings.keepInRoom(trip, bodies, at, this.spot);
    mover.commit(trip, bodies, at);
    const glides = bodies[at + BODY.ticks] > 0;
    if (route && route === trip.steeredRoute) {
      if (!isCareful) this.#arrival.endIfThere(trip, route, bodies, at, this.spot);
      else if (!glides) this.#crossings.enterIfThere(trip, route, this.spot);
    }
    if (isCareful && !glides) this.#strides.hold(trip.entity);
    return glides ? ticks : 0;
  }

  /** An agent that has got its route since its body was made turns to it now, with a step too short to need avoidance. */
  #startOff(trip: Trip, bodies: Float64Array, at: number): void {
    this.prepare(trip, bodies, at);
    const pace = Math.min(
      bodies[at + BODY.pace],
      (FIRST_STEP_RADII * bodies[at + BODY.radius]) / bodies[at + BODY.seconds],
    );
    bodies[at + BODY.wishX] = pace * bodies[at + BODY.wayX];
    bodies[at + BODY.wishZ] = pace * bodies[at + BODY.wayZ];
  }

  /** Returns whether the agent has a way to go along. */
  #setOut(trip: Trip, route: Route, bodies: Float64Array, at: number): boolean {
    if (!trip.grounded && !trip.isOnDeck) return false;
    if (!this.#follower.follow(trip, route, bodies, at)) {
      // An agent that has lost its route asks for another, unless it is shut in by gaps too narrow for it.
      if (route.field) trip.sharing = 'alone';
      if (++trip.timesLost > MOST_TIMES_LOST) this.#planner.fail(trip, 'blocked-start');
      else this.#planner.replan(trip);
      return false;
    }
    if (trip.halted) return false;
    this.#arrival.brake(trip, route, bodies, at);
    return true;
  }
}

/** For an agent whose trip has ended since its body was made. */
function stop(bodies: Float64Array, at: number): void {
  for (const part of [BODY.wayX, BODY.wayZ, BODY.wishX, BODY.wishZ]) bodies[at + part] = 0;
}
