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
import { type Drawable, Drawables, type Movement, type Selection } from './drawables.js';
import { Geometry } from './geometry.js';
import type { GpuMaterial, Materials } from './materials.js';
import { type DrawEncoder, SCENE_BINDINGS } from './pipelines.js';

/** The entities that share a mesh and a material. */
interface Batch extends Drawable {
  readonly mesh: DeformedMesh;
  readonly source: Material;
  readonly geometry: Geometry;
  readonly material: GpuMaterial;
  /** One for each variant. */
  readonly draws: Draw[];
  readonly release: () => void;
}

/** One instanced draw call, over a run of a view's list of entities. */
interface Draw {
  readonly batch: Batch;
  readonly variant: number;
  first: number;
  count: number;
  distance: number;
}

const VARIANTS = [0, 1, 2, 3];

/** Draws `Mesh` entities. Those that share a mesh and a material are one draw call. */
export class Meshes extends Drawables<Batch> {
  /** What the materials of the last `cull` need, as bits of `NEEDS`. */
  needs = 0;
  readonly #gpu: Gpu;
  readonly #world: World;
  readonly #store: Store<typeof Mesh.schema>;
  readonly #meshes: Shared<DeformedMesh, { geometry: Geometry; batches: Shared<Material, Batch> }>;
  readonly #materials: Materials;
  readonly #lists = new Map<View, GrowingBuffer>();
  readonly #draws: Draw[] = [];
  #deformed: readonly (Deformed | undefined)[] | undefined;
  #list = new Uint32Array(0);

  constructor(gpu: Gpu, world: World, materials: Materials) {
    super(gpu);
    this.#gpu = gpu;
    this.#world = world;
    this.#store = world.store(Mesh);
    this.#materials = materials;
    this.#meshes = new Shared(
      (mesh) => this.#upload(mesh),
      ({ geometry }) => gpu.free(geometry.buffer),
    );
  }

  get hasBlended(): boolean {
    return this.#draws.some(({ batch }) => batch.blended);
  }

  update(movement: Movement, deformed?: readonly (Deformed | undefined)[]): void {
    this.#deformed = deformed;
    this.track(this.#world.query(Mesh), this.#store, movement);
    this.#meshes.sweep();
  }

  /** Works out a view's draws, nearest first, which hold until the next call. */
  cull(view: View, selection: Selection): void {
    const draws = this.#draws;
    const { visible, held } = this;
    const { boxes } = this.objects;
    for (const draw of draws) draw.count = 0;
    draws.length = 0;
    const count = this.findVisible(view, selection);
    this.#list = withRoom(this.#list, count);
    const list = this.#list;

    for (let i = 0; i < count; i++) {
      const entity = visible[i];
      const draw = (held[entity] as Batch).draws[this.variantOf(entity)];
      if (draw.count++ > 0) continue;
      draw.distance = view.distanceTo(boxes, 6 * entity);
      draws.push(draw);
    }
    draws.sort((a, b) => a.distance - b.distance);

    let end = 0;
    this.needs = 0;
    for (const draw of draws) {
      end += draw.count;
      draw.first = end;
      this.needs |= draw.batch.material.needs;
    }
    for (let i = count - 1; i >= 0; i--) {
      const entity = visible[i];
      list[--(held[entity] as Batch).draws[this.variantOf(entity)].first] = entity;
    }
    this.#listOf(view).upload(list, count);
  }

  draw(encoder: DrawEncoder, view: View): void {
    const draws = this.#draws.filter(({ batch }) => batch.blended === encoder.blends);
    if (draws.length === 0) return;
    const { pass } = encoder;
    const { current, previous } = this.objects;
    const resources = { view: view.uniforms.buffer, objects: current, previousObjects: previous, instances: current };
    pass.setBindGroup(0, SCENE_BINDINGS.group(this.#gpu, resources));
    pass.setVertexBuffer(0, this.#listOf(view).buffer);
    for (const { batch, variant, first, count } of draws) {
      encoder.prepare(batch.geometry, batch.material, variant, batch.mesh.vertexProgram);
      pass.drawIndexed(batch.geometry.parts[0].indexCount, count, 0, 0, first);
    }
    this.#gpu.drawCalls += draws.length;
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
      const blended = source.alphaMode === 'blend';
      const batch: Batch = {
        mesh,
        source,
        geometry,
        material,
        blended,
        box: geometry.parts[0].box,
        draws: [],
        release,
      };
      batch.draws.push(...VARIANTS.map((variant) => ({ batch, variant, first: 0, count: 0, distance: 0 })));
      return batch;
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
