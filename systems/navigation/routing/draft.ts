import { costAlong } from '../grid/sight.js';
import type { NavMap } from '../map/nav-map.js';
import { BASE_FLOOR, NO_FLOOR } from '../surface/floor.js';
import { NO_LINK } from '../surface/link.js';
import type { Surface } from '../surface/surface.js';
import { mapOf, Walker } from '../surface/walker.js';

const COST_ROUNDING = 1e-9;

export interface Corner {
  readonly floor: number;
  readonly x: number;
  readonly z: number;
  /** The link that leads here. */
  readonly link: number;
  /** Whether a search has found that the corners on either side of it do not see each other. */
  isTight: boolean;
}

/** The corners of a route as it is put together from its legs. Each that can be left out, at no more cost, is. */
export class Draft {
  readonly corners: Corner[] = [];
  readonly #surface: Surface;
  readonly #walker = new Walker();
  #cost = 0;

  constructor(surface: Surface) {
    this.#surface = surface;
  }

  begin(radius: number): void {
    this.corners.length = 0;
    this.#walker.radius = radius;
  }

  add(floor: number, x: number, z: number, link = NO_LINK, isTight = false): void {
    const { corners } = this;
    const corner = { floor: this.#surface.floorAfter(floor, x, z, this.#walker.radius), x, z, link, isTight };
    while (corners.length >= 2 && link === NO_LINK) {
      const via = corners[corners.length - 1];
      const from = corners[corners.length - 2];
      if (via.isTight || via.link !== NO_LINK || !this.#isShortCut(from, via, corner)) break;
      corners.pop();
      from.isTight = false;
      corner.isTight = false;
    }
    corners.push(corner);
  }

  /** The corners between the ends of a leg. Those next to its ends may not be needed once these have gone. */
  addLeg(floor: number, places: readonly number[]): void {
    for (let at = 0; at < places.length; at += 2) this.add(floor, places[at], places[at + 1], NO_LINK, true);
  }

  #isShortCut(from: Corner, via: Corner, to: Corner): boolean {
    if (this.#look(from, to) !== to.floor) return false;
    if (!this.#surface.base.grid.weighted) return true;
    return this.#costOf(from, to) <= this.#costOf(from, via) + this.#costOf(via, to) + COST_ROUNDING;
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

  /** A step that only the search's cells allow counts as its part of the base floor, or as plain ground. */
  #costOf(from: Corner, to: Corner): number {
    this.#cost = 0;
    if (this.#look(from, to, this.#addCost) !== NO_FLOOR) return this.#cost;
    this.#cost = 0;
    if (from.floor === BASE_FLOOR && to.floor === BASE_FLOOR) this.#addCost(mapOf(this.#surface, BASE_FLOOR), 0, 1);
    return this.#cost;
  }

  readonly #addCost = (map: NavMap, start: number, end: number): void => {
    const { x, z, toX, toZ } = this.#walker;
    const [fromColumn, toColumn] = [map.column(x + start * (toX - x)), map.column(x + end * (toX - x))];
    const [fromRow, toRow] = [map.row(z + start * (toZ - z)), map.row(z + end * (toZ - z))];
    this.#cost += costAlong(map.grid, fromColumn, fromRow, toColumn, toRow) * map.cellSize;
  };
}
