import type { Pixels } from '../../geometry/material.js';

/** Each has 16 bytes for a block of 4 by 4 texels. */
export type BlockFormat = 'bc7-rgba-unorm' | 'astc-4x4-unorm' | 'etc2-rgba8unorm';

export interface CompressedImage {
  readonly levels: number;
  /** The blocks of each mip level, finest first. */
  transcode(format: BlockFormat): Promise<Uint8Array<ArrayBuffer>[]>;
}

/** The images that came from KTX2 files. */
export const compressedImages = new WeakMap<Pixels, CompressedImage>();
