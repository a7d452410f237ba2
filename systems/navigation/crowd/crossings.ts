import { NavLink } from '../../../components/nav-link.js';
import { NavAgent, NavLinkEntered, NavLinkExited } from '../../../components/navigation.js';
import type { App } from '../../../engine/app/app.js';
import type { EntityHandle } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { mix } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { Planner } from '../planning/planner.js';
import type { Route } from '../planning/route.js';
import type { Crossing } from '../planning/saved-trips.js';
import type { Trip } from '../planning/trip.js';
import { nearestPlace } from '../surface/places.js';
import { mapOf } from '../surface/walker.js';
import { BODY } from './bodies.js';
import type { Mover } from './mover.js';
import type { Spot } from './spot.js';

/** An agent sets out over a link from within this many of its radii, or from further if others keep it off. */
const ENTRY_RADII = 0.5;
const CROWDED_ENTRY_RADII = 2.5;
const CROWDED_SECONDS = 0.5;
const LEAST_ENTRY_METRES = 0.1;
/** Agents follow each other over a link at this many times the distance at which they would touch. */
const SPACING = 1.15;
/** How high a jump rises above the line between its ends, as a share of its length. */
const JUMP_SHARE = 0.25;
/** An agent that is further than this from where its crossing left it has been moved by the game. */
const MOVED_METRES = 1;

/** Takes agents over links, one behind the other, and in one direction at a time. */
export class Crossings {
  readonly tickSeconds: number;
  readonly #world: World;
  readonly #planner: Planner;
  readonly #mover: Mover;

  constructor({ world, fixedStep }: App, planner: Planner, mover: Mover) {
    this.tickSeconds = fixedStep;
    this.#world = world;
    this.#planner = planner;
    this.#mover = mover;
  }

  /** Whether an agent with a link ahead may come to it within its stride. */
  isNear(trip: Trip, bodies: Float64Array, at: number): boolean {
    const stride = bodies[at + BODY.pace] * bodies[at + BODY.seconds];
    const toEntry = Math.abs(trip.nextX - bodies[at + BODY.x]) + Math.abs(trip.nextZ - bodies[at + BODY.z]);
    return toEntry < 2 * (stride + CROWDED_ENTRY_RADII * bodies[at + BODY.radius] + LEAST_ENTRY_METRES);
  }

  enterIfThere(trip: Trip, route: Route, { x, y, z }: Spot): void {
    const world = this.#world;
    const { surface } = this.#mover;
    const { radius, speed } = world.get(trip.entity, NavAgent);
    const radii = trip.stalledSeconds > CROWDED_SECONDS ? CROWDED_ENTRY_RADII : ENTRY_RADII;
    const reach = Math.max(LEAST_ENTRY_METRES, radii * radius, speed * this.tickSeconds);
    if (distance([x, 0, z], [trip.nextX, 0, trip.nextZ]) > reach || !surface.links.has(route.linkAhead)) return;
    if (!world.isAlive(route.linkAhead) || !world.has(route.linkAhead, NavLink) || speed === 0) return;
    const link = world.handle(route.linkAhead);
    const [toX, toY, toZ] = route.point(route.next + 1, surface);
    const from: Vec3 = [x, y, z];
    const to: Vec3 = [toX, mapOf(surface, surface.floorAt(toX, toY, toZ, radius)).heightAt(toX, toZ, y), toZ];
    if (this.#isTaken(link, from, to, radius)) {
      // It is in a queue, and not held up.
      trip.impatience = 0;
      return;
    }
    const { kind, seconds } = world.get(link, NavLink);
    const rise = kind === 'jump' ? JUMP_SHARE * distance(from, to) : 0;
    const crossing = { link, from, to, rise, seconds: seconds ?? distance(from, to) / speed, elapsed: 0 };
    this.#planner.crossings.set(trip, crossing);
    this.#planner.landings.set(trip, to);
    route.passLink();
    Object.assign(trip, { leastToGo: Infinity, stalledSeconds: 0, impatience: 0, timesLost: 0 });
    // The search under way began on this side.
    if (trip.isAsking) this.#planner.requests.ask(trip);
    this.#tell(NavLinkEntered, trip, link);
  }

  /** Takes an agent on by one tick, and returns whether it is on a link. */
  advance(trip: Trip): boolean {
    const { crossings, landings } = this.#planner;
    const crossing = crossings.size === 0 ? undefined : crossings.get(trip);
    if (!crossing) return false;
    const { carriers, spot } = this.#mover.motion;
    const before = pointOn(crossing);
    carriers.read(trip, spot);
    const isMoved = trip.carrier !== 'parent' && distance([spot.x, spot.y, spot.z], before) > MOVED_METRES;
    if (!isMoved) {
      crossing.elapsed += this.tickSeconds;
      const point = pointOn(crossing);
      const [x, y, z] = point.map((part, axis) => (part - before[axis]) / this.tickSeconds);
      // One that is put across at once does not keep that speed.
      const share =
        crossing.elapsed < crossing.seconds
          ? 1
          : Math.min(1, this.#speedOf(trip) / distance([x, y, z], [0, 0, 0]) || 0);
      this.#mover.carry(trip, point, [share * x, share * y, share * z], this.tickSeconds);
      if (crossing.elapsed < crossing.seconds) return true;
    }
    const hasLanded = isMoved ? trip.grounded : this.#land(trip, crossing.to);
    crossings.delete(trip);
    landings.delete(trip);
    if (!hasLanded && (trip.route || trip.isAsking)) this.#planner.replan(trip);
    this.#tell(NavLinkExited, trip, crossing.link);
    return !isMoved;
  }

  /** Returns whether the link's end is still open. If it is not, the agent is put at the nearest place with room. */
  #land(trip: Trip, end: Vec3): boolean {
    const { surface } = this.#mover;
    const radius = this.#world.columns(NavAgent).radius[trip.entity];
    const isOpen = mapOf(surface, surface.floorAt(...end, radius)).isOpen(end[0], end[2]);
    const place = isOpen ? end : nearestPlace(surface, end, radius, Infinity);
    if (place && !isOpen) this.#mover.carry(trip, place, [0, 0, 0], this.tickSeconds);
    trip.floor = surface.floorAt(...(place ?? end), radius);
    trip.grounded = place !== null;
    return isOpen;
  }

  #speedOf({ entity }: Trip): number {
    return this.#world.columns(NavAgent).speed[entity];
  }

  /** Whether another agent comes the other way, or is not yet far enough along. */
  #isTaken(link: EntityHandle, from: Vec3, to: Vec3, radius: number): boolean {
    const radii = this.#world.columns(NavAgent).radius;
    for (const [other, crossing] of this.#planner.crossings) {
      if (crossing.link !== link) continue;
      if (distance(crossing.to, from) < distance(crossing.to, to)) return true;
      const lead = distance(from, to) - distance(pointOn(crossing), to);
      if (lead < SPACING * (radius + radii[other.entity])) return true;
    }
    return false;
  }

  #tell(event: typeof NavLinkEntered, trip: Trip, link: EntityHandle): void {
    const agent = this.#world.handle(trip.entity);
    if (!this.#planner.saved.isReplaced(agent)) this.#world.emit(event, { agent, link });
  }
}

function pointOn({ from, to, rise, seconds, elapsed }: Crossing): Vec3 {
  if (elapsed === 0) return from;
  if (elapsed >= seconds) return to;
  const share = elapsed / seconds;
  const arc = 4 * rise * share * (1 - share);
  return [mix(from[0], to[0], share), mix(from[1], to[1], share) + arc, mix(from[2], to[2], share)];
}

/** Not `Math.hypot`, whose last bit differs between engines. */
function distance(one: Vec3, other: Vec3): number {
  const [x, y, z] = [one[0] - other[0], one[1] - other[1], one[2] - other[2]];
  return Math.sqrt(x * x + y * y + z * z);
}
