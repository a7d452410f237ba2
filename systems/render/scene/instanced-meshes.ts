import { INSTANCE, INSTANCE_VALUES, type InstanceShape, instanceCount } from '../../../assets/geometry/instances.js';
import type { Material } from '../../../assets/geometry/material.js';
import { InstancedMesh } from '../../../components/mesh.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { ScarpError } from '../../../engine/errors.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { undoOnThrow } from '../../../engine/gpu/shared.js';
import { blank } from '../../../engine/gpu/stock.js';
import type { View } from '../view.js';
import { CULL_INSTANCES, cullGrid } from './cull-instances.js';
import type { Selection } from './culling.js';
import { type Drawable, Drawables, type Movement } from './drawables.js';
import { type InstanceDraws, InstanceGroup, type UploadedInstances } from './instance-group.js';
import type { Materials } from './materials.js';
import { type DrawEncoder, SCENE_BINDINGS, VARIANT } from './pipelines.js';
import type { ShadowChanges } from './shadow-changes.js';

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
  values: Float32Array;
  /** What was uploaded: the instances, each with its values if the material reads them. */
  readonly array: Float32Array;
  readonly uploaded: UploadedInstances;
}

interface InstanceCulling {
  /** How far a level may stray from the full shape. */
  readonly lodPixels: number;
  /** The Hi-Z pyramid of what has been drawn so far, and the pixels along one of its finest texels. */
  readonly occluders?: { readonly hiZ: GPUTextureView; readonly stride: number };
}

/** Draws `InstancedMesh` entities. The main thread culls whole entities, and never visits an instance after its upload. */
export class InstancedMeshes extends Drawables<BatchMember> {
  readonly #gpu: Gpu;
  readonly #world: World;
  readonly #store: Store<typeof InstancedMesh.schema>;
  readonly #materials: Materials;
  #batches: InstanceBatch[] = [];

  constructor(gpu: Gpu, world: World, materials: Materials, shadowChanges: ShadowChanges) {
    super(gpu, shadowChanges);
    this.#gpu = gpu;
    this.#world = world;
    this.#store = world.store(InstancedMesh);
    this.#materials = materials;
  }

  update(movement: Movement): void {
    const entities = this.#world.query(InstancedMesh);
    this.track(entities, this.#store, movement);
    for (const entity of entities) {
      const member = this.items[entity];
      if (!member || member.batch.mirrored === this.#isMirrored(entity)) continue;
      this.items[entity] = this.acquire(entity, !member.batch.mirrored);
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

  /** Culls whole entities. Give the result to `cullInstances` before it is drawn. */
  cull(view: View, selection: Selection): InstanceDraws[] {
    const visible = this.findVisible(view, selection);
    for (let i = 0; i < visible.length; i++) {
      const { batch, uploaded } = this.items[visible[i]] as BatchMember;
      batch.group.queue(visible[i], uploaded, this.variantOf(visible[i]));
    }
    return this.#batches.flatMap(({ group }) => group.takeQueue(view) ?? []);
  }

  /** Culls each instance, on the GPU. */
  cullInstances(view: View, found: readonly InstanceDraws[], { lodPixels, occluders }: InstanceCulling): void {
    const gpu = this.#gpu;
    const dispatches = found.map(({ group, workgroups, buffers }) => ({
      workgroups: cullGrid(workgroups),
      constants: { INSTANCE_STRIDE: group.stride, LOD_PIXELS: lodPixels, HI_Z_STRIDE: occluders?.stride ?? 0 },
      resources: {
        ...buffers,
        view: view.uniforms.buffer,
        objects: this.objects.current,
        instances: group.pool.buffer,
        shapes: group.shapeBuffer,
        hiZ: occluders?.hiZ ?? blank(gpu, 'rg32float'),
      },
    }));
    CULL_INSTANCES.run(gpu, dispatches);
  }

  draw(encoder: DrawEncoder, view: View, found: readonly InstanceDraws[]): void {
    const { current: objects, previous: previousObjects } = this.objects;
    for (const draws of found) {
      const { group } = draws;
      if (!encoder.draws(group.material)) continue;
      const resources = { view: view.uniforms.buffer, objects, previousObjects, instances: group.pool.buffer };
      encoder.pass.setBindGroup(0, SCENE_BINDINGS.group(this.#gpu, resources));
      group.draw(encoder, draws);
    }
  }

  forget(view: View): void {
    for (const { group } of this.#batches) group.forget(view);
  }

  protected override readValues(entity: Entity): boolean {
    const member = this.items[entity] as BatchMember;
    if (member.values === this.#store.values[entity]) return false;
    member.values = this.#store.values[entity];
    member.batch.group.pool.write(member.uploaded.run, interleave(member.instances, member.values, member.array));
    return true;
  }

  protected isCurrent(entity: Entity, { batch, instances, values }: BatchMember): boolean {
    const store = this.#store;
    return (
      instances === store.instances[entity] &&
      values.length === store.values[entity].length &&
      batch.shapes === store.shapes[entity] &&
      batch.source === store.material[entity]
    );
  }

  protected acquire(entity: Entity, mirrored = false): BatchMember | undefined {
    const shapes = this.#store.shapes[entity];
    const source = this.#store.material[entity];
    const instances = this.#store.instances[entity];
    const values = this.#store.values[entity];
    if (instances.length === 0 || shapes.length === 0) return undefined;
    checkValues(instances, values);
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
    const { material, arrays } = batch.group;
    const array = material.program.readsValues ? interleave(instances, values) : instances;
    const uploaded = arrays.acquire(array);
    return { batch, instances, values, array, uploaded, box: uploaded.box, material };
  }

  protected release({ batch, array }: BatchMember): void {
    batch.group.arrays.release(array);
  }

  #isMirrored(entity: Entity): boolean {
    return (this.variantOf(entity) & VARIANT.mirrored) !== 0;
  }
}

function checkValues(instances: Float32Array, { length }: Float32Array): void {
  const wanted = INSTANCE_VALUES * instanceCount(instances);
  if (length === 0 || length === wanted) return;
  const rule = `${INSTANCE_VALUES} numbers for each instance`;
  throw new ScarpError('bad-input', `InstancedMesh.values must hold ${rule}: ${wanted}, not ${length}.`);
}

/** Each instance, followed by its values, or by zeros. */
function interleave(instances: Float32Array, values: Float32Array, into?: Float32Array): Float32Array {
  const count = instanceCount(instances);
  const both = into ?? new Float32Array(count * (INSTANCE.stride + INSTANCE_VALUES));
  for (let index = 0, to = 0; index < count; index++) {
    for (let part = 0; part < INSTANCE.stride; part++) both[to++] = instances[index * INSTANCE.stride + part];
    for (let part = 0; part < INSTANCE_VALUES; part++) both[to++] = values[index * INSTANCE_VALUES + part] ?? 0;
  }
  return both;
}
