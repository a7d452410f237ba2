import { Transform } from '../../../components/transform.js';
import { withRoom } from '../../../engine/arrays.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { World } from '../../../engine/ecs/world.js';
import { BODY } from '../crowd/bodies.js';
import type { Bands } from './bands.js';
import type { Batch } from './batch.js';
import { checksumOf, GAIT, type Strides } from './strides.js';

// The compiler folds a module's own constants into the code, and not those that it imports.
const { turning: TURNING, ticking: TICKING, held: HELD } = GAIT;
const checksum = checksumOf;

const FURTHEST_METRES = 1e9;

/** The one pass over all agents that each tick makes: it moves those that glide, and lists the others. */
export class RollCall {
  /** The agents to steer now. One that may go back to gliding has its entity negated. */
  ticking = new Int32Array(0);
  tickingCount = 0;
  /** Those whose batch is due. */
  due = new Int32Array(0);
  dueCount = 0;
  /** Those in or beside the next batch's band that it does not steer. */
  beside = new Int32Array(0);
  besideCount = 0;
  #turning = new Int32Array(0);
  readonly #strides: Strides;
  readonly #transforms: Store<typeof Transform.schema>;
  readonly #band = { dueTick: 0, axis: 0, middle: Number.NaN, halfWidth: Number.NaN };

  constructor(world: World, strides: Strides) {
    this.#strides = strides;
    this.#transforms = world.store(Transform);
  }

  /** Says which batch is next, and how far beside its band agents count. */
  aim(bands: Bands, { dueTick, bodies, count }: Batch, reach: number): void {
    let low = Math.max(-FURTHEST_METRES, bands.low(dueTick));
    let high = Math.min(FURTHEST_METRES, bands.high(dueTick));
    for (let at = BODY.x + bands.axis; at < count * BODY.size; at += BODY.size) {
      if (bodies[at] < low) low = bodies[at];
      if (bodies[at] > high) high = bodies[at];
    }
    Object.assign(this.#band, {
      dueTick,
      axis: bands.axis,
      middle: (low + high) / 2,
      halfWidth: (high - low) / 2 + reach,
    });
  }

  /** With `all`, nobody glides. */
  take(entities: Readonly<Uint32Array>, all: boolean): void {
    this.ticking = withRoom(this.ticking, entities.length);
    this.due = withRoom(this.due, entities.length);
    this.beside = withRoom(this.beside, entities.length);
    this.#turning = withRoom(this.#turning, entities.length);
    const turningCount = this.#sort(entities, all);
    for (let i = 0; i < turningCount; i++) this.#strides.turn(this.#turning[i]);
  }

  /** It makes no calls, since any would have the loop load its arrays anew. Returns how many agents turn. */
  #sort(entities: Readonly<Uint32Array>, all: boolean): number {
    const { ticking, due, beside } = this;
    const turning = this.#turning;
    const { axis, middle, halfWidth, dueTick } = this.#band;
    const { steps, dueTicks, gaits, checksums, tick } = this.#strides;
    const lead = dueTick - tick;
    const { position } = this.#transforms;
    let tickingCount = 0;
    let dueCount = 0;
    let besideCount = 0;
    let turningCount = 0;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i] | 0;
      const at = 3 * entity;
      const ticksLeft = dueTicks[entity] - tick;
      const gait = gaits[entity];
      const place = position[at + axis] + steps[at + axis] * lead;
      // One test that mostly fails, in place of two that the processor cannot predict.
      if (Math.abs(place - middle) <= halfWidth && ticksLeft !== lead) beside[besideCount++] = entity;
      const stays = checksums[entity] !== checksum(position[at], position[at + 1], position[at + 2]) || gait === HELD;
      if (stays || all || gait === TICKING || ticksLeft < 0) {
        // A new agent has not been moved by the game, though it is not where any stride left it.
        ticking[tickingCount++] = stays && !Number.isNaN(checksums[entity]) ? entity : -entity;
      } else if (ticksLeft === 0) due[dueCount++] = entity;
      else {
        const x = position[at] + steps[at];
        const y = position[at + 1] + steps[at + 1];
        const z = position[at + 2] + steps[at + 2];
        position[at] = x;
        position[at + 1] = y;
        position[at + 2] = z;
        checksums[entity] = checksum(x, y, z);
        if (gait === TURNING) turning[turningCount++] = entity;
      }
    }
    [this.tickingCount, this.dueCount, this.besideCount] = [tickingCount, dueCount, besideCount];
    return turningCount;
  }
}
