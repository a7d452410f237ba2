import { withRoom } from '../../../engine/arrays.js';
import { BODY } from '../crowd/bodies.js';
import type { Trip } from '../planning/trip.js';

/** The bodies of the agents that are steered on one tick, followed by copies of those round them, which they avoid. */
export class Batch {
  dueTick = 0;
  bodies = new Float64Array(0);
  /** Those that it steers. One whose own `dueTick` and `slot` no longer point here has been taken out. */
  readonly trips: Trip[] = [];
  count = 0;
  /** Whether agents on different floors may be in it. */
  storeys = false;
  /** The bodies as a worker has given them back. */
  answer: Float64Array<ArrayBuffer> | undefined;
  /** It rises whenever the batch is used again, so that a late answer is known for one. */
  uses = 0;

  reset(dueTick: number): this {
    this.dueTick = dueTick;
    this.trips.length = 0;
    this.count = 0;
    this.answer = undefined;
    this.uses++;
    return this;
  }

  /** Returns where its body goes. */
  add(trip: Trip): number {
    trip.dueTick = this.dueTick;
    trip.slot = this.trips.length;
    this.trips.push(trip);
    return this.#grow();
  }

  /** Returns where the copy is. */
  addCopy(from: Batch, slot: number): number {
    const at = this.#grow();
    const { bodies } = this;
    for (let i = 0; i < BODY.size; i++) bodies[at + i] = from.bodies[slot * BODY.size + i];
    return at;
  }

  holds(slot: number): boolean {
    const trip = this.trips[slot];
    return trip.dueTick === this.dueTick && trip.slot === slot;
  }

  #grow(): number {
    const at = BODY.size * this.count++;
    if (at + BODY.size > this.bodies.length) this.bodies = withRoom(this.bodies, at + BODY.size);
    return at;
  }
}
