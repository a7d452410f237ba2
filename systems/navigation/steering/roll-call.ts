import { NavAgent } from '../../../components/navigation.js';
import { Transform } from '../../../components/transform.js';
import { withRoom } from '../../../engine/arrays.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import { GAIT, STRIDE, type Strides } from './strides.js';
import { Vicinity } from './vicinity.js';
import { Views } from './views.js';

/** The one pass over all agents that each tick makes: it moves those that glide, and lists the others. */
export class RollCall {
  readonly views: Views;
  /** Round edits and moving obstacles. */
  readonly trouble = new Vicinity();
  /** The agents to steer now. One that may go back to gliding has its entity negated. */
  ticking = new Int32Array(0);
  tickingCount = 0;
  /** The agents that lie from `low` to `high` along an axis. */
  readonly band = { axis: 0, low: 0, high: 0 };
  inBand = new Int32Array(0);
  inBandCount = 0;
  readonly #strides: Strides;
  readonly #transforms: Store<typeof Transform.schema>;
  readonly #agents: Store<typeof NavAgent.schema>;

  constructor(world: World, strides: Strides) {
    this.views = new Views(world);
    this.#strides = strides;
    this.#transforms = world.store(Transform);
    this.#agents = world.store(NavAgent);
  }

  largestRadius(entities: Readonly<Uint32Array>): number {
    const { radius } = this.#agents;
    let largest = 0;
    for (let i = 0; i < entities.length; i++) if (radius[entities[i]] > largest) largest = radius[entities[i]];
    return largest;
  }

  /** With `all`, nobody glides. */
  take(entities: Readonly<Uint32Array>, all: boolean): void {
    this.ticking = withRoom(this.ticking, entities.length);
    this.inBand = withRoom(this.inBand, entities.length + 1);
    const { ticking, inBand, views, trouble } = this;
    const { axis, low, high } = this.band;
    const strides = this.#strides;
    const { numbers, tick } = strides;
    const { position } = this.#transforms;
    const looks = !views.isEmpty;
    const minds = !trouble.isEmpty;
    let tickingCount = 0;
    let inBandCount = 0;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i] | 0;
      const at = STRIDE.size * entity;
      const ticksLeft = numbers[at + STRIDE.dueTick] - tick;
      const gait = numbers[at + STRIDE.gait];
      const place = numbers[at + axis];
      const isWanted =
        position[3 * entity] !== numbers[at + STRIDE.x] - numbers[at + STRIDE.stepX] * ticksLeft ||
        position[3 * entity + 1] !== numbers[at + STRIDE.y] - numbers[at + STRIDE.stepY] * ticksLeft ||
        position[3 * entity + 2] !== numbers[at + STRIDE.z] - numbers[at + STRIDE.stepZ] * ticksLeft ||
        gait === GAIT.held ||
        (looks && views.has(position, 3 * entity)) ||
        (minds && (trouble.has(position, 3 * entity) || trouble.has(numbers, at)));
      // Written down in any case, and kept by counting it, since a branch here could not be predicted.
      inBand[inBandCount] = entity;
      inBandCount += +(place >= low) & +(place <= high);
      if (isWanted || all || gait === GAIT.ticking || ticksLeft < 0) {
        // A new agent has no stride to be beside a band with, and stands as it waits for its first.
        ticking[tickingCount++] = isWanted && !Number.isNaN(numbers[at + STRIDE.x]) ? entity : -entity;
      } else if (ticksLeft > 0) strides.advance(entity);
    }
    this.tickingCount = tickingCount;
    this.inBandCount = inBandCount;
  }
}
