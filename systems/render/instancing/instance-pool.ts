import type { Gpu } from '../../../engine/gpu/gpu.js';
import { lent } from '../lent.js';

const { BUFFER, ScarpError } = lent;

const FIRST_CAPACITY = 1024;
/** A pool that is repacked gets this multiple of what it holds. */
const HEADROOM = 1.5;

/** A run of instances in a pool. Repacking moves it. */
export interface Run {
  first: number;
  readonly count: number;
}

/** One buffer that holds the instances of many entities, so that one draw call can reach them all. */
export class InstancePool {
  buffer: GPUBuffer;
  /** The floats in each instance. */
  readonly stride: number;
  readonly #gpu: Gpu;
  readonly #instanceBytes: number;
  /** In the order that they lie in the buffer. */
  readonly #runs: Run[] = [];
  #capacity = FIRST_CAPACITY;
  #used = 0;

  constructor(gpu: Gpu, stride: number) {
    this.#gpu = gpu;
    this.stride = stride;
    this.#instanceBytes = Float32Array.BYTES_PER_ELEMENT * stride;
    this.buffer = this.#allocate();
  }

  add(instances: Float32Array): Run {
    const runs = this.#runs;
    const count = instances.byteLength / this.#instanceBytes;
    let first = 0;
    let index = 0;
    for (; index < runs.length && runs[index].first - first < count; index++)
      first = runs[index].first + runs[index].count;
    if (first + count > this.#capacity) {
      this.#repack(this.#used + count);
      first = this.#used;
    }
    const run = { first, count };
    runs.splice(index, 0, run);
    this.#used += count;
    this.write(run, instances);
    return run;
  }

  write({ first }: Run, instances: Float32Array): void {
    this.#gpu.write(this.buffer, first * this.#instanceBytes, instances);
  }

  remove(run: Run): void {
    this.#runs.splice(this.#runs.indexOf(run), 1);
    this.#used -= run.count;
  }

  /** Gives memory back once most of it is empty. */
  trim(): void {
    if (this.#capacity > FIRST_CAPACITY && 4 * this.#used < this.#capacity) this.#repack(this.#used);
  }

  #repack(needed: number): void {
    const gpu = this.#gpu;
    const most = Math.floor(gpu.device.limits.maxStorageBufferBindingSize / this.#instanceBytes);
    if (needed > most) throw new ScarpError('limit', `At most ${most} instances can share their shapes and material.`);
    const old = this.buffer;
    this.#capacity = Math.min(most, Math.max(FIRST_CAPACITY, Math.ceil(HEADROOM * needed)));
    this.buffer = this.#allocate();
    let next = 0;
    for (const run of this.#runs) {
      const bytes = run.count * this.#instanceBytes;
      gpu.encoder.copyBufferToBuffer(
        old,
        run.first * this.#instanceBytes,
        this.buffer,
        next * this.#instanceBytes,
        bytes,
      );
      run.first = next;
      next += run.count;
    }
    gpu.free(old);
    // Later writes to the new buffer must not overtake these copies.
    gpu.submit();
  }

  #allocate(): GPUBuffer {
    return this.#gpu.buffer('instances', this.#capacity * this.#instanceBytes, BUFFER.storage | BUFFER.copySource);
  }
}
