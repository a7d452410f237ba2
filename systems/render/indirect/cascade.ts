import type { Vec3 } from '../../../engine/math/types.js';
import { clamp } from './api.js';
import { BLOCK, PROBES, REACH } from './layout.js';

/** The lattice is shifted by this share of a spacing, so that floors and walls at round numbers lie within voxels. */
const SHIFT = 0.03;
/** A cascade follows once the camera is this many spacings from its middle. */
const MOST_DRIFT = 0.8;

/** Where one cascade of voxels and probes lies, and whether it is up to date. */
export class Cascade {
  readonly level: number;
  readonly spacing: number;
  /** Its lowest corner, in spacings from the origin of its space. It has none until it has been drawn. */
  corner: Vec3 | undefined;
  /** Whether something has changed in it since it was drawn. */
  isStale = false;
  /** The update of the scene in which it was last drawn. */
  drawnAt = 0;

  constructor(level: number, spacing: number) {
    this.level = level;
    this.spacing = spacing;
  }

  /** In its space, of the point that lies this many spacings from its corner along each axis. */
  positionAt(spacings: number): Vec3 {
    const [x, y, z] = (this.corner as Vec3).map((part) => (part + spacings + SHIFT) * this.spacing);
    return [x, y, z];
  }

  /** How far a point is from its middle, in spacings, along the axis where that is farthest. */
  driftOf(point: ArrayLike<number>): number {
    if (!this.corner) return Infinity;
    const middle = this.positionAt(PROBES / 2);
    return Math.max(...middle.map((part, axis) => Math.abs(point[axis] - part))) / this.spacing;
  }

  hasDrifted(centre: ArrayLike<number>): boolean {
    return this.driftOf(centre) > MOST_DRIFT;
  }

  /** Whether the camera has left the part of it that gives light. */
  isLost(centre: ArrayLike<number>): boolean {
    return this.driftOf(centre) > REACH / 2;
  }

  /** Returns how far it moved, in spacings. */
  follow(centre: ArrayLike<number>): Vec3 {
    if (!this.hasDrifted(centre)) return [0, 0, 0];
    const before = this.corner;
    const [x, y, z] = [0, 1, 2].map((axis) => Math.round(centre[axis] / this.spacing - SHIFT) - PROBES / 2);
    this.corner = [x, y, z];
    const [dx, dy, dz] = this.corner.map((part, axis) =>
      before ? clamp(part - before[axis], -PROBES, PROBES) : PROBES,
    );
    return [dx, dy, dz];
  }

  /** Where its first probe is kept. */
  get wrap(): number[] {
    return (this.corner ?? [0, 0, 0]).map((part) => ((part % PROBES) + PROBES) % PROBES);
  }

  /** Whether a box lies in it, and is large enough to be drawn there. From `at` on are its centre and half its size. */
  shows(boxes: Float64Array, at: number): boolean {
    const { corner, spacing } = this;
    if (!corner || 2 * Math.max(boxes[at + 3], boxes[at + 4], boxes[at + 5]) < spacing / BLOCK) return false;
    for (let axis = 0; axis < 3; axis++) {
      const apart = Math.abs(boxes[at + axis] - (corner[axis] + PROBES / 2 + SHIFT) * spacing);
      if (apart > boxes[at + 3 + axis] + (PROBES / 2) * spacing) return false;
    }
    return true;
  }
}
