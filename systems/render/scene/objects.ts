import { withRoom } from '../../../engine/arrays.js';
import { BUFFER } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { CELL_METRES } from '../view.js';

/** A record's state holds `(fade + 1) * FADE_STEPS` in its low half, and then this flag. */
export const FADE_STEPS = 16384;
export const HAS_MOVED = 0x10000;

// An imported constant is looked up at each use, which shows in the loop over all that moves.
const CELL = CELL_METRES;
const PER_CELL = 1 / CELL_METRES;
const RECORD_WORDS = 16;
const RECORD_BYTES = 4 * RECORD_WORDS;
const CELL_WORD = 12;
const STATE_WORD = 15;
/** Unchanged records between two changed ones are uploaded too when there are fewer than this, to save a call. */
const BRIDGED_RECORDS = 64;

/** Each drawn entity's matrix on the GPU, now and a frame ago, and its box in the world. Only changes are uploaded. */
export class ObjectTable {
  /** At `6 * entity`: the centre, then half the size. */
  boxes = new Float64Array(0);
  /** What `upload` last wrote. */
  uploadedBytes = 0;
  current!: GPUBuffer;
  previous!: GPUBuffer;
  readonly #gpu: Gpu;
  #floats = new Float32Array(0);
  #words = new Int32Array(0);
  /** Changed entities, as the first and the one past the last of each run. */
  readonly #runs: number[] = [];

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.reserve(16);
  }

  reserve(capacity: number): void {
    if (RECORD_WORDS * capacity <= this.#floats.length) return;
    const gpu = this.#gpu;
    // From any other size, doubling could pass the largest binding while the entities still fit in it.
    const room = 2 ** Math.ceil(Math.log2(capacity));
    this.#floats = withRoom(this.#floats, RECORD_WORDS * room);
    this.#words = new Int32Array(this.#floats.buffer);
    this.boxes = withRoom(this.boxes, 6 * room);
    for (const name of ['current', 'previous'] as const) {
      gpu.free(this[name]);
      this[name] = gpu.buffer(`${name} objects`, this.#floats.byteLength, BUFFER.storage | BUFFER.copySource);
      gpu.write(this[name], 0, this.#floats);
    }
  }

  /**
   * Takes an entity's matrix, the box that holds it in its own space, and how far its vertices may stray from that box in
   * the world. Returns whether the matrix mirrors.
   */
  place(entity: number, matrices: Float64Array, localBox: Float64Array, { reach }: { reach: number }): boolean {
    const floats = this.#floats;
    const words = this.#words;
    const { boxes } = this;
    const centreX = localBox[0];
    const centreY = localBox[1];
    const centreZ = localBox[2];
    const halfX = localBox[3];
    const halfY = localBox[4];
    const halfZ = localBox[5];
    const from = 16 * entity;
    const to = RECORD_WORDS * entity;
    for (let row = 0; row < 3; row++) {
      const x = matrices[from + row];
      const y = matrices[from + row + 4];
      const z = matrices[from + row + 8];
      const position = matrices[from + row + 12];
      const cell = Math.floor(position * PER_CELL + 0.5);
      floats[to + 4 * row] = x;
      floats[to + 4 * row + 1] = y;
      floats[to + 4 * row + 2] = z;
      floats[to + 4 * row + 3] = position - cell * CELL;
      words[to + CELL_WORD + row] = cell;
      boxes[6 * entity + row] = x * centreX + y * centreY + z * centreZ + position;
      boxes[6 * entity + row + 3] = Math.abs(x) * halfX + Math.abs(y) * halfY + Math.abs(z) * halfZ + reach;
    }
    const acrossX = floats[to + 5] * floats[to + 10] - floats[to + 6] * floats[to + 9];
    const acrossY = floats[to + 6] * floats[to + 8] - floats[to + 4] * floats[to + 10];
    const acrossZ = floats[to + 4] * floats[to + 9] - floats[to + 5] * floats[to + 8];
    return floats[to] * acrossX + floats[to + 1] * acrossY + floats[to + 2] * acrossZ < 0;
  }

  /** Completes a changed record. Entities come in rising order. A new one has no earlier place to have moved from. */
  commit(entity: number, fade: number, isNew: boolean): void {
    this.#words[RECORD_WORDS * entity + STATE_WORD] = ((fade + 1) * FADE_STEPS + 0.5) | (isNew ? 0 : HAS_MOVED);
    const runs = this.#runs;
    if (runs.length > 0 && entity - runs[runs.length - 1] < BRIDGED_RECORDS) runs[runs.length - 1] = entity + 1;
    else runs.push(entity, entity + 1);
  }

  upload(): void {
    const runs = this.#runs;
    this.uploadedBytes = 0;
    for (let run = 0; run < runs.length; run += 2) {
      const count = runs[run + 1] - runs[run];
      this.#gpu.write(
        this.current,
        runs[run] * RECORD_BYTES,
        this.#floats,
        runs[run] * RECORD_WORDS,
        count * RECORD_WORDS,
      );
      this.uploadedBytes += count * RECORD_BYTES;
    }
  }

  /** Once the frame is drawn, its matrices become the previous ones. */
  endFrame(): void {
    const runs = this.#runs;
    if (runs.length === 0) return;
    const start = runs[0] * RECORD_BYTES;
    const end = runs[runs.length - 1] * RECORD_BYTES;
    this.#gpu.encoder.copyBufferToBuffer(this.current, start, this.previous, start, end - start);
    runs.length = 0;
  }
}
