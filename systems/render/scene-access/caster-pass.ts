import type { Frustum, RenderFrame } from '../../../components/render-features.js';
import type { Resources, Slots } from '../../../engine/gpu/bindings.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import type { CameraFrame } from '../camera-frame.js';
import { lent } from '../lent.js';
import type { Casters } from '../scene/culling.js';
import type { DrawList, Phase } from '../scene/pipelines.js';
import type { View } from '../view.js';
import { cameraFrameOf } from './render-scene.js';

/** How far a LOD may stray, in pixels. */
const LOD_PIXELS = 0.5;

/**
 * A fragment stage for the scene's meshes. It has no target, and stores what it finds through its slots. Make it once.
 * @experimental
 */
export interface CasterShader<S extends Slots = Slots> {
  readonly name: string;
  readonly slots: S;
  /**
   * `@fragment fn main(varyings: Varyings, @builtin(front_facing) front: bool)`. It may read `view`, `DOUBLE_SIDED`,
   * `varyings.relative`, the entity in `varyings.item.x`, and the material's `texel` and `emissive` in `fragmentOf(varyings, front)`.
   */
  readonly wgsl: string;
}

/**
 * Draws both sides of all the rigid, solid casters of shadows in a box, each with its own material, as to make voxels.
 * @experimental
 */
export class CasterPass<S extends Slots> {
  readonly #camera: CameraFrame;
  readonly #phase: Phase & Required<Pick<Phase, 'bindings'>>;
  readonly #views: Record<Casters, View[]> = { still: [], moving: [] };
  /** Nothing is drawn on it, but a pass must have something to give it a size. */
  #canvas: GpuTexture | undefined;

  constructor(frame: RenderFrame, shader: CasterShader<S>) {
    this.#camera = cameraFrameOf(frame);
    this.#phase = frame.gpu.cached(shader, () => phaseFor(shader));
  }

  /** Draws once for each frustum. They must all be of one size and hold the same box, since only the first is culled for. */
  draw(frustums: readonly Frustum[], resources: Resources<S>): void {
    const { gpu, scene, time } = this.#camera;
    const phase = this.#phase;
    for (const [casters, views] of Object.entries(this.#views) as [Casters, View[]][]) {
      const aimed = (index: number): View => {
        views[index] ??= new lent.View(gpu, phase.name);
        views[index].update(frustums[index], { time });
        return views[index];
      };
      const first = aimed(0);
      const lists = scene.cull(first, casters, LOD_PIXELS).lists.map(rigidTriangles);
      if (lists.every(({ draws }) => draws.length === 0)) continue;
      const seenBy = ({ uniforms }: View): DrawList[] =>
        lists.map((list) => ({ ...list, resources: { ...list.resources, view: uniforms.buffer } }));
      const all = frustums.flatMap((_, index) => seenBy(index === 0 ? first : aimed(index)));
      const depthStencilAttachment = { view: this.#canvasFor(frustums[0]).view, depthReadOnly: true };
      const pass = gpu.renderPass(phase.name, { colorAttachments: [], depthStencilAttachment });
      pass.setBindGroup(2, phase.bindings.group(gpu, resources));
      lent.drawLists(gpu, pass, phase, all);
    }
  }

  free(): void {
    const { gpu, scene } = this.#camera;
    for (const view of Object.values(this.#views).flat()) scene.free(view);
    gpu.free(this.#canvas);
  }

  #canvasFor({ width, height }: Frustum): GpuTexture {
    const { gpu } = this.#camera;
    if (this.#canvas?.width === width && this.#canvas.height === height) return this.#canvas;
    gpu.free(this.#canvas);
    const shape = { width, height, format: lent.DEPTH.format, usage: lent.TEXTURE.attachment };
    this.#canvas = gpu.texture(`${this.#phase.name} canvas`, shape);
    return this.#canvas;
  }
}

function phaseFor({ name, slots, wgsl }: CasterShader): Phase & Required<Pick<Phase, 'bindings'>> {
  const bindings = new lent.Bindings(name, slots);
  return {
    name,
    takes: () => true,
    wgsl: () => `override DOUBLE_SIDED: bool;${wgsl}${bindings.wgsl(2)}`,
    constants: ({ doubleSided }) => ({ DOUBLE_SIDED: Number(doubleSided) }),
    bindings,
    targets: [],
    depth: { depthWriteEnabled: false, depthCompare: 'always' },
    seesAll: true,
  };
}

/** What fades is drawn whole, since only its more solid level casts. */
function rigidTriangles(list: DrawList): DrawList {
  const draws = list.draws.filter(
    ({ vertexProgram, geometry, material }) => !(material.porous || vertexProgram || geometry.topology),
  );
  return { ...list, draws: draws.map((draw) => ({ ...draw, variant: draw.variant & ~lent.VARIANT.fading })) };
}
