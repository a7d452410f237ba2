import { serve } from '../../../engine/workers/serve.js';
import { transferred } from '../../../engine/workers/transfer.js';
import { decodeViews, type MeshoptView } from './meshopt-views.js';

const service = { decode: async (views: readonly MeshoptView[]) => transferred(await decodeViews(views)) };
export type MeshoptService = typeof service;

serve(service);
