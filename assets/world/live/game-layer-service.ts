import type { LayerModule } from '../layers/layer.js';
import { createLayerService, type LayerService } from './layer-service.js';

/** What a worker needs to find a game's layer, and the settings to use in place of its own. */
export type LayerOrder = Pick<LayerModule, 'name' | 'module' | 'settings'>;

export function orderOf({ name, module, settings }: LayerModule): LayerOrder {
  return { name, module, settings };
}

export function createGameLayerService(find: (order: LayerOrder) => Promise<LayerModule>): LayerService<LayerOrder> {
  return createLayerService(async (order: LayerOrder) => [{ ...(await find(order)), settings: order.settings }]);
}
