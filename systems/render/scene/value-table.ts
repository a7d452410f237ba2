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
  /** The part that has changed since the last upload. */
  #from = Infinity;
  #to = 0;
  readonly #gpu: Gpu;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#buffer = new GrowingBuffer(gpu, 'mesh values', BUFFER.storage);
  }

  get buffer(): GPUBuffer {
    return this.#buffer.buffer;
  }

  /** Copies an entity's values from their column, and returns whether they had changed. */
  read(entity: Entity, column: ArrayLike<number>): boolean {
    const end = INSTANCE_VALUES * (entity + 1);
    let changed = end > this.#values.length;
    this.#values = withRoom(this.#values, end);
    for (let at = end - INSTANCE_VALUES; at < end; at++) {
      changed ||= this.#values[at] !== Math.fround(column[at]);
      this.#values[at] = column[at];
    }
    if (!changed) return false;
    this.#from = Math.min(this.#from, end - INSTANCE_VALUES);
    this.#to = Math.max(this.#to, end);
    return true;
  }

  upload(): void {
    const [from, to, values] = [this.#from, this.#to, this.#values];
    if (to === 0) return;
    if (values.byteLength > this.buffer.size) this.#buffer.upload(values);
    else this.#gpu.write(this.buffer, from * values.BYTES_PER_ELEMENT, values, from, to - from);
    this.#from = Infinity;
    this.#to = 0;
  }
}
