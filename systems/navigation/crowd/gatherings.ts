import { NavAgent } from '../../../components/navigation.js';
import type { App } from '../../../engine/app/app.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { goalKeyAt } from '../planning/goals.js';
import type { Planner } from '../planning/planner.js';
import type { Route } from '../planning/route.js';
import type { Trip } from '../planning/trip.js';
import type { Strides } from '../steering/strides.js';
import type { Surface } from '../surface/surface.js';
import { BODY } from './bodies.js';
import { Gathering } from './gathering.js';
import type { Spot } from './spot.js';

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

/** Keeps each crowd on its goal's side of the walls, and tells when there is no more room there. */
export class Gatherings {
  readonly #planner: Planner;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #strides: Strides;
  readonly #tickSeconds: number;
  readonly #byGoal = new Map<number, Gathering>();
  #surface!: Surface;
  /** How far the count of occupants has come: the next trip, and the ticks that it has taken. */
  #cursor = 0;
  #countTicks = 0;
  #counts = false;

  constructor({ world, fixedStep }: App, planner: Planner, strides: Strides) {
    this.#planner = planner;
    this.#agents = world.store(NavAgent);
    this.#strides = strides;
    this.#tickSeconds = fixedStep;
  }

  /** Begins a tick. Occupants are counted over as many ticks as it takes to steer everyone. */
  update(surface: Surface, interval: number): void {
    if (surface !== this.#surface) this.#byGoal.clear();
    this.#surface = surface;
    if (this.#byGoal.size === 0) return;
    if (this.#strides.tick % TICKS_BETWEEN_ROOM_CHECKS === 0) for (const one of this.#byGoal.values()) one.catchUp();
    if (this.#countTicks++ === 0) this.#beginCount();
    const { trips } = this.#planner;
    const isLast = this.#countTicks >= interval;
    const end = isLast ? trips.length : Math.ceil((trips.length * this.#countTicks) / interval);
    if (this.#counts) for (let at = this.#cursor; at < end; at++) this.#count(trips[at]);
    this.#cursor = Math.max(this.#cursor, end);
    if (isLast) this.#endCount();
  }

  admit(trip: Trip, route: Route, { x, y, z }: Spot): Admission {
    const gathering = this.#byGoal.get(trip.goalKey) ?? this.#add(trip, route.point(route.last, this.#surface));
    const room = gathering.roomFor(this.#agents.radius[trip.entity]);
    const needed = gathering.occupied + this.#areaOf(trip);
    const full = room.growTo(needed / PACKING) < needed / FULL_PACKING;
    gathering.met = true;
    gathering.settlingSeconds = full ? 0 : SETTLING_SECONDS;
    if (gathering.isLevelWith(x, y, z) && room.contains(x, z)) return full ? 'inside-full' : 'inside';
    return full || Math.min(gathering.jammedSeconds, trip.stalledSeconds) > JAMMED_SECONDS ? 'shut-out' : 'entering';
  }

  /** Whether an agent has arrived in a crowd that others are still joining. */
  isMakingRoom(trip: Trip): boolean {
    return trip.gatheredArea > 0 && (this.#byGoal.get(trip.goalKey)?.settlingSeconds ?? 0) > 0;
  }

  /** Takes back the part of an arrived agent's move to the spot that would push it out of its goal's room. */
  keepInRoom(trip: Trip, bodies: Float64Array, at: number, spot: Spot): void {
    const fromX = bodies[at + BODY.x];
    const fromZ = bodies[at + BODY.z];
    if (fromX === spot.x && fromZ === spot.z) return;
    const gathering = this.#byGoal.get(trip.goalKey) ?? this.#addAtTarget(trip);
    if (!gathering) return;
    const map = gathering.ground;
    const sameColumn = Math.floor(map.column(fromX)) === Math.floor(map.column(spot.x));
    if (sameColumn && Math.floor(map.row(fromZ)) === Math.floor(map.row(spot.z))) return;
    const room = gathering.roomFor(bodies[at + BODY.radius]);
    if (room.contains(spot.x, spot.z) || !room.contains(fromX, fromZ)) return;
    if (!room.contains(spot.x, fromZ)) spot.x = fromX;
    if (!room.contains(spot.x, spot.z)) spot.z = fromZ;
  }

  #add(trip: Trip, goal: Vec3): Gathering {
    const gathering = new Gathering(this.#surface, goal, this.#agents.radius[trip.entity]);
    this.#byGoal.set(trip.goalKey, gathering);
    return gathering;
  }

  /** For a crowd that nobody has walked up to, as after a load. One that stands alone needs no room. */
  #addAtTarget(trip: Trip): Gathering | undefined {
    const inCrowd = this.#planner.arrivals.areaAt(trip.goalKey) > trip.gatheredArea;
    if (!inCrowd || goalKeyAt(trip.targetX, trip.targetZ) !== Math.floor(trip.goalKey)) return undefined;
    return this.#add(trip, [trip.targetX, trip.targetY, trip.targetZ]);
  }

  #areaOf({ entity }: Trip): number {
    return Math.PI * this.#agents.radius[entity] * this.#agents.radius[entity];
  }

  #beginCount(): void {
    this.#cursor = 0;
    this.#counts = false;
    for (const [goalKey, gathering] of this.#byGoal) {
      const gathered = this.#planner.arrivals.areaAt(goalKey);
      if (gathered === 0) this.#byGoal.delete(goalKey);
      if (gathered < gathering.gathered) gathering.mostOccupied = 0;
      [gathering.gathered, gathering.counted, gathering.growing, gathering.met] = [gathered, 0, gathering.met, false];
      this.#counts ||= gathering.growing;
    }
  }

  #count(trip: Trip | undefined): void {
    const gathering = trip && this.#byGoal.get(trip.goalKey);
    if (!trip || !gathering?.growing) return;
    const { ends } = this.#strides;
    const x = ends[3 * trip.entity];
    const y = ends[3 * trip.entity + 1];
    const z = ends[3 * trip.entity + 2];
    const room = gathering.roomFor(this.#agents.radius[trip.entity]);
    // Walkers may be anywhere on the map, and judging a far cell is dear.
    const inside = trip.route ? room.hasGrownOver(x, z) : room.contains(x, z);
    if (inside && gathering.isLevelWith(x, y, z)) gathering.counted += this.#areaOf(trip);
  }

  #endCount(): void {
    const seconds = this.#countTicks * this.#tickSeconds;
    this.#countTicks = 0;
    for (const gathering of this.#byGoal.values()) {
      gathering.occupied = gathering.counted;
      gathering.settlingSeconds -= seconds;
      const jammed = gathering.growing && gathering.occupied <= gathering.mostOccupied;
      gathering.jammedSeconds = jammed ? gathering.jammedSeconds + seconds : 0;
      gathering.mostOccupied = jammed ? gathering.mostOccupied : gathering.occupied;
    }
  }
}
