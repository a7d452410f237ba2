import { cellX, cellY } from '../grid/cell.js';
import type { NavMap } from '../map/nav-map.js';
import type { Place } from '../surface/places.js';
import type { Join } from './joins.js';
import type { Leg } from './legs.js';

/** A way out of a sector, in metres. */
export interface Exit {
  readonly join: Join;
  readonly x: number;
  readonly z: number;
  readonly toX: number;
  readonly toZ: number;
  /** Of its floor, if that is a tile's. */
  readonly region: number;
  /** Between two squares of the base floor, which share their edge: the key of the next. */
  readonly square?: number;
  entry?: Entry;
}

/** A cell at which routes enter a sector, and the ways from there to each exit, as far as they have been needed. */
export class Entry {
  readonly sector: Sector;
  readonly place: Place;
  readonly x: number;
  readonly z: number;
  readonly region: number;
  readonly legs: (Leg | undefined)[];
  /** What the latest search to close it found: its cost, and the way in. */
  search = 0;
  cost = 0;
  parent: Entry | undefined;
  parentExit = 0;

  constructor(sector: Sector, cell: number, region: number) {
    this.sector = sector;
    this.place = { floor: sector.floor, cell };
    this.x = sector.map.x(cellX(cell) + 0.5);
    this.z = sector.map.z(cellY(cell) + 0.5);
    this.region = region;
    this.legs = sector.exits.map(() => undefined);
  }
}

/** A part of the surface within which ways are searched directly: a tile's floor, or a square of the base floor. */
export interface Sector {
  readonly floor: number;
  readonly map: NavMap;
  /** Of a square: its first cell. */
  readonly left: number;
  readonly top: number;
  readonly exits: readonly Exit[];
  /** By packed cell. */
  readonly entries: Map<number, Entry>;
  /** False once an edit has touched it. */
  isCurrent: boolean;
}
