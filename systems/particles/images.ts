// The pictures of particles: noise for the built-in looks, and a game's own as the layers of one texture.
import type { Pixels } from '../../assets/geometry/material.js';
import { noiseLayer, packLayers, slopesOf } from '../../assets/materials/images/layers.js';
import { uploadImage } from '../../components/images.js';
import { ScarpError } from '../../engine/errors.js';
import { slot } from '../../engine/gpu/bindings.js';
import { TEXTURE } from '../../engine/gpu/flags.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import { DrawPass } from '../../engine/gpu/passes.js';
import type { GpuTexture } from '../../engine/gpu/texture.js';

const NOISE_SIDE = 128;
const IMAGE_SIDE = 1024;
const MOST_IMAGES = 32;
const FORMAT = 'rgba8unorm-srgb';

export const SAMPLER: GPUSamplerDescriptor = {
  addressModeU: 'repeat',
  addressModeV: 'repeat',
  magFilter: 'linear',
  minFilter: 'linear',
  mipmapFilter: 'linear',
};

const RESAMPLE = new DrawPass({
  name: 'particle images',
  slots: { source: slot.texture(), bilinear: slot.sampler() },
  wgsl: /* wgsl */ `
override PREMULTIPLIES: bool;
@fragment fn main(pixel: Pixel) -> @location(0) vec4f {
  let color = textureSample(source, bilinear, pixel.uv);
  return vec4f(color.rgb * select(1.0, color.a, PREMULTIPLIES), color.a);
}
`,
});

/** The slopes of some billows, their height, and a broader noise. */
function paintBillows(): Pixels {
  const heights = noiseLayer({ seed: 61, size: NOISE_SIDE, cells: [5, 5] }, 5, 0.55);
  return packLayers([...slopesOf(heights, 5), heights, noiseLayer({ seed: 62, size: NOISE_SIDE, cells: [4, 4] }, 2)]);
}

export class ParticleImages {
  readonly billows: GpuTexture;
  readonly #gpu: Gpu;
  #held: readonly Pixels[] = [];
  #layers: GpuTexture;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.billows = uploadImage(gpu, paintBillows(), false);
    this.#layers = this.#create(0);
  }

  get view(): GPUTextureView {
    return this.#layers.part({ dimension: '2d-array' });
  }

  layerOf(image: Pixels): number {
    return this.#held.indexOf(image);
  }

  /** Those that have gone out of use are kept while there is room, since bursts come again. */
  hold(images: ReadonlySet<Pixels>): void {
    if ([...images].every((image) => this.#held.includes(image))) return;
    if (images.size > MOST_IMAGES) {
      const fix = 'Share images between effects.';
      throw new ScarpError(
        'limit',
        `Particles use ${images.size} images at once, and the most is ${MOST_IMAGES}. ${fix}`,
      );
    }
    this.#held = [...new Set([...images, ...this.#held])].slice(0, Math.max(images.size, MOST_IMAGES / 4));
    this.#gpu.free(this.#layers);
    this.#layers = this.#create(this.#held.length);
    for (const [layer, image] of this.#held.entries()) this.#fill(layer, image);
  }

  free(): void {
    this.#gpu.free(this.billows);
    this.#gpu.free(this.#layers);
  }

  #create(layers: number): GpuTexture {
    const side = layers > 0 ? IMAGE_SIDE : 1;
    const shape = { width: side, height: side, layers: layers || 1, levels: 1 + Math.log2(side) };
    return this.#gpu.texture('particle images', {
      ...shape,
      format: FORMAT,
      usage: TEXTURE.sampled | TEXTURE.attachment,
    });
  }

  #fill(layer: number, image: Pixels): void {
    const gpu = this.#gpu;
    const given = uploadImage(gpu, image, true);
    const bilinear = gpu.sampler({ ...SAMPLER, addressModeU: 'clamp-to-edge', addressModeV: 'clamp-to-edge' });
    for (let level = 0, source = given.view; level < this.#layers.levels; level++) {
      const view = this.#layers.part({ dimension: '2d', level, layer, layerCount: 1 });
      RESAMPLE.draw(
        gpu,
        { view, format: FORMAT },
        { source, bilinear },
        { constants: { PREMULTIPLIES: Number(level === 0) } },
      );
      source = view;
    }
    gpu.free(given);
  }
}
