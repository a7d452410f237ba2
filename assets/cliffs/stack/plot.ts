import { clamp } from '../../../engine/math/scalar.js';
import type { Vec3 } from '../../../engine/math/types.js';
import type { StackSurface } from './surface.js';
import { along, frameOf, UP, unit } from './vector.js';

/** The part of a surface that one rock may look at. Nothing beyond it can affect the rock, which bounds the reach. */
export class Plot {
  readonly #surface: StackSurface;
  readonly #centre: Vec3;
  readonly #radius: number;

  constructor(surface: StackSurface, centre: Vec3, radius: number) {
    this.#surface = surface;
    this.#centre = centre;
    this.#radius = radius;
  }

  /** How far a point lies inside the square, in plan. */
  roomAt(point: Vec3): number {
    return this.#radius - Math.max(Math.abs(point[0] - this.#centre[0]), Math.abs(point[2] - this.#centre[2]));
  }

  /** As `StackSurface.burial`, and NaN outside the square. */
  burial(point: Vec3, outward: Vec3, reach: number): number {
    const room = this.roomAt(point);
    if (!(room > 0)) return Number.NaN;
    const spread = Math.max(Math.abs(outward[0]), Math.abs(outward[2]));
    return this.#surface.burial(point, outward, Math.min(reach, room / spread));
  }

  /** The point of the surface that lies along a direction from this one, if there is one within reach. */
  project(point: Vec3, outward: Vec3, reach: number): Vec3 | undefined {
    const distance = this.burial(point, outward, reach);
    return Number.isFinite(distance) ? along(point, outward, distance) : undefined;
  }

  cliffAt(point: Vec3): number {
    return this.#surface.cliffAt(point);
  }

  /** The normal over a whole footprint, given the normal at its middle. */
  broadNormal(point: Vec3, normal: Vec3, radius: number): Vec3 {
    const [x, , z] = frameOf(normal, Math.abs(normal[1]) < 0.9 ? UP : [1, 0, 0]);
    const rise = (axis: Vec3, side: number) =>
      clamp(this.burial(along(point, axis, side * radius), normal, radius), -radius, radius) || 0;
    const slope = (axis: Vec3) => (rise(axis, 1) - rise(axis, -1)) / (2 * radius);
    return unit(along(along(normal, x, -slope(x)), z, -slope(z)));
  }
}
