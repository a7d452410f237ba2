import { TEXTURE } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import { DEPTH } from '../targets.js';

/** The one depth texture that holds all of a camera's shadows. The sun and the lamps each claim layers of it. */
export class ShadowLayers {
  /** Texels along a side of a layer. */
  readonly size: number;
  /** It is replaced at each claim, by one that holds what it held. */
  texture: GpuTexture;
  readonly #gpu: Gpu;
  #count = 0;

  constructor(gpu: Gpu, size: number) {
    this.#gpu = gpu;
    this.size = size;
    this.texture = this.#allocate(1, 1);
  }

  /** Adds layers, and returns the index of the first. */
  claim(count: number): number {
    const { size, texture } = this;
    const first = this.#count;
    this.#count += count;
    this.texture = this.#allocate(size, this.#count);
    if (first > 0) {
      const target = { texture: this.texture.handle };
      this.#gpu.encoder.copyTextureToTexture({ texture: texture.handle }, target, [size, size, first]);
    }
    this.#gpu.free(texture);
    return first;
  }

  layer(layer: number): GPUTextureView {
    return this.texture.part({ dimension: '2d', layer, layerCount: 1 });
  }

  #allocate(size: number, layers: number): GpuTexture {
    const usage = TEXTURE.sampled | TEXTURE.attachment | TEXTURE.copySource | TEXTURE.copyTarget;
    return this.#gpu.texture('shadow maps', { width: size, height: size, format: DEPTH.format, layers, usage });
  }
}
