// What many passes bind, made once for a device.
import { TEXTURE } from './flags.js';
import type { Gpu } from './gpu.js';
import type { TextureFormat } from './texture.js';

/** A single texel of zeros, for a slot whose pass did not run. */
export function blank(gpu: Gpu, format: TextureFormat): GPUTextureView {
  const label = `blank ${format}`;
  return gpu.cached(label, () => gpu.texture(label, { width: 1, height: 1, format, usage: TEXTURE.sampled })).view;
}

/** Reads one texel, clamped at the edges. Unlike `textureLoad`, it needs no bounds checks in the shader. */
export function nearestSampler(gpu: Gpu): GPUSampler {
  return gpu.cached(nearestSampler, () => gpu.sampler({}));
}

/** Trilinear, and clamped at the edges. */
export function linearSampler(gpu: Gpu): GPUSampler {
  return gpu.cached(linearSampler, () =>
    gpu.sampler({ magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' }),
  );
}
