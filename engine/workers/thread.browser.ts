import type { Thread, WorkerSource } from './protocol.js';

export function coreCount(): number {
  return navigator.hardwareConcurrency;
}

export function startThread(source: WorkerSource, onDeath: (cause: string) => void): Thread {
  const worker = source.inBrowser();
  worker.addEventListener('error', (event) => {
    event.preventDefault();
    onDeath(event.message || 'its script could not be loaded');
  });
  worker.addEventListener('messageerror', () => onDeath('its answer could not be read'));
  return {
    endpoint: worker,
    setBusy() {},
    async terminate() {
      worker.terminate();
    },
  };
}
