import { grownBy } from '../../../assets/terrain/regions.js';
import type { Region } from '../../../engine/math/types.js';
import { cellX, cellY, packCell } from '../grid/cell.js';
import { TILE_BITS, TILE_STEPS } from '../search/tiles/tile-layout.js';
import { BASE_FLOOR, type Floor } from '../surface/floor.js';
import { NO_LINK } from '../surface/link.js';
import { centreOf, layerOf, type Place } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { mapOf } from '../surface/walker.js';
import { gatesAlong, gatesOf } from './gates.js';
import { type Join, reversed } from './joins.js';
import type { Leg, Legs } from './legs.js';
import { LinkCrossings } from './link-crossings.js';
import { Entry, type Exit, type Sector } from './sector.js';

/** An edit matters to gates and links this far beyond it, besides the radius and two of the base floor's cells. */
const EDIT_REACH_METRES = 3;
const MOST_SQUARES = 2 ** 15;

const squareOf = (cell: number): number => packCell(cellX(cell) >> TILE_BITS, cellY(cell) >> TILE_BITS);

/** The sectors of a surface for agents of one radius. Each is made when a search first comes to it, and dropped by an edit. */
export class GateGraph {
  readonly surface: Surface;
  readonly radius: number;
  readonly links = new LinkCrossings();
  /** The surface's, as of the last `catchUp`. */
  version = -1;
  /** By floor, and by the packed column and row of a square. */
  readonly #floors = new Map<number, Sector>();
  readonly #squares = new Map<number, Sector>();
  readonly #legs: Legs;
  #searches = 0;

  constructor(surface: Surface, radius: number, legs: Legs) {
    this.#legs = legs;
    this.surface = surface;
    this.radius = radius;
  }

  catchUp(): this {
    const { surface, radius } = this;
    if (this.#squares.size > MOST_SQUARES) for (const key of this.#squares.keys()) drop(this.#squares, key);
    if (this.version === surface.version) return this;
    const reach = EDIT_REACH_METRES + radius + 2 * surface.base.cellSize;
    const changes = surface.changesSince(this.version).map((region) => grownBy(region, reach));
    this.version = surface.version;
    for (const region of changes) this.#dropIn(region);
    for (const [id, { map }] of this.#floors) if (surface.floors.get(id) !== map) drop(this.#floors, id);
    for (const { floor, cell } of this.links.update(surface, radius, changes)) {
      if (floor === BASE_FLOOR) drop(this.#squares, squareOf(cell));
      else drop(this.#floors, floor);
    }
    return this;
  }

  get sectorCount(): number {
    return this.#floors.size + this.#squares.size;
  }

  /** A number that no entry has been stamped with. */
  beginSearch(): number {
    return ++this.#searches;
  }

  /** To beyond an exit. Its leg is searched if it is not known. */
  costTo(entry: Entry, index: number): number {
    const { sector, place, legs, costs } = entry;
    if (legs[index]) return costs[index];
    const indices = sector.floor === BASE_FLOOR ? [...legs.keys()] : [index];
    const ends = indices.map((at) => sector.exits[at].join.from.cell);
    const found =
      sector.floor === BASE_FLOOR
        ? this.#legs.inSquare(sector, place.cell, ends, this.radius)
        : [this.legBetween(entry, ends[0])];
    indices.forEach((at, order) => {
      legs[at] = found[order];
      costs[at] = found[order].cost + sector.exits[at].join.cost;
    });
    return costs[index];
  }

  legBetween({ sector, place }: Entry, cell: number): Leg {
    if (sector.floor === BASE_FLOOR) return this.#legs.inSquare(sector, place.cell, [cell], this.radius)[0];
    return this.#legs.find(sector.map, place.cell, cell, this.radius);
  }

  /** Of a tile's floor. */
  sectorOf(floor: number): Sector {
    const known = this.#floors.get(floor);
    if (known) return known;
    const map = mapOf(this.surface, floor) as Floor;
    const exits = [...gatesOf(this.surface, map, this.radius), ...this.links.off(floor)].map((join) =>
      this.#exitOf(join),
    );
    const sector = { floor, map, left: 0, top: 0, exits, entries: new Map(), isCurrent: true };
    this.#floors.set(floor, sector);
    return sector;
  }

  /** An entry that is not kept, as for the start of a route. */
  entryAt(place: Place, square?: number): Entry {
    return new Entry(this.#sectorAt(place, square), place.cell, this.#regionAt(place), this.surface.lowestCost);
  }

  entryBeyond(exit: Exit): Entry {
    if (exit.entry?.sector.isCurrent) return exit.entry;
    const { to } = exit.join;
    const { entries } = this.#sectorAt(to, exit.square);
    exit.entry = entries.get(to.cell) ?? this.entryAt(to, exit.square);
    entries.set(to.cell, exit.entry);
    return exit.entry;
  }

  /** The gates from the base floor on to some tiles' floors. */
  gatesInto(floors: readonly Floor[]): Join[] {
    if (this.radius > this.surface.widest) return [];
    const joins = floors.flatMap(({ id }) => this.sectorOf(id).exits.map(({ join }) => join));
    return joins.filter(({ to, link }) => to.floor === BASE_FLOOR && link === NO_LINK).map(reversed);
  }

  #sectorAt({ floor, cell }: Place, square = squareOf(cell)): Sector {
    return floor === BASE_FLOOR ? this.#square(square) : this.sectorOf(floor);
  }

  #regionAt({ floor, cell }: Place): number {
    return floor === BASE_FLOOR
      ? 0
      : layerOf(mapOf(this.surface, floor), this.radius).regions.at(cellX(cell), cellY(cell));
  }

  #exitOf(join: Join, square?: number): Exit {
    const [x, , z] = centreOf(this.surface, join.from);
    return { join, x, z, region: this.#regionAt(join.from), square, entry: undefined };
  }

  #square(key: number): Sector {
    const known = this.#squares.get(key);
    if (known) return known;
    const { base } = this.surface;
    const [left, top] = [cellX(key) * TILE_STEPS, cellY(key) * TILE_STEPS];
    const [right, bottom] = [left + TILE_STEPS, top + TILE_STEPS];
    const { open } = layerOf(base, this.radius);
    const across = (cells: number[], next: number): Exit[] =>
      cells.map((cell) => {
        const place = { floor: BASE_FLOOR, cell };
        return this.#exitOf({ from: place, to: place, cost: 0, link: NO_LINK }, next);
      });
    const near = this.surface.floorsIn(grownBy(base.regionOf({ left, top, right, bottom }), base.cellSize));
    const joins = [...this.gatesInto(near), ...this.links.off(BASE_FLOOR)];
    const exits = [
      ...across(gatesAlong(open, right, top, 0, 1), key + packCell(1, 0)),
      ...across(gatesAlong(open, left, bottom, 1, 0), key + packCell(0, 1)),
      ...across(left > 0 ? gatesAlong(open, left, top, 0, 1) : [], key - packCell(1, 0)),
      ...across(top > 0 ? gatesAlong(open, left, top, 1, 0) : [], key - packCell(0, 1)),
      ...joins.filter(({ from }) => squareOf(from.cell) === key).map((join) => this.#exitOf(join)),
    ];
    const sector = { floor: BASE_FLOOR, map: base, left, top, exits, entries: new Map(), isCurrent: true };
    this.#squares.set(key, sector);
    return sector;
  }

  /** A square's exits include the gates of the tiles beside it. */
  #dropIn(edited: Region): void {
    const { surface } = this;
    const { metres } = surface.tiling;
    const floors = surface.floorsIn(edited);
    for (const { id } of floors) drop(this.#floors, id);
    const { left, top, right, bottom } = surface.base.cellsUnder(
      grownBy(edited, floors.length > 0 ? metres + surface.base.cellSize : 0),
    );
    const [first, last] = [
      squareOf(packCell(Math.max(0, left - 1), Math.max(0, top - 1))),
      squareOf(packCell(right, bottom)),
    ];
    if (this.#squares.size === 0 || !(right >= left && bottom >= top)) return;
    for (let row = cellY(first); row <= cellY(last); row++) {
      for (let column = cellX(first); column <= cellX(last); column++) drop(this.#squares, packCell(column, row));
    }
  }
}

function drop(sectors: Map<number, Sector>, key: number): void {
  const sector = sectors.get(key);
  if (!sector) return;
  sector.isCurrent = false;
  sector.entries.clear();
  sectors.delete(key);
}
