// What goes wrong during a soak. Each kind is counted, so that a run can show that it really happened.
import { CurrentSession } from '../../dist/systems/render/session.js';
import { serveFolder } from '../support/file-server.mjs';

/** One request for a chunk in this many fails, in one of these ways. */
const FAILURE_PERIOD = 5;
const FAILURES = [
  (_, response) => response.writeHead(503).end(),
  (bytes, response) => response.end(bytes.subarray(0, bytes.length >> 1)),
  (_, response) => response.destroy(),
];

/** A host that often fails, but never twice running for one file. */
export function serveBadly(folder) {
  const failed = new Set();
  let requests = 0;
  return serveFolder(folder, (name, bytes, response) => {
    if (!name.startsWith('chunks/') || failed.delete(name) || ++requests % FAILURE_PERIOD !== 0) return false;
    failed.add(name);
    FAILURES[(requests / FAILURE_PERIOD) % FAILURES.length](bytes, response);
    return true;
  });
}

/** Returns the function that ends every worker thread as a crash would, and gives their number. */
export function watchWorkers() {
  const living = new Set();
  process.on('worker', (worker) => {
    living.add(worker);
    worker.once('exit', () => living.delete(worker));
  });
  return () => Array.from(living, (worker) => worker.terminate()).length;
}

export function loseDevice(world) {
  world.resource(CurrentSession).renderer.gpu.device.destroy();
}
