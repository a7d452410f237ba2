import { NavAgent } from '../../../components/navigation.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Planner } from '../planning/planner.js';
import type { Route } from '../planning/route.js';
import type { Trip } from '../planning/trip.js';
import { BASE_FLOOR } from '../surface/floor.js';
import { NO_LINK } from '../surface/link.js';
import type { Surface } from '../surface/surface.js';
import { mapOf } from '../surface/walker.js';
import { BODY, CONTACT } from './bodies.js';
import { type Gatherings, PACKING } from './gatherings.js';
import type { Spot } from './spot.js';

/** Agents plan to brake at this share of their acceleration, which leaves some for steering. */
const BRAKING_SHARE = 0.8;
/** They aim this far past where they may stop, so that they get there in a finite time. */
const ARRIVAL_METRES = 0.005;
/** How far past a corner an agent may swing, besides its radius. */
const CORNER_SWING_CELLS = 0.5;
/** An agent that those at its goal have held up for this long stops where it is. */
const GIVE_UP_SECONDS = 1;
const CONTESTED_RADII = 2;
/** An agent that is this far above or below its route's end is on another floor. */
const OTHER_FLOOR_METRES = 1.5;
const STEEPEST_RISE = 2;

/** Slows agents down for their goals, and ends their trips there. */
export class Arrival {
  surface!: Surface;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #planner: Planner;
  readonly #gatherings: Gatherings;

  constructor(world: World, planner: Planner, gatherings: Gatherings) {
    this.#agents = world.store(NavAgent);
    this.#planner = planner;
    this.#gatherings = gatherings;
  }

  /** Lowers an agent's pace so that it can still stop at its goal, and take its next corner without swinging wide. */
  brake(trip: Trip, route: Route, bodies: Float64Array, at: number): void {
    const toCorner = bodies[at + BODY.toGo] - trip.lengthBeyond;
    const toGoal = Math.max(0, this.#beyondStop(trip, route, bodies, at) + ARRIVAL_METRES);
    const toStop = route.linkAhead === NO_LINK ? toGoal : Math.min(toGoal, toCorner + bodies[at + BODY.radius]);
    const pace = bodies[at + BODY.pace];
    const twiceBraking = 2 * BRAKING_SHARE * this.#agents.acceleration[trip.entity];
    const isFar = pace * pace <= twiceBraking * Math.min(toStop, toCorner);
    if (isFar && pace * bodies[at + BODY.seconds] <= toStop) return;
    const swing = bodies[at + BODY.radius] + CORNER_SWING_CELLS * mapOf(this.surface, trip.floor).cellSize;
    const brakingRoom = Math.min(toStop, toCorner + swing / (2 * trip.sharpness));
    const brakeable = Math.sqrt(twiceBraking * brakingRoom);
    bodies[at + BODY.pace] = Math.min(pace, brakeable || 0, toStop / bodies[at + BODY.seconds]);
  }

  endIfThere(trip: Trip, route: Route, bodies: Float64Array, at: number, spot: Spot): void {
    trip.entering = false;
    if (trip.carrier === 'controller' && !trip.grounded) return;
    if (bodies[at + BODY.wayX] === 0 && bodies[at + BODY.wayZ] === 0 && (trip.halted || !trip.grounded)) return;
    const beyond = this.#beyondStop(trip, route, bodies, at);
    const radius = bodies[at + BODY.radius];
    // Agents that close in from all sides can keep each other off the goal itself.
    const contested = trip.stalledSeconds > GIVE_UP_SECONDS && beyond <= radius * CONTESTED_RADII && !route.cut;
    if ((beyond <= 0 || contested) && !this.#isOnOtherFloor(trip, route, bodies, at))
      this.#planner.arrive(trip, route.partial);
    if (trip.route !== route || !(bodies[at + BODY.contacts] & CONTACT.mate)) return;

    // At a goal that others have reached, joining their crowd is arriving, but only on the goal's side of any wall.
    const admission = trip.isOnDeck ? 'inside' : this.#gatherings.admit(trip, route, spot);
    trip.entering = admission === 'entering';
    if (trip.entering) return;
    const crowdRadius = Math.sqrt(this.#planner.arrivals.areaAt(trip.goalKey) / PACKING) + radius;
    const canGetNearer = beyond > crowdRadius && trip.stalledSeconds <= GIVE_UP_SECONDS;
    if (admission === 'inside' && canGetNearer) return;
    this.#planner.arrive(trip, route.partial || admission === 'shut-out');
  }

  /** Whether it is above or below its next corner by more than any way there could climb. */
  #isOnOtherFloor(trip: Trip, route: Route, bodies: Float64Array, at: number): boolean {
    if (trip.floor === BASE_FLOOR || trip.isOnDeck) return false;
    const rise = Math.abs(route.y(route.next, this.surface) - bodies[at + BODY.y]);
    return rise > OTHER_FLOOR_METRES + STEEPEST_RISE * (bodies[at + BODY.toGo] - trip.lengthBeyond);
  }

  /** How far an agent has still to go before it may stop. */
  #beyondStop(trip: Trip, route: Route, bodies: Float64Array, at: number): number {
    const stoppingDistance = this.#agents.stoppingDistance[trip.entity];
    const alongRoute = bodies[at + BODY.toGo] - Math.max(ARRIVAL_METRES, stoppingDistance - trip.shortfall);
    if (trip.shortfall === 0) return alongRoute;
    if (Math.abs(route.y(route.last, this.surface) - bodies[at + BODY.y]) > OTHER_FLOOR_METRES) return alongRoute;
    // The route to a blocked target ends at one of its sides, but any side that is near enough will do.
    const x = trip.askedX - bodies[at + BODY.x];
    const z = trip.askedZ - bodies[at + BODY.z];
    return Math.min(alongRoute, Math.sqrt(x * x + z * z) - stoppingDistance);
  }
}
