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

/** The numbers that a mesh or an instance may give to its material's functions, as `input.values`. */
export const INSTANCE_VALUES = 4;

/** The parts as attributes of EXT_mesh_gpu_instancing. three.js and Scarp read `_COLOR_0` as the tint. */
export const INSTANCE_ATTRIBUTES = [
  { offset: INSTANCE.position, attribute: 'TRANSLATION', width: 3 },
  { offset: INSTANCE.rotation, attribute: 'ROTATION', width: 4 },
  { offset: INSTANCE.scale, attribute: 'SCALE', width: 3 },
  { offset: INSTANCE.tint, attribute: '_COLOR_0', width: 3 },
] as const;

/** One level of detail of an instanced shape. */
export interface ShapeLevel {
  readonly mesh: MeshData;
  /** How far this level strays from the full shape, in the shape's own units. */
  readonly error: number;
}

/** A mesh that is drawn many times, with its levels of detail, finest first. */
export interface InstanceShape {
  readonly levels: readonly ShapeLevel[];
  /** Whether one level dissolves into the next, for which both are drawn a while. Default: they are swapped. */
  readonly crossFade?: boolean;
  /** A copy with a smaller radius on screen is left out. Lower it for what shows as a mass, such as a far forest. Default: 0.5. */
  readonly smallestPixels?: number;
}

export function instanceCount(instances: Float32Array): number {
  return instances.length / INSTANCE.stride;
}
