import { NavAgent, NavArrived, NavFailed, type NavFailure } from '../../../components/navigation.js';
import { SavedStates } from '../../../components/saved.js';
import { Transform } from '../../../components/transform.js';
import type { App } from '../../../engine/app/app.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import { Table } from '../../../engine/ecs/table.js';
import type { World } from '../../../engine/ecs/world.js';
import { ScarpError } from '../../../engine/errors.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { NavMap } from '../map/nav-map.js';
import type { NavigationSettings } from '../options.js';
import { PATH_STATUSES } from '../search/path-buffer.js';
import type { Surface } from '../surface/surface.js';
import { Route } from './route.js';
import { REQUEST, type RouteAnswers } from './route-batch.js';
import { SavedTrips } from './saved-trips.js';
import { SearchQueue } from './search-queue.js';
import { Trip } from './trip.js';
import { type TripColumns, TripNumbers } from './trip-columns.js';

/** A target that moves less than this is being chased, and the trip goes on: metres, plus a share of the way there. */
const DRIFT_METRES = 2;
const DRIFT_SHARE = 0.1;
/** After an edit, routes are checked over this many ticks. The walls hold agents back meanwhile. */
const TICKS_TO_CHECK_ROUTES = 4;
const GOAL_KEY_STRIDE = 2 ** 24;
const ENDED: readonly string[] = ['arrived', 'stopped-short', 'failed'];

/** Gives agents routes to their targets, and keeps their statuses and events. */
export class Planner {
  /** By entity. */
  readonly trips: (Trip | undefined)[] = [];
  readonly queue: SearchQueue<Trip>;
  readonly #app: App;
  readonly #world: World;
  /** By goal key: the summed squared radii of the agents that have arrived there. */
  readonly #gathered = new Map<number, number>();
  readonly #numbers = new Table(TripNumbers);
  readonly #columns = this.#numbers.columns as TripColumns;
  readonly #saved: SavedTrips;
  #map: NavMap | undefined;
  #surface: Surface | undefined;

  constructor(app: App, settings: NavigationSettings) {
    this.#app = app;
    this.#world = app.world;
    this.queue = new SearchQueue<Trip>(app, settings, {
      describe: (trip, request, at) => this.#describe(trip, request, at),
      deliver: (trip, answers, index, gridVersion) => this.#deliver(trip, answers, index, gridVersion),
    });
    this.#saved = new SavedTrips(app.world, this.trips);
    app.world.resource(SavedStates).add('trips', this.#saved);
    app.world.onRemove(NavAgent, (entity) => this.#forget(entity));
  }

  /** Targets are looked at before answers, so that no answer reaches an agent that has been sent elsewhere. */
  plan(surface: Surface | undefined, tick: number): void {
    const map = surface?.base;
    this.#surface = surface;
    if (map !== this.#map) this.#changeMap(map);
    const entities = this.#world.query(NavAgent);
    const { target, status } = this.#world.store(NavAgent);
    const gridVersion = surface?.version;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      const trip = this.trips[entity] ?? this.adopt(entity);
      const x = target[3 * entity];
      const z = target[3 * entity + 2];
      if (Number.isNaN(x)) {
        if (status[entity] !== 'idle' || !Number.isNaN(trip.targetX)) this.#stop(trip);
      } else if (x !== trip.targetX || z !== trip.targetZ || status[entity] === 'idle') this.#retarget(trip, x, z);
      if (!map || !trip.route || trip.search) continue;
      if (trip.drifted) this.#chase(trip, trip.route, map);
      if ((tick + entity) % TICKS_TO_CHECK_ROUTES === 0 && trip.route.gridVersion !== gridVersion) {
        this.#checkRoute(trip, trip.route);
      }
    }
    this.queue.receive(tick);
    if (surface) this.queue.send(surface, tick);
    this.#app.profiler.gauge('pathsPending', this.queue.length);
  }

  /** Drops the route, and asks for another from where the agent is. */
  replan(trip: Trip): void {
    trip.route = undefined;
    this.#world.store(NavAgent).status[trip.entity] = 'waiting';
    this.#ask(trip);
  }

  /** Ends a trip, unless its target has moved on. */
  arrive(trip: Trip, partial: boolean): void {
    if (trip.search || trip.drifted) return;
    trip.route = undefined;
    this.#gather(trip);
    this.#world.store(NavAgent).status[trip.entity] = partial ? 'stopped-short' : 'arrived';
    const agent = this.#world.handle(trip.entity);
    if (!this.#saved.isReplaced(agent)) this.#world.emit(NavArrived, { agent, partial });
  }

  gatheredArea(goalKey: number): number {
    return this.#gathered.get(goalKey) ?? 0;
  }

  pathOf(entity: Entity): Vec3[] {
    const route = this.trips[entity]?.route;
    const map = this.#map;
    if (!route || !map) return [];
    const y = this.#world.store(Transform).position[3 * entity + 1];
    return Array.from({ length: route.last - route.next + 1 }, (_, i) => {
      const x = route.x(route.next + i);
      const z = route.z(route.next + i);
      return [x, map.heightAt(x, z, y), z];
    });
  }

  adopt(entity: Entity): Trip {
    while (this.trips.length <= entity) this.trips.push(undefined);
    this.#numbers.reset(entity);
    const trip = new Trip(entity, this.#columns);
    this.trips[entity] = trip;
    const ended = this.#saved.take(entity);
    const { target, status } = this.#world.store(NavAgent);
    if (ended && ENDED.includes(status[entity])) {
      [, trip.targetX = target[3 * entity], trip.targetZ = target[3 * entity + 2], trip.goalKey = Number.NaN] = ended;
      if (!Number.isNaN(trip.goalKey)) this.#gather(trip);
    }
    return trip;
  }

  /** Counts an agent among the crowd at its goal. */
  #gather(trip: Trip): void {
    const { radius } = this.#world.store(NavAgent);
    trip.gatheredArea = radius[trip.entity] * radius[trip.entity];
    this.#gathered.set(trip.goalKey, this.gatheredArea(trip.goalKey) + trip.gatheredArea);
  }

  #forget(entity: Entity): void {
    const trip = this.trips[entity];
    if (!trip) return;
    this.#abandon(trip);
    this.trips[entity] = undefined;
  }

  #changeMap(map: NavMap | undefined): void {
    this.#map = map;
    for (const trip of this.trips) if (trip?.route || trip?.search) this.replan(trip);
  }

  #abandon(trip: Trip): void {
    this.queue.cancel(trip);
    trip.route = undefined;
    if (trip.gatheredArea > 0) {
      const left = this.gatheredArea(trip.goalKey) - trip.gatheredArea;
      if (left > 1e-9) this.#gathered.set(trip.goalKey, left);
      else this.#gathered.delete(trip.goalKey);
    }
    trip.gatheredArea = 0;
    trip.goalKey = Number.NaN;
    trip.stalledSeconds = 0;
    trip.timesLost = 0;
    trip.entering = false;
  }

  #stop(trip: Trip): void {
    this.#abandon(trip);
    trip.targetX = Number.NaN;
    this.#world.store(NavAgent).status[trip.entity] = 'idle';
  }

  #retarget(trip: Trip, x: number, z: number): void {
    const { entity } = trip;
    if (!Number.isFinite(x + z)) {
      throw new ScarpError('bad-usage', `The NavAgent.target of entity ${entity} must be finite, not x ${x}, z ${z}.`);
    }
    trip.targetX = x;
    trip.targetZ = z;
    const { position } = this.#world.store(Transform);
    const toGo = Math.abs(x - position[3 * entity]) + Math.abs(z - position[3 * entity + 2]);
    const drift = Math.abs(x - trip.askedX) + Math.abs(z - trip.askedZ);
    const underWay = (trip.route || trip.search) && this.#world.store(NavAgent).status[entity] !== 'idle';
    if (!underWay || !(drift <= 2 * (DRIFT_METRES + DRIFT_SHARE * toGo))) {
      this.#abandon(trip);
      this.replan(trip);
    } else if (drift > DRIFT_METRES + DRIFT_SHARE * toGo && !trip.search) this.#ask(trip);
    else trip.drifted = true;
  }

  #chase(trip: Trip, route: Route, map: NavMap): void {
    const radius = this.#world.store(NavAgent).radius[trip.entity];
    const lengthBefore = route.lengthBeyond;
    trip.drifted = false;
    if (!route.extendTo(map, trip.targetX, trip.targetZ, radius)) this.#ask(trip);
    trip.goalKey = goalKeyOf(route);
    trip.leastToGo += route.lengthBeyond - lengthBefore;
  }

  #checkRoute(trip: Trip, route: Route): void {
    const { entity } = trip;
    const { position } = this.#world.store(Transform);
    const radius = this.#world.store(NavAgent).radius[entity];
    if (route.isCut(this.#surface as Surface, position[3 * entity], position[3 * entity + 2], radius))
      this.replan(trip);
  }

  #ask(trip: Trip): void {
    trip.askedX = trip.targetX;
    trip.askedZ = trip.targetZ;
    this.queue.ask(trip, this.#world.store(NavAgent).priority[trip.entity]);
  }

  #describe(trip: Trip, request: Float64Array, at: number): void {
    const { entity } = trip;
    const { position } = this.#world.store(Transform);
    const { target, radius, stoppingDistance, allowPartial } = this.#world.store(NavAgent);
    trip.askedX = trip.targetX;
    trip.askedZ = trip.targetZ;
    trip.drifted = false;
    request[at + REQUEST.startX] = position[3 * entity];
    request[at + REQUEST.startY] = position[3 * entity + 1];
    request[at + REQUEST.startZ] = position[3 * entity + 2];
    request[at + REQUEST.goalX] = trip.targetX;
    request[at + REQUEST.goalY] = target[3 * entity + 1];
    request[at + REQUEST.goalZ] = trip.targetZ;
    request[at + REQUEST.radius] = radius[entity];
    request[at + REQUEST.range] = stoppingDistance[entity];
    request[at + REQUEST.partial] = allowPartial[entity];
  }

  #deliver(trip: Trip, answers: RouteAnswers, index: number, gridVersion: number): void {
    const map = this.#map as NavMap;
    const { target, status } = this.#world.store(NavAgent);
    const outcome = PATH_STATUSES[answers.statuses[index]];
    this.#app.profiler.count('pathsSolved');
    // A listener for an earlier answer may have sent this agent elsewhere. The next tick will see to it.
    if (target[3 * trip.entity] !== trip.targetX || target[3 * trip.entity + 2] !== trip.targetZ) this.replan(trip);
    else if (outcome !== 'found' && gridVersion !== this.#surface?.version && this.#canReach(trip, map))
      this.replan(trip);
    else if (outcome === 'found' || outcome === 'partial') {
      const corners = answers.corners.subarray(index === 0 ? 0 : answers.ends[index - 1], answers.ends[index]);
      const shortfall = answers.shortfalls[index];
      trip.route = new Route(trip.entity, this.#columns, {
        corners,
        partial: outcome === 'partial',
        shortfall,
        gridVersion,
      });
      trip.goalKey = goalKeyOf(trip.route);
      trip.leastToGo = Infinity;
      status[trip.entity] = 'moving';
    } else if (trip.drifted) this.replan(trip);
    else this.fail(trip, outcome as NavFailure);
  }

  #canReach({ entity, targetX, targetZ }: Trip, map: NavMap): boolean {
    const { position } = this.#world.store(Transform);
    const radius = this.#world.store(NavAgent).radius[entity];
    return map.isConnected(position[3 * entity], position[3 * entity + 2], targetX, targetZ, radius);
  }

  fail(trip: Trip, reason: NavFailure): void {
    this.#abandon(trip);
    this.#world.store(NavAgent).status[trip.entity] = 'failed';
    const agent = this.#world.handle(trip.entity);
    if (!this.#saved.isReplaced(agent)) this.#world.emit(NavFailed, { agent, reason });
  }
}

export function goalKeyAt(x: number, z: number): number {
  return Math.round(x) * GOAL_KEY_STRIDE + Math.round(z);
}

function goalKeyOf(route: Route): number {
  return goalKeyAt(route.x(route.last), route.z(route.last));
}
