import type { Entity } from '../../../engine/ecs/handle.js';
import type { Region } from '../../../engine/math/types.js';
import type { NavMap } from '../map/nav-map.js';
import type { Surface } from '../surface/surface.js';
import { CORNER } from './route-batch.js';
import type { TripColumns } from './trip-columns.js';

/** An agent that touches a wall must still see along it, so it looks with a slightly thinner body. */
export const SIGHT_SHARE = 0.9;
/** Past this many edits it is quicker to test every leg than to look for the legs that are near one. */
const MOST_EDITS_COMPARED = 16;

interface RouteOptions {
  /** As a search gives them. */
  readonly corners: Float64Array;
  readonly partial: boolean;
  readonly shortfall: number;
  readonly gridVersion: number;
}

/** The corners of a path in metres, and how far along them its agent is. */
export class Route {
  /** x, z and the length from there to the end, for each corner. */
  readonly #corners: Float64Array;
  #count: number;
  readonly #searchedCount: number;
  #next = 0;
  readonly entity: Entity;
  readonly #columns: TripColumns;
  readonly partial: boolean;
  /** The version of the grid on which it was last known to be clear. */
  gridVersion: number;

  /** It takes over the entity's place in the columns from any earlier route. */
  constructor(entity: Entity, columns: TripColumns, options: RouteOptions) {
    const { corners, partial, shortfall, gridVersion } = options;
    this.entity = entity;
    this.#columns = columns;
    this.#count = corners.length / CORNER.size;
    this.#searchedCount = this.#count;
    this.#corners = new Float64Array(3 * (this.#count + 1));
    this.partial = partial;
    columns.shortfall[entity] = shortfall;
    this.gridVersion = gridVersion;
    for (let corner = this.last; corner >= 0; corner--) {
      this.#place(corner, corners[CORNER.size * corner + CORNER.x], corners[CORNER.size * corner + CORNER.z]);
      this.#measureFrom(corner);
    }
    this.headFor(1);
  }

  get next(): number {
    return this.#next;
  }

  get last(): number {
    return this.#count - 1;
  }

  /** The corner that the agent is heading for, and the length from there on. */
  get nextX(): number {
    return this.#columns.nextX[this.entity];
  }
  get nextZ(): number {
    return this.#columns.nextZ[this.entity];
  }
  get lengthBeyond(): number {
    return this.#columns.lengthBeyond[this.entity];
  }

  /** How sharp the turn there is: 0 for straight on, 1 for a right angle, and 2 for back again. */
  get sharpness(): number {
    return this.#columns.sharpness[this.entity];
  }

  /** Metres between the end and a goal that could not be reached, but is in range. */
  get shortfall(): number {
    return this.#columns.shortfall[this.entity];
  }

  x(corner: number): number {
    return this.#corners[3 * corner];
  }

  z(corner: number): number {
    return this.#corners[3 * corner + 1];
  }

  headFor(corner: number): void {
    this.#next = corner;
    this.#columns.nextX[this.entity] = this.x(corner);
    this.#columns.nextZ[this.entity] = this.z(corner);
    this.#columns.lengthBeyond[this.entity] = this.#corners[3 * corner + 2];
    this.#columns.sharpness[this.entity] = corner === 0 || corner === this.last ? 0 : this.#sharpnessAt(corner);
  }

  /** Leads on from the searched end to a goal that has moved, if the way is clear. */
  extendTo(map: NavMap, x: number, z: number, radius: number): boolean {
    const end = this.#searchedCount - 1;
    if (this.partial || this.shortfall > 0 || !map.canSweep(this.x(end), this.z(end), x, z, radius)) return false;
    this.#count = end + 2;
    this.#place(end + 1, x, z);
    for (let corner = this.last; corner >= 0; corner--) this.#measureFrom(corner);
    this.headFor(this.#next);
    return true;
  }

  /** Moves the corner that the current leg starts at. */
  restartLeg(x: number, z: number): void {
    this.#place(this.next - 1, x, z);
    this.#measureFrom(this.next - 1);
  }

  /** Whether an edit since the last check has closed what is left of it, for an agent at a point. */
  isCut(surface: Surface, x: number, z: number, radius: number): boolean {
    const map = surface.base;
    const edits = surface.changesSince(this.gridVersion);
    this.gridVersion = surface.version;
    for (let corner = this.next; corner <= this.last; corner++) {
      const fromX = corner === 0 ? x : this.x(corner - 1);
      const fromZ = corner === 0 ? z : this.z(corner - 1);
      if (corner > 0 && edits.length <= MOST_EDITS_COMPARED && !this.#legIsNear(edits, corner, radius)) continue;
      if (map.canSweep(fromX, fromZ, this.x(corner), this.z(corner), SIGHT_SHARE * radius)) continue;
      // The part of this leg that is behind the agent does not matter.
      if (corner > this.next || !map.canSweep(x, z, this.x(corner), this.z(corner), SIGHT_SHARE * radius)) return true;
    }
    return false;
  }

  #legIsNear(boxes: readonly Region[], corner: number, radius: number): boolean {
    const left = Math.min(this.x(corner - 1), this.x(corner)) - radius;
    const right = Math.max(this.x(corner - 1), this.x(corner)) + radius;
    const top = Math.min(this.z(corner - 1), this.z(corner)) - radius;
    const bottom = Math.max(this.z(corner - 1), this.z(corner)) + radius;
    for (const box of boxes) {
      if (box.minX <= right && box.maxX >= left && box.minZ <= bottom && box.maxZ >= top) return true;
    }
    return false;
  }

  #sharpnessAt(corner: number): number {
    const inX = this.x(corner) - this.x(corner - 1);
    const inZ = this.z(corner) - this.z(corner - 1);
    const outX = this.x(corner + 1) - this.x(corner);
    const outZ = this.z(corner + 1) - this.z(corner);
    const lengths = Math.sqrt((inX * inX + inZ * inZ) * (outX * outX + outZ * outZ));
    return lengths > 0 ? Math.max(0, 1 - (inX * outX + inZ * outZ) / lengths) : 0;
  }

  #place(corner: number, x: number, z: number): void {
    this.#corners[3 * corner] = x;
    this.#corners[3 * corner + 1] = z;
  }

  #measureFrom(corner: number): void {
    const after = Math.min(corner + 1, this.last);
    const runX = this.x(after) - this.x(corner);
    const runZ = this.z(after) - this.z(corner);
    this.#corners[3 * corner + 2] =
      after === corner ? 0 : this.#corners[3 * after + 2] + Math.sqrt(runX * runX + runZ * runZ);
  }
}
