import type { WorkerSource } from '../../engine/workers/protocol.js';

export const EDGE_WORKER: WorkerSource = {
  name: 'edges',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./edges.worker.js', import.meta.url), { type: 'module' }),
};
