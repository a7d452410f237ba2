// In Node. In a browser, a layer's own module is its worker's entry, so that bundlers can follow it.
import { importLayer } from '#platform/assets/world/layers/import-layer';
import { serve } from '../../../engine/workers/serve.js';
import { createGameLayerService } from './game-layer-service.js';

serve(createGameLayerService(importLayer));
