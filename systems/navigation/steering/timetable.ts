import { withRoom } from '../../../engine/arrays.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import { BODY } from '../crowd/bodies.js';
import { Batch } from './batch.js';

/** In place of a due tick: the batch of those that are steered on every tick, and none. */
export const NOW = -2;
export const NO_BATCH = -1;

/** The batches of the ticks to come, and where each agent's latest body is among them. */
export class Timetable {
  readonly now = new Batch();
  /** By due tick, round and round. */
  #batches: Batch[] = [];
  /** By entity: the due tick of its batch, and where its body is in that. */
  #seats = new Int32Array(0);

  reserve(lastEntity: Entity): void {
    this.#seats = withRoom(this.#seats, 2 * (lastEntity + 1));
  }

  /** Forgets all batches, and makes room for those of so many ticks. */
  clear(ticks: number): void {
    this.#batches = Array.from({ length: ticks }, () => new Batch().reset(NO_BATCH));
  }

  batchAt(tick: number): Batch {
    const batch = this.#batches[tick % this.#batches.length];
    return batch.dueTick === tick ? batch : batch.reset(tick);
  }

  /** Has a batch steer an agent, and returns where its body goes. */
  seat(entity: Entity, batch: Batch): number {
    const at = batch.add();
    batch.steered++;
    this.#seats[2 * entity] = batch.dueTick;
    this.#seats[2 * entity + 1] = at;
    return at;
  }

  unseat(entity: Entity): void {
    this.#seats[2 * entity] = NO_BATCH;
  }

  isIn(entity: Entity, batch: Batch): boolean {
    return this.#seats[2 * entity] === batch.dueTick;
  }

  bodyOf(entity: Entity): number {
    return this.#seats[2 * entity + 1];
  }

  /** Copies an agent's body into a batch that does not steer it. Returns where, or -1 if it has none to copy. */
  copyInto(batch: Batch, entity: Entity): number {
    const dueTick = this.#seats[2 * entity];
    if (dueTick === NO_BATCH || dueTick === batch.dueTick) return -1;
    const own = dueTick === NOW ? this.now : this.#batches[dueTick % this.#batches.length];
    if (own.dueTick !== dueTick || this.bodyOf(entity) >= own.steered * BODY.size) return -1;
    const at = batch.add();
    batch.fill(at, own.bodies, this.bodyOf(entity));
    return at;
  }
}
