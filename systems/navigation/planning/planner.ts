import { NavAgent, NavArrived, NavFailed, type NavFailure } from '../../../components/navigation.js';
import { parentOf, worldMatrixOf } from '../../../components/pose.js';
import { Transform } from '../../../components/transform.js';
import type { App } from '../../../engine/app/app.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { ScarpError } from '../../../engine/errors.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { NavigationSettings } from '../options.js';
import { isConnected } from '../routing/reach.js';
import type { PathStatus } from '../search/path-buffer.js';
import type { Surface } from '../surface/surface.js';
import { Decks } from './decks.js';
import { Arrivals, goalKeyOf } from './goals.js';
import { type RequestClient, Requests } from './requests.js';
import { Route, type Way } from './route.js';
import { type Crossing, SavedTrips } from './saved-trips.js';
import { Targets } from './targets.js';
import { Traffic } from './traffic.js';
import { Trip } from './trip.js';
import { Upkeep } from './upkeep.js';
import { Waiting } from './waiting.js';

/** A target that moves less than this is being chased, and the trip goes on: metres, plus a share of the way there. */
const DRIFT_METRES = 2;
const DRIFT_SHARE = 0.1;
const SAME_WAY_METRES = 2;
const ENDED: readonly string[] = ['arrived', 'stopped-short', 'failed'];

/** Gives agents routes to their targets, and keeps their statuses and events. */
export class Planner implements RequestClient {
  /** By entity. */
  readonly trips: (Trip | undefined)[] = [];
  readonly crossings = new Map<Trip, Crossing>();
  /** Where searches start for agents that are not on open ground: the far end of a link, or beside a character. */
  readonly landings = new Map<Trip, Vec3>();
  readonly arrivals = new Arrivals();
  readonly decks: Decks;
  readonly requests: Requests;
  readonly traffic: Traffic;
  readonly upkeep: Upkeep;
  readonly saved: SavedTrips;
  surface: Surface | undefined;
  /** Called when an agent's target or route has changed. */
  onNews: (entity: Entity) => void = () => {};
  readonly #world: World;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #targets: Targets;
  readonly #waiting: Waiting;
  readonly #pages: Float64Array[] = [];
  #entities: Readonly<Uint32Array> | undefined;
  #tick = 0;

  constructor(app: App, settings: NavigationSettings) {
    const { world } = app;
    this.#world = world;
    this.#agents = world.store(NavAgent);
    this.#targets = new Targets(world);
    this.decks = new Decks(world);
    this.traffic = new Traffic(world);
    this.requests = new Requests(app, settings, this);
    this.upkeep = new Upkeep(world, this.requests);
    this.#waiting = new Waiting(app, this.requests, this.traffic);
    this.saved = new SavedTrips(world, this.trips, this.crossings);
    world.onRemove(NavAgent, (entity) => this.#forget(entity));
  }

  /** Targets are looked at before answers, so that no answer reaches an agent that has been sent elsewhere. */
  plan(surface: Surface | undefined, tick: number): void {
    this.#tick = tick;
    if (surface !== this.surface) {
      this.surface = surface;
      for (const trip of this.trips) if ((trip?.route || trip?.isAsking) && !trip.isOnDeck) this.replan(trip);
    }
    for (const trip of this.decks.update()) this.replan(trip);
    this.#targets.forEachChanged(this.agents(), (entity) => {
      this.#followOrders(this.trips[entity] as Trip);
      this.saved.resumeWait(this.trips[entity] as Trip);
    });
    if (surface) this.#waiting.update(surface, tick);
    this.requests.update(surface, tick);
  }

  /** All agents, each of which then has a trip. */
  agents(): Readonly<Uint32Array> {
    const entities = this.#world.query(NavAgent);
    if (entities === this.#entities) return entities;
    for (let i = 0; i < entities.length; i++) if (!this.trips[entities[i]]) this.#adopt(entities[i]);
    this.#entities = entities;
    return entities;
  }

  /** Drops the route, and asks for another from where the agent is. */
  replan(trip: Trip): void {
    this.decks.end(trip);
    trip.route = undefined;
    this.#agents.status[trip.entity] = 'waiting';
    this.requests.ask(trip);
  }

  /** Ends a trip, unless its target has moved on or is being waited for. */
  arrive(trip: Trip, partial: boolean): void {
    if (trip.drifted || trip.blocked) return;
    if (trip.isAsking && (partial || !trip.hadWay)) return;
    this.requests.cancel(trip);
    this.decks.end(trip);
    trip.route = undefined;
    this.arrivals.add(trip, this.#agents.radius[trip.entity]);
    this.#agents.status[trip.entity] = partial ? 'stopped-short' : 'arrived';
    const agent = this.#world.handle(trip.entity);
    if (!this.saved.isReplaced(agent)) this.#world.emit(NavArrived, { agent, partial });
  }

  fail(trip: Trip, reason: NavFailure): void {
    this.#abandon(trip);
    this.#agents.status[trip.entity] = 'failed';
    const agent = this.#world.handle(trip.entity);
    if (!this.saved.isReplaced(agent)) this.#world.emit(NavFailed, { agent, reason });
  }

  /** For each tick on which a character is far from any floor. */
  waitAloft(trip: Trip): void {
    if (!trip.blocked && !this.#waiting.bears(trip)) this.fail(trip, 'blocked-start');
  }

  startOf(trip: Trip): Vec3 {
    const landing = this.landings.get(trip);
    if (landing) return landing;
    const isChild = parentOf(this.#world, trip.entity) !== undefined;
    const numbers = isChild ? worldMatrixOf(this.#world, trip.entity) : this.#world.columns(Transform).position;
    const at = isChild ? 12 : 3 * trip.entity;
    return [numbers[at], numbers[at + 1], numbers[at + 2]];
  }

  goesPartway(trip: Trip): boolean {
    return this.#agents.allowPartial[trip.entity] === 1 || this.#waiting.approaches(trip);
  }

  deliver(trip: Trip, outcome: PathStatus, way: Way): void {
    const surface = this.surface as Surface;
    const { target, allowPartial } = this.#agents;
    this.onNews(trip.entity);
    trip.answerVersion = way.version;
    trip.answerTick = this.#tick;
    // A listener for an earlier answer may have sent this agent elsewhere. The next tick will see to it.
    if (target[3 * trip.entity] !== trip.targetX || target[3 * trip.entity + 2] !== trip.targetZ) this.replan(trip);
    else if (outcome === 'found') this.#setOut(trip, way);
    else if (!way.field && way.version !== surface.version && this.#canReach(trip, surface)) this.requests.ask(trip);
    else if (this.#waiting.mayPass(trip, outcome, surface)) this.#wait(trip, outcome, way);
    else if (outcome === 'partial' && allowPartial[trip.entity]) this.#setOut(trip, way);
    else if (outcome === 'partial' || trip.drifted) this.replan(trip);
    else this.fail(trip, outcome as NavFailure);
  }

  #setOut(trip: Trip, way: Way): void {
    if (trip.blocked) trip.stalledSeconds = 0;
    this.#waiting.remove(trip);
    this.#follow(trip, way);
    trip.hadWay = !way.partial && !trip.drifted;
    if (!way.partial) trip.waitedTicks = 0;
  }

  #follow(trip: Trip, way: Way): void {
    trip.route = new Route(trip, way);
    trip.goalKey = goalKeyOf(trip.route);
    // One that is jostled off its route, over and over, must not seem to make progress each time.
    if (way.field || !(Math.abs(trip.route.length - trip.leastToGo) < SAME_WAY_METRES)) trip.leastToGo = Infinity;
    trip.sharing = 'untried';
    this.#agents.status[trip.entity] = 'moving';
  }

  /** It keeps the route that it has, which leads up to whatever is in the way. */
  #wait(trip: Trip, outcome: PathStatus, way: Way): void {
    const isNews = !trip.blocked;
    this.#waiting.add(trip, outcome);
    if (trip.route) return;
    if (outcome === 'partial') this.#follow(trip, way);
    else if (isNews && this.#waiting.approaches(trip)) this.requests.ask(trip);
  }

  #canReach(trip: Trip, surface: Surface): boolean {
    const target: Vec3 = [trip.targetX, trip.targetY, trip.targetZ];
    return isConnected(surface, this.startOf(trip), target, this.#agents.radius[trip.entity]);
  }

  #adopt(entity: Entity): void {
    while (this.trips.length <= entity) this.trips.push(undefined);
    const trip = new Trip(entity, this.#pages);
    this.trips[entity] = trip;
    this.#targets.forget(entity);
    const crossing = this.saved.takeCrossing(entity);
    if (crossing) this.crossings.set(trip, crossing);
    if (crossing) this.landings.set(trip, crossing.to);
    const ended = this.saved.take(entity);
    const { target, status, radius } = this.#agents;
    if (!ended || !ENDED.includes(status[entity])) return;
    [, trip.targetX = target[3 * entity], trip.targetZ = target[3 * entity + 2], trip.goalKey = Number.NaN] = ended;
    trip.targetY = target[3 * entity + 1];
    if (!Number.isNaN(trip.goalKey)) this.arrivals.add(trip, radius[entity]);
  }

  #forget(entity: Entity): void {
    const trip = this.trips[entity];
    if (!trip) return;
    this.#abandon(trip);
    this.crossings.delete(trip);
    this.landings.delete(trip);
    this.trips[entity] = undefined;
    this.#entities = undefined;
  }

  #abandon(trip: Trip): void {
    this.requests.cancel(trip);
    this.decks.end(trip);
    this.#waiting.remove(trip);
    this.arrivals.remove(trip);
    trip.route = undefined;
    trip.goalKey = Number.NaN;
    trip.stalledSeconds = 0;
    trip.leastToGo = Infinity;
    trip.timesLost = 0;
    trip.waitedTicks = 0;
    trip.entering = false;
    trip.sharing = 'untried';
  }

  #followOrders(trip: Trip): void {
    const { entity } = trip;
    const { target, status } = this.#agents;
    const [x, y, z] = [target[3 * entity], target[3 * entity + 1], target[3 * entity + 2]];
    this.onNews(entity);
    if (Number.isNaN(x)) {
      this.#abandon(trip);
      trip.targetX = Number.NaN;
      status[entity] = 'idle';
      return;
    }
    if (!Number.isFinite(x + z)) {
      throw new ScarpError('bad-usage', `The NavAgent.target of entity ${entity} must be finite, not x ${x}, z ${z}.`);
    }
    // With one floor, heights say nothing.
    const hasFloors = (this.surface?.tiles.size ?? 0) > 0;
    const moved = x !== trip.targetX || z !== trip.targetZ || (hasFloors && Math.abs(y - trip.targetY) > 0);
    [trip.targetX, trip.targetY, trip.targetZ] = [x, y, z];
    if (!moved && status[entity] !== 'idle') return;
    trip.hadWay = false;
    const spot = this.decks.spotOf(trip);
    if (spot || trip.isOnDeck) this.#abandon(trip);
    if (spot) {
      this.decks.start(trip, spot);
      status[entity] = 'moving';
    } else this.#retarget(trip, hasFloors);
  }

  /** A target that has moved a little is chased, and any other begins a new trip. */
  #retarget(trip: Trip, hasFloors: boolean): void {
    const { entity, targetX: x, targetY: y, targetZ: z } = trip;
    const { status } = this.#agents;
    const { position } = this.#world.columns(Transform);
    const toGo = trip.carrier ? 0 : Math.abs(x - position[3 * entity]) + Math.abs(z - position[3 * entity + 2]);
    const drift =
      Math.abs(x - trip.askedX) + Math.abs(z - trip.askedZ) + ((hasFloors && Math.abs(y - trip.askedY)) || 0);
    const underWay = (trip.route || trip.isAsking) && status[entity] !== 'idle';
    if (!underWay || !(drift <= 2 * (DRIFT_METRES + DRIFT_SHARE * toGo))) {
      this.#abandon(trip);
      this.replan(trip);
    } else if (drift > DRIFT_METRES + DRIFT_SHARE * toGo && !trip.isAsking) this.requests.ask(trip);
    else trip.drifted = true;
  }
}
