import { cellX, cellY } from '../grid/cell.js';
import type { NavMap } from '../map/nav-map.js';
import type { Place } from '../surface/places.js';
import type { Join } from './joins.js';
import type { Leg } from './legs.js';

const NO_MARKS = new Float32Array(0);

/** A way out of a sector, in metres. */
export interface Exit {
  readonly join: Join;
  readonly x: number;
  readonly z: number;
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
  /** To beyond each exit. Until its leg is known, it is the least that it could be. */
  readonly costs: number[];
  /** The latest searches to open and close it, and what was found. */
  opened = 0;
  closed = 0;
  cost = 0;
  estimate = 0;
  parent: Entry | undefined;
  parentExit = 0;
  /** From each landmark, and which set of landmarks that is. */
  marks = NO_MARKS;
  markedBy = 0;

  constructor(sector: Sector, cell: number, region: number, metreCost: number) {
    this.sector = sector;
    this.place = { floor: sector.floor, cell };
    this.x = sector.map.x(cellX(cell) + 0.5);
    this.z = sector.map.z(cellY(cell) + 0.5);
    this.region = region;
    this.legs = sector.exits.map(() => undefined);
    this.costs = sector.exits.map(({ x, z, join }) => metreCost * this.metresTo(x, z) + join.cost);
  }

  metresTo(x: number, z: number): number {
    return Math.sqrt((x - this.x) * (x - this.x) + (z - this.z) * (z - this.z));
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
