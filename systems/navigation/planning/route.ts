import type { Vec3 } from '../../../engine/math/types.js';
import type { FlowField } from '../flow/flow-field.js';
import { NO_LINK } from '../surface/link.js';
import type { Surface } from '../surface/surface.js';
import { CORNER } from './route-batch.js';
import type { TripNumbers } from './trip-numbers.js';

/** An agent that touches a wall must still see along it, so it looks with a slightly thinner body. */
export const SIGHT_SHARE = 0.9;
/** Each corner is kept with the length from there to the end. */
const LENGTH = CORNER.size;
const SIZE = CORNER.size + 1;

/** What a search or a field has found for an agent. */
export interface Way {
  /** Laid out by `CORNER`. */
  readonly corners: ArrayLike<number>;
  readonly partial: boolean;
  readonly shortfall: number;
  /** Of the surface that it was found on. */
  readonly version: number;
  /** It leads from the last corner but one to the last. */
  readonly field?: FlowField;
}

/** The corners of a path in metres, and how far along them its agent is. */
export class Route {
  next = 0;
  last: number;
  /** The field that leads to the searched end, until the agent is in sight of that. */
  field: FlowField | undefined;
  /** Whether its agent, on the field, saw that end when it last looked. */
  seesEnd = false;
  /** The link that leads on from the next corner, or `NO_LINK`. */
  linkAhead = NO_LINK;
  /** The version of the surface on which it was last checked. */
  version: number;
  /** Whether an edit has closed it, and whether one may have opened a shorter way. */
  cut = false;
  outdated = false;
  readonly partial: boolean;
  /** The corner at which the search ended. A chase adds one more. */
  #end: number;
  readonly #corners: number[];
  readonly #trip: TripNumbers;

  /** It takes over the trip's numbers from any earlier route. */
  constructor(trip: TripNumbers, { corners, partial, shortfall, version, field }: Way) {
    this.#trip = trip;
    this.last = corners.length / CORNER.size - 1;
    this.#end = this.last;
    this.#corners = new Array(SIZE * (this.last + 1)).fill(Number.NaN);
    for (let corner = 0; corner <= this.last; corner++) {
      for (let i = 0; i < CORNER.size; i++) this.#corners[SIZE * corner + i] = corners[CORNER.size * corner + i];
    }
    this.partial = partial;
    this.version = version;
    this.field = field;
    trip.shortfall = shortfall;
    this.#measure(Math.min(1, this.last));
  }

  /** From its first corner. */
  get length(): number {
    return this.#corners[LENGTH];
  }

  get isOnField(): boolean {
    return this.field !== undefined && this.next === this.#end;
  }

  x(corner: number): number {
    return this.#corners[SIZE * corner + CORNER.x];
  }

  z(corner: number): number {
    return this.#corners[SIZE * corner + CORNER.z];
  }

  /** NaN on the terrain, unless that is needed to tell floors apart. */
  y(corner: number, surface: Surface): number {
    const y = this.#corners[SIZE * corner + CORNER.y];
    return Number.isNaN(y) && surface.tiles.size > 0 ? surface.base.heightAt(this.x(corner), this.z(corner), y) : y;
  }

  /** NaN on the terrain. */
  get endHeight(): number {
    return this.#corners[SIZE * this.last + CORNER.y];
  }

  point(corner: number, surface: Surface): Vec3 {
    return [this.x(corner), this.y(corner, surface), this.z(corner)];
  }

  /** The link that leads to a corner from the one before. */
  link(corner: number): number {
    return corner > this.last ? NO_LINK : this.#corners[SIZE * corner + CORNER.link] | 0;
  }

  headFor(corner: number): void {
    const trip = this.#trip;
    this.next = corner;
    this.linkAhead = this.link(corner + 1);
    trip.nextX = this.x(corner);
    trip.nextZ = this.z(corner);
    trip.lengthBeyond = this.#corners[SIZE * corner + LENGTH];
    trip.sharpness = corner === 0 || corner === this.last ? 0 : this.#sharpnessAt(corner);
  }

  /** The searched end, from which a chase leads on. */
  endPoint(surface: Surface): Vec3 {
    return this.point(this.#end, surface);
  }

  /** Leads on from the searched end to a goal that has moved. */
  extendTo([x, y, z]: Vec3): void {
    this.last = this.#end + 1;
    this.#corners.splice(SIZE * this.last, SIZE, x, y, z, NO_LINK, 0);
    this.#measure(this.next);
  }

  moveCorner(corner: number, x: number, y: number, z: number): void {
    this.#corners[SIZE * corner + CORNER.x] = x;
    this.#corners[SIZE * corner + CORNER.y] = y;
    this.#corners[SIZE * corner + CORNER.z] = z;
    this.#measureFrom(corner);
  }

  /** For an agent on a field: leads it from where it is over a link, and then back to the field. */
  crossFrom(here: Vec3, entry: Vec3, exit: Vec3, link: number): void {
    const added = [...here, NO_LINK, 0, ...entry, NO_LINK, 0, ...exit, link, 0];
    this.#corners.splice(0, SIZE * this.#end, ...added);
    this.last += 3 - this.#end;
    this.#end = 3;
    this.#measure(1);
  }

  /** Goes on from the far end of the link ahead. */
  passLink(): void {
    const exit = this.next + 1;
    this.#corners[SIZE * exit + CORNER.link] = NO_LINK;
    this.headFor(Math.min(exit + 1, this.last));
  }

  #sharpnessAt(corner: number): number {
    const inX = this.x(corner) - this.x(corner - 1);
    const inZ = this.z(corner) - this.z(corner - 1);
    const outX = this.x(corner + 1) - this.x(corner);
    const outZ = this.z(corner + 1) - this.z(corner);
    const lengths = Math.sqrt((inX * inX + inZ * inZ) * (outX * outX + outZ * outZ));
    return lengths > 0 ? Math.max(0, 1 - (inX * outX + inZ * outZ) / lengths) : 0;
  }

  #measure(next: number): void {
    for (let corner = this.last; corner >= 0; corner--) this.#measureFrom(corner);
    this.headFor(next);
  }

  #measureFrom(corner: number): void {
    const corners = this.#corners;
    const after = corner + 1;
    corners[SIZE * corner + LENGTH] = 0;
    if (corner === this.last) return;
    const runX = this.x(after) - this.x(corner);
    const runZ = this.z(after) - this.z(corner);
    // Lengths are on the level, but a ladder must not count as none.
    const climbs = this.link(after) !== NO_LINK;
    const rise = climbs
      ? Math.abs((corners[SIZE * after + CORNER.y] || 0) - (corners[SIZE * corner + CORNER.y] || 0))
      : 0;
    corners[SIZE * corner + LENGTH] = corners[SIZE * after + LENGTH] + Math.sqrt(runX * runX + runZ * runZ) + rise;
  }
}
