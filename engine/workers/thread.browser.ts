import { OFFER, type Thread, type WorkerSource } from './protocol.js';

export function coreCount(): number {
  return navigator.hardwareConcurrency;
}

/** Messages wait in the port until the worker has its other end. */
function portOnOffer(worker: Worker): MessagePort {
  const { port1, port2 } = new MessageChannel();
  worker.addEventListener('message', ({ data }) => {
    if (data === OFFER) worker.postMessage(OFFER, [port2]);
  });
  return port1;
}

export function startThread(source: WorkerSource, onDeath: (cause: string) => void): Thread {
  const worker = source.inBrowser();
  worker.addEventListener('error', (event) => {
    event.preventDefault();
    onDeath(event.message || 'its script could not be loaded');
  });
  worker.addEventListener('messageerror', () => onDeath('its answer could not be read'));
  return {
    endpoint: source.offers ? portOnOffer(worker) : worker,
    setBusy() {},
    async terminate() {
      worker.terminate();
    },
  };
}
