import type { Region, Vec2 } from '../../../engine/math/types.js';

/** Tiles have cells of at most this size, which lets a door of 1.5 m pass an agent of the default radius. */
const FINE_CELL_METRES = 0.2;
/** A tile is a whole number of the base floor's cells, and has about this many of its own along a side. */
const TILE_CELLS = 160;
/** How far a floor's border reaches into the next tile. */
export const BORDER_CELLS = 15;
const KEY_STRIDE = 2 ** 15;

/** How the world is cut into square tiles, which lie on the lines of the base floor's cells. */
export class Tiling {
  readonly originX: number;
  readonly originZ: number;
  /** Of a tile's cells, in metres. */
  readonly cellSize: number;
  /** How many of them lie along a cell of the base floor, and along a tile. */
  readonly subdivisions: number;
  readonly cells: number;
  readonly metres: number;

  constructor(baseCellSize: number, [originX, originZ]: Vec2) {
    this.originX = originX;
    this.originZ = originZ;
    this.subdivisions = Math.ceil(baseCellSize / FINE_CELL_METRES - 1e-9);
    this.cellSize = baseCellSize / this.subdivisions;
    this.cells = this.subdivisions * Math.max(1, Math.round(TILE_CELLS / this.subdivisions));
    this.metres = this.cells * this.cellSize;
  }

  keyAt(x: number, z: number): number {
    return keyOf(Math.floor((x - this.originX) / this.metres), Math.floor((z - this.originZ) / this.metres));
  }

  regionOf(key: number): Region {
    const row = Math.round(key / KEY_STRIDE);
    const minX = this.originX + (key - row * KEY_STRIDE) * this.metres;
    const minZ = this.originZ + row * this.metres;
    return { minX, minZ, maxX: minX + this.metres, maxZ: minZ + this.metres };
  }

  /** At least as many as `keysIn` gives. */
  countIn({ minX, minZ, maxX, maxZ }: Region): number {
    return ((maxX - minX) / this.metres + 2) * ((maxZ - minZ) / this.metres + 2);
  }

  keysIn({ minX, minZ, maxX, maxZ }: Region): number[] {
    const { originX, originZ, metres } = this;
    const keys: number[] = [];
    for (let row = Math.floor((minZ - originZ) / metres); row * metres <= maxZ - originZ; row++) {
      for (let column = Math.floor((minX - originX) / metres); column * metres <= maxX - originX; column++) {
        keys.push(keyOf(column, row));
      }
    }
    return keys;
  }
}

function keyOf(column: number, row: number): number {
  return row * KEY_STRIDE + column;
}
