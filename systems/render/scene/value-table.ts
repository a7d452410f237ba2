import { INSTANCE_VALUES } from '../../../assets/geometry/instances.js';
import { withRoom } from '../../../engine/arrays.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import { BUFFER } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { GrowingBuffer } from '../../../engine/gpu/growing-buffer.js';

/** `Mesh.values` on the GPU, by entity. Only those that a material reads are kept current. */
export class ValueTable {
  readonly #buffer: GrowingBuffer;
  #values = new Float32Array(0);
  #changed = false;

  constructor(gpu: Gpu) {
    this.#buffer = new GrowingBuffer(gpu, 'mesh values', BUFFER.storage);
  }

  get buffer(): GPUBuffer {
    return this.#buffer.buffer;
  }

  /** Copies an entity's values from their column, and returns whether they had changed. */
  read(entity: Entity, column: Float64Array): boolean {
    const end = INSTANCE_VALUES * (entity + 1);
    let changed = end > this.#values.length;
    this.#values = withRoom(this.#values, end);
    for (let at = end - INSTANCE_VALUES; at < end; at++) {
      changed ||= this.#values[at] !== Math.fround(column[at]);
      this.#values[at] = column[at];
    }
    this.#changed ||= changed;
    return changed;
  }

  upload(): void {
    if (this.#changed) this.#buffer.upload(this.#values);
    this.#changed = false;
  }
}
