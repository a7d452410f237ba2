import { BUFFER, TEXTURE } from '../../engine/gpu/flags.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import type { GpuTexture, TextureFormat, TextureOptions } from '../../engine/gpu/texture.js';
import type { View } from './view.js';

export interface Target {
  readonly name: string;
  readonly format: TextureFormat;
  /** Whether it has one texel for each screen-space ray, rather than for each pixel. */
  readonly coarse?: boolean;
  /** Overrides, given the size that it would have. */
  readonly shape?: (width: number, height: number) => Partial<TextureOptions>;
}

export interface History {
  readonly current: GpuTexture;
  readonly previous: GpuTexture;
  /** Whether `previous` holds the frame just before this one. */
  readonly continues: boolean;
}

export const DEPTH: Target = { name: 'depth', format: 'depth32float' };
/** See `GBUFFER_WGSL` for what these two hold. */
export const SURFACE: Target = { name: 'surface', format: 'rgba32uint' };
export const BAKED: Target = { name: 'baked light', format: 'rg32uint' };
/** Radiance, with the distance along the line of sight in alpha. */
export const RADIANCE: Target = { name: 'radiance', format: 'rgba16float' };
/** The motion and the distance of what is blended, each times its share of the pixel, and then that share. */
export const BLENDED_MOTION: Target = { name: 'blended motion', format: 'rgba16float' };

/** The textures and buffers of one picture. Each is made when a pass first asks for it. */
export class Targets {
  readonly width: number;
  readonly height: number;
  /** Pixels from one screen-space ray to the next. */
  readonly rayStride: number;
  readonly #gpu: Gpu;
  readonly #textures = new Map<string, GpuTexture>();
  readonly #buffers = new Map<string, GPUBuffer>();
  readonly #writtenIn = new Map<Target, number>();
  #frame = 0;

  constructor(gpu: Gpu, width: number, height: number, rayStride: number) {
    this.#gpu = gpu;
    this.width = width;
    this.height = height;
    this.rayStride = rayStride;
  }

  nextFrame(continues: boolean): void {
    this.#frame++;
    if (!continues) this.#writtenIn.clear();
  }

  get({ name, format, coarse, shape }: Target, copy = ''): GpuTexture {
    const label = name + copy;
    let texture = this.#textures.get(label);
    if (!texture) {
      const stride = coarse ? this.rayStride : 1;
      const width = Math.ceil(this.width / stride);
      const height = Math.ceil(this.height / stride);
      const usage = TEXTURE.sampled | TEXTURE.attachment;
      texture = this.#gpu.texture(label, { width, height, format, usage, ...shape?.(width, height) });
      this.#textures.set(label, texture);
    }
    return texture;
  }

  /** A storage buffer, which starts as zeros. Its size is that of the first call. */
  storage(label: string, bytes: number): GPUBuffer {
    const buffer = this.#buffers.get(label) ?? this.#gpu.buffer(label, bytes, BUFFER.storage);
    this.#buffers.set(label, buffer);
    return buffer;
  }

  /** Two textures that swap each frame. Ask once in a frame, and fill `current`. */
  history(target: Target): History {
    const continues = this.#writtenIn.get(target) === this.#frame - 1;
    this.#writtenIn.set(target, this.#frame);
    const [current, previous] = this.#frame % 2 === 0 ? [' (even)', ' (odd)'] : [' (odd)', ' (even)'];
    return { current: this.get(target, current), previous: this.get(target, previous), continues };
  }

  free(): void {
    for (const held of [this.#textures, this.#buffers]) {
      for (const allocation of held.values()) this.#gpu.free(allocation);
      held.clear();
    }
  }
}

/** What the passes of one picture draw with. */
export interface PassContext {
  readonly gpu: Gpu;
  readonly view: View;
  readonly targets: Targets;
}
