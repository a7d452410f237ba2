import { serve } from '../../engine/workers/serve.js';
import { transferred } from '../../engine/workers/transfer.js';
import { makePlantArt, type PlantOrder } from './plant-art.js';

const service = { make: async (order: PlantOrder) => transferred(await makePlantArt(order)) };
export type PlantArtService = typeof service;

serve(service);
