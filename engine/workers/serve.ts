import { expose, transfer } from 'comlink';
import { ownEndpoint, yieldToMessages } from '#platform/engine/workers/inside';
import { messageOf, ScarpError } from '../errors.js';
import type { BatchRunner, Job, Outcome, Service } from './protocol.js';
import { Transferred } from './transfer.js';

/** How long a batch runs before it looks for cancellations. A job that has started always finishes. */
const SLICE_MS = 4;

/** The whole of a worker's entry module: `serve(createService())`. Batched jobs run one at a time, in order. */
export function serve<S extends Service<S>>(service: S, port?: MessagePort): void {
  const waiting = new Set<number>();
  const concurrent = new Map<number, AbortController>();
  const neverAborted = new AbortController().signal;
  let previousBatch: Promise<unknown> = Promise.resolve();

  async function runJob(
    { id, method, argument }: Job,
    buffers: Set<ArrayBuffer>,
    signal = neverAborted,
  ): Promise<Outcome> {
    const startMs = performance.now();
    let result: Pick<Outcome, 'value' | 'error'>;
    try {
      const value = await service[method as keyof S](argument as never, signal);
      if (value instanceof Transferred) for (const buffer of value.buffers) buffers.add(buffer);
      result = { value: value instanceof Transferred ? value.value : value };
    } catch (error) {
      const code = error instanceof ScarpError ? error.code : undefined;
      result = { error: { code, message: messageOf(error), stack: (error as Error | undefined)?.stack } };
    }
    return { id, ...result, startedAt: performance.timeOrigin + startMs, durationMs: performance.now() - startMs };
  }

  async function runBatch(jobs: readonly Job[]): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    const buffers = new Set<ArrayBuffer>();
    let sliceEnd = -Infinity;
    for (const job of jobs) {
      if (performance.now() > sliceEnd) {
        await yieldToMessages();
        sliceEnd = performance.now() + SLICE_MS;
      }
      if (waiting.delete(job.id)) outcomes.push(await runJob(job, buffers));
    }
    return transfer(outcomes, [...buffers]);
  }

  const runner: BatchRunner = {
    run(jobs) {
      for (const { id } of jobs) waiting.add(id);
      const batch = previousBatch.then(() => runBatch(jobs));
      previousBatch = batch;
      return batch;
    },
    async runConcurrently(job) {
      const cancellation = new AbortController();
      const buffers = new Set<ArrayBuffer>();
      concurrent.set(job.id, cancellation);
      const outcome = await runJob(job, buffers, cancellation.signal);
      concurrent.delete(job.id);
      return transfer([outcome], [...buffers]);
    },
    cancel(ids) {
      for (const id of ids) {
        waiting.delete(id);
        concurrent.get(id)?.abort();
      }
    },
  };
  expose(runner, port ?? ownEndpoint());
}
