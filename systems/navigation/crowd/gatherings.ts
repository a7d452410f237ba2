import { NavAgent } from '../../../components/navigation.js';
import { Transform } from '../../../components/transform.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Layer } from '../grid/layers.js';
import type { NavMap } from '../map/nav-map.js';
import { goalKeyAt, type Planner } from '../planning/planner.js';
import type { Route } from '../planning/route.js';
import type { Trip } from '../planning/trip.js';
import { BODY } from './bodies.js';
import { GoalRoom } from './goal-room.js';

/** The share of the ground that a crowd at its goal covers: at ease, and when its room is full. */
export const PACKING = 0.6;
const FULL_PACKING = 0.7;
/** If nobody gets in for this long, those outside give up, whatever room is left. */
const JAMMED_SECONDS = 5;

/** Where an agent that has met the crowd at its goal is: in the goal's room, on its way in, or outside for good. */
export type Admission = 'inside' | 'entering' | 'shut-out';

/** The crowd at one goal. */
interface Gathering {
  readonly x: number;
  readonly z: number;
  /** Agents of different sizes have different walls and doors. */
  readonly rooms: Map<Layer, GoalRoom>;
  /** Whether anyone pushed to get in during the last tick. Only then is the rest kept up. */
  pressed: boolean;
  /** Square metres that the agents in the room cover, now and at most since the last pause. */
  occupied: number;
  mostOccupied: number;
  /** Seconds of pushing since one more got in. */
  jammedSeconds: number;
}

/** Keeps each crowd on its goal's side of the walls, and tells when there is no more room there. */
export class Gatherings {
  readonly #planner: Planner;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #transforms: Store<typeof Transform.schema>;
  readonly #byGoal = new Map<number, Gathering>();
  #map!: NavMap;

  constructor(world: World, planner: Planner) {
    this.#planner = planner;
    this.#agents = world.store(NavAgent);
    this.#transforms = world.store(Transform);
  }

  /** Begins a tick. */
  update(map: NavMap, dt: number): void {
    if (map !== this.#map) this.#byGoal.clear();
    this.#map = map;
    if (this.#byGoal.size === 0) return;
    let anyPressed = false;
    for (const [goalKey, gathering] of this.#byGoal) {
      if (this.#planner.gatheredArea(goalKey) === 0) this.#byGoal.delete(goalKey);
      for (const [layer, room] of gathering.rooms) if (!room.isCurrent()) gathering.rooms.delete(layer);
      gathering.occupied = 0;
      anyPressed ||= gathering.pressed;
    }
    if (anyPressed) this.#countOccupants();
    for (const gathering of this.#byGoal.values()) {
      const jammed = gathering.pressed && gathering.occupied <= gathering.mostOccupied;
      gathering.jammedSeconds = jammed ? gathering.jammedSeconds + dt : 0;
      gathering.mostOccupied = jammed ? gathering.mostOccupied : gathering.occupied;
      gathering.pressed = false;
    }
  }

  admit(trip: Trip, route: Route): Admission {
    const gathering = this.#byGoal.get(trip.goalKey) ?? this.#add(trip, route.x(route.last), route.z(route.last));
    const room = this.#roomOf(gathering, trip);
    if (room.contains(trip.lastX, trip.lastZ)) return 'inside';
    gathering.pressed = true;
    const needed = gathering.occupied + this.#areaOf(trip);
    const full = room.growTo(needed / PACKING) < needed / FULL_PACKING;
    return full || Math.min(gathering.jammedSeconds, trip.stalledSeconds) > JAMMED_SECONDS ? 'shut-out' : 'entering';
  }

  /** Takes back the part of an arrived agent's move that would push it out of its goal's room. */
  keepInRoom(trip: Trip, bodies: Float64Array, at: number): void {
    const map = this.#map;
    const fromX = bodies[at + BODY.x];
    const fromZ = bodies[at + BODY.z];
    const sameColumn = Math.floor(map.column(fromX)) === Math.floor(map.column(trip.lastX));
    if (sameColumn && Math.floor(map.row(fromZ)) === Math.floor(map.row(trip.lastZ))) return;
    const gathering = this.#byGoal.get(trip.goalKey) ?? this.#addAtTarget(trip);
    if (!gathering || Number.isNaN(trip.lastX)) return;
    const room = this.#roomOf(gathering, trip);
    if (room.contains(trip.lastX, trip.lastZ) || !room.contains(fromX, fromZ)) return;
    if (!room.contains(trip.lastX, fromZ)) trip.lastX = fromX;
    if (!room.contains(trip.lastX, trip.lastZ)) trip.lastZ = fromZ;
    this.#transforms.position[3 * trip.entity] = trip.lastX;
    this.#transforms.position[3 * trip.entity + 2] = trip.lastZ;
  }

  #add(trip: Trip, x: number, z: number): Gathering {
    const gathering = { x, z, rooms: new Map(), pressed: false, occupied: 0, mostOccupied: 0, jammedSeconds: 0 };
    this.#byGoal.set(trip.goalKey, gathering);
    return gathering;
  }

  /** For a crowd that nobody has walked up to, as after a load. One that stands alone needs no room. */
  #addAtTarget(trip: Trip): Gathering | undefined {
    const inCrowd = this.#planner.gatheredArea(trip.goalKey) > trip.gatheredArea;
    if (!inCrowd || goalKeyAt(trip.targetX, trip.targetZ) !== trip.goalKey) return undefined;
    return this.#add(trip, trip.targetX, trip.targetZ);
  }

  #roomOf({ x, z, rooms }: Gathering, { entity }: Trip): GoalRoom {
    const radius = this.#agents.radius[entity];
    const layer = this.#map.layers.forRadius(radius * this.#map.cellsPerMetre);
    const room = rooms.get(layer) ?? new GoalRoom(this.#map, x, z, radius);
    rooms.set(layer, room);
    return room;
  }

  #areaOf({ entity }: Trip): number {
    return Math.PI * this.#agents.radius[entity] * this.#agents.radius[entity];
  }

  #countOccupants(): void {
    for (const trip of this.#planner.trips) {
      if (!trip?.gatheredArea) continue;
      const gathering = this.#byGoal.get(trip.goalKey);
      if (!gathering?.pressed || !this.#roomOf(gathering, trip).contains(trip.lastX, trip.lastZ)) continue;
      gathering.occupied += this.#areaOf(trip);
    }
  }
}
