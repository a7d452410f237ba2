import type { InstanceShape } from '../../../assets/geometry/instances.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { GrowingBuffer } from '../../../engine/gpu/growing-buffer.js';
import type { Shared } from '../../../engine/gpu/shared.js';
import { lent } from '../lent.js';
import type { Geometries, SharedGeometry } from '../scene/geometries.js';
import type { GpuMaterial } from '../scene/materials.js';
import type { ObjectTable } from '../scene/objects.js';
import type { View } from '../view.js';
import { CullBuffers, type CullTask, createList } from './gpu-culling.js';
import { InstancePool, type Run } from './instance-pool.js';

const { INSTANCE, ScarpError, VARIANT, instanceStride } = lent;

/** An instance of a smaller radius is left out. */
const SMALLEST_PIXELS = 0.5;

/** One array of instances on the GPU. */
export interface UploadedInstances {
  readonly run: Run;
  /** The centre, then half the size. */
  readonly box: Float64Array;
  /** How many there are of each shape. */
  readonly counts: Uint32Array;
}

/**
 * The instances that share shapes and a material. They are culled by one dispatch, and drawn by one call for each level
 * of each shape, however many there are.
 */
export class InstanceGroup {
  readonly material: GpuMaterial;
  readonly arrays: Shared<Float32Array, UploadedInstances>;
  readonly pool: InstancePool;
  readonly #list: GrowingBuffer;
  readonly #gpu: Gpu;
  readonly #shared: SharedGeometry;
  /** How far each shape reaches from its own origin. */
  readonly #reaches: number[];
  readonly #queued: Uint32Array;
  readonly #shapes: readonly InstanceShape[];
  readonly #views = new Map<View, CullBuffers>();
  #runs: number[] = [];
  #variant = 0;

  constructor(gpu: Gpu, geometries: Geometries, shapes: readonly InstanceShape[], material: GpuMaterial) {
    if (shapes.some(({ levels }) => levels.length === 0)) {
      throw new ScarpError('bad-input', 'Each shape of an InstancedMesh needs at least one level.');
    }
    this.#gpu = gpu;
    this.material = material;
    this.#shared = geometries.upload(shapes);
    this.#reaches = this.#shared.geometry.shapes.map(({ box: [x, y, z], radius }) => Math.hypot(x, y, z) + radius);
    this.#shapes = shapes;
    this.#queued = new Uint32Array(shapes.length);
    this.#list = createList(gpu);
    this.pool = new InstancePool(gpu, instanceStride(material.program));
    this.arrays = new lent.Shared(
      (instances) => ({ ...this.#measure(instances), run: this.pool.add(instances) }),
      ({ run }) => this.pool.remove(run),
    );
  }

  queue(entity: number, { run, counts }: UploadedInstances, variant: number): void {
    this.#runs.push(run.first, run.count, entity);
    this.#variant |= variant;
    for (let shape = 0; shape < counts.length; shape++) this.#queued[shape] += counts[shape];
  }

  /** Empties the queue. */
  takeQueue(view: View, objects: ObjectTable): CullTask | undefined {
    const runs = this.#runs;
    if (runs.length === 0) return undefined;
    const { material, pool } = this;
    const { geometry } = this.#shared;
    const crossFades = this.#shapes.some(({ crossFade }) => crossFade);
    const variant = this.#variant | VARIANT.instanced | (crossFades ? VARIANT.fading : 0);
    const shapes = Array.from(this.#queued, (copies, shape) => {
      const { smallestPixels = SMALLEST_PIXELS } = view.frustum.perspective ? this.#shapes[shape] : {};
      return { geometry, shape, material, variant, smallestPixels, copies };
    });
    this.#runs = [];
    this.#variant = 0;
    this.#queued.fill(0);
    const buffers =
      this.#views.get(view) ?? new CullBuffers(this.#gpu, material.program.blended ? undefined : this.#list);
    this.#views.set(view, buffers);
    return { buffers, pool, shapes, runs, crossFades, resources: objects.resources(view, pool.buffer) };
  }

  forget(view: View): void {
    this.#views.get(view)?.free();
    this.#views.delete(view);
  }

  free(): void {
    this.#shared.free();
    this.#gpu.free(this.pool.buffer);
    for (const view of this.#views.keys()) this.forget(view);
    this.#list.free();
  }

  #measure(instances: Float32Array): Omit<UploadedInstances, 'run'> {
    const counts = new Uint32Array(this.#reaches.length);
    const low = Float64Array.of(Infinity, Infinity, Infinity);
    const high = Float64Array.of(-Infinity, -Infinity, -Infinity);
    for (let at = 0; at < instances.length; at += this.pool.stride) {
      const shape = instances[at + INSTANCE.shape];
      if (this.#reaches[shape] === undefined) {
        const layout = `${INSTANCE.stride} numbers, whose last is a shape from 0 to ${counts.length - 1}`;
        throw new ScarpError('bad-input', `Instance ${at / this.pool.stride} of an InstancedMesh must be ${layout}.`);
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
}
