import { NavAgent } from '../../../components/navigation.js';
import { Interpolated, Transform } from '../../../components/transform.js';
import { withRoom } from '../../../engine/arrays.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import type { NavMap } from '../map/nav-map.js';
import type { Planner } from '../planning/planner.js';
import type { Route } from '../planning/route.js';
import type { Trip } from '../planning/trip.js';
import { avoid, FULL_LEAN_SECONDS } from './avoidance.js';
import { BODY, CONTACT } from './bodies.js';
import { Follower } from './following.js';
import { Gatherings, PACKING } from './gatherings.js';
import { Mover } from './mover.js';
import { Neighbours } from './neighbours.js';
import { isCrushed, rescue } from './rescue.js';

/** Agents plan to brake at this share of their acceleration, which leaves some for steering. */
const BRAKING_SHARE = 0.8;
/** They aim this far past where they may stop, so that they get there in a finite time. */
const ARRIVAL_METRES = 0.005;
/** How far past a corner an agent may swing, besides its radius. */
const CORNER_SWING_CELLS = 0.5;
/** An agent that those at its goal have held up for this long stops where it is. */
const GIVE_UP_SECONDS = 1;
const CONTESTED_RADII = 2;
const MOST_TIMES_LOST = 20;

/** Moves all agents through one tick. */
export class Crowd {
  readonly #world: World;
  readonly #planner: Planner;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #transforms: Store<typeof Transform.schema>;
  readonly #follower = new Follower();
  readonly #neighbours = new Neighbours();
  readonly #mover: Mover;
  readonly #gatherings: Gatherings;
  #bodies = new Float64Array(0);
  #map: NavMap | undefined;
  #gridVersion = -1;

  constructor(world: World, planner: Planner) {
    this.#world = world;
    this.#planner = planner;
    this.#agents = world.store(NavAgent);
    this.#transforms = world.store(Transform);
    this.#mover = new Mover(world);
    this.#gatherings = new Gatherings(world, planner);
  }

  step(map: NavMap, dt: number, tick: number): void {
    const entities = this.#world.query(NavAgent);
    if (entities.length === 0) return;
    const trips = this.#planner.trips as Trip[];
    const edited = map !== this.#map || map.grid.edits.version !== this.#gridVersion;
    this.#map = map;
    this.#gridVersion = map.grid.edits.version;
    this.#bodies = withRoom(this.#bodies, entities.length * BODY.size);
    const bodies = this.#bodies;
    Object.assign(this.#follower, { map, bodies, dt, tick });
    Object.assign(this.#mover, { map, bodies, dt });
    this.#gatherings.update(map, dt, tick);

    for (let i = 0; i < entities.length; i++) {
      const trip = trips[entities[i]] ?? this.#planner.adopt(entities[i]);
      this.#keepOnOpenGround(trip, map, edited);
      this.#gather(trip, i * BODY.size);
    }
    this.#neighbours.find(bodies, entities.length);
    avoid(bodies, entities.length, this.#neighbours);
    for (let i = 0; i < entities.length; i++) {
      const trip = trips[entities[i]];
      this.#mover.move(trip, i * BODY.size);
      trip.squeezing = (bodies[i * BODY.size + BODY.contacts] & CONTACT.oncoming) !== 0;
      if (trip.route) this.#endIfThere(trip, trip.route, i * BODY.size);
      else if (trip.gatheredArea > 0) this.#gatherings.keepInRoom(trip, bodies, i * BODY.size);
    }
  }

  /** For frames in which no time passes: agents stand on the ground all the same. */
  land(map: NavMap): void {
    const { position } = this.#transforms;
    const previous = this.#world.store(Interpolated).position;
    for (const entity of this.#world.query(NavAgent)) {
      const y = map.heightAt(position[3 * entity], position[3 * entity + 2], position[3 * entity + 1]);
      if (this.#world.has(entity, Interpolated)) previous[3 * entity + 1] += y - position[3 * entity + 1];
      position[3 * entity + 1] = y;
    }
  }

  /** Notices an agent that the game has moved, and frees one that an edit has closed on. */
  #keepOnOpenGround(trip: Trip, map: NavMap, edited: boolean): void {
    const { position } = this.#transforms;
    const at = 3 * trip.entity;
    const radius = this.#agents.radius[trip.entity];
    if (position[at] === trip.lastX && position[at + 2] === trip.lastZ) {
      if (!edited || !isCrushed(map, position, this.#agents.radius, trip.entity)) return;
      rescue(map, position, at, radius);
      // The search under way began from where the agent had no room.
      if (trip.search) this.#planner.replan(trip);
    }
    const displaced = Math.abs(position[at] - trip.lastX) + Math.abs(position[at + 2] - trip.lastZ);
    const open = map.isOpen(position[at], position[at + 2]);
    if ((trip.route && !open) || ((trip.route || trip.search) && displaced > map.cellSize + radius)) {
      this.#planner.replan(trip);
    }
    trip.lastX = open ? position[at] : Number.NaN;
    trip.lastZ = position[at + 2];
  }

  #gather(trip: Trip, at: number): void {
    const bodies = this.#bodies;
    const { entity, route } = trip;
    const { radius, velocity, speed } = this.#agents;
    bodies[at + BODY.x] = this.#transforms.position[3 * entity];
    bodies[at + BODY.z] = this.#transforms.position[3 * entity + 2];
    bodies[at + BODY.radius] = radius[entity];
    bodies[at + BODY.velocityX] = velocity[3 * entity];
    bodies[at + BODY.velocityZ] = velocity[3 * entity + 2];
    bodies[at + BODY.pace] = speed[entity];
    if (route && this.#follower.follow(trip, route, at)) this.#brake(trip, route, at);
    else {
      if (route) this.#recover(trip);
      bodies[at + BODY.wayX] = 0;
      bodies[at + BODY.wayZ] = 0;
      bodies[at + BODY.pace] = 0;
      if (!trip.search) trip.impatience = 0;
    }
    const hurried = trip.entering || this.#gatherings.isMakingRoom(trip);
    bodies[at + BODY.impatience] = hurried ? Math.max(FULL_LEAN_SECONDS, trip.impatience) : trip.impatience;
    bodies[at + BODY.goalKey] = trip.route || trip.gatheredArea > 0 ? trip.goalKey : Number.NaN;
  }

  /** An agent that has lost its route asks for another, unless it is shut in by gaps too narrow for it. */
  #recover(trip: Trip): void {
    if (++trip.timesLost > MOST_TIMES_LOST) this.#planner.fail(trip, 'blocked-start');
    else this.#planner.replan(trip);
  }

  /** Lowers an agent's pace so that it can still stop at its goal, and take its next corner without swinging wide. */
  #brake(trip: Trip, route: Route, at: number): void {
    const toGo = this.#bodies[at + BODY.toGo];
    const toStop = Math.max(0, this.#beyondStop(trip, route, at) + ARRIVAL_METRES);
    const swing = this.#bodies[at + BODY.radius] + CORNER_SWING_CELLS * this.#follower.map.cellSize;
    const brakingRoom = Math.min(toStop, toGo - route.lengthBeyond + swing / (2 * route.sharpness));
    const brakeable = Math.sqrt(2 * BRAKING_SHARE * this.#agents.acceleration[trip.entity] * brakingRoom);
    this.#bodies[at + BODY.pace] = Math.min(this.#bodies[at + BODY.pace], brakeable || 0, toStop / this.#follower.dt);
  }

  /** How far an agent has still to go before it may stop. */
  #beyondStop(trip: Trip, route: Route, at: number): number {
    const bodies = this.#bodies;
    const stoppingDistance = this.#agents.stoppingDistance[trip.entity];
    const alongRoute = bodies[at + BODY.toGo] - Math.max(ARRIVAL_METRES, stoppingDistance - route.shortfall);
    if (route.shortfall === 0) return alongRoute;
    // The route to a blocked target ends at one of its sides, but any side that is near enough will do.
    const x = trip.askedX - bodies[at + BODY.x];
    const z = trip.askedZ - bodies[at + BODY.z];
    return Math.min(alongRoute, Math.sqrt(x * x + z * z) - stoppingDistance);
  }

  #endIfThere(trip: Trip, route: Route, at: number): void {
    const beyond = this.#beyondStop(trip, route, at);
    // Agents that close in from all sides can keep each other off the goal itself.
    const contested =
      trip.stalledSeconds > GIVE_UP_SECONDS && beyond <= this.#bodies[at + BODY.radius] * CONTESTED_RADII;
    trip.entering = false;
    if (beyond <= 0 || contested) this.#planner.arrive(trip, route.partial);
    else if (this.#bodies[at + BODY.contacts] & CONTACT.mate) this.#joinCrowd(trip, route, at);
  }

  /** At a goal that others have reached, joining their crowd is arriving, but only on the goal's side of any wall. */
  #joinCrowd(trip: Trip, route: Route, at: number): void {
    const admission = this.#gatherings.admit(trip, route);
    trip.entering = admission === 'entering';
    if (trip.entering) return;
    const crowdRadius = Math.sqrt(this.#planner.gatheredArea(trip.goalKey) / PACKING) + this.#bodies[at + BODY.radius];
    const canGetNearer = this.#beyondStop(trip, route, at) > crowdRadius && trip.stalledSeconds <= GIVE_UP_SECONDS;
    if (admission === 'inside' && canGetNearer) return;
    this.#planner.arrive(trip, route.partial || admission === 'shut-out');
  }
}
