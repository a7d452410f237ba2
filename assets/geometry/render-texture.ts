import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import type { Pixels } from './material.js';

/**
 * An image that a camera draws, and that materials show like any other. On the GPU it holds linear radiance, so give it
 * to an `unlit` material or as an `emissiveTexture`. Its `data` stays black.
 * @experimental
 */
export interface RenderTexture extends Pixels {
  readonly rendered: true;
}

/** The largest side that WebGPU's default limits allow a texture. */
export const MAX_TEXTURE_SIDE = 8192;

export function isRenderTexture(image: unknown): image is RenderTexture {
  return (image as RenderTexture | null)?.rendered === true;
}

/**
 * An image for a camera's `target`.
 * @experimental
 */
export function renderTexture(size: { readonly width: number; readonly height: number }): RenderTexture {
  const side = is.integer({ min: 1, max: MAX_TEXTURE_SIDE });
  check('renderTexture()', size, is.object({ width: side, height: side }, { required: ['width', 'height'] }));
  return { ...size, data: new Uint8Array(4 * size.width * size.height), rendered: true };
}
