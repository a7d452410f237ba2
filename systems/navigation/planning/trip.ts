import type { Entity } from '../../../engine/ecs/handle.js';
import type { Route } from './route.js';
import type { Asker } from './search-queue.js';
import type { TripColumns } from './trip-columns.js';

/** What the plugin keeps for one agent. A new agent with a recycled entity gets a new one. */
export class Trip implements Asker {
  readonly entity: Entity;
  readonly #columns: TripColumns;
  priority = 0;
  search: Asker['search'];
  route: Route | undefined;
  /** The target has moved a little since it was searched for, and the route does not yet lead there. */
  drifted = false;
  touchedWall = false;
  squeezing = false;
  /** It has met the crowd at its goal while still behind a wall or a door, and is pushing its way in. */
  entering = false;
  /** The target as last searched for. */
  askedX = Number.NaN;
  askedZ = Number.NaN;
  /** The squared radius that it adds to the crowd at its goal, once it has arrived. */
  gatheredArea = 0;
  /** Routes that it has lost since it last passed a corner. */
  timesLost = 0;

  constructor(entity: Entity, columns: TripColumns) {
    this.entity = entity;
    this.#columns = columns;
  }

  /** The target as last seen. NaN is none. */
  get targetX(): number {
    return this.#columns.targetX[this.entity];
  }
  set targetX(value: number) {
    this.#columns.targetX[this.entity] = value;
  }
  get targetZ(): number {
    return this.#columns.targetZ[this.entity];
  }
  set targetZ(value: number) {
    this.#columns.targetZ[this.entity] = value;
  }

  /** The place that the route ends at, to the metre: agents with the same one share a goal. */
  get goalKey(): number {
    return this.#columns.goalKey[this.entity];
  }
  set goalKey(value: number) {
    this.#columns.goalKey[this.entity] = value;
  }

  /** Where the last tick left the agent, if that was on open ground. */
  get lastX(): number {
    return this.#columns.lastX[this.entity];
  }
  set lastX(value: number) {
    this.#columns.lastX[this.entity] = value;
  }
  get lastZ(): number {
    return this.#columns.lastZ[this.entity];
  }
  set lastZ(value: number) {
    this.#columns.lastZ[this.entity] = value;
  }

  /** The least that has been left of the route, and the seconds since that last fell. */
  get leastToGo(): number {
    return this.#columns.leastToGo[this.entity];
  }
  set leastToGo(value: number) {
    this.#columns.leastToGo[this.entity] = value;
  }
  get stalledSeconds(): number {
    return this.#columns.stalledSeconds[this.entity];
  }
  set stalledSeconds(value: number) {
    this.#columns.stalledSeconds[this.entity] = value;
  }

  /** Seconds of being held up, which fade slowly. It makes an agent push, and at last squeeze past. */
  get impatience(): number {
    return this.#columns.impatience[this.entity];
  }
  set impatience(value: number) {
    this.#columns.impatience[this.entity] = value;
  }
}
