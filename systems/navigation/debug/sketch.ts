import { clamp } from '../../../engine/math/scalar.js';
import type { Region, Vec3 } from '../../../engine/math/types.js';
import { type FieldData, WAY_UNIT } from '../flow/flow-field.js';
import type { NavMap } from '../map/nav-map.js';
import { CELL, Floor } from '../surface/floor.js';
import type { Link } from '../surface/link.js';
import type { Surface } from '../surface/surface.js';

/** Lines float this far over the floor, and follow it in pieces of at most this length. */
const LIFT_METRES = 0.08;
const PIECE_METRES = 2;
/** How many lines of hatching, and arrows of a field, lie across the view. */
const HATCHES = 160;
const ARROWS = 64;
const ARC_PIECES = 8;

const EDGE = { color: [1, 1, 1], width: 2 } as const;
const LINK = { color: [1, 0.1, 0.9], width: 3, onTop: true } as const;
const WAY = { color: [1, 0.9, 0.1], width: 2 } as const;

export interface Stroke {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly style: { readonly color: Vec3; readonly width: number; readonly onTop?: boolean };
}

/** The lines that show a region of a surface. */
export class Sketch {
  readonly strokes: Stroke[] = [];
  readonly #surface: Surface;
  readonly #region: Region;

  constructor(surface: Surface, region: Region) {
    this.#surface = surface;
    this.#region = region;
  }

  /** Hatches each floor in the colours of its costs, and outlines it. */
  addFloors(costs: Uint8Array | undefined): void {
    const { minX, minZ, maxX, maxZ } = this.#region;
    const spacing = (maxX - minX) / HATCHES;
    const hatches = Array.from({ length: 256 }, (_, value) => ({
      color: this.#colorOf(costs?.[value] ?? value),
      width: 2,
    }));
    for (const map of [this.#surface.base, ...this.#surface.floorsIn(this.#region)]) {
      const { left, top, right, bottom } = map.cellsUnder(this.#region);
      const { open, grid } = map;
      const isShown = (column: number, row: number): boolean =>
        open.contains(column, row) && this.#owns(map, column, row);
      for (
        let z = Math.ceil(Math.max(minZ, map.z(top)) / spacing) * spacing;
        z < Math.min(maxZ, map.z(bottom));
        z += spacing
      ) {
        const row = Math.floor(map.row(z));
        const styleAt = (column: number): Stroke['style'] | false =>
          isShown(column, row) && hatches[grid.cells[row * grid.width + column]];
        this.#trace(map, left, right, styleAt, (column) => [map.x(column), z]);
      }
      for (const side of [0, 1]) {
        const [step, inset] = [2 * side - 1, 0.02 + 0.96 * side];
        for (let row = top; row < bottom; row++) {
          const styleAt = (column: number): Stroke['style'] | false =>
            !open.contains(column, row + step) && isShown(column, row) && EDGE;
          this.#trace(map, left, right, styleAt, (column) => [map.x(column), map.z(row + inset)]);
        }
        for (let column = left; column < right; column++) {
          const styleAt = (row: number): Stroke['style'] | false =>
            !open.contains(column + step, row) && isShown(column, row) && EDGE;
          this.#trace(map, top, bottom, styleAt, (row) => [map.x(column + inset), map.z(row)]);
        }
      }
    }
  }

  /** An arc, with a barb at each end that it leads to. */
  addLink({ from, to, twoWay }: Link): void {
    const rise = Math.hypot(to[0] - from[0], to[2] - from[2]) / 4;
    const points = Array.from({ length: ARC_PIECES + 1 }, (_, piece): Vec3 => {
      const share = piece / ARC_PIECES;
      const [x, y, z] = from.map((start, axis) => start + share * (to[axis] - start));
      return [x, y + 4 * rise * share * (1 - share), z];
    });
    for (let piece = 0; piece < ARC_PIECES; piece++)
      this.strokes.push({ from: points[piece], to: points[piece + 1], style: LINK });
    this.#addBarbs(points[ARC_PIECES - 1], to, LINK);
    if (twoWay) this.#addBarbs(points[1], from, LINK);
  }

  addField({ sheets }: FieldData): void {
    const { minX, minZ, maxX, maxZ } = this.#region;
    const spacing = (maxX - minX) / ARROWS;
    for (const [floor, { left, top, width, height, costs, ways }] of sheets) {
      const map = this.#surface.floors.get(floor);
      for (let z = Math.ceil(minZ / spacing) * spacing; map && z < maxZ; z += spacing) {
        for (let x = Math.ceil(minX / spacing) * spacing; x < maxX; x += spacing) {
          const [column, row] = [Math.floor(map.column(x)), Math.floor(map.row(z))];
          const cell = (row - top) * width + column - left;
          if (column < left || column >= left + width || row < top || row >= top + height) continue;
          if (!(costs[cell] > 0 && this.#owns(map, column, row))) continue;
          const from = lifted(map, x, z);
          const reach = (0.6 * spacing) / WAY_UNIT;
          const to: Vec3 = [x + reach * ways[2 * cell], from[1], z + reach * ways[2 * cell + 1]];
          this.strokes.push({ from, to, style: WAY });
          this.#addBarbs(from, to, WAY);
        }
      }
    }
  }

  #addBarbs(from: Vec3, to: Vec3, style: Stroke['style']): void {
    const [backX, backY, backZ] = from.map((start, axis) => (start - to[axis]) / 2);
    const [asideX, asideZ] = backX === 0 && backZ === 0 ? [backY, 0] : [backZ, -backX];
    for (const side of [-0.5, 0.5]) {
      this.strokes.push({
        from: to,
        to: [to[0] + backX + side * asideX, to[1] + backY, to[2] + backZ + side * asideZ],
        style,
      });
    }
  }

  /** Joins the cells along a line that have one style. */
  #trace(
    map: NavMap,
    first: number,
    end: number,
    styleAt: (cell: number) => Stroke['style'] | false,
    placeAt: (cell: number) => [number, number],
  ): void {
    for (let start = first; start < end; start++) {
      const style = styleAt(start);
      if (!style) continue;
      let last = start;
      while (last + 1 < end && styleAt(last + 1) === style) last++;
      const pieces = Math.ceil(((last + 1 - start) * map.cellSize) / PIECE_METRES);
      const pointAt = (piece: number): Vec3 =>
        lifted(map, ...placeAt(start + 0.02 + ((last + 0.96 - start) * piece) / pieces));
      for (let piece = 0; piece < pieces; piece++)
        this.strokes.push({ from: pointAt(piece), to: pointAt(piece + 1), style });
      start = last;
    }
  }

  #owns(map: NavMap, column: number, row: number): boolean {
    if (map instanceof Floor) return (map.flags[row * map.grid.width + column] & CELL.own) !== 0;
    return !this.#surface.tileAt(map.x(column + 0.5), map.z(row + 0.5), 0);
  }

  /** Blue at half the plain cost, green at that, and red from four times it. */
  #colorOf(cost: number): Vec3 {
    const doublings = Math.log2(cost / this.#surface.plainCost);
    const [cheap, dear] = [clamp(-doublings, 0, 1), clamp(doublings / 2, 0, 1)];
    return [Math.min(1, 0.05 + 2 * dear), 0.8 * (1 - dear) - 0.5 * cheap, 0.1 + 0.9 * cheap];
  }
}

function lifted(map: NavMap, x: number, z: number): Vec3 {
  return [x, map.heightAt(x, z, 0) + LIFT_METRES, z];
}
