import type { InstanceShape } from '../../../assets/geometry/instances.js';
import type { Material } from '../../../assets/geometry/material.js';
import { InstancedMesh } from '../../../components/mesh.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { undoOnThrow } from '../../../engine/gpu/shared.js';
import { blank } from '../../../engine/gpu/stock.js';
import type { View } from '../view.js';
import { CULL_INSTANCES, cullGrid } from './cull-instances.js';
import { type Drawable, Drawables, type Movement, type Selection } from './drawables.js';
import { InstanceGroup, type UploadedInstances } from './instance-group.js';
import type { Materials } from './materials.js';
import { type DrawEncoder, SCENE_BINDINGS, VARIANT } from './pipelines.js';

interface InstanceBatch {
  readonly shapes: readonly InstanceShape[];
  readonly source: Material;
  /** Mirrored entities wind the other way, so they cannot share a draw call with the rest. */
  readonly mirrored: boolean;
  readonly group: InstanceGroup;
}

interface BatchMember extends Drawable {
  readonly batch: InstanceBatch;
  readonly instances: Float32Array;
  readonly placed: UploadedInstances;
}

interface InstanceCulling {
  /** How far a level may stray from the full shape. */
  readonly lodPixels: number;
  /** The Hi-Z pyramid of what has been drawn so far, and the pixels along one of its finest texels. */
  readonly occluders?: { readonly hiZ: GPUTextureView; readonly stride: number };
}

/** Draws `InstancedMesh` entities. The main thread culls whole entities, and never visits an instance after its upload. */
export class InstancedMeshes extends Drawables<BatchMember> {
  /** What the materials of the last `select` need, as bits of `NEEDS`. */
  needs = 0;
  readonly #gpu: Gpu;
  readonly #world: World;
  readonly #store: Store<typeof InstancedMesh.schema>;
  readonly #materials: Materials;
  #batches: InstanceBatch[] = [];
  #selected: InstanceGroup[] = [];

  constructor(gpu: Gpu, world: World, materials: Materials) {
    super(gpu);
    this.#gpu = gpu;
    this.#world = world;
    this.#store = world.store(InstancedMesh);
    this.#materials = materials;
  }

  get hasBlended(): boolean {
    return this.#selected.some(isBlended);
  }

  update(movement: Movement): void {
    const entities = this.#world.query(InstancedMesh);
    this.track(entities, this.#store, movement);
    for (const entity of entities) {
      const member = this.held[entity];
      if (!member || member.batch.mirrored === this.#isMirrored(entity)) continue;
      this.held[entity] = this.acquire(entity, !member.batch.mirrored);
      this.release(member);
    }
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

  /** Finds the entities in a view, and returns whether there are any. They hold until the next call. */
  select(view: View, selection: Selection): boolean {
    for (const { group } of this.#batches) group.clearQueue();
    const count = this.findVisible(view, selection);
    for (let i = 0; i < count; i++) {
      const entity = this.visible[i];
      const { batch, placed } = this.held[entity] as BatchMember;
      batch.group.queue(entity, placed, this.variantOf(entity));
    }
    this.#selected = this.#batches.map(({ group }) => group).filter(({ workgroups }) => workgroups > 0);
    this.needs = this.#selected.reduce((needs, { material }) => needs | material.needs, 0);
    return count > 0;
  }

  /** Culls the instances of the selected entities on the GPU. */
  cull(view: View, { lodPixels, occluders }: InstanceCulling): void {
    const gpu = this.#gpu;
    const dispatches = this.#selected.map((group) => ({
      workgroups: cullGrid(group.workgroups),
      constants: { LOD_PIXELS: lodPixels, HI_Z_STRIDE: occluders?.stride ?? 0 },
      resources: {
        ...group.uploadQueue(view),
        view: view.uniforms.buffer,
        objects: this.objects.current,
        instances: group.pool.buffer,
        shapes: group.shapeBuffer,
        hiZ: occluders?.hiZ ?? blank(gpu, 'rg32float'),
      },
    }));
    CULL_INSTANCES.run(gpu, dispatches);
  }

  draw(encoder: DrawEncoder, view: View): void {
    const { current: objects, previous: previousObjects } = this.objects;
    for (const group of this.#selected) {
      if (isBlended(group) !== encoder.blends) continue;
      const resources = { view: view.uniforms.buffer, objects, previousObjects, instances: group.pool.buffer };
      encoder.pass.setBindGroup(0, SCENE_BINDINGS.group(this.#gpu, resources));
      group.draw(encoder, view);
    }
  }

  protected isCurrent(entity: Entity, { batch, instances }: BatchMember): boolean {
    const store = this.#store;
    return (
      instances === store.instances[entity] &&
      batch.shapes === store.shapes[entity] &&
      batch.source === store.material[entity]
    );
  }

  protected acquire(entity: Entity, mirrored = false): BatchMember | undefined {
    const shapes = this.#store.shapes[entity];
    const source = this.#store.material[entity];
    const instances = this.#store.instances[entity];
    if (instances.length === 0 || shapes.length === 0) return undefined;
    let batch = this.#batches.find(
      (one) => one.shapes === shapes && one.source === source && one.mirrored === mirrored,
    );
    if (!batch) {
      const material = this.#materials.acquire(source);
      const group = undoOnThrow(
        () => this.#materials.release(source),
        () => new InstanceGroup(this.#gpu, shapes, material),
      );
      batch = { shapes, source, mirrored, group };
      this.#batches.push(batch);
    }
    const placed = batch.group.arrays.acquire(instances);
    return { batch, instances, placed, box: placed.box, blended: isBlended(batch.group) };
  }

  protected release({ batch, instances }: BatchMember): void {
    batch.group.arrays.release(instances);
  }

  #isMirrored(entity: Entity): boolean {
    return (this.variantOf(entity) & VARIANT.mirrored) !== 0;
  }
}

function isBlended({ material }: InstanceGroup): boolean {
  return material.program.alphaMode === 'blend';
}
