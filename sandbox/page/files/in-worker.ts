import { type Remote, wrap } from 'comlink';
import { type Dismiss, showMessage } from '../messages.js';
import type { FileJobs } from './files.worker.js';

/** Runs a job in a worker of its own, whose memory goes with it. If the person cancels, it rejects with an `AbortError`. */
export function inWorker<Result>(doing: string, job: (jobs: Remote<FileJobs>) => Promise<Result>): Promise<Result> {
  const worker = new Worker(new URL('./files.worker.js', import.meta.url), { type: 'module' });
  let dismiss: Dismiss;
  return new Promise<Result>((resolve, reject) => {
    dismiss = showMessage(`${doing}…`, {
      Cancel: () => reject(new DOMException(`${doing} was cancelled.`, 'AbortError')),
    });
    worker.onerror = ({ message }) => reject(new Error(`${doing} failed: ${message ?? 'its script did not load'}.`));
    job(wrap<FileJobs>(worker)).then(resolve, reject);
  }).finally(() => {
    worker.terminate();
    dismiss();
  });
}
