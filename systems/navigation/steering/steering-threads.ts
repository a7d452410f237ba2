import type { App } from '../../../engine/app/app.js';
import type { Profiler } from '../../../engine/profile/profiler.js';
import { WorkerPool } from '../../../engine/workers/pool.js';
import type { WorkerSource } from '../../../engine/workers/protocol.js';
import { BODY } from '../crowd/bodies.js';
import type { Batch } from './batch.js';
import { createSteeringService, type SteeringService } from './steering-service.js';

const SOURCE: WorkerSource = {
  name: 'steering',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./steering.worker.js', import.meta.url), { type: 'module' }),
};

/** A smaller batch is worked out in less time than it takes to send. */
const FEWEST_BODIES_SENT = 800;
/** One worker keeps up with batches of this size, however dense, so no other is started. */
const MOST_BODIES_FOR_ONE = 4000;
/** A worker that keeps dying is tried again after this many ticks. */
const MOST_DEATHS_IN_A_ROW = 3;
const RESTING_TICKS = 600;
const SPARE_ROOM = 1.1;

/**
 * Works out how the agents of a batch avoid each other. A worker is given the batch ahead of its tick. If it has not
 * answered by then, being slow or dead, the same work is done here, so nothing depends on the workers but the time taken.
 */
export class SteeringThreads {
  readonly #pool: WorkerPool<SteeringService> | undefined;
  readonly #own = createSteeringService();
  readonly #profiler: Profiler;
  /** The ticks of the batches that are out. */
  readonly #unanswered = new Set<number>();
  readonly #spare: Float64Array<ArrayBuffer>[] = [];
  #deaths = 0;
  #deathTick = 0;

  constructor({ profiler }: App, workers: number) {
    this.#pool =
      workers > 0 ? new WorkerPool(SOURCE, { size: workers > 1 ? workers : undefined, profiler }) : undefined;
    this.#profiler = profiler;
  }

  send(batch: Batch, tick: number): void {
    const { dueTick, uses, steered, count, storeys } = batch;
    const rests = this.#deaths >= MOST_DEATHS_IN_A_ROW && tick < this.#deathTick + RESTING_TICKS;
    // A worker that is behind gets nothing until it has caught up.
    const isBehind = [...this.#unanswered].some((due) => due <= tick);
    if (!this.#pool || count < FEWEST_BODIES_SENT || rests || isBehind) return;
    const length = count * BODY.size;
    const spare = this.#spare.pop();
    const bodies = spare && spare.length >= length ? spare : new Float64Array(Math.ceil(SPARE_ROOM * length));
    bodies.set(batch.bodies.subarray(0, length));
    this.#unanswered.add(dueTick);
    const worker = count > MOST_BODIES_FOR_ONE ? this.#pool.idlest : this.#pool.workers[0];
    worker
      .call('avoid', { bodies, steered, count, storeys }, { transfer: [bodies.buffer] })
      .then(
        (answer) => {
          this.#deaths = 0;
          if (batch.uses === uses) batch.answer = answer;
        },
        () => {
          this.#deaths++;
          this.#deathTick = tick;
        },
      )
      .finally(() => this.#unanswered.delete(dueTick));
  }

  /** The batch's bodies, with their wishes. They are good until the next `send`. */
  receive(batch: Batch): Float64Array {
    const { answer, bodies, count, storeys, steered } = batch;
    this.#profiler.count('steerings', steered);
    if (!answer) return this.#own.avoid({ bodies, steered, count, storeys }).value;
    this.#profiler.count('steeringsInWorkers', steered);
    if (this.#spare.length < 2) this.#spare.push(answer);
    return answer;
  }

  async dispose(): Promise<void> {
    await this.#pool?.dispose();
  }
}
