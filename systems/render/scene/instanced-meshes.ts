import type { InstanceShape } from '../../../assets/geometry/instances.js';
import type { Material } from '../../../assets/geometry/material.js';
import { InstancedMesh } from '../../../components/mesh.js';
import { trackChanges } from '../../../engine/ecs/changes.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { undoOnThrow } from '../../../engine/gpu/shared.js';
import type { CullTask } from '../instancing/gpu-culling.js';
import type { InstanceGroup, UploadedInstances } from '../instancing/instance-group.js';
import { instancing } from '../on-demand.js';
import type { View } from '../view.js';
import { pixelAt, type Selection, smallestPixels } from './culling.js';
import { type Drawable, Drawables, type Movement } from './drawables.js';
import type { Geometries } from './geometries.js';
import type { Materials } from './materials.js';
import { VARIANT } from './pipelines.js';
import type { ShadowChanges } from './shadow-changes.js';
import type { Batch } from './spatial-index.js';

interface InstanceBatch extends Batch {
  readonly shapes: readonly InstanceShape[];
  readonly source: Material;
  /** Mirrored entities wind the other way, so they cannot share a draw call with the rest. */
  readonly mirrored: boolean;
  readonly group: InstanceGroup;
}

interface BatchMember extends Drawable {
  readonly batch: InstanceBatch;
  readonly instances: Float32Array;
  values: Float32Array;
  /** What was uploaded: the instances, each with its values if the material reads them. */
  readonly array: Float32Array;
  readonly uploaded: UploadedInstances;
}

/** Draws `InstancedMesh` entities. The main thread culls whole entities, and never visits an instance after its upload. */
export class InstancedMeshes extends Drawables<BatchMember> {
  readonly #gpu: Gpu;
  readonly #world: World;
  readonly #columns;
  readonly #materials: Materials;
  readonly #geometries: Geometries;
  #batches: InstanceBatch[] = [];

  constructor(gpu: Gpu, world: World, materials: Materials, geometries: Geometries, shadowChanges: ShadowChanges) {
    super(gpu, trackChanges(world, InstancedMesh), shadowChanges);
    this.#gpu = gpu;
    this.#world = world;
    this.#columns = world.columns(InstancedMesh);
    this.#materials = materials;
    this.#geometries = geometries;
  }

  update(movement: Movement): void {
    this.track(this.#columns, movement);
    this.#batches = this.#batches.filter(({ group, source }) => {
      group.arrays.sweep();
      if (group.arrays.size > 0) {
        group.pool.trim();
        return true;
      }
      group.free();
      this.#materials.release(source);
      return false;
    });
  }

  /** Culls whole entities, and leaves their instances to the GPU. */
  cull(view: View, selection: Selection): CullTask[] {
    for (const { leaf } of this.index.find(view, selection)) {
      const { batch, flags } = leaf.owner;
      const smallest = smallestPixels(selection, batch.material);
      for (const entity of leaf.members) {
        if (pixelAt(this.objects.boxes, entity, view, smallest, batch.material) < 0) continue;
        const { uploaded } = this.items[entity] as BatchMember;
        batch.group.queue(entity, uploaded, flags & (VARIANT.mirrored | VARIANT.fading));
      }
    }
    return this.#batches.flatMap(({ group }) => group.takeQueue(view, this.objects) ?? []);
  }

  forget(view: View): void {
    for (const { group } of this.#batches) group.forget(view);
  }

  protected has(entity: Entity): boolean {
    return this.#world.has(entity, InstancedMesh);
  }

  protected override oriented(entity: Entity, member: BatchMember, mirrored: boolean): BatchMember {
    if (member.batch.mirrored === mirrored) return member;
    const turned = this.acquire(entity, mirrored) as BatchMember;
    this.release(member);
    return turned;
  }

  protected readValues(entity: Entity): boolean {
    const member = this.items[entity] as BatchMember;
    if (member.values === this.#columns.values[entity]) return false;
    member.values = this.#columns.values[entity];
    member.batch.group.pool.write(
      member.uploaded.run,
      instancing.need().interleave(member.instances, member.values, member.array),
    );
    return true;
  }

  protected isCurrent(entity: Entity, { batch, instances, values }: BatchMember): boolean {
    const store = this.#columns;
    return (
      instances === store.instances[entity] &&
      values.length === store.values[entity].length &&
      batch.shapes === store.shapes[entity] &&
      batch.source === store.material[entity]
    );
  }

  protected acquire(entity: Entity, mirrored = false): BatchMember | undefined {
    const shapes = this.#columns.shapes[entity];
    const source = this.#columns.material[entity];
    const instances = this.#columns.instances[entity];
    const values = this.#columns.values[entity];
    if (instances.length === 0 || shapes.length === 0) return undefined;
    const { InstanceGroup, checkValues, interleave } = instancing.need();
    checkValues(instances, values);
    let batch = this.#batches.find(
      (one) => one.shapes === shapes && one.source === source && one.mirrored === mirrored,
    );
    if (!batch) {
      const material = this.#materials.acquire(source);
      const group = undoOnThrow(
        () => this.#materials.release(source),
        () => new InstanceGroup(this.#gpu, this.#geometries, shapes, material),
      );
      batch = { shapes, source, mirrored, group, material };
      this.#batches.push(batch);
    }
    const { material, arrays } = batch.group;
    const array = material.program.readsValues ? interleave(instances, values) : instances;
    const uploaded = arrays.acquire(array);
    return { batch, instances, values, array, uploaded, box: uploaded.box };
  }

  protected release({ batch, array }: BatchMember): void {
    batch.group.arrays.release(array);
  }
}
