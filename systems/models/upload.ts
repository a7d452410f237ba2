import { type BlockFormat, compressedImages } from '../../assets/formats/decoders/compressed.js';
import type { Pixels } from '../../assets/geometry/material.js';
import type { ImageUpload } from '../../components/image-uploads.js';
import { TEXTURE } from '../../engine/gpu/flags.js';
import type { Gpu } from '../../engine/gpu/gpu.js';

/** Best first, each with the feature that offers it. */
const BLOCK_FORMATS: readonly [BlockFormat, GPUFeatureName][] = [
  ['bc7-rgba-unorm', 'texture-compression-bc'],
  ['astc-4x4-unorm', 'texture-compression-astc'],
  ['etc2-rgba8unorm', 'texture-compression-etc2'],
];
const BLOCK = { side: 4, bytes: 16 };
const TEXEL = { side: 1, bytes: 4 };

/**
 * Uploads an image by rows. One from a KTX2 file goes as blocks, if the device has a format for them, the file has mip
 * levels, and its sides are whole blocks, as WebGPU requires.
 */
export function startUpload(gpu: Gpu, image: Pixels, srgb: boolean): ImageUpload | undefined {
  const { width, height } = image;
  if (Math.max(width, height) > gpu.device.limits.maxTextureDimension2D) return undefined;
  const compressed = compressedImages.get(image);
  const fits = compressed && compressed.levels > 1 && width % BLOCK.side === 0 && height % BLOCK.side === 0;
  const blocks = fits ? BLOCK_FORMATS.find(([, feature]) => gpu.device.features.has(feature))?.[0] : undefined;
  const texture = gpu.texture('material image', {
    width,
    height,
    format: `${blocks ?? 'rgba8unorm'}${srgb ? '-srgb' : ''}`,
    levels: blocks ? compressed?.levels : 1 + Math.floor(Math.log2(Math.max(width, height))),
    usage: TEXTURE.sampled | TEXTURE.copyTarget | (blocks ? 0 : TEXTURE.attachment),
  });
  const unit = blocks ? BLOCK : TEXEL;
  let levels: readonly Uint8Array[] | undefined = blocks ? undefined : [image.data];
  let failure: unknown;
  if (blocks) {
    compressed?.transcode(blocks).then(
      (transcoded) => {
        levels = transcoded;
      },
      (error) => {
        failure = error;
      },
    );
  }
  let mipLevel = 0;
  let row = 0;
  return {
    texture,
    hasMipmaps: blocks !== undefined,
    advance(budget) {
      if (failure) throw failure;
      if (!levels) return false;
      while (mipLevel < levels.length && budget.bytes > 0) {
        const [columns, rows] = [width, height].map((side) => Math.ceil((side >> mipLevel || 1) / unit.side));
        const bytesPerRow = columns * unit.bytes;
        const count = Math.min(rows - row, Math.ceil(budget.bytes / bytesPerRow));
        const data = levels[mipLevel].subarray(row * bytesPerRow, (row + count) * bytesPerRow);
        const target = { texture: texture.handle, mipLevel, origin: [0, row * unit.side] };
        gpu.device.queue.writeTexture(target, data as GPUAllowSharedBufferSource, { bytesPerRow }, [
          columns * unit.side,
          count * unit.side,
        ]);
        budget.bytes -= data.length;
        row = (row + count) % rows;
        if (row === 0) mipLevel++;
      }
      return mipLevel === levels.length;
    },
  };
}
