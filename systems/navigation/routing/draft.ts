import { costAlong } from '../grid/sight.js';
import type { NavMap } from '../map/nav-map.js';
import { BASE_FLOOR, NO_FLOOR } from '../surface/floor.js';
import { NO_LINK } from '../surface/link.js';
import type { Surface } from '../surface/surface.js';
import { Walker } from '../surface/walker.js';

const COST_ROUNDING = 1e-9;

export interface Corner {
  readonly floor: number;
  readonly x: number;
  readonly z: number;
  /** The link that leads here. */
  readonly link: number;
  /** Whether a search has found it needed. The others are the centres of cells at which legs meet. */
  readonly isFirm: boolean;
}

/** The corners of a route as it is put together from its legs, and then straightened across the places where those meet. */
export class Draft {
  readonly #corners: Corner[] = [];
  readonly #surface: Surface;
  readonly #walker = new Walker();
  #cost = 0;

  constructor(surface: Surface) {
    this.#surface = surface;
  }

  begin(radius: number): void {
    this.#corners.length = 0;
    this.#walker.radius = radius;
  }

  add(floor: number, x: number, z: number, link = NO_LINK, isFirm = false): void {
    this.#corners.push({ floor: this.#surface.floorAfter(floor, x, z, this.#walker.radius), x, z, link, isFirm });
  }

  /** The corners between the ends of a leg. */
  addLeg(floor: number, places: readonly number[]): void {
    for (let at = 0; at < places.length; at += 2) this.add(floor, places[at], places[at + 1], NO_LINK, true);
  }

  /** Leaves out what corners it can, at no more cost. */
  finish(): Corner[] {
    const corners = this.#corners;
    if (corners.length === 0) return [];
    const isFixed = (at: number): boolean =>
      at === corners.length - 1 || corners[at].link !== NO_LINK || corners[at + 1].link !== NO_LINK;
    const kept = [0];
    for (let at = 1; at < corners.length; at++) {
      if (corners[at].isFirm || isFixed(at)) this.#straighten(kept[kept.length - 1], at, kept);
    }
    // A corner that turned round an obstacle one way, and now turns the other, has come off it.
    for (let index = 1; index < kept.length - 1; index++) {
      const [before, at, after] = [kept[index - 1], kept[index], kept[index + 1]];
      if (isFixed(at) || (corners[at].isFirm && this.#turn(before, at, after) * this.#turn(at - 1, at, at + 1) > 0))
        continue;
      if (this.#isShortCut([corners[before], corners[at], corners[after]])) kept.splice(index--, 1);
    }
    return kept.map((at) => corners[at]);
  }

  /** Tries a straight line and, if that fails, each side of the corner that is furthest from it. */
  #straighten(first: number, last: number, kept: number[]): void {
    if (last === first + 1 || this.#isShortCut(this.#corners.slice(first, last + 1))) {
      kept.push(last);
      return;
    }
    let furthest = first + 1;
    for (let at = first + 2; at < last; at++) {
      if (Math.abs(this.#turn(first, at, last)) > Math.abs(this.#turn(first, furthest, last))) furthest = at;
    }
    this.#straighten(first, furthest, kept);
    this.#straighten(furthest, last, kept);
  }

  /** Twice the signed area of a triangle of corners. */
  #turn(before: number, at: number, after: number): number {
    const [from, via, to] = [this.#corners[before], this.#corners[at], this.#corners[after]];
    return (via.x - from.x) * (to.z - via.z) - (via.z - from.z) * (to.x - via.x);
  }

  /** Whether the line between the ends of a way is clear, and costs no more. */
  #isShortCut(way: readonly Corner[]): boolean {
    const [from, to] = [way[0], way[way.length - 1]];
    if (this.#look(from, to) !== to.floor) return false;
    if (!this.#surface.base.grid.weighted) return true;
    let detour = COST_ROUNDING;
    for (let at = 1; at < way.length; at++) detour += this.#costOf(way[at - 1], way[at]);
    return this.#costOf(from, to) <= detour;
  }

  #look(from: Corner, to: Corner, visit?: (map: NavMap, start: number, end: number) => void): number {
    const walker = this.#walker;
    walker.floor = from.floor;
    walker.x = from.x;
    walker.z = from.z;
    walker.toX = to.x;
    walker.toZ = to.z;
    return walker.look(this.#surface, visit);
  }

  /** A step that only the search's cells allow counts as its part of the base floor, or as nothing. */
  #costOf(from: Corner, to: Corner): number {
    this.#cost = 0;
    if (this.#look(from, to, this.#addCost) !== NO_FLOOR) return this.#cost;
    this.#cost = 0;
    if (from.floor === BASE_FLOOR && to.floor === BASE_FLOOR) this.#addCost(this.#surface.base, 0, 1);
    return this.#cost;
  }

  readonly #addCost = (map: NavMap, start: number, end: number): void => {
    const { x, z, toX, toZ } = this.#walker;
    const [fromColumn, toColumn] = [map.column(x + start * (toX - x)), map.column(x + end * (toX - x))];
    const [fromRow, toRow] = [map.row(z + start * (toZ - z)), map.row(z + end * (toZ - z))];
    this.#cost += costAlong(map.grid, fromColumn, fromRow, toColumn, toRow) * map.cellSize;
  };
}
