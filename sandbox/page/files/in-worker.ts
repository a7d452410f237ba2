import { type Remote, wrap } from 'comlink';
import { hideMessage, showMessage } from '../messages.js';
import type { FileJobs } from './worker.js';

/** Runs a job in a worker of its own, whose memory goes with it. If the person cancels, it never settles. */
export function inWorker<Result>(doing: string, job: (jobs: Remote<FileJobs>) => Promise<Result>): Promise<Result> {
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  const end = (): void => {
    worker.terminate();
    hideMessage();
  };
  showMessage(`${doing}…`, { Cancel: end });
  return new Promise<Result>((resolve, reject) => {
    worker.onerror = ({ message }) => reject(new Error(`${doing} failed: ${message ?? 'its script did not load'}.`));
    job(wrap<FileJobs>(worker)).then(resolve, reject);
  }).finally(end);
}
