import { NavAgent } from '../../../components/navigation.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { levelOf } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { goalKeyOf } from './goals.js';
import type { Requests } from './requests.js';
import type { Route } from './route.js';
import { canWalk, isCut, mayBeOutdated, missesFloor } from './route-checks.js';
import type { Trip } from './trip.js';

/** After an edit, routes are checked over this many ticks, or when next steered. The walls hold agents back meanwhile. */
const TICKS_BETWEEN_CHECKS = 4;
/** An obstacle that keeps moving has an agent search again no more often than this. */
export const TICKS_BETWEEN_SEARCHES = 30;
/** Looking for short cuts can wait, so it takes no more searches than this in a tick, and none while others queue. */
const MOST_SHORT_CUTS_A_TICK = 8;
const LONGEST_IDLE_QUEUE = 64;

/** Keeps routes that are being walked true to the surface and to their targets. An agent walks on while it asks again. */
export class Upkeep {
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #requests: Requests;
  /** By version: what has changed since. */
  readonly #changes = new Map<number, readonly Region[]>();
  #surface!: Surface;
  #version = -1;
  #tick = 0;
  #shortCuts = 0;

  constructor(world: World, requests: Requests) {
    this.#agents = world.store(NavAgent);
    this.#requests = requests;
  }

  /** Begins a tick. */
  update(surface: Surface, tick: number): void {
    if (surface !== this.#surface || surface.version !== this.#version) this.#changes.clear();
    [this.#surface, this.#version, this.#tick] = [surface, surface.version, tick];
    this.#shortCuts = this.#requests.length > LONGEST_IDLE_QUEUE ? 0 : MOST_SHORT_CUTS_A_TICK;
  }

  /** Whether `review` has anything to do. It is apart, since it runs for every agent. */
  isDue(trip: Trip, route: Route, glides: boolean): boolean {
    if (trip.isOnDeck) return false;
    if (route.isOnField) return route.field?.dropped === true;
    if (trip.drifted) return true;
    const doubtful = route.version !== this.#version || route.cut || route.outdated;
    return doubtful && (glides || (trip.steerings + trip.entity) % TICKS_BETWEEN_CHECKS === 0);
  }

  review(trip: Trip, route: Route, here: Vec3): void {
    if (route.version !== this.#version && !route.isOnField) this.#check(trip, route, here);
    if (trip.isAsking || trip.blocked) return;
    if (route.field?.dropped) this.#requests.ask(trip);
    else if (trip.drifted && !route.field) this.#chase(trip, route);
    else if (this.#tick < trip.answerTick + TICKS_BETWEEN_SEARCHES) return;
    else if (route.cut || (route.outdated && this.#shortCuts-- > 0)) this.#requests.ask(trip);
  }

  #check(trip: Trip, route: Route, here: Vec3): void {
    const surface = this.#surface;
    const changes = this.#changes.get(route.version) ?? surface.changesSince(route.version);
    this.#changes.set(route.version, changes);
    const [runX, runZ] = [trip.nextX - here[0], trip.nextZ - here[2]];
    const toGo = Math.sqrt(runX * runX + runZ * runZ) + trip.lengthBeyond;
    const check = { surface, changes, route, here, radius: this.#agents.radius[trip.entity], toGo };
    route.cut = isCut(check);
    route.outdated ||= !route.cut && !route.field && mayBeOutdated(check);
    route.version = this.#version;
    if (trip.shortfall > 0 || !missesFloor(check, [trip.targetX, trip.targetY, trip.targetZ])) return;
    trip.hadWay = false;
    this.#requests.ask(trip);
  }

  /** Leads the route on to a target that has moved a little, if the way there is clear. */
  #chase(trip: Trip, route: Route): void {
    const surface = this.#surface;
    const radius = this.#agents.radius[trip.entity];
    const { targetX: x, targetY, targetZ: z } = trip;
    const y = levelOf(surface, [x, targetY, z], radius);
    const to: Vec3 = [x, Number.isNaN(y) && surface.tiles.size > 0 ? surface.base.heightAt(x, z, y) : y, z];
    trip.drifted = false;
    if (route.partial || trip.shortfall > 0 || !canWalk(surface, route.endPoint(surface), to, radius)) {
      this.#requests.ask(trip);
      return;
    }
    const lengthBefore = trip.lengthBeyond;
    route.extendTo([x, y, z]);
    trip.hadWay = true;
    trip.goalKey = goalKeyOf(route);
    trip.leastToGo += trip.lengthBeyond - lengthBefore;
  }
}
