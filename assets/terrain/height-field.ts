import type { Region, Vec2 } from '../../engine/math/types.js';
import type { Shaping } from './shaping/shaping.js';
import type { SampleWindow } from './window.js';

/**
 * Heights in metres on a grid. Sample (column, row) lies at x = column × cellSize[0], z = row × cellSize[1].
 * Each cell is two triangles, split from (column + 1, row) to (column, row + 1).
 */
export interface HeightField {
  /** Samples along x. */
  readonly width: number;
  /** Samples along z. */
  readonly height: number;
  readonly cellSize: Vec2;
  /** Row by row. NaN is a void: the triangles that touch it are holes. */
  readonly heights: Float32Array;
  /** The metres between neighbouring heights that the source can express. Absent where heights are not rounded. */
  readonly heightStep?: number;
  /** The samples that `heights` holds, in the part of a field that a chunk layer is given. Default: all. */
  readonly window?: SampleWindow;
  /** The erosion, roads and rivers that lie over these heights. `Ground` and a chunk's `heightAt` include them. */
  readonly shaping?: Shaping;
}

/** How far apart in `heights` two rows are. */
export function rowLengthOf({ width, window }: HeightField): number {
  return window ? window.columns : width;
}

/** Where in `heights` a sample of the map is. A part of a field must hold it, and `cells` more along each axis. */
export function indexOf({ width, window }: HeightField, column: number, row: number, cells = 0): number {
  if (!window) return row * width + column;
  const across = column - window.column;
  const down = row - window.row;
  const beyond = across < 0 || down < 0 || across + cells >= window.columns || down + cells >= window.rows;
  return beyond ? refuseSample(column, row) : down * window.columns + across;
}

/** The name of the error that a read beyond a field's `window` throws. */
export const BEYOND_WINDOW = 'BeyondWindowError';

function refuseSample(column: number, row: number): never {
  const error = new RangeError(`The sample ${column}, ${row} is beyond the window of this field.`);
  throw Object.assign(error, { name: BEYOND_WINDOW });
}

/** The ground that a field covers, in metres. */
export function extentOf({ width, height, cellSize }: Omit<HeightField, 'heights'>): Region {
  return { minX: 0, minZ: 0, maxX: (width - 1) * cellSize[0], maxZ: (height - 1) * cellSize[1] };
}

/** NaN off the map, as in a void. */
export function sampleAt(field: HeightField, column: number, row: number): number {
  const onMap = column >= 0 && row >= 0 && column < field.width && row < field.height;
  return onMap ? field.heights[indexOf(field, column, row)] : Number.NaN;
}

/** The height of the field's triangles at a point: NaN over a hole or off the map. */
export function heightAt(field: HeightField, x: number, z: number): number {
  const { width, height, cellSize, heights } = field;
  if (!(x >= 0 && z >= 0 && x <= (width - 1) * cellSize[0] && z <= (height - 1) * cellSize[1])) return Number.NaN;
  const column = Math.min(Math.floor(x / cellSize[0]), width - 2);
  const row = Math.min(Math.floor(z / cellSize[1]), height - 2);
  const u = x / cellSize[0] - column;
  const v = z / cellSize[1] - row;
  const corner = indexOf(field, column, row, 1);
  const below = corner + rowLengthOf(field);
  const east = heights[corner + 1];
  const south = heights[below];
  if (u + v <= 1) return heights[corner] * (1 - u - v) + east * u + south * v;
  return heights[below + 1] * (u + v - 1) + east * (1 - v) + south * (1 - u);
}
