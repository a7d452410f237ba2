import type { RenderTarget, TargetHistory } from '../../components/render-features.js';
import { check } from '../../engine/check/check.js';
import { is } from '../../engine/check/is.js';
import { BUFFER, TEXTURE } from '../../engine/gpu/flags.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import { type GpuTexture, TEXTURE_FORMATS } from '../../engine/gpu/texture.js';

export const DEPTH: RenderTarget = { name: 'depth', format: 'depth32float' };
/** See `GBUFFER_WGSL` for what these two hold. */
export const SURFACE: RenderTarget = { name: 'surface', format: 'rgba32uint' };
export const BAKED: RenderTarget = { name: 'baked light', format: 'rg32uint' };
/** Radiance, with the distance along the line of sight in alpha. */
export const RADIANCE: RenderTarget = { name: 'radiance', format: 'rgba16float' };
/** The motion and the distance of what is blended, each times its share of the pixel, and then that share. */
export const BLENDED_MOTION: RenderTarget = { name: 'blended motion', format: 'rgba16float' };

const USAGE = TEXTURE.sampled | TEXTURE.attachment | TEXTURE.copySource | TEXTURE.copyTarget;
const SPARE = 'spare ';

const TARGET = is.object<RenderTarget>(
  { name: is.string, format: is.choice(TEXTURE_FORMATS), coarse: is.boolean, storage: is.boolean, shape: is.function },
  { required: ['name', 'format'] },
);

interface TargetSize {
  readonly width: number;
  readonly height: number;
  readonly rayStride: number;
}

/** The textures and buffers of one view. Each is made when a pass first asks for it. */
export class Targets {
  readonly #gpu: Gpu;
  /** By label, with the last frame that asked for each. */
  readonly #held = new Map<string, { readonly allocation: GpuTexture | GPUBuffer; frame: number }>();
  /** What this frame has asked for, by name. */
  readonly #found = new Map<string, GpuTexture>();
  readonly #histories = new Map<string, { readonly history: TargetHistory; readonly frame: number }>();
  #size: TargetSize = { width: 0, height: 0, rayStride: 0 };
  /** What is held is freed only once it is to be replaced, since a capture may yet read it. */
  #isOutgrown = false;
  #frame = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  nextFrame({ width, height, rayStride }: TargetSize, continues: boolean): void {
    this.#frame++;
    this.#found.clear();
    this.#isOutgrown ||=
      width !== this.#size.width || height !== this.#size.height || rayStride !== this.#size.rayStride;
    this.#size = { width, height, rayStride };
    if (!continues || this.#isOutgrown) this.#histories.clear();
  }

  get(target: RenderTarget, copy = ''): GpuTexture {
    const { name, format, coarse, storage, shape } = target;
    const found = copy ? undefined : this.#found.get(name);
    if (found?.format === format) return found;
    const texture = this.#hold(`${name}${copy}, ${format}`, (label) => {
      check('target', target, TARGET);
      const stride = coarse ? this.#size.rayStride : 1;
      const width = Math.ceil(this.#size.width / stride);
      const height = Math.ceil(this.#size.height / stride);
      const usage = USAGE | (storage ? TEXTURE.storage : 0);
      return this.#gpu.texture(label, { width, height, format, usage, ...shape?.(width, height) });
    });
    this.#found.set(name, texture);
    return texture;
  }

  find(name: string): GpuTexture | undefined {
    return this.#found.get(name);
  }

  storage(name: string, bytes: number): GPUBuffer {
    const label = `${name}, storage`;
    const held = this.#held.get(label)?.allocation;
    if (held && held.size !== bytes) {
      this.#gpu.free(held);
      this.#held.delete(label);
    }
    return this.#hold(label, () => this.#gpu.buffer(label, bytes, BUFFER.storage));
  }

  history(target: RenderTarget): TargetHistory {
    const last = this.#histories.get(target.name);
    if (last?.frame === this.#frame) return last.history;
    const continues = last?.frame === this.#frame - 1;
    const [now, before] = this.#frame % 2 === 0 ? [' (even)', ' (odd)'] : [' (odd)', ' (even)'];
    const history = { previous: this.get(target, before), current: this.get(target, now), continues };
    this.#histories.set(target.name, { history, frame: this.#frame });
    return history;
  }

  /** One of two textures that effects take turns to draw on: whichever is not `inUse`. */
  spare({ width, height, format }: Pick<GpuTexture, 'width' | 'height' | 'format'>, inUse?: GpuTexture): GpuTexture {
    const target = { name: `${SPARE}${width}x${height}`, format, shape: () => ({ width, height }) };
    const first = this.get(target, ' (first)');
    return first === inUse ? this.get(target, ' (second)') : first;
  }

  isSpare({ handle }: GpuTexture): boolean {
    return handle.label.startsWith(SPARE);
  }

  /** Frees what this frame has not asked for. */
  trim(): void {
    this.#freeBefore(this.#frame);
  }

  free(): void {
    this.#freeBefore(Infinity);
  }

  #freeBefore(firstKept: number): void {
    for (const [label, { allocation, frame }] of this.#held) {
      if (frame >= firstKept) continue;
      this.#gpu.free(allocation);
      this.#held.delete(label);
    }
  }

  #hold<Kind extends GpuTexture | GPUBuffer>(label: string, create: (label: string) => Kind): Kind {
    if (this.#isOutgrown) this.free();
    this.#isOutgrown = false;
    const held = this.#held.get(label) ?? { allocation: create(label), frame: 0 };
    held.frame = this.#frame;
    this.#held.set(label, held);
    return held.allocation as Kind;
  }
}
