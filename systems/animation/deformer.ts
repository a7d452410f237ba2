import type { Deformation, Skin } from '../../assets/formats/models/deformation.js';
import type { ModelPart } from '../../assets/formats/models/model.js';
import { MorphWeights } from '../../components/animation.js';
import type { Deformed, DeformedMesh, Deformer } from '../../components/deformer.js';
import { Mesh } from '../../components/mesh.js';
import { Deformable, ModelRoot } from '../../components/model.js';
import { withRoom } from '../../engine/arrays.js';
import type { Entity, EntityHandle } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { BUFFER } from '../../engine/gpu/flags.js';
import type { Gpu } from '../../engine/gpu/gpu.js';
import { GrowingBuffer } from '../../engine/gpu/growing-buffer.js';
import { Shared } from '../../engine/gpu/shared.js';
import { DEFORM_BINDINGS, DEFORM_WGSL } from './deform.wgsl.js';
import { PoseTable, VECTOR_FLOATS } from './pose-table.js';
import { type PoseStarts, type Reach, reachOf } from './reach.js';
import { Skeleton } from './skeleton.js';
import { StaleParts } from './stale-parts.js';
import { packVertexRules } from './vertex-rules.js';

/** What all copies of a part share. */
interface Shape {
  readonly mesh: DeformedMesh;
  readonly rules: GPUBuffer;
  readonly reach: Reach;
}

/** One copy of a part. */
interface Copy extends Deformed, PoseStarts {
  readonly part: ModelPart;
  readonly root: EntityHandle;
  readonly reach: Reach;
  readonly skeleton: Skeleton | undefined;
  readonly targetCount: number;
  /** The entity with its `MorphWeights`. */
  readonly node: EntityHandle | null;
}

const NO_WEIGHTS: readonly number[] = [];
/** About this many numbers can be uploaded in the time that a further write takes. */
const STARTS_PER_WRITE = 2048;

/**
 * Skins and morphs in the vertex stage. A compute pass would do it once for all views, but would hold two frames of
 * vertices for each copy. This way a copy costs only its joints, and all copies of a part are still one draw call.
 */
export class GpuDeformer implements Deformer {
  readonly deformed: (Copy | undefined)[] = [];
  readonly posed: Entity[] = [];
  failure: unknown;
  /** Those that have lost their `Deformable` since the last update. */
  readonly #removed: Entity[] = [];
  readonly detach: () => void;
  readonly #gpu: Gpu;
  readonly #world: World;
  readonly #shapes: Shared<ModelPart, Shape>;
  /** By the root of each copy of a model. Its parts share them. */
  readonly #skeletons: Shared<EntityHandle, Map<Skin, Skeleton>>;
  readonly #startsBuffer: GrowingBuffer;
  readonly #stale: StaleParts;
  #starts = new Uint32Array(0);
  /** The entities whose starts are yet to be uploaded. */
  readonly #newStarts: Entity[] = [];
  #startsOnGpu = 0;
  #table: PoseTable;
  #frame = 0;

  constructor(gpu: Gpu, world: World) {
    this.#gpu = gpu;
    this.#world = world;
    this.#table = new PoseTable(gpu);
    this.#stale = new StaleParts(world);
    this.#startsBuffer = new GrowingBuffer(gpu, 'pose starts', BUFFER.storage);
    this.#shapes = new Shared(
      (part) => this.#upload(part),
      ({ rules }) => gpu.free(rules),
    );
    this.#skeletons = new Shared(
      () => new Map(),
      (skeletons) => {
        for (const skeleton of skeletons.values()) skeleton.dispose();
      },
    );
    const stopObserving = world.onRemove(Deformable, (entity) => {
      this.#release(entity);
      this.#removed.push(entity);
    });
    this.detach = () => {
      stopObserving();
      this.#stale.close();
    };
  }

  update(matrices: Float64Array, moved: Uint8Array): void {
    const world = this.#world;
    const entities = this.#stale.take();
    const { part: parts } = world.columns(Deformable);
    const { geometry } = world.columns(Mesh);
    // The renderer looks every mesh up, and reading past an array's end is slow.
    while (this.deformed.length < geometry.length) this.deformed.push(undefined);
    this.failure = undefined;
    this.#frame++;
    this.posed.length = 0;
    for (const entity of this.#removed.splice(0)) this.posed.push(entity);
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      // A part that the game gave another geometry is drawn as that is.
      const part = parts[entity]?.mesh === geometry[entity] ? parts[entity] : undefined;
      const swapped = this.deformed[entity]?.part !== part;
      if (swapped) this.#swap(entity, part);
      const copy = this.deformed[entity];
      if (!copy) {
        if (swapped) this.posed.push(entity);
        continue;
      }
      copy.skeleton?.update(this.#frame, matrices, moved);
      if (this.#changesUnannounced(copy)) this.#stale.poll(entity);
      const morphed = copy.targetCount > 0 && this.#readWeights(copy);
      if (!(swapped || morphed || copy.skeleton?.changed)) continue;
      copy.reach.measure(this.#table.floats, copy, copy.box);
      this.posed.push(entity);
    }
    this.#sweepAndUpload();
  }

  endFrame(): void {
    this.#table.endFrame();
  }

  #sweepAndUpload(): void {
    this.#shapes.sweep();
    this.#skeletons.sweep();
    if (this.#shapes.size > 0) {
      this.#table.upload();
      this.#uploadStarts();
    } else if (this.#table.current) {
      this.#table.dispose();
      this.#table = new PoseTable(this.#gpu);
      this.#startsBuffer.free();
      this.#startsOnGpu = 0;
    }
  }

  /** They lie by entity, so all of them would take time for the whole world. */
  #uploadStarts(): void {
    const starts = this.#starts;
    const entities = this.#newStarts.splice(0);
    if (this.#startsOnGpu < starts.length || entities.length * STARTS_PER_WRITE > starts.length) {
      this.#startsBuffer.upload(starts);
      this.#startsOnGpu = starts.length;
      return;
    }
    const { buffer } = this.#startsBuffer;
    for (const entity of entities)
      this.#gpu.write(buffer, 2 * entity * starts.BYTES_PER_ELEMENT, starts, 2 * entity, 2);
  }

  /** Weights are written in place. A joint that hangs from outside its model, or a root of no size, may move with anything. */
  #changesUnannounced({ targetCount, skeleton, root }: Copy): boolean {
    return targetCount > 0 || skeleton?.isSingular === true || !this.#stale.isWhole(root);
  }

  /** Returns whether they changed. */
  #readWeights({ node, weights: start, targetCount }: Copy): boolean {
    const { floats } = this.#table;
    const weights = (node?.alive && this.#world.columns(MorphWeights).weights[node.entity]) || NO_WEIGHTS;
    let changed = false;
    for (let target = 0; target < targetCount; target++) {
      const before = floats[start + target];
      floats[start + target] = target < weights.length ? weights[target] : 0;
      // One NaN would spread through the scene's bounds, and put out every shadow.
      if (!Number.isFinite(floats[start + target])) floats[start + target] = 0;
      changed ||= floats[start + target] !== before;
    }
    if (changed) this.#table.noteChange(start, targetCount);
    return changed;
  }

  #swap(entity: Entity, part: ModelPart | null | undefined): void {
    this.#release(entity);
    const root = this.#world.columns(Deformable).root[entity];
    if (!(part?.deformation && root && this.#world.has(root, ModelRoot))) return;
    try {
      this.#acquire(entity, part, root);
    } catch (error) {
      this.failure ??= error;
      this.#stale.poll(entity);
    }
  }

  #acquire(entity: Entity, part: ModelPart, root: EntityHandle): void {
    const { skin, targets, node } = part.deformation as Deformation;
    const nodes = this.#world.columns(ModelRoot).nodes[root.entity];
    const { mesh, reach } = this.#shapes.acquire(part);
    const skeletons = this.#skeletons.acquire(root);
    if (skin && !skeletons.has(skin)) skeletons.set(skin, new Skeleton(this.#table, skin, root, nodes));
    const skeleton = skin && skeletons.get(skin);
    const targetCount = targets.length;
    const starts = { joints: skeleton?.start ?? 0, weights: this.#table.allocate(targetCount) };
    const box = new Float64Array(6);
    this.deformed[entity] = { mesh, box, part, root, reach, skeleton, targetCount, node: nodes[node], ...starts };
    this.#stale.follow(entity, root, nodes);
    this.#starts = withRoom(this.#starts, 2 * entity + 2);
    this.#starts.set([starts.joints / VECTOR_FLOATS, starts.weights / VECTOR_FLOATS], 2 * entity);
    this.#newStarts.push(entity);
  }

  #release(entity: Entity): void {
    const copy = this.deformed[entity];
    if (!copy) return;
    this.deformed[entity] = undefined;
    this.#stale.forget(entity, copy.root);
    this.#shapes.release(copy.part);
    this.#skeletons.release(copy.root);
    this.#table.free(copy.weights, copy.targetCount);
  }

  #upload(part: ModelPart): Shape {
    const gpu = this.#gpu;
    const deformation = part.deformation as Deformation;
    const words = packVertexRules(deformation);
    const rules = gpu.buffer('skin and morph targets of a mesh', words.byteLength, BUFFER.storage);
    gpu.write(rules, 0, words);
    const group = (): GPUBindGroup =>
      DEFORM_BINDINGS.group(gpu, {
        poses: this.#table.current as GPUBuffer,
        previousPoses: this.#table.previous as GPUBuffer,
        poseStarts: this.#startsBuffer.buffer,
        vertexRules: rules,
      });
    const vertexProgram = { wgsl: DEFORM_WGSL, bindings: DEFORM_BINDINGS, group };
    // A skeleton that mirrors its mesh has turned the rest pose's triangles round.
    const mesh = { ...deformation.base, indices: part.mesh.indices, vertexProgram, atRest: part.mesh };
    return { mesh, rules, reach: reachOf(deformation) };
  }
}
