import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { GpuTexture } from '../../../engine/gpu/texture.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { Frame } from '../frame.js';
import { lent } from '../lent.js';
import type { Casters } from '../scene/culling.js';
import type { DrawList, Phase } from '../scene/pipelines.js';
import type { Scene } from '../scene/scene.js';
import type { View } from '../view.js';
import type { Cascade } from './cascade.js';
import { PROBES, REST_FRAMES, VOXEL_WORDS, VOXELS } from './layout.js';
import { VOXELIZE_WGSL } from './voxels.wgsl.js';

const { Bindings, slot, drawLists, DEPTH, TEXTURE, VARIANT } = lent;

export const VOXEL_BYTES = 4 * VOXEL_WORDS.all;
/** How far a LOD may stray, in voxels. */
const LOD_VOXELS = 0.5;

const AXES: readonly Record<'right' | 'up' | 'forward', Vec3>[] = [
  { right: [0, 0, -1], up: [0, 1, 0], forward: [-1, 0, 0] },
  { right: [1, 0, 0], up: [0, 0, -1], forward: [0, -1, 0] },
  { right: [1, 0, 0], up: [0, 1, 0], forward: [0, 0, -1] },
];

const BINDINGS = new Bindings('voxels', { voxels: slot.write('array<atomic<u32>>') });

const VOXELIZE: Phase = {
  name: 'voxels',
  takes: () => true,
  wgsl: () => VOXELIZE_WGSL + BINDINGS.wgsl(2),
  constants: ({ doubleSided }) => ({ DOUBLE_SIDED: Number(doubleSided) }),
  bindings: BINDINGS,
  targets: [],
  depth: { depthWriteEnabled: false, depthCompare: 'always' },
  seesAll: true,
};

/** Draws what casts shadows into a cascade's voxels. */
export class Voxelizer {
  readonly #gpu: Gpu;
  readonly #scene: Scene;
  /** One for each axis. */
  readonly #views: Record<Casters, View[]>;
  /** Nothing is drawn on it, but a pass must have something to give it a size. */
  readonly #canvas: GpuTexture;

  constructor({ gpu, scene }: Frame) {
    this.#gpu = gpu;
    this.#scene = scene;
    const views = (): View[] => AXES.map(() => new lent.View(gpu, 'voxels'));
    this.#views = { still: views(), moving: views() };
    const shape = { width: VOXELS, height: VOXELS, format: DEPTH.format, usage: TEXTURE.attachment };
    this.#canvas = gpu.texture('voxel canvas', shape);
  }

  /** With `isAtRest`, nothing is left out for having moved lately. */
  draw(voxels: GPUBuffer, cascade: Cascade, time: number, isAtRest: boolean): void {
    const gpu = this.#gpu;
    gpu.encoder.clearBuffer(voxels, cascade.level * VOXEL_BYTES, VOXEL_BYTES);
    const origin = cascade.positionAt(PROBES / 2);
    const half = (PROBES / 2) * cascade.spacing;
    const box = { origin, perspective: false, halfHeight: half, near: -half, far: half, width: VOXELS, height: VOXELS };
    for (const casters of ['still', 'moving'] as const) {
      const views = this.#views[casters];
      const update = this.#scene.updates + (isAtRest || casters === 'still' ? REST_FRAMES : 0);
      const aim = (axis: number): void =>
        views[axis].update({ ...box, ...AXES[axis] }, { time, frame: cascade.level }, update);
      aim(0);
      const lists = this.#scene.cull(views[0], casters, LOD_VOXELS).lists.map(rigidTriangles);
      if (lists.every(({ draws }) => draws.length === 0)) continue;
      aim(1);
      aim(2);
      const pass = gpu.renderPass('voxels', {
        colorAttachments: [],
        depthStencilAttachment: { view: this.#canvas.view, depthReadOnly: true },
      });
      pass.setBindGroup(2, BINDINGS.group(gpu, { voxels }));
      const seenBy = ({ uniforms }: View): DrawList[] =>
        lists.map((list) => ({ ...list, resources: { ...list.resources, view: uniforms.buffer } }));
      drawLists(gpu, pass, VOXELIZE, views.flatMap(seenBy));
    }
  }

  free(): void {
    for (const view of Object.values(this.#views).flat()) this.#scene.free(view);
    this.#gpu.free(this.#canvas);
  }
}

/** What fades is drawn whole, since only its more solid level casts. */
function rigidTriangles(list: DrawList): DrawList {
  const draws = list.draws.filter(
    ({ vertexProgram, geometry, material }) => !(material.porous || vertexProgram || geometry.topology),
  );
  return { ...list, draws: draws.map((draw) => ({ ...draw, variant: draw.variant & ~VARIANT.fading })) };
}
