import type { Route } from './route.js';
import type { Trip } from './trip.js';

const GOAL_KEY_STRIDE = 2 ** 24;
/** A key's fraction tells floors apart, in steps of this height. */
const STOREY_METRES = 1.5;
const STOREYS = 256;

/** The whole part of the key of a goal. */
export function goalKeyAt(x: number, z: number): number {
  return Math.round(x) * GOAL_KEY_STRIDE + Math.round(z);
}

export function goalKeyOf(route: Route): number {
  const storey = Math.round(route.endHeight / STOREY_METRES) & (STOREYS - 1);
  return goalKeyAt(route.x(route.last), route.z(route.last)) + storey / STOREYS;
}

/** How large the crowd is that has arrived at each goal. */
export class Arrivals {
  /** By goal key: the summed squared radii. */
  readonly #areas = new Map<number, number>();

  areaAt(goalKey: number): number {
    return this.#areas.get(goalKey) ?? 0;
  }

  add(trip: Trip, radius: number): void {
    trip.gatheredArea = radius * radius;
    this.#areas.set(trip.goalKey, this.areaAt(trip.goalKey) + trip.gatheredArea);
  }

  remove(trip: Trip): void {
    if (trip.gatheredArea === 0) return;
    const left = this.areaAt(trip.goalKey) - trip.gatheredArea;
    if (left > 1e-9) this.#areas.set(trip.goalKey, left);
    else this.#areas.delete(trip.goalKey);
    trip.gatheredArea = 0;
  }
}
