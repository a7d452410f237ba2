import type { GroundQueries } from '../../../components/ground.js';
import type { Region, Vec2 } from '../../../engine/math/types.js';
import type { BitPlane } from '../grid/bit-plane.js';
import { cellX, cellY, NO_CELL } from '../grid/cell.js';
import { type CellBox, grown } from '../grid/cell-box.js';
import { footingOf, GOAL_MARGIN_CELLS } from '../grid/footing.js';
import { type Layers, layersOf } from '../grid/layers.js';
import type { NavGrid } from '../grid/nav-grid.js';
import { NearestCell } from '../grid/nearest.js';
import { NO_REGION } from '../grid/regions.js';
import { canSweep } from '../grid/sight.js';
import { type Gap, skippedBefore, withoutGaps } from './gaps.js';

/** An edge that lies on a border between cells does not reach into the next, whatever the rounding. */
export const EDGE_CELLS = 1e-6;

/** A grid laid on the world: columns run along x, and rows along z. */
export class NavMap {
  readonly grid: NavGrid;
  readonly layers: Layers;
  readonly cellSize: number;
  readonly cellsPerMetre: number;
  readonly originX: number;
  readonly originZ: number;
  readonly nearest = new NearestCell();
  /** Null while there are no heights. */
  ground: GroundQueries | null = null;
  readonly gaps: readonly [readonly Gap[], readonly Gap[]];
  readonly #gapsX: readonly Gap[];
  readonly #gapsZ: readonly Gap[];

  constructor(grid: NavGrid, cellSize: number, [originX, originZ]: Vec2, gaps: NavMap['gaps'] = [[], []]) {
    this.gaps = gaps;
    [this.#gapsX, this.#gapsZ] = gaps;
    this.grid = grid;
    this.layers = layersOf(grid);
    this.cellSize = cellSize;
    this.cellsPerMetre = 1 / cellSize;
    this.originX = originX;
    this.originZ = originZ;
  }

  get open(): BitPlane {
    return this.layers.forRadius(0).open;
  }

  column(x: number): number {
    const cells = (x - this.originX) * this.cellsPerMetre;
    return this.#gapsX.length === 0 ? cells : withoutGaps(this.#gapsX, cells);
  }

  row(z: number): number {
    const cells = (z - this.originZ) * this.cellsPerMetre;
    return this.#gapsZ.length === 0 ? cells : withoutGaps(this.#gapsZ, cells);
  }

  x(column: number): number {
    const skipped = this.#gapsX.length === 0 ? 0 : skippedBefore(this.#gapsX, column);
    return this.originX + (column + skipped) * this.cellSize;
  }

  z(row: number): number {
    const skipped = this.#gapsZ.length === 0 ? 0 : skippedBefore(this.#gapsZ, row);
    return this.originZ + (row + skipped) * this.cellSize;
  }

  /** Whether a gap lies between two places, which are then farther apart in the world than in the grid. */
  hasGapBetween(from: Vec2, to: Vec2): boolean {
    return [this.#gapsX, this.#gapsZ].some(
      (gaps, axis) => skippedBefore(gaps, from[axis]) !== skippedBefore(gaps, to[axis]),
    );
  }

  /** The cells that a region overlaps. The box is empty, or inside out, if there are none. */
  cellsUnder({ minX, minZ, maxX, maxZ }: Region): CellBox {
    const left = Math.floor(this.column(minX) + EDGE_CELLS);
    const top = Math.floor(this.row(minZ) + EDGE_CELLS);
    const right = Math.ceil(this.column(maxX) - EDGE_CELLS);
    const bottom = Math.ceil(this.row(maxZ) - EDGE_CELLS);
    return grown({ left, top, right, bottom }, 0, this.grid);
  }

  regionOf({ left, top, right, bottom }: CellBox): Region {
    return { minX: this.x(left), minZ: this.z(top), maxX: this.x(right), maxZ: this.z(bottom) };
  }

  /** The ground's height, or `fallback` where there is none. */
  heightAt(x: number, z: number, fallback: number): number {
    const height = this.ground ? this.ground.heightAt(x, z) : Number.NaN;
    return Number.isNaN(height) ? fallback : height;
  }

  isOpen(x: number, z: number): boolean {
    return this.open.contains(Math.floor(this.column(x)), Math.floor(this.row(z)));
  }

  canSweep(fromX: number, fromZ: number, toX: number, toZ: number, radius: number): boolean {
    const size = radius * this.cellsPerMetre;
    return canSweep(this.open, this.column(fromX), this.row(fromZ), this.column(toX), this.row(toZ), size);
  }

  isConnected(fromX: number, fromZ: number, toX: number, toZ: number, radius: number): boolean {
    const region = this.regionAt(fromX, fromZ, radius);
    return region !== NO_REGION && region === this.regionAt(toX, toZ, radius);
  }

  regionAt(x: number, z: number, radius: number): number {
    const size = radius * this.cellsPerMetre;
    const cell = footingOf(this.layers, this.column(x), this.row(z), size, GOAL_MARGIN_CELLS);
    return cell === NO_CELL ? NO_REGION : this.layers.forRadius(size).regions.at(cellX(cell), cellY(cell));
  }
}
