import type { Vec3 } from '../../../engine/math/types.js';

export const NO_LINK = -1;

/** A `NavLink` that is switched on, in world space. */
export interface Link {
  /** Its entity. */
  readonly id: number;
  readonly from: Vec3;
  readonly to: Vec3;
  readonly twoWay: boolean;
  /** As so many metres of plain ground. */
  readonly cost: number;
  readonly maxRadius: number;
}
