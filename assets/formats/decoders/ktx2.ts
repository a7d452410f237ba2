import type { Pixels } from '../../geometry/material.js';
import { viewOf } from '../bytes.js';
import { badFile, checkSides, damaged } from '../refusals.js';
import { BriefWorkers, ownBytes } from './brief-workers.js';
import { type CompressedImage, compressedImages } from './compressed.js';
import type { Ktx2Service } from './ktx2.worker.js';

const workers = new BriefWorkers<Ktx2Service>({
  name: 'ktx2',
  beside: import.meta.url,
  inBrowser: () => new Worker(new URL('./ktx2.worker.js', import.meta.url), { type: 'module' }),
});

/** Where the header's fields lie. Each level's entry in the index starts with its offset and its length. */
const HEADER = {
  vkFormat: 12,
  width: 20,
  height: 24,
  depth: 28,
  layers: 32,
  faces: 36,
  levels: 40,
  index: 80,
  entry: 24,
};

/** Transcodes an ETC1S or UASTC image to RGBA in a worker, and notes in `compressedImages` how to get its blocks. */
export async function decodeKtx2(given: Uint8Array, name: string, signal?: AbortSignal): Promise<Pixels> {
  try {
    if (given.length < HEADER.index) throw new Error('it ends within its header');
    const bytes = ownBytes(given);
    const view = viewOf(bytes);
    const field = (key: keyof typeof HEADER): number => view.getUint32(HEADER[key], true);
    const [width, height, levels] = [field('width'), field('height'), Math.max(field('levels'), 1)];
    // The transcoder calls any other valid, and then gives nothing.
    if (field('vkFormat') !== 0)
      throw badFile(name, 'this KTX2 is in the format of one GPU. Encode it as ETC1S or UASTC.');
    if (field('depth') > 0 || field('layers') > 1 || field('faces') > 1) {
      throw badFile(name, 'this KTX2 is a cube, a volume or an array, and a texture is one picture.');
    }
    checkSides(name, width, height);
    if (2 ** (levels - 1) > Math.max(width, height)) throw new Error('it has too many mip levels');
    if (bytes.length < HEADER.index + levels * HEADER.entry) throw new Error('it ends within its list of mip levels');
    for (let at = HEADER.index; at < HEADER.index + levels * HEADER.entry; at += HEADER.entry) {
      const end = view.getBigUint64(at, true) + view.getBigUint64(at + 8, true);
      if (end > bytes.length) throw new Error(`it has ${bytes.length} of at least ${end} bytes`);
    }
    const [data] = await workers.call('transcode', { bytes, format: 'rgba8unorm', levels: 1 }, signal);
    const image = { width, height, data };
    const transcode: CompressedImage['transcode'] = (format) => workers.call('transcode', { bytes, format, levels });
    compressedImages.set(image, { levels, transcode });
    return image;
  } catch (cause) {
    throw damaged(name, 'KTX2', cause);
  }
}
