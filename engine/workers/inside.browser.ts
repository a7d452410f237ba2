import type { Endpoint } from 'comlink';

export function ownEndpoint(): Endpoint {
  return self as unknown as Endpoint;
}

/** A message to itself, because nested timers are held back by 4 ms each. */
export function yieldToMessages(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
