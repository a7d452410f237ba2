import type { Box } from '../../../assets/geometry/bounds.js';
import { CreateDeformer, type Deformer } from '../../../components/deformer.js';
import { InstancedMesh, Mesh } from '../../../components/mesh.js';
import { WorldMatrices } from '../../../components/transform.js';
import { withRoom } from '../../../engine/arrays.js';
import type { World } from '../../../engine/ecs/world.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { View } from '../view.js';
import type { Casters } from './drawables.js';
import { InstancedMeshes } from './instanced-meshes.js';
import { type Filtering, Materials } from './materials.js';
import { Meshes } from './meshes.js';
import type { DrawEncoder } from './pipelines.js';

/** The GPU's copy of what a world draws. It is made from the world alone, so a new device can start afresh. */
export class Scene {
  readonly meshes: Meshes;
  readonly instanced: InstancedMeshes;
  readonly filtering: Filtering = { anisotropy: 1 };
  readonly #gpu: Gpu;
  readonly #world: World;
  readonly #materials: Materials;
  readonly #unsubscribers: (() => void)[];
  #deformer: Deformer | undefined;
  #moved = new Uint8Array(0);

  constructor(gpu: Gpu, world: World) {
    this.#gpu = gpu;
    this.#world = world;
    this.#materials = new Materials(gpu, this.filtering);
    this.meshes = new Meshes(gpu, world, this.#materials);
    this.instanced = new InstancedMeshes(gpu, world, this.#materials);
    this.#unsubscribers = [
      world.onRemove(Mesh, (entity) => this.meshes.remove(entity)),
      world.onRemove(InstancedMesh, (entity) => this.instanced.remove(entity)),
    ];
  }

  /** Half the longest side of the largest shadow caster that changed in this frame, in metres. */
  largestChange(casters: Casters): number {
    return Math.max(this.meshes.largestChange(casters), this.instanced.largestChange(casters));
  }

  /** The box round everything that is shown. With nothing, `min` is above `max`. */
  bounds(): Box {
    const min: [number, number, number] = [Infinity, Infinity, Infinity];
    const max: typeof min = [-Infinity, -Infinity, -Infinity];
    this.meshes.widenBounds(min, max);
    this.instanced.widenBounds(min, max);
    return { min, max };
  }

  update(): void {
    const { matrices, changed, changedCount } = this.#world.resource(WorldMatrices);
    this.#moved = withRoom(this.#moved, changed.length);
    const moved = this.#moved.fill(0);
    for (let i = 0; i < changedCount; i++) moved[changed[i]] = 1;
    // The animation plugin may be added after the renderer.
    if (this.#world.hasResource(CreateDeformer)) this.#deformer ??= this.#world.resource(CreateDeformer)(this.#gpu);
    this.#deformer?.update(matrices, moved);
    this.meshes.update({ matrices, moved }, this.#deformer?.deformed);
    this.instanced.update({ matrices, moved });
    this.#materials.sweep();
  }

  /** Draws what was last culled, and ends the pass. */
  draw(encoder: DrawEncoder, view: View): void {
    this.meshes.draw(encoder, view);
    this.instanced.draw(encoder, view);
    encoder.pass.end();
  }

  /** Throws if something could not be uploaded. */
  endFrame(): void {
    const failure = this.meshes.failure ?? this.instanced.failure ?? this.#deformer?.failure;
    this.#deformer?.endFrame();
    this.meshes.endFrame();
    this.instanced.endFrame();
    if (failure) throw failure;
  }

  detach(): void {
    for (const unsubscribe of this.#unsubscribers) unsubscribe();
    this.#deformer?.detach();
  }
}
