import { serve } from '../../../engine/workers/serve.js';
import { transferred } from '../../../engine/workers/transfer.js';
import { type ImageName, PAINTERS } from './image-cache.js';

const service = { paint: (name: ImageName) => transferred(PAINTERS[name]()) };
export type PaintService = typeof service;

serve(service);
