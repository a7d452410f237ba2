import { ScarpError } from '../../../engine/errors.js';
import { offerService } from '../../../engine/workers/offer.browser.js';
import { definitions } from '../layers/game-layers.js';
import { createGameLayerService } from './game-layer-service.js';

let offered = false;

/** Makes the module that defines a layer a worker's entry. */
export function serveLayersIfInWorker(): void {
  if (offered || !('DedicatedWorkerGlobalScope' in globalThis)) return;
  offered = true;
  offerService(
    createGameLayerService(async ({ name }) => {
      const layer = definitions().layers.get(name);
      if (layer) return layer;
      throw new ScarpError('bad-usage', `The worker of the chunk layer "${name}" must be the module that defines it.`);
    }),
  );
}
