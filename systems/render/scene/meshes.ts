import type { Material } from '../../../assets/geometry/material.js';
import type { Deformed, DeformedMesh } from '../../../components/deformer.js';
import { Mesh } from '../../../components/mesh.js';
import { withRoom } from '../../../engine/arrays.js';
import type { Store } from '../../../engine/ecs/component.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import { BUFFER } from '../../../engine/gpu/flags.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { GrowingBuffer } from '../../../engine/gpu/growing-buffer.js';
import { Shared, undoOnThrow } from '../../../engine/gpu/shared.js';
import type { View } from '../view.js';
import type { Selection } from './culling.js';
import { type Drawable, Drawables, type Movement } from './drawables.js';
import { Geometry } from './geometry.js';
import type { Materials } from './materials.js';
import { type DrawEncoder, SCENE_BINDINGS, VARIANT } from './pipelines.js';
import type { ShadowChanges } from './shadow-changes.js';
import { ValueTable } from './value-table.js';

/** The entities that share a mesh and a material. */
interface Batch extends Drawable {
  readonly mesh: DeformedMesh;
  readonly source: Material;
  readonly geometry: Geometry;
  /** By variant, while a view is being culled. */
  readonly draws: (MeshDraw | undefined)[];
  readonly release: () => void;
}

/** One instanced draw call, over a run of a view's list of entities. */
export interface MeshDraw {
  readonly batch: Batch;
  readonly variant: number;
  first: number;
  count: number;
  readonly distance: number;
}

/** Draws `Mesh` entities. Those that share a mesh and a material are one draw call. */
export class Meshes extends Drawables<Batch> {
  readonly #gpu: Gpu;
  readonly #world: World;
  readonly #store: Store<typeof Mesh.schema>;
  readonly #meshes: Shared<DeformedMesh, { geometry: Geometry; batches: Shared<Material, Batch> }>;
  readonly #materials: Materials;
  readonly #lists = new Map<View, GrowingBuffer>();
  readonly #values: ValueTable;
  #deformed: readonly (Deformed | undefined)[] | undefined;
  #list = new Uint32Array(0);

  constructor(gpu: Gpu, world: World, materials: Materials, shadowChanges: ShadowChanges) {
    super(gpu, shadowChanges);
    this.#values = new ValueTable(gpu);
    this.#gpu = gpu;
    this.#world = world;
    this.#store = world.store(Mesh);
    this.#materials = materials;
    this.#meshes = new Shared(
      (mesh) => this.#upload(mesh),
      ({ geometry }) => gpu.free(geometry.buffer),
    );
  }

  update(movement: Movement, deformed?: readonly (Deformed | undefined)[]): void {
    this.#deformed = deformed;
    this.track(this.#world.query(Mesh), this.#store, movement);
    this.#values.upload();
    this.#meshes.sweep();
  }

  /** A view's draws, nearest first. */
  cull(view: View, selection: Selection): MeshDraw[] {
    const { items, boxes, flags } = this;
    const variants = VARIANT.mirrored | VARIANT.fading;
    const visible = this.findVisible(view, selection);
    const draws: MeshDraw[] = [];
    for (let i = 0; i < visible.length; i++) {
      const entity = visible[i];
      const batch = items[entity] as Batch;
      const variant = flags[entity] & variants;
      let draw = batch.draws[variant];
      if (!draw) {
        draw = { batch, variant, first: 0, count: 0, distance: view.distanceTo(boxes, 6 * entity) };
        batch.draws[variant] = draw;
        draws.push(draw);
      }
      draw.count++;
    }
    draws.sort((a, b) => a.distance - b.distance);

    let end = 0;
    for (const draw of draws) {
      end += draw.count;
      draw.first = end;
    }
    this.#list = withRoom(this.#list, visible.length);
    const list = this.#list;
    for (let i = visible.length - 1; i >= 0; i--) {
      const entity = visible[i];
      list[--((items[entity] as Batch).draws[flags[entity] & variants] as MeshDraw).first] = entity;
    }
    for (const { batch, variant } of draws) batch.draws[variant] = undefined;
    this.#listOf(view).upload(list, visible.length);
    return draws;
  }

  draw(encoder: DrawEncoder, view: View, found: readonly MeshDraw[]): void {
    const draws = found.filter(({ batch }) => encoder.draws(batch.material));
    if (draws.length === 0) return;
    const { pass } = encoder;
    const { current, previous } = this.objects;
    const resources = {
      view: view.uniforms.buffer,
      objects: current,
      previousObjects: previous,
      instances: this.#values.buffer,
    };
    pass.setBindGroup(0, SCENE_BINDINGS.group(this.#gpu, resources));
    pass.setVertexBuffer(0, this.#listOf(view).buffer);
    for (const { batch, variant, first, count } of draws) {
      encoder.prepare(batch.geometry, batch.material, variant, batch.mesh.vertexProgram);
      pass.drawIndexed(batch.geometry.parts[0].indexCount, count, 0, 0, first);
    }
    this.#gpu.drawCalls += draws.length;
  }

  forget(view: View): void {
    this.#lists.get(view)?.free();
    this.#lists.delete(view);
  }

  protected override readValues(entity: Entity): boolean {
    return this.#values.read(entity, this.#store.values);
  }

  protected isCurrent(entity: Entity, batch: Batch): boolean {
    return batch.mesh === this.#meshOf(entity) && batch.source === this.#store.material[entity];
  }

  protected acquire(entity: Entity): Batch | undefined {
    const mesh = this.#meshOf(entity);
    if (!mesh || mesh.indices?.length === 0) return undefined;
    const { batches } = this.#meshes.acquire(mesh);
    return undoOnThrow(
      () => this.#meshes.release(mesh),
      () => batches.acquire(this.#store.material[entity]),
    );
  }

  protected release(batch: Batch): void {
    batch.release();
  }

  protected override boxOf(entity: Entity, batch: Batch): Float64Array {
    return this.#deformed?.[entity]?.box ?? batch.box;
  }

  #meshOf(entity: Entity): DeformedMesh | null {
    return this.#deformed?.[entity]?.mesh ?? this.#store.geometry[entity];
  }

  #upload(mesh: DeformedMesh): { geometry: Geometry; batches: Shared<Material, Batch> } {
    const geometry = new Geometry(this.#gpu, [mesh]);
    const createBatch = (source: Material): Batch => {
      const release = (): void => {
        batches.release(source);
        batches.sweep();
        this.#meshes.release(mesh);
      };
      const material = this.#materials.acquire(source);
      const draws = [undefined, undefined, undefined, undefined];
      return { mesh, source, geometry, material, box: geometry.parts[0].box, draws, release };
    };
    const batches = new Shared(createBatch, ({ source }) => this.#materials.release(source));
    return { geometry, batches };
  }

  #listOf(view: View): GrowingBuffer {
    const list = this.#lists.get(view) ?? new GrowingBuffer(this.#gpu, 'visible meshes', BUFFER.vertex);
    this.#lists.set(view, list);
    return list;
  }
}
