import type { MeshData } from './mesh.js';

/** Where each part of an instance lies among its floats. */
export const INSTANCE = {
  /** x, y, z from the origin of whatever holds the batch. */
  position: 0,
  /** A unit quaternion: x, y, z, w. */
  rotation: 3,
  /** Positive, along the shape's own x, y and z. */
  scale: 7,
  /** Linear r, g, b. It multiplies the material's base colour. */
  tint: 10,
  /** The index of the instance's shape in its set. */
  shape: 13,
  stride: 14,
} as const;

/** One level of detail of an instanced shape. */
export interface ShapeLevel {
  readonly mesh: MeshData;
  /** How far this level strays from the full shape, in the shape's own units. */
  readonly error: number;
}

/** A mesh that is drawn many times, with its levels of detail, finest first. */
export interface InstanceShape {
  readonly levels: readonly ShapeLevel[];
}

export function instanceCount(instances: Float32Array): number {
  return instances.length / INSTANCE.stride;
}
