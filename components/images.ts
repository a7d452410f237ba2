import type { Pixels } from '../assets/geometry/material.js';
import { isRenderTexture } from '../assets/geometry/render-texture.js';
import { ScarpError } from '../engine/errors.js';
import { slot } from '../engine/gpu/bindings.js';
import { TEXTURE } from '../engine/gpu/flags.js';
import type { Gpu } from '../engine/gpu/gpu.js';
import { DrawPass } from '../engine/gpu/passes.js';
import { linearSampler } from '../engine/gpu/stock.js';
import type { GpuTexture, TextureFormat } from '../engine/gpu/texture.js';

const HALVE = new DrawPass({
  name: 'mipmaps',
  slots: { finer: slot.texture(), bilinear: slot.sampler() },
  wgsl: /* wgsl */ `
@fragment fn main(pixel: Pixel) -> @location(0) vec4f { return textureSampleLevel(finer, bilinear, pixel.uv, 0.0); }
`,
});

/** Each pixel is the mean of four. An odd last row or column is paired with itself. */
function halved({ width, height, data }: Pixels): Pixels {
  const [columns, rows] = [Math.ceil(width / 2), Math.ceil(height / 2)];
  const half = new Uint8Array(4 * columns * rows);
  for (let row = 0; row < rows; row++) {
    const down = 2 * row + 1 < height ? 4 * width : 0;
    for (let column = 0; column < columns; column++) {
      const across = 2 * column + 1 < width ? 4 : 0;
      for (let channel = 0; channel < 4; channel++) {
        const at = 8 * (row * width + column) + channel;
        const sum = data[at] + data[at + across] + data[at + down] + data[at + down + across];
        half[4 * (row * columns + column) + channel] = (sum + 2) >> 2;
      }
    }
  }
  return { width: columns, height: rows, data: half };
}

/** Uploads an image with all its mip levels, less any that are larger than a texture may be. */
export function uploadImage(gpu: Gpu, image: Pixels, srgb: boolean): GpuTexture {
  const { width, height, data } = image;
  if (isRenderTexture(image)) return createMipmapped(gpu, width, height, 'rgba16float');
  if (!(width >= 1 && height >= 1 && data.byteLength === 4 * width * height)) {
    throw new ScarpError('bad-input', `An image of ${width}x${height} cannot hold ${data.byteLength} bytes of RGBA.`);
  }
  if (Math.max(width, height) > gpu.device.limits.maxTextureDimension2D) return uploadImage(gpu, halved(image), srgb);
  const texture = createMipmapped(gpu, width, height, srgb ? 'rgba8unorm-srgb' : 'rgba8unorm');
  const bytes = data as GPUAllowSharedBufferSource;
  gpu.device.queue.writeTexture({ texture: texture.handle }, bytes, { bytesPerRow: 4 * width }, [width, height]);
  fillMipmaps(gpu, texture);
  return texture;
}

/** A texture with every mip level, which can be written, drawn on and sampled. */
export function createMipmapped(gpu: Gpu, width: number, height: number, format: TextureFormat): GpuTexture {
  const levels = 1 + Math.floor(Math.log2(Math.max(width, height)));
  const usage = TEXTURE.sampled | TEXTURE.copyTarget | TEXTURE.attachment;
  return gpu.texture('material image', { width, height, format, levels, usage });
}

/** Works out every level from the first. */
export function fillMipmaps(gpu: Gpu, texture: GpuTexture): void {
  const { levels, format } = texture;
  for (let level = 1; level < levels; level++) {
    const finer = texture.level(level - 1);
    HALVE.draw(gpu, { view: texture.level(level), format }, { finer, bilinear: linearSampler(gpu) });
  }
}
