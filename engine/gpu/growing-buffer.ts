import type { Gpu } from './gpu.js';

const SMALLEST_BYTES = 256;

/** A buffer for contents that are rewritten whole. It is replaced by an empty, larger one when they outgrow it. */
export class GrowingBuffer {
  readonly #gpu: Gpu;
  readonly #label: string;
  readonly #usage: number;
  #buffer: GPUBuffer | undefined;
  #size = 0;

  constructor(gpu: Gpu, label: string, usage: number) {
    this.#gpu = gpu;
    this.#label = label;
    this.#usage = usage;
  }

  get buffer(): GPUBuffer {
    return this.reserve(0);
  }

  reserve(bytes: number): GPUBuffer {
    if (this.#buffer && bytes <= this.#size) return this.#buffer;
    this.free();
    this.#size = 2 ** Math.ceil(Math.log2(Math.max(bytes, SMALLEST_BYTES)));
    this.#buffer = this.#gpu.buffer(this.#label, this.#size, this.#usage);
    return this.#buffer;
  }

  /** Fills it with the first `count` elements. */
  upload(data: Float32Array | Uint32Array, count = data.length): GPUBuffer {
    const buffer = this.reserve(count * data.BYTES_PER_ELEMENT);
    if (count > 0) this.#gpu.write(buffer, 0, data, 0, count);
    return buffer;
  }

  free(): void {
    this.#gpu.free(this.#buffer);
    this.#buffer = undefined;
  }
}
