import { type Transferred, transferred } from '../../../engine/workers/transfer.js';
import { avoid } from '../crowd/avoidance.js';
import { Neighbours } from '../crowd/neighbours.js';

/** As in a `Batch`. */
export interface SteeringJob {
  readonly bodies: Float64Array<ArrayBuffer>;
  readonly steered: number;
  readonly count: number;
  readonly storeys: boolean;
}

export interface SteeringService {
  avoid(job: SteeringJob): Transferred<Float64Array<ArrayBuffer>>;
}

/** It keeps nothing from one job to the next, so any thread gives the same answer. */
export function createSteeringService(): SteeringService {
  const neighbours = new Neighbours();
  return {
    avoid({ bodies, steered, count, storeys }) {
      neighbours.find(bodies, count, storeys);
      avoid(bodies, count, steered, neighbours);
      return transferred(bodies, [bodies.buffer]);
    },
  };
}
