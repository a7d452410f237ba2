import { cellX, cellY, NO_CELL } from '../grid/cell.js';
import { footingOf, START_MARGIN_CELLS } from '../grid/footing.js';
import type { NavMap } from '../map/nav-map.js';
import { BASE_FLOOR } from '../surface/floor.js';
import type { Surface } from '../surface/surface.js';
import { mapOf } from '../surface/walker.js';
import { type FieldData, type FieldLink, type FieldSheet, WAY_UNIT } from './flow-field.js';

/** A link is noticed from this far, since an agent's stride might miss the one cell that it starts at. */
const LINK_METRES = 2;

/** Reads a field at a point. It takes and gives fields, since arguments would be boxed. */
export class FieldReader {
  floor = BASE_FLOOR;
  x = 0;
  z = 0;
  radius = 0;
  /** A unit vector, or zero at the goal and where a link starts. */
  wayX = 0;
  wayZ = 0;
  /** In metres of the cheapest ground. */
  toGo = 0;
  /** The link that the way comes to within a few steps. */
  link: FieldLink | undefined;
  #column = 0;
  #row = 0;

  /** Returns whether the field reaches the point. */
  read(surface: Surface, data: FieldData): boolean {
    const sheet = data.sheets.get(this.floor);
    if (!sheet) return false;
    const map = mapOf(surface, this.floor);
    const column = map.column(this.x);
    const row = map.row(this.z);
    this.#column = Math.floor(column);
    this.#row = Math.floor(row);
    let cell = this.#cellIn(sheet);
    const isAside = cell < 0;
    if (isAside) cell = this.#cellBeside(sheet, map);
    if (cell < 0) return false;
    const offX = this.#column + 0.5 - column;
    const offZ = this.#row + 0.5 - row;
    let wayX = sheet.ways[2 * cell] / WAY_UNIT;
    let wayZ = sheet.ways[2 * cell + 1] / WAY_UNIT;
    const ends = wayX === 0 && wayZ === 0;
    this.toGo = Math.max(0, sheet.costs[cell] + (offX * wayX + offZ * wayZ) * map.cellSize);
    if (isAside && !ends) {
      wayX += offX;
      wayZ += offZ;
    }
    const perLength = 1 / (Math.sqrt(wayX * wayX + wayZ * wayZ) || 1);
    this.wayX = wayX * perLength;
    this.wayZ = wayZ * perLength;
    this.link = sheet.links.size === 0 ? undefined : this.#linkAhead(sheet, map);
    return true;
  }

  #linkAhead(sheet: FieldSheet, map: NavMap): FieldLink | undefined {
    for (let step = 0; step <= LINK_METRES * map.cellsPerMetre; step++) {
      const cell = this.#cellIn(sheet);
      if (cell < 0) break;
      const wayX = sheet.ways[2 * cell];
      const wayZ = sheet.ways[2 * cell + 1];
      if (wayX === 0 && wayZ === 0) return sheet.links.get(cell);
      this.#column += Math.round(wayX / WAY_UNIT);
      this.#row += Math.round(wayZ / WAY_UNIT);
    }
    return undefined;
  }

  #cellIn({ left, top, width, height, costs }: FieldSheet): number {
    const column = this.#column - left;
    const row = this.#row - top;
    if (column < 0 || row < 0 || column >= width || row >= height) return -1;
    return costs[row * width + column] > 0 ? row * width + column : -1;
  }

  /** The field has only the cells on whose centres an agent fits, and those that were open when it was made. */
  #cellBeside(sheet: FieldSheet, map: NavMap): number {
    const [column, row] = [this.#column, this.#row];
    for (let around = 0; around < 9; around++) {
      // Those that share a side come first.
      const index = (2 * around + 1) % 9;
      [this.#column, this.#row] = [column + (index % 3) - 1, row + Math.floor(index / 3) - 1];
      const cell = this.#cellIn(sheet);
      if (cell >= 0 && map.open.contains(this.#column, row) && map.open.contains(column, this.#row)) return cell;
    }
    const size = this.radius * map.cellsPerMetre;
    const footing = footingOf(map.layers, map.column(this.x), map.row(this.z), size, START_MARGIN_CELLS);
    if (footing === NO_CELL) return -1;
    [this.#column, this.#row] = [cellX(footing), cellY(footing)];
    return this.#cellIn(sheet);
  }
}
