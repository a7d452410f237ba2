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
