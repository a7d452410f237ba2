import type { Box } from '../../../assets/geometry/bounds.js';
import { CreateDeformer, type Deformer } from '../../../components/deformer.js';
import { InstancedMesh, Mesh } from '../../../components/mesh.js';
import { WorldMatrices } from '../../../components/transform.js';
import { withRoom } from '../../../engine/arrays.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { View } from '../view.js';
import { type Selection, widenBounds } from './culling.js';
import type { InstanceDraws } from './instance-group.js';
import { InstancedMeshes } from './instanced-meshes.js';
import { type Filtering, Materials } from './materials.js';
import { type MeshDraw, Meshes } from './meshes.js';
import type { DrawEncoder } from './pipelines.js';
import { ShadowChanges } from './shadow-changes.js';

/** What culling found for a view. It holds until that view is culled again, or the frame ends. */
export interface VisibleSet {
  readonly view: View;
  readonly meshes: readonly MeshDraw[];
  readonly instances: readonly InstanceDraws[];
  /** What their materials need, as bits of `NEEDS`. */
  readonly needs: number;
  readonly hasBlended: boolean;
}

/** The GPU's copy of what a world draws. It is made from the world alone, so a new device can start afresh. */
export class Scene {
  readonly meshes: Meshes;
  readonly instanced: InstancedMeshes;
  readonly filtering: Filtering = { anisotropy: 1 };
  readonly materials: Materials;
  readonly shadowChanges = new ShadowChanges();
  readonly #gpu: Gpu;
  readonly #world: World;
  readonly #unsubscribers: (() => void)[];
  #deformer: Deformer | undefined;
  #time = 0;
  #moved = new Uint8Array(0);

  constructor(gpu: Gpu, world: World) {
    this.#gpu = gpu;
    this.#world = world;
    this.materials = new Materials(gpu, this.filtering);
    this.meshes = new Meshes(gpu, world, this.materials, this.shadowChanges);
    this.instanced = new InstancedMeshes(gpu, world, this.materials, this.shadowChanges);
    this.#unsubscribers = [
      world.onRemove(Mesh, (entity) => this.meshes.remove(entity)),
      world.onRemove(InstancedMesh, (entity) => this.instanced.remove(entity)),
    ];
  }

  /** The box round everything that is shown. With nothing, `min` is above `max`. */
  bounds(): Box {
    const min: [number, number, number] = [Infinity, Infinity, Infinity];
    const max: typeof min = [-Infinity, -Infinity, -Infinity];
    widenBounds(this.meshes, min, max);
    widenBounds(this.instanced, min, max);
    return { min, max };
  }

  update(time: number): void {
    const { matrices, changed, changedCount } = this.#world.resource(WorldMatrices);
    this.#moved = withRoom(this.#moved, changed.length);
    const moved = this.#moved.fill(0);
    for (let i = 0; i < changedCount; i++) moved[changed[i]] = 1;
    // The animation plugin may be added after the renderer.
    if (this.#world.hasResource(CreateDeformer)) this.#deformer ??= this.#world.resource(CreateDeformer)(this.#gpu);
    this.#deformer?.update(matrices, moved);
    const movement = { matrices, moved, timePassed: time !== this.#time };
    this.#time = time;
    this.meshes.update(movement, this.#deformer?.deformed);
    this.instanced.update(movement);
    this.materials.sweep();
  }

  cull(view: View, selection: Selection): VisibleSet {
    const meshes = this.meshes.cull(view, selection);
    const instances = this.instanced.cull(view, selection);
    const materials = [...meshes.map(({ batch }) => batch.material), ...instances.map(({ group }) => group.material)];
    const needs = materials.reduce((all, material) => all | material.needs, 0);
    return { view, meshes, instances, needs, hasBlended: materials.some(({ program }) => program.blended) };
  }

  /** Draws what the encoder's phase takes of a set, and ends the pass. */
  draw(encoder: DrawEncoder, { view, meshes, instances }: VisibleSet): void {
    this.meshes.draw(encoder, view, meshes);
    this.instanced.draw(encoder, view, instances);
    encoder.pass.end();
  }

  /** Frees a view, and what its culling used. */
  free(view: View): void {
    this.meshes.forget(view);
    this.instanced.forget(view);
    this.#gpu.free(view.uniforms.buffer);
  }

  /** Throws if something could not be uploaded. */
  endFrame(): void {
    const failure = this.meshes.failure ?? this.instanced.failure ?? this.#deformer?.failure;
    this.#deformer?.endFrame();
    this.meshes.endFrame();
    this.instanced.endFrame();
    this.shadowChanges.endFrame();
    if (failure) throw failure;
  }

  detach(): void {
    for (const unsubscribe of this.#unsubscribers) unsubscribe();
    this.#deformer?.detach();
  }
}
