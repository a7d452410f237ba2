import { withRoom } from '../../../engine/arrays.js';
import { cosDegrees } from '../../../engine/math/trig.js';
import { type Columns, NO_TREAD } from './columns.js';
import type { Solid } from './solid.js';

/** A face whose normal rises less than this is upright. */
const UPRIGHT = 1e-6;
/** Cells are sampled this far from their centres, so that a face which ends on one has it in every tile, or in none. */
const OFF_CENTRE = 0.5 + 2 ** -12;

export interface RasterFrame {
  readonly originX: number;
  readonly originZ: number;
  readonly cellSize: number;
  readonly maxSlope: number;
}

/**
 * Draws solids into columns. A column is solid where its centre is, which keeps doorways at their width whichever way
 * they face. Walls that could pass between two centres also take each cell in which they cross a line of centres.
 */
export class Rasterizer {
  readonly #columns: Columns;
  /** A triangle's corners: along the lines that cut it, up, and across them. All but the height are in cells. */
  readonly #corners = new Float64Array(9);
  /** By column: the extent of the convex solid being drawn. */
  #bottoms = new Float64Array(0);
  #tops = new Float64Array(0);
  #treads = new Float64Array(0);
  #touched = new Int32Array(0);
  #touchedCount = 0;
  #convex = false;

  constructor(columns: Columns) {
    this.#columns = columns;
  }

  draw({ positions, indices, convex, thickness }: Solid, { originX, originZ, cellSize, maxSlope }: RasterFrame): void {
    const { side } = this.#columns;
    const corners = this.#corners;
    const leastUp = cosDegrees(maxSlope);
    const isThin = thickness < Math.SQRT2 * cellSize;
    if (this.#touched.length < side * side) this.#makeRoom(side * side);
    this.#convex = convex;
    for (let at = 0; at < indices.length; at += 3) {
      for (let corner = 0; corner < 3; corner++) {
        corners[3 * corner] = (positions[3 * indices[at + corner]] - originX) / cellSize;
        corners[3 * corner + 1] = positions[3 * indices[at + corner] + 1];
        corners[3 * corner + 2] = (positions[3 * indices[at + corner] + 2] - originZ) / cellSize;
      }
      if (Math.max(corners[0], corners[3], corners[6]) < 0 || Math.min(corners[0], corners[3], corners[6]) > side)
        continue;
      const ax = corners[3] - corners[0];
      const ay = (corners[4] - corners[1]) / cellSize;
      const az = corners[5] - corners[2];
      const bx = corners[6] - corners[0];
      const by = (corners[7] - corners[1]) / cellSize;
      const bz = corners[8] - corners[2];
      const x = ay * bz - az * by;
      const y = az * bx - ax * bz;
      const z = ax * by - ay * bx;
      const up = Math.abs(y) / Math.sqrt(x * x + y * y + z * z);
      if (up >= leastUp - UPRIGHT && up > UPRIGHT) this.#cut(false, false, true);
      else if (isThin) this.#cut(Math.abs(z) > Math.abs(x), true, convex && up <= UPRIGHT);
      else if (up > UPRIGHT) this.#cut(false, false, false);
    }
    if (convex) this.#fill();
  }

  #makeRoom(count: number): void {
    this.#bottoms = withRoom(this.#bottoms, count).fill(Infinity);
    this.#tops = withRoom(this.#tops, count);
    this.#treads = withRoom(this.#treads, count);
    this.#touched = withRoom(this.#touched, count);
  }

  /** Cuts the triangle along each row's centres, or each column's. With `whole`, all cells that a cut touches count. */
  #cut(byColumns: boolean, whole: boolean, walkable: boolean): void {
    const corners = this.#corners;
    const columns = this.#columns;
    const { side } = columns;
    const along = byColumns ? 2 : 0;
    const across = 2 - along;
    const least = Math.min(corners[across], corners[3 + across], corners[6 + across]);
    const most = Math.max(corners[across], corners[3 + across], corners[6 + across]);
    const lastLine = Math.min(side - 1, Math.floor(most - OFF_CENTRE));
    for (let line = Math.max(0, Math.ceil(least - OFF_CENTRE)); line <= lastLine; line++) {
      let start = Infinity;
      let end = -Infinity;
      let startY = 0;
      let endY = 0;
      for (let from = 6, to = 0; to < 9; from = to, to += 3) {
        const share = (line + OFF_CENTRE - corners[from + across]) / (corners[to + across] - corners[from + across]);
        if (!(share >= 0 && share <= 1)) continue;
        const place = corners[from + along] + share * (corners[to + along] - corners[from + along]);
        const y = corners[from + 1] + share * (corners[to + 1] - corners[from + 1]);
        if (place < start) {
          start = place;
          startY = y;
        }
        if (place >= end) {
          end = place;
          endY = y;
        }
      }
      const first = whole ? Math.floor(start) : Math.ceil(start - OFF_CENTRE - UPRIGHT);
      const last = whole ? Math.floor(end) : Math.floor(end - OFF_CENTRE + UPRIGHT);
      const rise = end > start ? (endY - startY) / (end - start) : 0;
      for (let cell = Math.max(0, first); cell <= Math.min(side - 1, last); cell++) {
        const entry = whole ? cell : cell + OFF_CENTRE;
        const exit = whole ? cell + 1 : entry;
        const entryY = entry <= start ? startY : startY + rise * (Math.min(entry, end) - start);
        const exitY = exit >= end ? endY : startY + rise * (Math.max(exit, start) - start);
        columns.bottom = Math.min(entryY, exitY);
        columns.top = Math.max(entryY, exitY);
        columns.tread = walkable ? columns.top : NO_TREAD;
        this.#mark(byColumns ? cell * side + line : line * side + cell);
      }
    }
  }

  #mark(column: number): void {
    const columns = this.#columns;
    if (!this.#convex) columns.add(column);
    else if (this.#bottoms[column] === Infinity) {
      this.#touched[this.#touchedCount++] = column;
      this.#bottoms[column] = columns.bottom;
      this.#tops[column] = columns.top;
      this.#treads[column] = columns.tread;
    } else {
      if (columns.bottom < this.#bottoms[column]) this.#bottoms[column] = columns.bottom;
      if (columns.top > this.#tops[column]) this.#tops[column] = columns.top;
      if (columns.tread > this.#treads[column]) this.#treads[column] = columns.tread;
    }
  }

  #fill(): void {
    const columns = this.#columns;
    for (let at = 0; at < this.#touchedCount; at++) {
      const column = this.#touched[at];
      columns.bottom = this.#bottoms[column];
      columns.top = this.#tops[column];
      columns.tread = this.#treads[column];
      columns.add(column);
      this.#bottoms[column] = Infinity;
    }
    this.#touchedCount = 0;
  }
}
