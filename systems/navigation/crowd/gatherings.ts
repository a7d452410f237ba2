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
/** A crowd makes room for this long after the last agent has met it, so that even one with no room comes to rest. */
const SETTLING_SECONDS = 10;
/** Rooms follow edits this often. An obstacle that moves nearby would have them judged anew on most ticks. */
const TICKS_BETWEEN_ROOM_CHECKS = 60;

/** Where an agent that has met the crowd at its goal is, and whether the goal's room can take more. */
export type Admission = 'inside' | 'inside-full' | 'entering' | 'shut-out';

/** The crowd at one goal. */
interface Gathering {
  readonly x: number;
  readonly z: number;
  /** Agents of different sizes have different walls and doors. */
  readonly rooms: Map<Layer, GoalRoom>;
  /** Whether anyone met the crowd during the last tick. Only then are its occupants counted. */
  growing: boolean;
  /** Square metres that the agents in the room cover, arrived or not: now, and at most since it last shrank or paused. */
  occupied: number;
  mostOccupied: number;
  /** The planner's `gatheredArea`, as of the last tick. */
  gathered: number;
  /** Seconds since one more got in, or one left. */
  jammedSeconds: number;
  settlingSeconds: number;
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
  update(map: NavMap, dt: number, tick: number): void {
    if (map !== this.#map) this.#byGoal.clear();
    this.#map = map;
    if (this.#byGoal.size === 0) return;
    let anyGrowing = false;
    for (const [goalKey, gathering] of this.#byGoal) {
      const gathered = this.#planner.gatheredArea(goalKey);
      if (gathered === 0) this.#byGoal.delete(goalKey);
      if (gathered < gathering.gathered) gathering.mostOccupied = 0;
      gathering.gathered = gathered;
      if (tick % TICKS_BETWEEN_ROOM_CHECKS === 0) {
        for (const [layer, room] of gathering.rooms) if (!room.isCurrent()) gathering.rooms.delete(layer);
      }
      gathering.settlingSeconds -= dt;
      gathering.occupied = 0;
      anyGrowing ||= gathering.growing;
    }
    if (anyGrowing) this.#countOccupants();
    for (const gathering of this.#byGoal.values()) {
      const jammed = gathering.growing && gathering.occupied <= gathering.mostOccupied;
      gathering.jammedSeconds = jammed ? gathering.jammedSeconds + dt : 0;
      gathering.mostOccupied = jammed ? gathering.mostOccupied : gathering.occupied;
      gathering.growing = false;
    }
  }

  admit(trip: Trip, route: Route): Admission {
    const gathering = this.#byGoal.get(trip.goalKey) ?? this.#add(trip, route.x(route.last), route.z(route.last));
    const room = this.#roomOf(gathering, trip);
    const needed = gathering.occupied + this.#areaOf(trip);
    const full = room.growTo(needed / PACKING) < needed / FULL_PACKING;
    gathering.growing = true;
    gathering.settlingSeconds = full ? 0 : SETTLING_SECONDS;
    if (room.contains(trip.lastX, trip.lastZ)) return full ? 'inside-full' : 'inside';
    return full || Math.min(gathering.jammedSeconds, trip.stalledSeconds) > JAMMED_SECONDS ? 'shut-out' : 'entering';
  }

  /** Whether an agent has arrived in a crowd that others are still joining. */
  isMakingRoom(trip: Trip): boolean {
    return trip.gatheredArea > 0 && (this.#byGoal.get(trip.goalKey)?.settlingSeconds ?? 0) > 0;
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
    const gathering = {
      x,
      z,
      rooms: new Map(),
      growing: false,
      occupied: 0,
      mostOccupied: 0,
      gathered: 0,
      jammedSeconds: 0,
      settlingSeconds: 0,
    };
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
      if (!trip) continue;
      const gathering = this.#byGoal.get(trip.goalKey);
      if (!gathering?.growing) continue;
      const room = this.#roomOf(gathering, trip);
      // Walkers may be anywhere on the map, and judging a far cell is dear.
      const inside = trip.route ? room.hasGrownOver(trip.lastX, trip.lastZ) : room.contains(trip.lastX, trip.lastZ);
      if (inside) gathering.occupied += this.#areaOf(trip);
    }
  }
}
