import { NavAgent } from '../../../components/navigation.js';
import { CharacterController } from '../../../components/physics.js';
import { Interpolated, Transform } from '../../../components/transform.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Planner } from '../planning/planner.js';
import type { Trip } from '../planning/trip.js';
import { BASE_FLOOR, NO_FLOOR } from '../surface/floor.js';
import { nearestPlace } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { mapOf, Walker } from '../surface/walker.js';
import type { Motion } from './mover.js';

/** An agent is crushed when less than this share of its radius is clear. */
const CRUSHED_SHARE = 0.75;
const NUDGES = 4;
/** An agent that its parent or physics has further than this above or below a floor is not on it. */
const ALOFT_METRES = 1.5;
/** Where the ground has no heights, a character that falls this fast has left its floor. */
const FALLING_SPEED = 6;
/** One with a parent and nowhere to go stays where it was put, unless that is this near to a floor. */
const SEATED_METRES = 0.05;
/** A character may be this far from where the walls let its agent be, besides a cell. */
const LEASH_METRES = 1;

/** Finds where agents are: it notices one that the game has moved, and frees one that an edit has closed on. */
export class Placement {
  surface!: Surface;
  /** Whether the surface has changed since the last tick. */
  edited = false;
  readonly #world: World;
  readonly #planner: Planner;
  readonly #motion: Motion;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #walker = new Walker();

  constructor(world: World, planner: Planner, motion: Motion) {
    this.#world = world;
    this.#planner = planner;
    this.#motion = motion;
    this.#agents = world.store(NavAgent);
  }

  /** Puts an agent's place in the spot, and keeps its floor and whether it is grounded. */
  locate(trip: Trip): void {
    const { surface } = this;
    const { strides, carriers, spot } = this.#motion;
    const { entity, grounded } = trip;
    carriers.read(trip, spot);
    const isUnmoved = !trip.carrier && strides.isUnmoved(entity);
    // A listener that threw may have cut short the tick on which its floor was built again.
    const hasFloor = trip.floor === BASE_FLOOR || surface.floors.has(trip.floor);
    if (isUnmoved && hasFloor && !this.edited && !strides.isUnderWay(entity)) return;
    const radius = this.#agents.radius[entity];
    const floorBefore = hasFloor ? trip.floor : NO_FLOOR;
    trip.floor = surface.floorAt(spot.x, spot.y, spot.z, radius);
    if (trip.isOnDeck) trip.grounded = false;
    if (trip.isOnDeck) return;
    if (trip.carrier === 'controller' && this.#keepsUp(trip, floorBefore)) return;
    const leap = mapOf(surface, trip.floor).cellSize + radius;
    const isAloft = trip.carrier !== undefined && this.#isAloft(trip);
    if (isAloft && trip.carrier === 'controller' && (trip.route || trip.isAsking)) this.#planner.waitAloft(trip);
    // One that the game has put into a wall is left there.
    const isClosedOn = this.edited && grounded && (isUnmoved || (trip.carrier === 'parent' && !isAloft));
    const isRescued = isClosedOn && !this.#hasRoom(trip) && this.#rescue(trip);
    trip.grounded = !isAloft && mapOf(surface, trip.floor).isOpen(spot.x, spot.z);
    const run = Math.abs(spot.x - strides.latest(entity, 0)) + Math.abs(spot.z - strides.latest(entity, 2));
    const rise = surface.tiles.size > 0 ? Math.abs(spot.y - strides.latest(entity, 1)) : 0;
    const isAstray = run > leap || rise > ALOFT_METRES || (trip.grounded && !grounded && run > 0);
    // The search under way began from where the agent had no room.
    if (trip.route ? isAstray || (!trip.grounded && !trip.carrier) : trip.search && (isAstray || isRescued)) {
      this.#planner.replan(trip);
    }
  }

  /** Lowers or lifts the agents that stand to their floors. */
  land(surface: Surface, entities: Readonly<Uint32Array>, lockstep: boolean): void {
    const world = this.#world;
    const { strides, carriers } = this.#motion;
    const { position } = world.store(Transform);
    const previous = world.store(Interpolated).position;
    for (const entity of entities) {
      const [x, y, z] = [position[3 * entity], position[3 * entity + 1], position[3 * entity + 2]];
      // In lockstep, paused frames must leave alone those whom ticks have placed.
      const isPlaced = strides.isUnmoved(entity);
      if ((isPlaced && (strides.isUnderWay(entity) || lockstep)) || carriers.carrierOf(entity)) continue;
      const height = mapOf(surface, surface.floorAt(x, y, z, this.#agents.radius[entity])).heightAt(x, z, y);
      if (height === y || this.#isOnLink(entity)) continue;
      if (world.has(entity, Interpolated)) previous[3 * entity + 1] += height - y;
      position[3 * entity + 1] = height;
      if (isPlaced) strides.notePosition(entity);
    }
  }

  #isOnLink(entity: number): boolean {
    const { saved, crossings, trips } = this.#planner;
    return saved.isCrossing(entity) || crossings.has(trips[entity] as Trip);
  }

  #isFalling({ entity }: Trip): boolean {
    return this.#world.columns(CharacterController).velocity[3 * entity + 1] < -FALLING_SPEED;
  }

  #isAloft(trip: Trip): boolean {
    const { x, y, z } = this.#motion.spot;
    const gap = Math.abs(mapOf(this.surface, trip.floor).heightAt(x, z, Number.NaN) - y);
    if (Number.isNaN(gap) && trip.carrier === 'controller') return this.#isFalling(trip);
    if (trip.carrier === 'controller' || trip.route) return gap > ALOFT_METRES;
    return gap > SEATED_METRES || (this.#motion.carriers.isCarried(trip) && !trip.steeredRoute);
  }

  /**
   * A character's capsule is not its agent's disc, so it may stand on cells that are blocked. The agent then stays as near
   * to it as the walls allow. Returns whether it has.
   */
  #keepsUp(trip: Trip, floor: number): boolean {
    const { surface } = this;
    const { strides, spot } = this.#motion;
    const walker = this.#walker;
    this.#planner.landings.delete(trip);
    const map = mapOf(surface, trip.floor);
    const radius = this.#agents.radius[trip.entity];
    if (map.isOpen(spot.x, spot.z) && !this.#isAloft(trip)) return false;
    const leash = LEASH_METRES + map.cellSize;
    [walker.x, walker.z] = [strides.latest(trip.entity, 0), strides.latest(trip.entity, 2)];
    [walker.runX, walker.runZ, walker.radius, walker.floor] = [spot.x - walker.x, spot.z - walker.z, radius, floor];
    const follows = trip.grounded && floor !== NO_FLOOR && Math.abs(walker.runX) + Math.abs(walker.runZ) < leash;
    if (follows) walker.slide(surface);
    const place = follows
      ? ([walker.x, mapOf(surface, walker.floor).heightAt(walker.x, walker.z, spot.y), walker.z] as const)
      : nearestPlace(surface, [spot.x, spot.y, spot.z], radius, leash);
    if (!place || Math.abs(place[1] - spot.y) > ALOFT_METRES || this.#isFalling(trip)) return false;
    [spot.x, spot.y, spot.z] = place;
    trip.floor = surface.floorAt(spot.x, spot.y, spot.z, radius);
    trip.grounded = true;
    this.#planner.landings.set(trip, [...place]);
    return true;
  }

  #hasRoom(trip: Trip): boolean {
    const { spot } = this.#motion;
    const walker = this.#walker;
    walker.floor = trip.floor;
    walker.toX = walker.x = spot.x;
    walker.toZ = walker.z = spot.z;
    walker.radius = CRUSHED_SHARE * trip.girth * this.#agents.radius[trip.entity];
    return walker.sees(this.surface);
  }

  /** Moves an agent that a new wall has closed on: just clear of it if there is room, or else to where it fits. */
  #rescue(trip: Trip): boolean {
    const { surface } = this;
    const { carriers, spot } = this.#motion;
    const { x, y, z } = spot;
    const walker = this.#walker;
    const radius = this.#agents.radius[trip.entity];
    Object.assign(walker, { radius, runX: 0, runZ: 0 });
    if (mapOf(surface, trip.floor).isOpen(x, z)) for (let nudge = 0; nudge < NUDGES; nudge++) walker.slide(surface);
    [spot.x, spot.z, trip.floor] = [walker.x, walker.z, walker.floor];
    if (!this.#hasRoom(trip))
      [spot.x, spot.y, spot.z] = nearestPlace(surface, [x, y, z], radius, Infinity) ?? [x, y, z];
    trip.floor = surface.floorAt(spot.x, spot.y, spot.z, radius);
    carriers.put(trip, [spot.x, spot.y, spot.z]);
    return true;
  }
}
