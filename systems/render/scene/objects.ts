import { withRoom } from '../../../engine/arrays.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import { slot } from '../../../engine/gpu/bindings.js';
import { BUFFER } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { GrowingBuffer } from '../../../engine/gpu/growing-buffer.js';
import { ComputePass } from '../../../engine/gpu/passes.js';
import { OBJECT_STRUCT_WGSL } from '../shaders/common.wgsl.js';
import { CELL_METRES, type View } from '../view.js';
import type { DrawList } from './pipelines.js';

/** A record's state holds `(fade + 1) * FADE_STEPS`, then whether it is new, and then its entity. */
export const FADE_STEPS = 256;
const IS_NEW = 4 * FADE_STEPS;
const ENTITY_SHIFT = 11;

// An imported constant is looked up at each use, which shows in the loop over all that moves.
const CELL = CELL_METRES;
const PER_CELL = 1 / CELL_METRES;
const RECORD_WORDS = 16;
const RECORD_BYTES = 4 * RECORD_WORDS;
const WORKGROUP = 64;
/** The records of one upload, with the first, which says how many follow. */
const UPLOAD_RECORDS = { first: 1024, most: 65536 };

const NO_BOX = new Float64Array(6);

const SCATTER = new ComputePass({
  name: 'moved objects',
  slots: {
    records: slot.read('array<Object>'),
    current: slot.write('array<Object>'),
    previous: slot.write('array<Object>'),
  },
  wgsl: /* wgsl */ `${OBJECT_STRUCT_WGSL}
@compute @workgroup_size(${WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= u32(records[0].cell.x)) { return; }
  let record = records[id.x + 1u];
  let entity = record.state >> ${ENTITY_SHIFT}u;
  previous[entity] = current[entity];
  previous[entity].state = select(records[0].state, 0u, (record.state & ${IS_NEW}u) != 0u);
  current[entity] = record;
}
`,
});

/**
 * Each drawn entity's matrix on the GPU, and its box in the world. Changed records are uploaded together, and scattered
 * to their places there. Each is moved to `previous` as it is replaced, with the number of that update as its state.
 */
export class ObjectTable {
  /** At `6 * entity`: the centre, then half the size. */
  boxes = new Float64Array(0);
  /** By entity: 1 where the matrix mirrors. */
  mirrored = new Uint8Array(0);
  /** What `write` last uploaded. */
  uploadedBytes = 0;
  /** By entity: the box that holds it in its own space. */
  readonly localBoxes: Float64Array[] = [];
  readonly #gpu: Gpu;
  readonly #records: GrowingBuffer;
  #current!: GPUBuffer;
  #previous!: GPUBuffer;
  #reaches = new Float64Array(0);
  #states = new Uint16Array(0);
  #floats = new Float32Array(RECORD_WORDS * UPLOAD_RECORDS.first);
  #words = new Int32Array(this.#floats.buffer);

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#records = new GrowingBuffer(gpu, 'moved objects', BUFFER.storage);
    this.#records.reserve(this.#floats.byteLength);
    this.reserve(16);
  }

  reserve(capacity: number): void {
    if (capacity <= this.mirrored.length) return;
    const gpu = this.#gpu;
    // From any other size, doubling could pass the largest binding while the entities still fit in it.
    const room = 2 ** Math.ceil(Math.log2(capacity));
    this.boxes = withRoom(this.boxes, 6 * room);
    this.mirrored = withRoom(this.mirrored, room);
    this.#reaches = withRoom(this.#reaches, room);
    this.#states = withRoom(this.#states, room);
    while (this.localBoxes.length < room) this.localBoxes.push(NO_BOX);
    const old = this.#current;
    gpu.free(this.#previous);
    gpu.free(old);
    this.#current = gpu.buffer('current objects', room * RECORD_BYTES, BUFFER.storage | BUFFER.copySource);
    this.#previous = gpu.buffer('previous objects', room * RECORD_BYTES, BUFFER.storage);
    if (old) gpu.encoder.copyBufferToBuffer(old, 0, this.#current, 0, old.size);
  }

  /** What a view's draws of these objects bind. */
  resources(view: View, instances: GPUBuffer): DrawList['resources'] {
    return { view: view.uniforms.buffer, objects: this.#current, previousObjects: this.#previous, instances };
  }

  /** `reach` is how far its vertices may stray from `box`, in the world. A new one has no place to have moved from. */
  describe(entity: Entity, box: Float64Array, reach: number, fade: number, isNew: boolean): void {
    this.localBoxes[entity] = box;
    this.#reaches[entity] = reach;
    this.#states[entity] = (Math.round((fade + 1) * FADE_STEPS) & (IS_NEW - 1)) | (isNew ? IS_NEW : 0);
  }

  /** Takes the matrices of entities, none of which is listed twice. `update` is the number of this one, from 1. */
  write(entities: Uint32Array, matrices: Float64Array, update: number): void {
    const gpu = this.#gpu;
    this.uploadedBytes = entities.length * RECORD_BYTES;
    for (let first = 0; first < entities.length; first += UPLOAD_RECORDS.most - 1) {
      // The next upload must not overtake the dispatch that reads this one.
      if (first > 0) gpu.submit();
      const some = entities.subarray(first, first + UPLOAD_RECORDS.most - 1);
      const length = RECORD_WORDS * (some.length + 1);
      if (length > this.#floats.length) {
        this.#floats = withRoom(this.#floats, length);
        this.#words = new Int32Array(this.#floats.buffer);
      }
      this.#fill(some, matrices);
      this.#words[12] = some.length;
      this.#words[15] = update;
      const records = this.#records.upload(this.#floats, length);
      const resources = { records, current: this.#current, previous: this.#previous };
      SCATTER.run(gpu, [{ workgroups: [Math.ceil(some.length / WORKGROUP)], resources }]);
    }
  }

  /** This runs for all that moves, so the rows are written out. */
  #fill(entities: Uint32Array, matrices: Float64Array): void {
    const floats = this.#floats;
    const words = this.#words;
    const reaches = this.#reaches;
    const states = this.#states;
    const { boxes, mirrored, localBoxes } = this;
    const { abs, floor } = Math;
    for (let i = 0, to = RECORD_WORDS; i < entities.length; i++, to += RECORD_WORDS) {
      const entity = entities[i] | 0;
      const from = 16 * entity;
      const xx = matrices[from];
      const xy = matrices[from + 1];
      const xz = matrices[from + 2];
      const yx = matrices[from + 4];
      const yy = matrices[from + 5];
      const yz = matrices[from + 6];
      const zx = matrices[from + 8];
      const zy = matrices[from + 9];
      const zz = matrices[from + 10];
      const x = matrices[from + 12];
      const y = matrices[from + 13];
      const z = matrices[from + 14];
      const cellX = floor(x * PER_CELL + 0.5);
      const cellY = floor(y * PER_CELL + 0.5);
      const cellZ = floor(z * PER_CELL + 0.5);
      floats[to] = xx;
      floats[to + 1] = yx;
      floats[to + 2] = zx;
      floats[to + 3] = x - cellX * CELL;
      floats[to + 4] = xy;
      floats[to + 5] = yy;
      floats[to + 6] = zy;
      floats[to + 7] = y - cellY * CELL;
      floats[to + 8] = xz;
      floats[to + 9] = yz;
      floats[to + 10] = zz;
      floats[to + 11] = z - cellZ * CELL;
      words[to + 12] = cellX;
      words[to + 13] = cellY;
      words[to + 14] = cellZ;
      const state = states[entity];
      words[to + 15] = state | (entity << ENTITY_SHIFT);
      if (state >= IS_NEW) states[entity] = state - IS_NEW;
      mirrored[entity] = xx * (yy * zz - yz * zy) + xy * (yz * zx - yx * zz) + xz * (yx * zy - yy * zx) < 0 ? 1 : 0;

      const box = localBoxes[entity];
      const reach = reaches[entity];
      const centreX = box[0];
      const centreY = box[1];
      const centreZ = box[2];
      const halfX = box[3];
      const halfY = box[4];
      const halfZ = box[5];
      const at = 6 * entity;
      boxes[at] = xx * centreX + yx * centreY + zx * centreZ + x;
      boxes[at + 1] = xy * centreX + yy * centreY + zy * centreZ + y;
      boxes[at + 2] = xz * centreX + yz * centreY + zz * centreZ + z;
      boxes[at + 3] = abs(xx) * halfX + abs(yx) * halfY + abs(zx) * halfZ + reach;
      boxes[at + 4] = abs(xy) * halfX + abs(yy) * halfY + abs(zy) * halfZ + reach;
      boxes[at + 5] = abs(xz) * halfX + abs(yz) * halfY + abs(zz) * halfZ + reach;
    }
  }
}
