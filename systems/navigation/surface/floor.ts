import type { Vec2 } from '../../../engine/math/types.js';
import { type GridCells, NavGrid } from '../grid/nav-grid.js';
import { NavMap } from '../map/nav-map.js';

/** The floor that covers the whole ground, at the map's own resolution. */
export const BASE_FLOOR = 0;
export const NO_FLOOR = -1;

/** Flags of a floor's cell. */
export const CELL = {
  /** It is this floor's. The others are its border: copies of the cells next to it, so that walls can be seen across a join. */
  own: 1,
  /** It is the terrain, and no collider. */
  terrain: 2,
} as const;

/** What a floor is made from, on any thread. Only the cells change afterwards. */
export interface FloorData extends GridCells {
  readonly id: number;
  /** The key of its tile. */
  readonly tile: number;
  readonly cellSize: number;
  readonly origin: Vec2;
  /** At each cell's centre, or NaN where it has nothing to stand on. */
  readonly heights: Float32Array;
  readonly flags: Uint8Array;
}

/** One layer of a tile: ground that is connected, and nowhere above itself. */
export class Floor extends NavMap {
  readonly id: number;
  readonly tile: number;
  readonly heights: Float32Array;
  readonly flags: Uint8Array;

  constructor(data: FloorData) {
    super(new NavGrid(data), data.cellSize, data.origin);
    this.id = data.id;
    this.tile = data.tile;
    this.heights = data.heights;
    this.flags = data.flags;
  }

  /** The index of the cell that a point is in, or -1. */
  cellAt(x: number, z: number): number {
    const { width, height } = this.grid;
    const column = Math.floor((x - this.originX) * this.cellsPerMetre);
    const row = Math.floor((z - this.originZ) * this.cellsPerMetre);
    return column >= 0 && row >= 0 && column < width && row < height ? row * width + column : -1;
  }

  isTerrain(x: number, z: number): boolean {
    return (this.flags[this.cellAt(x, z)] & CELL.terrain) !== 0;
  }

  /** It leans towards the neighbouring cells, which makes a slope of stairs. */
  override heightAt(x: number, z: number, fallback: number): number {
    const cell = this.cellAt(x, z);
    if (cell < 0 || Number.isNaN(this.heights[cell])) return fallback;
    if (this.flags[cell] & CELL.terrain) return super.heightAt(x, z, this.heights[cell]);
    const { heights } = this;
    const across = (this.column(x) % 1) - 0.5;
    const down = (this.row(z) % 1) - 0.5;
    const riseAcross = heights[cell + Math.sign(across)] - heights[cell];
    const riseDown = heights[cell + Math.sign(down) * this.grid.width] - heights[cell];
    return heights[cell] + (riseAcross || 0) * Math.abs(across) + (riseDown || 0) * Math.abs(down);
  }
}
