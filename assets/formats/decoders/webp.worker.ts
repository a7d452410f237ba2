import load from '#decoders/webp';
import { serve } from '../../../engine/workers/serve.js';
import { transferred } from '../../../engine/workers/transfer.js';

// The decoder answers with one, and Node has none.
globalThis.ImageData ??= function ImageData(this: object, data: Uint8ClampedArray, width: number, height: number) {
  Object.assign(this, { data, width, height });
} as unknown as typeof ImageData;

let loading: ReturnType<typeof load> | undefined;

const service = {
  async decode(bytes: Uint8Array) {
    loading ??= load();
    const image = (await loading).decode(bytes);
    if (!image) throw new Error('it cannot be decoded');
    return transferred({ width: image.width, height: image.height, data: new Uint8Array(image.data.buffer) });
  },
};
export type WebpService = typeof service;

serve(service);
