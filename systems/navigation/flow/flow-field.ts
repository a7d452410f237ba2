import type { Vec3 } from '../../../engine/math/types.js';
import type { Trip } from '../planning/trip.js';
import type { FieldJob } from './field-jobs.js';

/** A way's parts are stored as multiples of one over this. */
export const WAY_UNIT = 127;

/** Where a field goes on by a link. A height is NaN on the terrain. */
export interface FieldLink {
  readonly link: number;
  readonly entry: Vec3;
  readonly exit: Vec3;
}

/** A field over a box of one floor's cells, row by row. */
export interface FieldSheet {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  /** What the way from each cell's centre costs, in metres of the cheapest ground. 0 or less where the field has not come. */
  readonly costs: Float32Array;
  /** The x and z of each cell's way. Both are 0 at the goal, and where a link starts. */
  readonly ways: Int8Array;
  /** By cell. */
  readonly links: Map<number, FieldLink>;
}

/** Plain data. */
export interface FieldData {
  /** Where all ways end: at the goal, or as near to it as they can. */
  readonly end: Vec3;
  readonly partial: boolean;
  readonly shortfall: number;
  /** By floor. */
  readonly sheets: Map<number, FieldSheet>;
}

/** The way to one goal from every cell round it, which all agents with that goal share. */
export class FlowField {
  /** Their request, laid out by `REQUEST`, with the greatest of their radii. Its start means nothing. */
  readonly request: Float64Array;
  data: FieldData | undefined;
  /** The version of the surface that it was last made for, the tick on which that came, and how many cells it took. */
  version = -1;
  madeTick = 0;
  cells = 0;
  /** Ticks for which it has waited for tiles to be built. */
  delayTicks = 0;
  job: FieldJob | undefined;
  /** The tick since which there has been no way to its end. */
  blockedTick: number | undefined;
  /** Whether an agent has walked by it since this was last cleared. */
  used = true;
  /** It is no longer kept up, and its agents must ask again. */
  dropped = false;
  /** Agents that are yet to be put on it, and those that it does not reach. Some may have left since. */
  waiting: Trip[] = [];
  beyond: Trip[] = [];

  constructor(request: Float64Array) {
    this.request = request;
  }
}
