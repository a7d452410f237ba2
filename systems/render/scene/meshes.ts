import type { Material } from '../../../assets/geometry/material.js';
import type { DeformedMesh, Deformer } from '../../../components/deformer.js';
import { Mesh } from '../../../components/mesh.js';
import { trackChanges } from '../../../engine/ecs/changes.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import { Shared, undoOnThrow } from '../../../engine/gpu/shared.js';
import { type Drawable, Drawables, type Movement } from './drawables.js';
import type { Geometries, SharedGeometry } from './geometries.js';
import type { Materials } from './materials.js';
import type { ShadowChanges } from './shadow-changes.js';
import type { Batch } from './spatial-index.js';
import { ValueTable } from './value-table.js';

/** The entities that share a mesh and a material. */
export interface MeshBatch extends Batch {
  readonly mesh: DeformedMesh;
  readonly source: Material;
  readonly shared: SharedGeometry;
}

interface MeshItem extends Drawable {
  readonly batch: MeshBatch;
}

interface UploadedMesh {
  readonly shared: SharedGeometry;
  readonly items: Shared<Material, MeshItem>;
}

/** Keeps `Mesh` entities on the GPU. */
export class Meshes extends Drawables<MeshItem> {
  readonly values: ValueTable;
  readonly #world: World;
  readonly #columns;
  readonly #meshes: Shared<DeformedMesh, UploadedMesh>;
  #deformed: Deformer['deformed'] | undefined;

  constructor(gpu: Gpu, world: World, materials: Materials, geometries: Geometries, shadowChanges: ShadowChanges) {
    super(gpu, trackChanges(world, Mesh), shadowChanges);
    this.values = new ValueTable(gpu);
    this.#world = world;
    this.#columns = world.columns(Mesh);
    const upload = (mesh: DeformedMesh): UploadedMesh => {
      const shared = geometries.upload([{ levels: [{ mesh, error: 0 }] }]);
      const { box } = shared.geometry.shapes[0];
      const items = new Shared(
        (source: Material) => ({ box, batch: { mesh, source, shared, material: materials.acquire(source) } }),
        ({ batch }) => materials.release(batch.source),
      );
      return { shared, items };
    };
    this.#meshes = new Shared(upload, ({ shared }) => shared.free());
  }

  update(movement: Movement, deformer?: Deformer): void {
    this.#deformed = deformer?.deformed;
    this.track(this.#columns, movement, deformer?.posed);
    this.values.upload();
    this.#meshes.sweep();
  }

  protected has(entity: Entity): boolean {
    return this.#world.has(entity, Mesh);
  }

  protected readValues(entity: Entity): boolean {
    return this.values.read(entity, this.#columns.values);
  }

  protected isCurrent(entity: Entity, { batch }: MeshItem): boolean {
    return batch.mesh === this.#meshOf(entity) && batch.source === this.#columns.material[entity];
  }

  protected acquire(entity: Entity): MeshItem | undefined {
    const mesh = this.#meshOf(entity);
    if (!mesh || mesh.indices?.length === 0) return undefined;
    const { items } = this.#meshes.acquire(mesh);
    return undoOnThrow(
      () => this.#meshes.release(mesh),
      () => items.acquire(this.#columns.material[entity]),
    );
  }

  protected release({ batch: { mesh, source } }: MeshItem): void {
    const { items } = this.#meshes.peek(mesh) as UploadedMesh;
    items.release(source);
    items.sweep();
    this.#meshes.release(mesh);
  }

  protected override boxOf(entity: Entity, item: MeshItem): Float64Array {
    return this.#deformed?.[entity]?.box ?? item.box;
  }

  #meshOf(entity: Entity): DeformedMesh | null {
    return this.#deformed?.[entity]?.mesh ?? this.#columns.geometry[entity];
  }
}
