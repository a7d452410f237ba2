// How the renderer uploads a loaded model's images, compressed or over several frames, without holding the code for that.
import type { Pixels } from '../assets/geometry/material.js';
import type { Gpu } from '../engine/gpu/gpu.js';
import type { GpuTexture } from '../engine/gpu/texture.js';

/** An image on its way to the GPU. */
export interface ImageUpload {
  readonly texture: GpuTexture;
  /** Whether the image brings its own mip levels. If not, the renderer makes them from the first. */
  readonly hasMipmaps: boolean;
  /** Uploads more, and takes that from the frame's `bytes`. Returns whether it is whole. */
  advance(budget: { bytes: number }): boolean;
}

/** By image: what starts its upload, or gives undefined to have it uploaded as any other. */
export const imageUploads = new WeakMap<Pixels, (gpu: Gpu, image: Pixels, srgb: boolean) => ImageUpload | undefined>();
