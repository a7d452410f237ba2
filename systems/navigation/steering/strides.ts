import { Transform } from '../../../components/transform.js';
import { withRoom } from '../../../engine/arrays.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { BODY } from '../crowd/bodies.js';
import type { Spot } from '../crowd/spot.js';

export const GAIT = {
  /** It goes straight on until its batch is due, and may turn meanwhile. */
  gliding: 0,
  turning: 1,
  /** It is steered on every tick: until a batch suits it, or for the next tick in any case. */
  ticking: 2,
  held: 3,
} as const;

/** One number for a position, which any move changes. The weights are irrational, so that no two axes cancel. */
export function checksumOf(x: number, y: number, z: number): number {
  return x + Math.E * y + Math.PI * z;
}

/** The straight moves that agents make from one steering to the next, by entity. What each tick reads is kept small. */
export class Strides {
  /** Where each ends, in world space, and the move of each tick. */
  ends = new Float64Array(0);
  steps = new Float32Array(0);
  /** The tick at whose start the agent is at the end. */
  dueTicks = new Int32Array(0);
  gaits = new Uint8Array(0);
  /** Of the position that the last tick left. NaN for a new agent. */
  checksums = new Float64Array(0);
  /** The y and w of the rotation that a turning agent ends with. */
  turns = new Float64Array(0);
  /** The ticks for which it may still coast. */
  coastTicks = new Uint16Array(0);
  tick = 0;
  readonly #transforms: Store<typeof Transform.schema>;

  constructor(world: World) {
    this.#transforms = world.store(Transform);
  }

  reserve(lastEntity: Entity): void {
    const known = this.checksums.length;
    if (lastEntity < known) return;
    this.checksums = withRoom(this.checksums, lastEntity + 1).fill(Number.NaN, known);
    const { length } = this.checksums;
    this.ends = withRoom(this.ends, 3 * length).fill(Number.NaN, 3 * known);
    this.steps = withRoom(this.steps, 3 * length);
    this.dueTicks = withRoom(this.dueTicks, length);
    this.gaits = withRoom(this.gaits, length);
    this.turns = withRoom(this.turns, 2 * length);
    this.coastTicks = withRoom(this.coastTicks, length);
  }

  /** Makes an agent count as new. */
  forget(entity: Entity): void {
    if (entity >= this.checksums.length) return;
    this.checksums[entity] = Number.NaN;
    this.ends.fill(Number.NaN, 3 * entity, 3 * entity + 3);
    this.dueTicks[entity] = 0;
  }

  /** Has an agent steered in full when its batch is next due. */
  stir(entity: Entity): void {
    if (entity < this.coastTicks.length) this.coastTicks[entity] = 0;
  }

  /** Has an agent steered on the next tick. */
  hold(entity: Entity): void {
    this.gaits[entity] = GAIT.held;
  }

  /** Starts a stride from a body's place to a spot. It lasts for the body's ticks, or for one. */
  begin(entity: Entity, bodies: Float64Array, at: number, { x, y, z }: Spot): void {
    const { ends, steps } = this;
    const ticks = bodies[at + BODY.ticks] | 0;
    const perTick = 1 / (ticks || 1);
    ends[3 * entity] = x;
    ends[3 * entity + 1] = y;
    ends[3 * entity + 2] = z;
    steps[3 * entity] = (x - bodies[at + BODY.x]) * perTick;
    steps[3 * entity + 1] = (y - bodies[at + BODY.y]) * perTick;
    steps[3 * entity + 2] = (z - bodies[at + BODY.z]) * perTick;
    this.dueTicks[entity] = this.tick + (ticks || 1);
    this.gaits[entity] = ticks === 0 ? GAIT.ticking : GAIT.gliding;
  }

  standFor(entity: Entity, { x, y, z }: Spot, ticks: number): void {
    this.standAt(entity, [x, y, z]);
    this.dueTicks[entity] = this.tick + ticks;
    this.gaits[entity] = GAIT.gliding;
    this.advance(entity);
  }

  /** For an agent that has been put at a point, and is to be steered on the next tick. */
  standAt(entity: Entity, point: Vec3): void {
    this.ends.set(point, 3 * entity);
    this.steps.fill(0, 3 * entity, 3 * entity + 3);
    this.dueTicks[entity] = this.tick + 1;
    this.hold(entity);
    this.notePosition(entity);
  }

  /** Where its stride has an agent at the start of a tick, along one axis. Past the end, it goes on as it went. */
  predict(entity: Entity, axis: number, tick: number): number {
    return this.ends[3 * entity + axis] - this.steps[3 * entity + axis] * (this.dueTicks[entity] - tick);
  }

  /** Where the last tick left an agent, along one axis. */
  latest(entity: Entity, axis: number): number {
    return this.predict(entity, axis, Math.min(this.tick, this.dueTicks[entity]));
  }

  /** Whether the last tick left an agent short of its stride's end. */
  isUnderWay(entity: Entity): boolean {
    return this.dueTicks[entity] > this.tick;
  }

  /** Whether its `Transform` is as the last tick left it. */
  isUnmoved(entity: Entity): boolean {
    const { position } = this.#transforms;
    const at = 3 * entity;
    return this.checksums[entity] === checksumOf(position[at], position[at + 1], position[at + 2]);
  }

  notePosition(entity: Entity): void {
    const { position } = this.#transforms;
    this.checksums[entity] = checksumOf(position[3 * entity], position[3 * entity + 1], position[3 * entity + 2]);
  }

  /** Takes the first step of a stride. */
  advance(entity: Entity): void {
    const { position } = this.#transforms;
    const ticksLeft = this.dueTicks[entity] - this.tick - 1;
    for (let at = 3 * entity; at < 3 * entity + 3; at++) position[at] = this.ends[at] - this.steps[at] * ticksLeft;
    this.notePosition(entity);
    if (this.gaits[entity] === GAIT.turning) this.turn(entity);
  }

  /** Makes this tick's share of a turn. */
  turn(entity: Entity): void {
    const { rotation } = this.#transforms;
    const share = 1 / (this.dueTicks[entity] - this.tick);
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
