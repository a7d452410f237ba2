import { OFFER, type Service } from './protocol.js';
import { serve } from './serve.js';

/**
 * Serves from a worker whose entry is a game's own module. It uses a port of its own, since the worker may as well be one
 * of the game's, which will ignore the offer.
 */
export function offerService<S extends Service<S>>(service: S): void {
  self.addEventListener('message', ({ data, ports }) => {
    if (data === OFFER) serve(service, ports[0]);
  });
  self.postMessage(OFFER);
}
