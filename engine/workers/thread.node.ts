import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { Endpoint } from 'comlink';
import { messageOf } from '../errors.js';
import type { Thread, WorkerSource } from './protocol.js';

export function coreCount(): number {
  return availableParallelism();
}

export function startThread(source: WorkerSource, onDeath: (cause: string) => void): Thread {
  const { port1, port2 } = new MessageChannel();
  const extension = extname(new URL(source.beside).pathname);
  const worker = new Worker(new URL(`./worker${extension}`, source.beside), {
    name: source.name,
    workerData: { port: port2 },
    transferList: [port2],
    // A built worker must not inherit flags such as --input-type. One run from source needs the parent's loader.
    execArgv: extension === '.ts' ? undefined : [],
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
