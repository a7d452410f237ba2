import type { Pixels } from '../../../assets/geometry/material.js';
import { ScarpError } from '../../../engine/errors.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { TEXTURE } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { ScreenPass } from '../../../engine/gpu/passes.js';
import type { Texture } from '../../../engine/gpu/texture.js';
import { linearSampler } from '../targets.js';

const HALVE = new ScreenPass({
  name: 'mipmaps',
  slots: { finer: slot.texture(), bilinear: slot.sampler() },
  wgsl: /* wgsl */ `
@fragment fn main(pixel: Pixel) -> @location(0) vec4f { return textureSampleLevel(finer, bilinear, pixel.uv, 0.0); }
`,
});

/** Uploads an image with all its mip levels. */
export function uploadImage(gpu: Gpu, { width, height, data }: Pixels, srgb: boolean): Texture {
  if (!(width >= 1 && height >= 1 && data.byteLength === 4 * width * height)) {
    throw new ScarpError('bad-input', `An image of ${width}x${height} cannot hold ${data.byteLength} bytes of RGBA.`);
  }
  const format = srgb ? 'rgba8unorm-srgb' : 'rgba8unorm';
  const levels = 1 + Math.floor(Math.log2(Math.max(width, height)));
  const usage = TEXTURE.sampled | TEXTURE.copyTarget | TEXTURE.attachment;
  const texture = gpu.texture('material image', { width, height, format, levels, usage });
  const bytes = data as GPUAllowSharedBufferSource;
  gpu.device.queue.writeTexture({ texture: texture.handle }, bytes, { bytesPerRow: 4 * width }, [width, height]);
  for (let level = 1; level < levels; level++) {
    const finer = texture.part({ level: level - 1 });
    HALVE.draw(gpu, { view: texture.part({ level }), format }, { finer, bilinear: linearSampler(gpu) });
  }
  return texture;
}
