import type { Gpu } from '../../../engine/gpu/gpu.js';
import { BUFFER, MAP_READ } from './api.js';

/** Learns, a few frames late, that the GPU has run out of jobs. Nothing waits for it. */
export class IdleWatch {
  /** The frames for which there have been none, so far as is known. */
  idleFrames = 0;
  /** It is set when there is known to be work. Clear it when all the work is thought to be done. */
  hasWork = false;
  readonly #gpu: Gpu;
  readonly #copy: GPUBuffer;
  #state: 'free' | 'copied' | 'mapping' = 'free';
  /** Whether work has been added since the copy was made. */
  #isOutdated = false;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#copy = gpu.buffer('probe queue readback', 4, BUFFER.mapRead);
  }

  wake(): void {
    this.idleFrames = 0;
    this.#isOutdated = true;
    this.hasWork = true;
  }

  /** Call it once in a frame, after a round. `queue` begins with that round's number of jobs. */
  watch(queue: GPUBuffer): void {
    if (this.idleFrames > 0) this.idleFrames++;
    else if (this.#state === 'copied') void this.#read();
    else if (this.#state === 'free') {
      this.#gpu.encoder.copyBufferToBuffer(queue, 0, this.#copy, 0, 4);
      this.#state = 'copied';
      this.#isOutdated = false;
    }
  }

  free(): void {
    this.#gpu.free(this.#copy);
  }

  /** A buffer can be mapped only once the frame that filled it has been submitted. */
  async #read(): Promise<void> {
    this.#state = 'mapping';
    try {
      await this.#copy.mapAsync(MAP_READ);
      const [jobs] = new Uint32Array(this.#copy.getMappedRange());
      if (jobs > 0) this.hasWork = true;
      else if (!this.#isOutdated) this.idleFrames = 1;
      this.#copy.unmap();
      this.#state = 'free';
    } catch {
      // It was freed, or its device was lost, and nothing will ask again.
    }
  }
}
