import type { Region, Vec2 } from '../../engine/math/types.js';
import type { SampleWindow } from '../terrain/window.js';

/** A chunk's place in the quadtree. Level 0 is the finest, and each level up doubles the side. */
export interface ChunkAddress {
  readonly level: number;
  readonly x: number;
  readonly z: number;
}

/** The size of a height field, which decides how it is cut into chunks. */
export interface ChunkGrid {
  readonly width: number;
  readonly height: number;
  readonly cellSize: Vec2;
  /** The cells along a side of the finest chunks, which a baked world records. Default: it follows from the cell size. */
  readonly leafCells?: number;
}

/** No chunk's terrain has more cells than this along a side. */
export const MESH_CELLS = 64;
/** The finest chunks carry the full cliffs, so they are halved where they would be wider than this. */
const LEAF_METRES = 160;
const TOLERANCE_SHARE = 1 / 140;

function leafCellsOf({ cellSize, leafCells }: ChunkGrid): number {
  return leafCells ?? (MESH_CELLS * Math.max(cellSize[0], cellSize[1]) > LEAF_METRES ? MESH_CELLS / 2 : MESH_CELLS);
}

/** The field's cells along one side of a chunk. */
export function spanOf(grid: ChunkGrid, level: number): number {
  return leafCellsOf(grid) << level;
}

/** The field's cells between two vertices of a chunk's terrain. */
export function strideOf(grid: ChunkGrid, level: number): number {
  return Math.max(1, spanOf(grid, level) / MESH_CELLS);
}

/** The metres that content may stray at a level: none at the finest, and a share of the chunk's side above it. */
export function toleranceAt(grid: ChunkGrid, level: number): number {
  return level === 0 ? 0 : TOLERANCE_SHARE * spanOf(grid, level) * Math.max(...grid.cellSize);
}

export function rootOf(grid: ChunkGrid): ChunkAddress {
  let level = 0;
  while (spanOf(grid, level) < Math.max(grid.width, grid.height) - 1) level++;
  return { level, x: 0, z: 0 };
}

/** Quadrants count along x first, then z. */
export function childOf({ level, x, z }: ChunkAddress, quadrant: number): ChunkAddress {
  return { level: level - 1, x: 2 * x + (quadrant & 1), z: 2 * z + (quadrant >> 1) };
}

/** The quadrants in which the map has at least one cell. */
export function quadrantsOf(grid: ChunkGrid, address: ChunkAddress): number[] {
  if (address.level === 0) return [];
  return [0, 1, 2, 3].filter((quadrant) => {
    const { columns, rows } = windowOf(grid, childOf(address, quadrant));
    return columns > 1 && rows > 1;
  });
}

/** A chunk's samples. Neighbours share those on their common edge. */
export function windowOf(grid: ChunkGrid, { level, x, z }: ChunkAddress): SampleWindow {
  const span = spanOf(grid, level);
  const column = x * span;
  const row = z * span;
  return {
    column,
    row,
    columns: Math.min(span + 1, grid.width - column),
    rows: Math.min(span + 1, grid.height - row),
  };
}

/** The whole square of a chunk, which may reach past the map's far edges. */
export function regionOf(grid: ChunkGrid, { level, x, z }: ChunkAddress): Region {
  const span = spanOf(grid, level);
  const [cellX, cellZ] = grid.cellSize;
  return {
    minX: x * span * cellX,
    minZ: z * span * cellZ,
    maxX: (x + 1) * span * cellX,
    maxZ: (z + 1) * span * cellZ,
  };
}

export function nameOf({ level, x, z }: ChunkAddress): string {
  return `${level}-${x}-${z}`;
}
