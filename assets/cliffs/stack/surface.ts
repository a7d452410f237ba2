import type { Region, Vec3 } from '../../../engine/math/types.js';
import type { Triangle } from './triangles.js';

/** The ground that rocks are set into. Make one with `fieldSurface` or `meshSurface`. */
export interface StackSurface {
  readonly extent: Region;
  /** Visits at least every triangle that overlaps the region. The triangle is valid only during its visit. */
  eachTriangle(region: Region, visit: (triangle: Triangle) => void): void;
  /**
   * How far a point must move along an outward unit direction to lie on the surface: positive if it is buried,
   * negative if it is in the air, and ±Infinity if the surface is out of reach. NaN over a hole or off the edge.
   */
  burial(point: Vec3, outward: Vec3, reach: number): number;
  /** How much of a cliff a point on the surface is, as `CliffAt` defines it. */
  cliffAt(point: Vec3): number;
}

/** The cliff value at the edge of a face. */
export const FACE_EDGE = 0.5;

export function grown({ minX, minZ, maxX, maxZ }: Region, margin: number): Region {
  return { minX: minX - margin, minZ: minZ - margin, maxX: maxX + margin, maxZ: maxZ + margin };
}

export function holds({ minX, minZ, maxX, maxZ }: Region, [x, , z]: Vec3): boolean {
  return x >= minX && x < maxX && z >= minZ && z < maxZ;
}
