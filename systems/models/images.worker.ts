import { decodePlainImage } from '../../assets/formats/images/decode-plain-image.js';
import { serve } from '../../engine/workers/serve.js';
import { transferred } from '../../engine/workers/transfer.js';

const service = {
  decode: async ({ bytes, name }: { bytes: Uint8Array; name: string }) =>
    transferred(await decodePlainImage(bytes, name)),
};
export type ImageService = typeof service;

serve(service);
