import { withRoom } from '../../../engine/arrays.js';
import { BODY } from '../crowd/bodies.js';

/** The bodies of the agents that are steered on one tick, followed by copies of those round them, which they avoid. */
export class Batch {
  dueTick = 0;
  bodies = new Float64Array(0);
  /** How many bodies it steers, and how many it holds. */
  steered = 0;
  count = 0;
  /** Whether agents on different floors may be in it. */
  storeys = false;
  /** The bodies as a worker has given them back. */
  answer: Float64Array<ArrayBuffer> | undefined;
  /** It rises whenever the batch is used again, so that a late answer is known for one. */
  uses = 0;

  reset(dueTick: number): this {
    this.dueTick = dueTick;
    this.steered = 0;
    this.count = 0;
    this.answer = undefined;
    this.uses++;
    return this;
  }

  /** Returns where the next body goes. */
  add(): number {
    const at = BODY.size * this.count++;
    if (at + BODY.size > this.bodies.length) this.bodies = withRoom(this.bodies, 2 * (at + BODY.size));
    return at;
  }

  /** Copies what avoidance reads of a body. */
  fill(at: number, from: Float64Array, start: number): void {
    const { bodies } = this;
    for (let i = 0; i < BODY.wishX; i++) bodies[at + i] = from[start + i];
  }
}
