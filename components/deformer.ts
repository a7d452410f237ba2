// How the renderer draws skins and morph targets without holding their code: the animation plugin lends it a deformer.
import type { MeshData } from '../assets/geometry/mesh.js';
import { defineResource } from '../engine/ecs/keys.js';
import type { Bindings } from '../engine/gpu/bindings.js';
import type { Gpu } from '../engine/gpu/gpu.js';

/** Moves a mesh's vertices in the vertex stage. */
export interface VertexProgram {
  /**
   * Defines `deformed(vertex: Vertex, index: u32, entity: u32) -> Vertex`, and for motion vectors,
   * `deformedBefore(position: vec3f, index: u32, entity: u32) -> vec3f`. It is the same for every mesh.
   */
  readonly wgsl: string;
  readonly bindings: Bindings;
  group(): GPUBindGroup;
}

/** A mesh at rest, and what poses it. */
export interface DeformedMesh extends MeshData {
  readonly vertexProgram?: VertexProgram;
  /** The part's own mesh, whose triangles and levels of detail it shares. */
  readonly atRest?: MeshData;
}

/** An entity in its present pose. */
export interface Deformed {
  /** What to draw in place of the entity's own geometry. Copies of a model share it. */
  readonly mesh: DeformedMesh;
  /** Round the present pose, in the entity's space: the centre, then half the size. */
  readonly box: Float64Array;
}

/** It belongs to one device, and all that it holds comes from the world. */
export interface Deformer {
  /** By entity. */
  readonly deformed: readonly (Deformed | undefined)[];
  /** What could not be uploaded in this frame. It is drawn at rest. */
  readonly failure: unknown;
  /** The entities whose pose, or entry in `deformed`, changed at the last update. */
  readonly posed: readonly number[];
  /** `moved` has 1 for each entity whose matrix changed. */
  update(matrices: Float64Array, moved: Uint8Array): void;
  endFrame(): void;
  detach(): void;
}

/** Set by the plugin that poses meshes. The renderer calls it for each device. */
export const CreateDeformer = defineResource<(gpu: Gpu) => Deformer>('deformer');
