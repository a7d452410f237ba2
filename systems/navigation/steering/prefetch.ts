import { NavAgent } from '../../../components/navigation.js';
import { Transform } from '../../../components/transform.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Trip } from '../planning/trip.js';

/** As many as fit in the nearest cache. */
export const AGENTS_FETCHED_AT_ONCE = 32;
/** A smaller crowd stays in the cache by itself. */
export const FEWEST_AGENTS_FETCHED = 5000;

/**
 * Reads what steering some agents will need, so that it is in the cache. A band's agents lie all over memory. Steering
 * would wait for each line in turn, whereas these short loops let the processor fetch many at once.
 */
export class Prefetch {
  /** It only keeps the reads from being optimised away. */
  sum = 0.5;
  readonly #agents: Store<typeof NavAgent.schema>;
  readonly #transforms: Store<typeof Transform.schema>;

  constructor(world: World) {
    this.#agents = world.store(NavAgent);
    this.#transforms = world.store(Transform);
  }

  /** For the agents in a part of a list. */
  fetch(trips: readonly (Trip | undefined)[], entities: Int32Array, first: number, end: number): void {
    const { radius, speed, acceleration, turnRate, stoppingDistance, velocity } = this.#agents;
    const { rotation } = this.#transforms;
    let sum = 0;
    for (let i = first; i < end; i++) {
      const entity = entities[i];
      const trip = trips[entity] as Trip;
      sum += radius[entity] + speed[entity] + acceleration[entity] + turnRate[entity] + stoppingDistance[entity];
      sum += velocity[3 * entity] + rotation[4 * entity] + trip.floor + (trip.halted ? 1 : 0);
    }
    for (let i = first; i < end; i++) {
      const trip = trips[entities[i]] as Trip;
      sum += trip.goalKey + trip.shortfall + (trip.route?.next ?? 0);
    }
    this.sum = sum;
  }
}
