import { withRoom } from '../../../engine/arrays.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import { BUFFER } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { GrowingBuffer } from '../../../engine/gpu/growing-buffer.js';
import type { CullBuffers, CulledShape, CullTask } from '../instancing/gpu-culling.js';
import type { InstancePool, Run } from '../instancing/instance-pool.js';
import { instancing } from '../on-demand.js';
import type { View } from '../view.js';
import { BOUNDS, LEAF_SIZE } from './bvh.js';
import { halfSize, pixelAt, type Selection, smallestPixels, type VisibleLeaf } from './culling.js';
import type { GeometryShape } from './geometry.js';
import type { MeshBatch, Meshes } from './meshes.js';
import { type Draw, type DrawList, VARIANT } from './pipelines.js';
import type { Leaf, Tree } from './spatial-index.js';

/** The main thread can cull about this many entities in the time that an indirect draw costs it. */
const ENTITIES_PER_DRAW = 128;
/** A leaf is drawn first, to hide others, if a member's half size may reach this share of the picture's height. */
const OCCLUDER_SHARE = 1 / 16;

/** The leaves of one batch and variant that a view may see. */
interface Candidates {
  readonly batch: MeshBatch;
  readonly variant: number;
  readonly leaves: VisibleLeaf<Tree<MeshBatch>>[];
  count: number;
  distance: number;
}

/** What a view may see of the meshes. */
export interface FoundMeshes {
  /** What has been culled on the main thread. */
  readonly culled: DrawList;
  /** The rest: what is large on screen, and what may be hidden behind all of that. */
  readonly near?: CullTask;
  readonly far?: CullTask;
}

interface ViewBuffers {
  readonly list: GrowingBuffer;
  near?: CullBuffers;
  far?: CullBuffers;
}

/**
 * Culls `Mesh` entities. The main thread finds the leaves in view. Where a batch has few entities in those, it culls them
 * too, and they take a direct draw or none. Where it has many, they are left to the GPU.
 */
export class MeshCulling {
  matrices: Float64Array = new Float64Array(0);
  readonly #gpu: Gpu;
  readonly #meshes: Meshes;
  readonly #views = new Map<View, ViewBuffers>();
  /** The members of the leaves that the GPU has culled, as floats. */
  #pool: InstancePool | undefined;
  readonly #runs = new Map<Leaf<MeshBatch>, Run>();
  readonly #members = new Float32Array(LEAF_SIZE);
  #list = new Uint32Array(0);
  #listed = 0;
  /** Of one batch: each entity in view, and then its level. */
  #passed = new Uint32Array(0);

  constructor(gpu: Gpu, meshes: Meshes) {
    this.#gpu = gpu;
    this.#meshes = meshes;
    meshes.index.outdate = (leaf) => {
      const run = this.#runs.get(leaf);
      if (run) this.#pool?.remove(run);
      this.#runs.delete(leaf);
    };
  }

  trim(): void {
    this.#pool?.trim();
  }

  cull(view: View, selection: Selection, lodPixels: number, mayBeHidden: boolean): FoundMeshes {
    const draws: Draw[] = [];
    const many: Candidates[] = [];
    this.#listed = 0;
    for (const candidates of this.#findCandidates(view, selection)) {
      const { mesh, shared } = candidates.batch;
      // A deformed copy has a box of its own, which the GPU does not hold.
      const isFew = candidates.count <= ENTITIES_PER_DRAW * shared.geometry.shapes[0].levels.length;
      if (mesh.vertexProgram || isFew || !instancing.want()) {
        this.#cullHere(view, selection, lodPixels, candidates, draws);
      } else many.push(candidates);
    }
    const buffers = this.#buffersOf(view);
    const resources = this.#meshes.objects.resources(view, this.#meshes.values.buffer);
    const culled = { draws, resources, list: buffers.list.upload(this.#list, 2 * this.#listed) };
    if (many.length === 0) return { culled };

    const { CullBuffers, InstancePool } = instancing.need();
    this.#pool ??= new InstancePool(this.#gpu, 1);
    const pool = this.#pool;
    buffers.near ??= new CullBuffers(this.#gpu);
    buffers.far ??= new CullBuffers(this.#gpu);
    const least = OCCLUDER_SHARE * view.frustum.height;
    const isNear = ({ leaf, distance }: VisibleLeaf<unknown>): boolean =>
      leaf.bounds[BOUNDS.largest] >= least * view.pixelMetres(distance);
    const splits = mayBeHidden && (draws.length > 0 || many.some(({ leaves }) => leaves.some(isNear)));
    // Adding to the pool may move what it holds, so that comes before any place is noted.
    for (const { leaves } of many) for (const { leaf } of leaves) if (!this.#runs.has(leaf)) this.#upload(leaf, pool);
    const taskFor = (wanted: typeof isNear, own: CullBuffers): CullTask | undefined => {
      const shapes: CulledShape[] = [];
      const runs: number[] = [];
      for (const { batch, variant, leaves } of many) {
        let copies = 0;
        for (const found of leaves) {
          if (!wanted(found)) continue;
          const { first, count } = this.#runs.get(found.leaf) as Run;
          runs.push(first, count, shapes.length);
          copies += count;
        }
        if (copies === 0) continue;
        const { material } = batch;
        const smallest = smallestPixels(selection, material);
        shapes.push({ geometry: batch.shared.geometry, shape: 0, material, variant, smallestPixels: smallest, copies });
      }
      return shapes.length > 0 ? { buffers: own, pool, shapes, runs, resources } : undefined;
    };
    const near = taskFor((leaf) => !splits || isNear(leaf), buffers.near);
    return { culled, near, far: splits ? taskFor((leaf) => !isNear(leaf), buffers.far) : undefined };
  }

  forget(view: View): void {
    for (const buffers of Object.values(this.#views.get(view) ?? {})) (buffers as { free(): void }).free();
    this.#views.delete(view);
  }

  /** Nearest first. */
  #findCandidates(view: View, selection: Selection): Candidates[] {
    const all: Candidates[] = [];
    const byBatch = new Map<MeshBatch, Candidates[]>();
    for (const found of this.#meshes.index.find(view, selection)) {
      const { batch, flags } = found.leaf.owner;
      const variant = flags & (VARIANT.mirrored | VARIANT.fading);
      const byVariant = byBatch.get(batch) ?? [];
      byBatch.set(batch, byVariant);
      byVariant[variant] ??= { batch, variant, leaves: [], count: 0, distance: Infinity };
      const candidates = byVariant[variant];
      if (candidates.count === 0) all.push(candidates);
      candidates.leaves.push(found);
      candidates.count += found.leaf.count;
      candidates.distance = Math.min(candidates.distance, found.distance);
    }
    return all.sort((a, b) => a.distance - b.distance);
  }

  #cullHere(view: View, selection: Selection, lodPixels: number, candidates: Candidates, draws: Draw[]): void {
    const { batch, variant, leaves } = candidates;
    const { material, mesh } = batch;
    const { geometry } = batch.shared;
    const [shape] = geometry.shapes;
    const { boxes } = this.#meshes.objects;
    const smallest = smallestPixels(selection, material);
    const { levels } = shape;
    this.#passed = withRoom(this.#passed, 2 * candidates.count);
    this.#list = withRoom(this.#list, 2 * (this.#listed + candidates.count));
    const passed = this.#passed;
    let end = 0;
    for (const { leaf } of leaves) {
      for (const entity of leaf.members) {
        const pixel = pixelAt(boxes, entity, view, smallest, material);
        if (pixel < 0) continue;
        passed[end++] = entity;
        passed[end++] = levels.length > 1 ? this.#levelOf(entity, shape, lodPixels * pixel - material.reach) : 0;
      }
    }
    for (let index = 0; index < levels.length; index++) {
      const first = this.#listed;
      for (let at = 0; at < end; at += 2) if (passed[at + 1] === index) this.#list[2 * this.#listed++] = passed[at];
      const count = this.#listed - first;
      const { vertexProgram } = mesh;
      if (count > 0) draws.push({ geometry, material, variant, level: levels[index], first, count, vertexProgram });
    }
  }

  /** The coarsest level that strays by no more than `metres`. */
  #levelOf(entity: Entity, { box, levels }: GeometryShape, metres: number): number {
    const { matrices } = this;
    let squared = 0;
    for (let at = 16 * entity; at < 16 * entity + 12; at += 4) {
      squared = Math.max(squared, matrices[at] ** 2 + matrices[at + 1] ** 2 + matrices[at + 2] ** 2);
    }
    // Joints can enlarge a mesh too.
    const scale =
      Math.sqrt(squared) * Math.max(1, halfSize(this.#meshes.objects.localBoxes[entity], 0) / halfSize(box, 0));
    let level = 0;
    while (level + 1 < levels.length && levels[level + 1].error * scale <= metres) level++;
    return level;
  }

  #upload(leaf: Leaf<MeshBatch>, pool: InstancePool): void {
    this.#members.set(leaf.members);
    this.#runs.set(leaf, pool.add(this.#members.subarray(0, leaf.count)));
  }

  #buffersOf(view: View): ViewBuffers {
    const buffers = this.#views.get(view) ?? { list: new GrowingBuffer(this.#gpu, 'visible meshes', BUFFER.vertex) };
    this.#views.set(view, buffers);
    return buffers;
  }
}
