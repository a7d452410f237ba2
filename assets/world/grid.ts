import type { Region, Vec2 } from '../../engine/math/types.js';
import { halvingsOf, type Shaping, shapes } from '../terrain/shaping/shaping.js';
import type { SampleWindow } from '../terrain/window.js';

/** A chunk's place in the quadtree. Each level up doubles the side. Level 0 is the finest, but for shaped ground, which goes on below it. */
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
  readonly shaping?: Shaping;
}

/** No chunk's terrain has more cells than this along a side. */
export const MESH_CELLS = 64;
/** The finest chunks carry the full cliffs, so they are halved where they would be wider than this. */
const LEAF_METRES = 160;
const TOLERANCE_SHARE = 1 / 140;
/** On eroded ground, cliffs are built on cells of at most this size. */
const CLIFF_CELL_METRES = 6.5;

function leafCellsOf({ cellSize, leafCells }: ChunkGrid): number {
  return leafCells ?? (MESH_CELLS * Math.max(cellSize[0], cellSize[1]) > LEAF_METRES ? MESH_CELLS / 2 : MESH_CELLS);
}

/** The field's cells along one side of a chunk. */
export function spanOf(grid: ChunkGrid, level: number): number {
  return leafCellsOf(grid) * 2 ** level;
}

/** The field's cells between two vertices of a chunk's terrain. */
export function strideOf(grid: ChunkGrid, level: number): number {
  return Math.max(1, spanOf(grid, level) / MESH_CELLS);
}

/** How often a chunk's terrain halves the field's cells, where the ground is shaped. */
export function halvingsAt(grid: ChunkGrid, level: number): number {
  return Math.max(0, Math.min(halvingsOf(grid), -level + (leafCellsOf(grid) < MESH_CELLS ? 1 : 0)));
}

/** The metres between two vertices of a chunk's terrain, where the ground is shaped. */
export function spacingOf(grid: ChunkGrid, level: number): number {
  return (strideOf(grid, level) * Math.max(...grid.cellSize)) / 2 ** halvingsAt(grid, level);
}

/** The level from which cliffs, rocks and plants are whole. Erosion makes a coarse map stand for a finer one. */
export function wholeLevelOf(grid: ChunkGrid): number {
  return grid.shaping?.erosion ? -halvingsOf(grid, CLIFF_CELL_METRES) : 0;
}

/** The metres that content may stray at a level: none where it is whole, and a share of the chunk's side above that. */
export function toleranceAt(grid: ChunkGrid, level: number): number {
  return level <= wholeLevelOf(grid) ? 0 : TOLERANCE_SHARE * spanOf(grid, level) * Math.max(...grid.cellSize);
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

/** Whether shaped ground has more detail than a chunk of level 0 or below can show. */
function isDivided(grid: ChunkGrid, address: ChunkAddress): boolean {
  const hasFiner = halvingsAt(grid, address.level) < halvingsOf(grid);
  return hasFiner && shapes(grid.shaping, regionOf(grid, address));
}

/** The quadrants in which the map has at least one cell. */
export function quadrantsOf(grid: ChunkGrid, address: ChunkAddress): number[] {
  if (address.level <= 0 && !isDivided(grid, address)) return [];
  return [0, 1, 2, 3].filter((quadrant) => {
    const { columns, rows } = windowOf(grid, childOf(address, quadrant));
    return columns > 1 && rows > 1;
  });
}

/** A chunk's samples, or those of the cell that it lies in. Neighbours share those on their common edge. */
export function windowOf(grid: ChunkGrid, { level, x, z }: ChunkAddress): SampleWindow {
  const span = spanOf(grid, level);
  const column = Math.floor(x * span);
  const row = Math.floor(z * span);
  return {
    column,
    row,
    columns: Math.min(Math.ceil(span) + 1, grid.width - column),
    rows: Math.min(Math.ceil(span) + 1, grid.height - row),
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
