import { Transform } from '../../../components/transform.js';
import { withRoom } from '../../../engine/arrays.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';

/** The layout of one agent's stride, which is one line of the cache. */
export const STRIDE = {
  /** Where it ends, in world space. */
  x: 0,
  y: 1,
  z: 2,
  /** The move of each tick. */
  stepX: 3,
  stepY: 4,
  stepZ: 5,
  /** The tick at whose start the agent is at the end. */
  dueTick: 6,
  /** One of `GAIT`. */
  gait: 7,
  size: 8,
} as const;

export const GAIT = {
  /** It goes straight on until its batch is due, and may turn meanwhile. */
  gliding: 0,
  turning: 1,
  /** It is steered on every tick: until a batch suits it, or for the next tick in any case. */
  ticking: 2,
  held: 3,
} as const;

/** The straight moves that agents make from one steering to the next. */
export class Strides {
  /** By entity, laid out by `STRIDE`. */
  numbers = new Float64Array(0);
  /** By entity: the y and w of the rotation that a turning agent ends with. */
  turns = new Float64Array(0);
  tick = 0;
  readonly #transforms: Store<typeof Transform.schema>;

  constructor(world: World) {
    this.#transforms = world.store(Transform);
  }

  reserve(lastEntity: Entity): void {
    const known = this.numbers.length;
    this.numbers = withRoom(this.numbers, STRIDE.size * (lastEntity + 1));
    this.turns = withRoom(this.turns, 2 * (lastEntity + 1));
    for (let at = known; at < this.numbers.length; at += STRIDE.size) this.numbers[at + STRIDE.x] = Number.NaN;
  }

  /** Makes an agent count as one that the game has moved. */
  forget(entity: Entity): void {
    this.numbers.fill(0, STRIDE.size * entity, STRIDE.size * (entity + 1));
    this.numbers[STRIDE.size * entity + STRIDE.x] = Number.NaN;
  }

  /** Has an agent steered on the next tick. */
  hold(entity: Entity): void {
    this.numbers[STRIDE.size * entity + STRIDE.gait] = GAIT.held;
  }

  /** Where its stride has an agent at the start of a tick, along one axis. Past the end, it goes on as it went. */
  predict(entity: Entity, axis: number, tick: number): number {
    const { numbers } = this;
    const at = STRIDE.size * entity;
    return numbers[at + axis] - numbers[at + STRIDE.stepX + axis] * (numbers[at + STRIDE.dueTick] - tick);
  }

  /** Where the last tick left an agent, along one axis. */
  latest(entity: Entity, axis: number): number {
    return this.predict(entity, axis, Math.min(this.tick, this.numbers[STRIDE.size * entity + STRIDE.dueTick]));
  }

  /** Whether the last tick left an agent short of its stride's end. */
  isUnderWay(entity: Entity): boolean {
    return this.numbers[STRIDE.size * entity + STRIDE.dueTick] > this.tick;
  }

  /** Takes this tick's step. */
  advance(entity: Entity): void {
    const { numbers } = this;
    const { position } = this.#transforms;
    const at = STRIDE.size * entity;
    const ticksLeft = numbers[at + STRIDE.dueTick] - this.tick - 1;
    position[3 * entity] = numbers[at + STRIDE.x] - numbers[at + STRIDE.stepX] * ticksLeft;
    position[3 * entity + 1] = numbers[at + STRIDE.y] - numbers[at + STRIDE.stepY] * ticksLeft;
    position[3 * entity + 2] = numbers[at + STRIDE.z] - numbers[at + STRIDE.stepZ] * ticksLeft;
    if (numbers[at + STRIDE.gait] === GAIT.turning) this.#turn(entity);
  }

  #turn(entity: Entity): void {
    const { rotation } = this.#transforms;
    const share = 1 / (this.numbers[STRIDE.size * entity + STRIDE.dueTick] - this.tick);
    const fromY = rotation[4 * entity + 1];
    const fromW = rotation[4 * entity + 3];
    const toY = this.turns[2 * entity];
    const toW = this.turns[2 * entity + 1];
    const sign = fromY * toY + fromW * toW < 0 ? -1 : 1;
    const y = fromY + (sign * toY - fromY) * share;
    const w = fromW + (sign * toW - fromW) * share;
    const perLength = 1 / Math.sqrt(y * y + w * w);
    rotation[4 * entity] = 0;
    rotation[4 * entity + 1] = y * perLength;
    rotation[4 * entity + 2] = 0;
    rotation[4 * entity + 3] = w * perLength;
  }
}
