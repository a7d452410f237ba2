import type { Box } from '../../../assets/geometry/bounds.js';
import { CreateDeformer, type Deformer } from '../../../components/deformer.js';
import { WorldMatrices } from '../../../components/transform.js';
import { withRoom } from '../../../engine/arrays.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { CullOptions, CullTask } from '../instancing/gpu-culling.js';
import { instancing } from '../on-demand.js';
import type { View } from '../view.js';
import type { Selection } from './culling.js';
import { Geometries } from './geometries.js';
import { InstancedMeshes } from './instanced-meshes.js';
import { type Filtering, type GpuMaterial, Materials } from './materials.js';
import { MeshCulling } from './mesh-culling.js';
import { Meshes } from './meshes.js';
import type { DrawList } from './pipelines.js';
import { ShadowChanges } from './shadow-changes.js';
import type { TriangleCount } from './triangle-count.js';

/** What culling found for a view. It holds until that view is culled again, or the frame ends. */
export interface VisibleSet {
  /** What is ready to draw. */
  readonly lists: DrawList[];
  /** What is yet to be culled against the depth of that. */
  readonly waiting: readonly CullTask[];
  /** What their materials need, as bits of `NEEDS`. */
  readonly needs: number;
  readonly hasBlended: boolean;
}

/** The GPU's copy of what a world draws. It is made from the world alone, so a new device can start afresh. */
export class Scene {
  readonly world: World;
  readonly meshes: Meshes;
  readonly instanced: InstancedMeshes;
  readonly filtering: Filtering = { anisotropy: 1 };
  readonly materials: Materials;
  readonly shadowChanges = new ShadowChanges();
  /** How many times it has been brought up to date. */
  updates = 0;
  /** Set for a frame whose triangles are counted. */
  triangleCount: TriangleCount | undefined;
  readonly #gpu: Gpu;
  readonly #geometries: Geometries;
  readonly #meshCulling: MeshCulling;
  #deformer: Deformer | undefined;
  #time = 0;
  #moved = new Uint8Array(0);

  constructor(gpu: Gpu, world: World) {
    this.#gpu = gpu;
    this.world = world;
    this.materials = new Materials(gpu, this.filtering);
    this.#geometries = new Geometries(gpu);
    this.meshes = new Meshes(gpu, world, this.materials, this.#geometries, this.shadowChanges);
    this.instanced = new InstancedMeshes(gpu, world, this.materials, this.#geometries, this.shadowChanges);
    this.#meshCulling = new MeshCulling(gpu, this.meshes);
  }

  /** Whether levels of detail are being made, or a material's shading is being loaded. */
  get busy(): boolean {
    return this.#geometries.busy || this.meshes.waits || this.instanced.waits;
  }

  /** The box round everything that is shown. With nothing, `min` is above `max`. */
  bounds(): Box {
    const min: [number, number, number] = [Infinity, Infinity, Infinity];
    const max: typeof min = [-Infinity, -Infinity, -Infinity];
    this.meshes.index.widenBounds(min, max);
    this.instanced.index.widenBounds(min, max);
    return { min, max };
  }

  update(time: number): void {
    const { matrices, changed, changedCount } = this.world.resource(WorldMatrices);
    const moved = changed.subarray(0, changedCount);
    // The animation plugin may be added after the renderer.
    if (this.world.hasResource(CreateDeformer)) this.#deformer ??= this.world.resource(CreateDeformer)(this.#gpu);
    if (this.#deformer) {
      this.#moved = withRoom(this.#moved, changed.length);
      const marks = this.#moved;
      for (let i = 0; i < moved.length; i++) marks[moved[i]] = 1;
      this.#deformer.update(matrices, marks);
      for (let i = 0; i < moved.length; i++) marks[moved[i]] = 0;
    }
    const movement = { matrices, moved, timePassed: time !== this.#time, update: ++this.updates };
    this.#time = time;
    this.materials.beginFrame();
    this.meshes.update(movement, this.#deformer);
    this.instanced.update(movement);
    this.#meshCulling.matrices = matrices;
    this.#meshCulling.trim();
    this.materials.sweep();
    this.#geometries.update();
  }

  /** Call it when the GPU has refused a frame, whose commands may have carried matrices. */
  rewrite(): void {
    this.meshes.rewrite();
    this.instanced.rewrite();
  }

  /** Call it outside any pass. A camera's view leaves what may be hidden waiting, for `cullWaiting`. */
  cull(view: View, selection: Selection, lodPixels: number): VisibleSet {
    const mayWait = selection === 'shown';
    const { culled, near, far } = this.#meshCulling.cull(view, selection, lodPixels, mayWait);
    const instances = this.instanced.cull(view, selection);
    const now = [...(near ? [near] : []), ...(mayWait ? [] : instances)];
    const waiting = [...(far ? [far] : []), ...(mayWait ? instances : [])];
    const lists = [culled, ...(instancing.module?.cullOnGpu(this.#gpu, view, now, { lodPixels }) ?? [])];
    let needs = 0;
    let hasBlended = false;
    const note = ({ material }: { material: GpuMaterial }): void => {
      needs |= material.needs;
      hasBlended ||= material.program.blended;
    };
    for (const { draws } of lists) draws.forEach(note);
    for (const { shapes } of waiting) shapes.forEach(note);
    return { lists, waiting, needs, hasBlended };
  }

  /** Adds what was waiting to the set's lists, and returns that. */
  cullWaiting(view: View, { lists, waiting }: VisibleSet, options: CullOptions): DrawList[] {
    const more = instancing.need().cullOnGpu(this.#gpu, view, waiting, options);
    lists.push(...more);
    return more;
  }

  /** Frees a view, and what its culling used. */
  free(view: View): void {
    this.#meshCulling.forget(view);
    this.instanced.forget(view);
    this.#gpu.free(view.uniforms.buffer);
  }

  /** Throws if something could not be uploaded. */
  endFrame(): void {
    const failure = this.meshes.failure ?? this.instanced.failure ?? this.#deformer?.failure;
    this.#deformer?.endFrame();
    this.shadowChanges.endFrame();
    if (failure) throw failure;
  }

  detach(): void {
    this.meshes.detach();
    this.instanced.detach();
    this.#geometries.detach();
    this.#deformer?.detach();
  }
}
