import { INSTANCE, type InstanceShape } from '../../../assets/geometry/instances.js';
import { withRoom } from '../../../engine/arrays.js';
import { ScarpError } from '../../../engine/errors.js';
import { BUFFER } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { GrowingBuffer } from '../../../engine/gpu/growing-buffer.js';
import { Shared } from '../../../engine/gpu/shared.js';
import type { View } from '../view.js';
import { BUCKET, CULL_WORKGROUP, JOB_WORDS, SHAPE_WORDS } from './cull-instances.js';
import { Geometry } from './geometry.js';
import { InstancePool, type Run } from './instance-pool.js';
import type { GpuMaterial } from './materials.js';
import { instanceStride } from './mesh.wgsl.js';
import { type DrawEncoder, VARIANT } from './pipelines.js';

const LIST_ENTRY_BYTES = 8;

/** One array of instances on the GPU. */
export interface UploadedInstances {
  readonly run: Run;
  /** The centre, then half the size. */
  readonly box: Float64Array;
  /** How many there are of each shape. */
  readonly counts: Uint32Array;
}

/** What a view's culling reads and writes. */
interface ViewBuffers {
  readonly work: GrowingBuffer;
  readonly buckets: GrowingBuffer;
  readonly list: GrowingBuffer;
}

/** What a view draws of one group. The GPU's culling fills in its `buckets` and `list`. */
export interface InstanceDraws {
  readonly group: InstanceGroup;
  readonly variant: number;
  readonly workgroups: number;
  /** How many of each shape there are to cull. */
  readonly counts: Uint32Array;
  readonly buffers: Readonly<Record<keyof ViewBuffers, GPUBuffer>>;
}

/**
 * The instances that share shapes and a material. They are culled by one dispatch, and drawn by one call for each level
 * of each shape, however many there are.
 */
export class InstanceGroup {
  readonly material: GpuMaterial;
  readonly arrays: Shared<Float32Array, UploadedInstances>;
  readonly pool: InstancePool;
  readonly shapeBuffer: GPUBuffer;
  /** The floats in each instance of the arrays that it is given. */
  readonly stride: number;
  /** The instances that passed, bucket by bucket. What is opaque is drawn as soon as it is culled, so views share this. */
  readonly #list: GrowingBuffer;
  readonly #gpu: Gpu;
  readonly #shapes: readonly InstanceShape[];
  readonly #geometry: Geometry;
  readonly #buckets: Uint32Array;
  readonly #bucketShapes: number[] = [];
  /** How far each shape reaches from its own origin. */
  readonly #reaches: number[] = [];
  readonly #queued: Uint32Array;
  readonly #views = new Map<View, ViewBuffers>();
  /** The number of jobs, then the jobs. */
  #work = new Uint32Array(JOB_WORDS);
  #workgroups = 0;
  #variant = 0;

  constructor(gpu: Gpu, shapes: readonly InstanceShape[], material: GpuMaterial) {
    if (shapes.some(({ levels }) => levels.length === 0)) {
      throw new ScarpError('bad-input', 'Each shape of an InstancedMesh needs at least one level.');
    }
    this.#gpu = gpu;
    this.#shapes = shapes;
    this.material = material;
    this.#geometry = new Geometry(
      gpu,
      shapes.flatMap(({ levels }) => levels.map(({ mesh }) => mesh)),
    );
    this.#buckets = new Uint32Array(BUCKET.words * this.#geometry.parts.length);
    this.#queued = new Uint32Array(shapes.length);
    this.shapeBuffer = gpu.buffer('instance shapes', 4 * SHAPE_WORDS * shapes.length, BUFFER.storage);
    gpu.write(this.shapeBuffer, 0, this.#describeShapes());
    this.#list = createList(gpu);
    this.stride = instanceStride(material.program);
    this.pool = new InstancePool(gpu, this.stride);
    this.arrays = new Shared(
      (instances) => ({ ...this.#measure(instances), run: this.pool.add(instances) }),
      ({ run }) => this.pool.remove(run),
    );
  }

  queue(entity: number, { run, counts }: UploadedInstances, variant: number): void {
    const at = JOB_WORDS * ++this.#work[0];
    this.#work = withRoom(this.#work, at + JOB_WORDS);
    this.#work[at] = this.#workgroups;
    this.#work[at + 1] = run.first;
    this.#work[at + 2] = run.count;
    this.#work[at + 3] = entity;
    this.#workgroups += Math.ceil(run.count / CULL_WORKGROUP);
    this.#variant |= variant;
    for (let shape = 0; shape < counts.length; shape++) this.#queued[shape] += counts[shape];
  }

  /** Empties the queue, and uploads it, with empty buckets that have room for every instance of their shape. */
  takeQueue(view: View): InstanceDraws | undefined {
    if (this.#workgroups === 0) return undefined;
    const counts = this.#queued.slice();
    const jobWords = JOB_WORDS * (this.#work[0] + 1);
    const queued = { group: this, variant: this.#variant | VARIANT.instanced, workgroups: this.#workgroups, counts };
    this.#workgroups = 0;
    this.#variant = 0;
    this.#queued.fill(0);
    let entries = 0;
    for (const [bucket, shape] of this.#bucketShapes.entries()) {
      this.#buckets[BUCKET.words * bucket + BUCKET.listStart] = entries;
      entries += counts[shape];
    }
    const { work, buckets, list } = this.#buffersOf(view);
    const jobs = work.upload(this.#work, jobWords);
    this.#work[0] = 0;
    const buffers = {
      work: jobs,
      buckets: buckets.upload(this.#buckets),
      list: list.reserve(entries * LIST_ENTRY_BYTES),
    };
    return { ...queued, buffers };
  }

  draw(encoder: DrawEncoder, { variant, counts, buffers }: InstanceDraws): void {
    encoder.prepare(this.#geometry, this.material, variant);
    let offset = 0;
    for (const [bucket, shape] of this.#bucketShapes.entries()) {
      const bytes = counts[shape] * LIST_ENTRY_BYTES;
      if (bytes === 0) continue;
      encoder.pass.setVertexBuffer(0, buffers.list, offset, bytes);
      encoder.pass.drawIndexedIndirect(buffers.buckets, 4 * BUCKET.words * bucket);
      offset += bytes;
      this.#gpu.drawCalls++;
    }
  }

  forget(view: View): void {
    for (const buffer of Object.values(this.#views.get(view) ?? {}) as GrowingBuffer[]) buffer.free();
    this.#views.delete(view);
  }

  free(): void {
    for (const buffer of [this.#geometry.buffer, this.shapeBuffer, this.pool.buffer]) this.#gpu.free(buffer);
    for (const view of this.#views.keys()) this.forget(view);
    this.#list.free();
  }

  #describeShapes(): Float32Array {
    const records = new Float32Array(SHAPE_WORDS * this.#shapes.length);
    const errors = new Float32Array(this.#buckets.buffer);
    for (const [shape, { levels }] of this.#shapes.entries()) {
      const firstBucket = this.#bucketShapes.length;
      const [x, y, z] = this.#geometry.parts[firstBucket].box;
      let radius = 0;
      for (const { mesh, error } of levels) {
        const bucket = this.#bucketShapes.push(shape) - 1;
        const { indexCount, firstIndex, baseVertex } = this.#geometry.parts[bucket];
        this.#buckets.set([indexCount, 0, firstIndex, baseVertex], BUCKET.words * bucket);
        errors[BUCKET.words * bucket + BUCKET.error] = error;
        const { positions } = mesh;
        for (let at = 0; at < positions.length; at += 3) {
          radius = Math.max(radius, Math.hypot(positions[at] - x, positions[at + 1] - y, positions[at + 2] - z));
        }
      }
      records.set([x, y, z, radius, firstBucket, levels.length, this.material.reach], SHAPE_WORDS * shape);
      this.#reaches.push(Math.hypot(x, y, z) + radius);
    }
    return records;
  }

  #measure(instances: Float32Array): Omit<UploadedInstances, 'run'> {
    const counts = new Uint32Array(this.#shapes.length);
    const low = Float64Array.of(Infinity, Infinity, Infinity);
    const high = Float64Array.of(-Infinity, -Infinity, -Infinity);
    for (let at = 0; at < instances.length; at += this.stride) {
      const shape = instances[at + INSTANCE.shape];
      if (this.#reaches[shape] === undefined) {
        const layout = `${INSTANCE.stride} numbers, whose last is a shape from 0 to ${counts.length - 1}`;
        throw new ScarpError('bad-input', `Instance ${at / this.stride} of an InstancedMesh must be ${layout}.`);
      }
      counts[shape]++;
      const scale = at + INSTANCE.scale;
      const reach = this.#reaches[shape] * Math.max(instances[scale], instances[scale + 1], instances[scale + 2]);
      for (let axis = 0; axis < 3; axis++) {
        const position = instances[at + INSTANCE.position + axis];
        if (position - reach < low[axis]) low[axis] = position - reach;
        if (position + reach > high[axis]) high[axis] = position + reach;
      }
    }
    const centre = low.map((least, axis) => (least + high[axis]) / 2);
    return { counts, box: Float64Array.of(...centre, ...high.map((most, axis) => most - centre[axis])) };
  }

  #buffersOf(view: View): ViewBuffers {
    const buffers = this.#views.get(view) ?? {
      work: new GrowingBuffer(this.#gpu, 'instance jobs', BUFFER.storage),
      buckets: new GrowingBuffer(this.#gpu, 'instance draws', BUFFER.storage | BUFFER.indirect),
      list: this.material.program.blended ? createList(this.#gpu) : this.#list,
    };
    this.#views.set(view, buffers);
    return buffers;
  }
}

function createList(gpu: Gpu): GrowingBuffer {
  return new GrowingBuffer(gpu, 'visible instances', BUFFER.storage | BUFFER.vertex);
}
