import { BitPlane } from '../grid/bit-plane.js';
import { cellX, cellY } from '../grid/cell.js';
import type { NavMap } from '../map/nav-map.js';
import type { Join } from '../routing/joins.js';
import { CELL, Floor } from '../surface/floor.js';
import type { Place } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import { type FieldLink, type FieldSheet, WAY_UNIT } from './flow-field.js';

/** One floor's share of a wavefront. A cell is known by its bit in a `BitPlane`, so that all have four neighbours. */
export class Sheet {
  readonly index: number;
  readonly floor: number;
  readonly map: NavMap;
  /** The floor's own cells on which the agents fit, and whose cost is not yet final. */
  readonly open: BitPlane;
  /** Cells that the wavefront must pay heed to: those where agents start, and those that lead to other floors. */
  readonly starts: BitPlane;
  readonly joined: BitPlane;
  /** Above 0 once final, below 0 for the best so far, and 0 before that. Pages that are never written take no memory. */
  readonly costs: Float32Array;
  readonly ways: Int8Array;
  /** By the cell that they lead to. */
  readonly joins = new Map<number, Join[]>();
  readonly links = new Map<number, FieldLink>();
  left = Infinity;
  top = Infinity;
  right = 0;
  bottom = 0;

  constructor(surface: Surface, floor: number, radius: number, index: number) {
    const map = surface.floors.get(floor) as NavMap;
    const { width, height } = map.grid;
    [this.index, this.floor, this.map] = [index, floor, map];
    [this.open, this.starts, this.joined] = [0, 1, 2].map(() => new BitPlane(width, height));
    this.open.words.set(map.layers.forRadius(radius * map.cellsPerMetre).open.words);
    this.costs = new Float32Array(32 * this.open.words.length);
    this.ways = new Int8Array(2 * this.costs.length);
    if (map instanceof Floor) this.#closeBorder(map);
    else if (radius <= surface.widest) this.#closeTiles(surface);
  }

  cellOf({ cell }: Place): number {
    return this.open.bitOf(cellX(cell), cellY(cell));
  }

  addJoin(join: Join): void {
    const cell = this.cellOf(join.to);
    this.joined.words[cell >> 5] |= 1 << cell;
    this.joins.set(cell, [...(this.joins.get(cell) ?? []), join]);
  }

  setLink(cell: number, link: FieldLink): void {
    this.links.set(cell, link);
    this.ways.fill(0, 2 * cell, 2 * cell + 2);
  }

  column(cell: number): number {
    return cell % this.open.bitsPerRow;
  }

  row(cell: number): number {
    return Math.floor((cell - this.open.bitOf(0, 0)) / this.open.bitsPerRow);
  }

  /** The vector need not be of unit length, but must not be zero. */
  setWay(cell: number, x: number, z: number): void {
    const scale = WAY_UNIT / Math.sqrt(x * x + z * z);
    // Rounded, by way of numbers that are above 0.
    this.ways[2 * cell] = ((x * scale + WAY_UNIT + 0.5) | 0) - WAY_UNIT;
    this.ways[2 * cell + 1] = ((z * scale + WAY_UNIT + 0.5) | 0) - WAY_UNIT;
  }

  /** The box of the cells whose cost is final. */
  crop(): FieldSheet {
    const { left, top } = this;
    const [width, height] = [this.right - left, this.bottom - top];
    const costs = new Float32Array(width * height);
    const ways = new Int8Array(2 * width * height);
    for (let row = 0; row < height; row++) {
      const first = this.open.bitOf(left, top + row);
      costs.set(this.costs.subarray(first, first + width), row * width);
      ways.set(this.ways.subarray(2 * first, 2 * (first + width)), 2 * row * width);
    }
    const links = new Map<number, FieldLink>();
    for (const [cell, link] of this.links) {
      if (this.costs[cell] > 0) links.set((this.row(cell) - top) * width + this.column(cell) - left, link);
    }
    return { left, top, width, height, costs, ways, links };
  }

  #closeBorder({ flags, grid }: Floor): void {
    for (let cell = 0; cell < flags.length; cell++) {
      const column = cell % grid.width;
      if (!(flags[cell] & CELL.own)) this.open.fillSpan(column, column + 1, (cell - column) / grid.width, false);
    }
  }

  #closeTiles({ tiles, tiling, base }: Surface): void {
    for (const key of tiles.keys()) {
      const { left, top, right, bottom } = base.cellsUnder(tiling.regionOf(key));
      for (let row = top; row < bottom; row++) this.open.fillSpan(left, right, row, false);
    }
  }
}
