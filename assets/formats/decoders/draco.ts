import { BriefWorkers, ownBytes } from './brief-workers.js';
import type { DracoJob, DracoMesh, DracoService } from './draco.worker.js';

const workers = new BriefWorkers<DracoService>({
  name: 'draco',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./draco.worker.js', import.meta.url), { type: 'module' }),
});

export function decodeDraco(job: DracoJob, signal?: AbortSignal): Promise<DracoMesh> {
  return workers.call('decode', { ...job, bytes: ownBytes(job.bytes) }, signal);
}
