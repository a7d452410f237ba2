import { BitPlane } from '../grid/bit-plane.js';
import { cellX, cellY } from '../grid/cell.js';
import type { NavMap } from '../map/nav-map.js';
import type { Join } from '../routing/joins.js';
import { CELL, Floor } from '../surface/floor.js';
import type { Place } from '../surface/places.js';
import type { Surface } from '../surface/surface.js';
import type { FieldLink } from './flow-field.js';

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
  /** By the cell that they lead to. */
  readonly joins = new Map<number, Join[]>();
  /** By cell: the best way off the sheet that it has been offered. A step to another floor has `NO_LINK`. */
  readonly exits = new Map<number, FieldLink & { readonly cost: number }>();
  /** The cell of column 0 and row 0. */
  readonly firstCell: number;
  /** What a step costs, in metres of the cheapest ground, for each unit of a cell's cost. */
  metresPerCost = Number.NaN;
  /** The box of the cells whose cost is final. */
  left = 0;
  top = 0;
  right = 0;
  bottom = 0;

  constructor(surface: Surface, floor: number, radius: number, index: number) {
    const map = surface.floors.get(floor) as NavMap;
    const { width, height } = map.grid;
    [this.index, this.floor, this.map] = [index, floor, map];
    [this.open, this.starts, this.joined] = [0, 1, 2].map(() => new BitPlane(width, height));
    this.open.words.set(map.layers.forRadius(radius * map.cellsPerMetre).open.words);
    [this.firstCell, this.left, this.top] = [this.open.bitOf(0, 0), width, height];
    this.metresPerCost = map.cellSize / surface.lowestCost;
    this.costs = new Float32Array(32 * this.open.words.length);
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

  include(column: number, row: number): void {
    if (column < this.left) this.left = column;
    if (column >= this.right) this.right = column + 1;
    if (row < this.top) this.top = row;
    if (row >= this.bottom) this.bottom = row + 1;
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
