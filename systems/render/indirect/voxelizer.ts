import type { Frustum, RenderFrame } from '../../../components/render-features.js';
import type { Entity } from '../../../engine/ecs/handle.js';
import type { Gpu } from '../../../engine/gpu/gpu.js';
import type { Vec3 } from '../../../engine/math/types.js';
import { BUFFER, CasterPass, GrowingBuffer, Struct, slot, Uniforms } from './api.js';
import type { Cascade } from './cascade.js';
import { PROBES, VOXEL_WORDS, VOXELS } from './layout.js';
import type { Pose } from './pose.js';
import { VOXELIZE_WGSL } from './voxels.wgsl.js';

export const VOXEL_BYTES = 4 * VOXEL_WORDS.all;

const AXES: readonly Record<'right' | 'up' | 'forward', Vec3>[] = [
  { right: [0, 0, -1], up: [0, 1, 0], forward: [-1, 0, 0] },
  { right: [1, 0, 0], up: [0, 0, -1], forward: [0, -1, 0] },
  { right: [1, 0, 0], up: [0, 1, 0], forward: [0, 0, -1] },
];

const DRAWING = new Struct('Drawing', { turn: ['vec4f', 3], level: 'u32', listedWords: 'u32', drawsListed: 'u32' });

const VOXELIZE = {
  name: 'voxels',
  slots: { drawing: slot.uniform(DRAWING), listed: slot.read('array<u32>'), voxels: slot.write('array<atomic<u32>>') },
  wgsl: VOXELIZE_WGSL,
};

/** The casters that are drawn: all but some, or those alone. */
export interface CasterChoice {
  readonly listed: readonly Entity[];
  readonly drawsListed: boolean;
}

/** Draws what casts shadows into a cascade's voxels. */
export class Voxelizer {
  readonly #gpu: Gpu;
  readonly #pass;
  readonly #drawing;
  /** A bit for each entity. */
  readonly #listed;

  constructor(frame: RenderFrame) {
    this.#gpu = frame.gpu;
    this.#pass = new CasterPass(frame, VOXELIZE);
    this.#drawing = new Uniforms(frame.gpu, DRAWING, 'voxels');
    this.#listed = new GrowingBuffer(frame.gpu, 'listed casters', BUFFER.storage);
  }

  draw(voxels: GPUBuffer, cascade: Cascade, pose: Pose, { listed, drawsListed }: CasterChoice): void {
    const { level, spacing } = cascade;
    const words = new Uint32Array(1 + (listed.reduce((most, entity) => Math.max(most, entity), 0) >> 5));
    for (const entity of listed) words[entity >> 5] |= 1 << entity;
    const drawing = this.#drawing.set({ turn: pose.turn, level, listedWords: words.length, drawsListed }).upload();
    this.#gpu.encoder.clearBuffer(voxels, level * VOXEL_BYTES, VOXEL_BYTES);
    const origin = pose.toWorld(cascade.positionAt(PROBES / 2));
    const half = (PROBES / 2) * spacing;
    const box = { origin, perspective: false, halfHeight: half, near: -half, far: half, width: VOXELS, height: VOXELS };
    const frustums = AXES.map((axes): Frustum => {
      const [right, up, forward] = [axes.right, axes.up, axes.forward].map((axis) => pose.directionToWorld(axis));
      return { ...box, right, up, forward };
    });
    this.#pass.draw(frustums, { drawing, listed: this.#listed.upload(words), voxels });
  }

  free(): void {
    this.#pass.free();
    this.#listed.free();
    this.#gpu.free(this.#drawing.buffer);
  }
}
