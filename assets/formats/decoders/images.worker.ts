import { serve } from '../../../engine/workers/serve.js';
import { transferred } from '../../../engine/workers/transfer.js';
import { IMAGE_DECODERS, type ImageKind } from './image-decoders.js';

const service = {
  decode: async ({ kind, bytes, name }: { kind: ImageKind; bytes: Uint8Array; name: string }) =>
    transferred(await IMAGE_DECODERS[kind](bytes, name)),
};
export type ImageService = typeof service;

serve(service);
