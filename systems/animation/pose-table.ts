import { withRoom } from '../../engine/arrays.js';
import { BUFFER } from '../../engine/gpu/flags.js';
import type { Gpu } from '../../engine/gpu/gpu.js';

/** A joint's matrix is its first three rows. */
export const JOINT_FLOATS = 12;
/** The table opens with a joint that moves nothing. */
export const STILL_JOINT = 0;
/** The shader reads vectors of this many, so each block starts at one. */
export const VECTOR_FLOATS = 4;
const FLOAT_BYTES = 4;

/** The joint matrices and morph weights of every deformed entity on the GPU, now and a frame ago. */
export class PoseTable {
  floats = new Float32Array([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]);
  current: GPUBuffer | undefined;
  previous: GPUBuffer | undefined;
  readonly #gpu: Gpu;
  /** The starts of blocks that were given back, by their length. Copies of a model ask for the same lengths. */
  readonly #spare = new Map<number, number[]>();
  #end = JOINT_FLOATS;
  #changedStart = 0;
  #changedEnd = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** Returns where the block starts. It keeps its place, so that the previous frame's pose is at the same one. */
  allocate(length: number): number {
    const spare = this.#spare.get(length)?.pop();
    if (spare !== undefined) return spare;
    const start = this.#end;
    this.#end += VECTOR_FLOATS * Math.ceil(length / VECTOR_FLOATS);
    this.floats = withRoom(this.floats, this.#end);
    return start;
  }

  free(start: number, length: number): void {
    const starts = this.#spare.get(length) ?? [];
    this.#spare.set(length, starts);
    starts.push(start);
  }

  noteChange(start: number, length: number): void {
    if (this.#changedEnd === 0 || start < this.#changedStart) this.#changedStart = start;
    this.#changedEnd = Math.max(this.#changedEnd, start + length);
  }

  upload(): void {
    const gpu = this.#gpu;
    const { floats } = this;
    const start = this.#changedStart;
    if (this.current?.size !== floats.byteLength) {
      for (const name of ['current', 'previous'] as const) {
        const buffer = gpu.buffer(`${name} poses`, floats.byteLength, BUFFER.storage | BUFFER.copySource);
        gpu.write(buffer, 0, floats);
        gpu.free(this[name]);
        this[name] = buffer;
      }
    } else if (this.#changedEnd > 0) {
      gpu.write(this.current, start * FLOAT_BYTES, floats, start, this.#changedEnd - start);
    }
  }

  /** Once the frame is drawn, its poses become the previous ones. */
  endFrame(): void {
    const { current, previous } = this;
    if (!(current && previous && this.#changedEnd > 0)) return;
    const start = this.#changedStart * FLOAT_BYTES;
    this.#gpu.encoder.copyBufferToBuffer(current, start, previous, start, this.#changedEnd * FLOAT_BYTES - start);
    this.#changedEnd = 0;
  }

  dispose(): void {
    this.#gpu.free(this.current);
    this.#gpu.free(this.previous);
  }
}
