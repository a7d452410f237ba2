import { setImmediate } from 'node:timers/promises';
import { workerData } from 'node:worker_threads';
import type { Endpoint } from 'comlink';

export function ownEndpoint(): Endpoint {
  return workerData.port;
}

export function yieldToMessages(): Promise<void> {
  return setImmediate();
}
