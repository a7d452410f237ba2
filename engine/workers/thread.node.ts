import { availableParallelism } from 'node:os';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { Endpoint } from 'comlink';
import { messageOf } from '../errors.js';
import type { Thread, WorkerSource } from './protocol.js';

export function coreCount(): number {
  return availableParallelism();
}

export function startThread(source: WorkerSource, onDeath: (cause: string) => void): Thread {
  const { port1, port2 } = new MessageChannel();
  const worker = new Worker(new URL(source.entry ?? `${source.name}.worker.js`, source.beside), {
    name: source.name,
    workerData: { port: port2 },
    transferList: [port2],
    // A worker must not inherit flags such as --input-type.
    execArgv: [],
  });
  worker.on('error', (error) => onDeath(messageOf(error)));
  worker.on('exit', (code) => onDeath(`it exited with code ${code}`));
  return {
    endpoint: port1 as unknown as Endpoint,
    setBusy(busy) {
      port1.unref();
      if (busy) worker.ref();
      else worker.unref();
    },
    async terminate() {
      port1.close();
      await worker.terminate();
    },
  };
}
