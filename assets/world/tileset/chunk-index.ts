import type { ChunkInfo } from '../chunk.js';
import type { ChunkAddress } from '../grid.js';

/** A tileset's tree as flat arrays, which reach the main thread at little cost. The root is row 0. */
export interface ChunkIndex {
  readonly rootLevel: number;
  /** Laid out as `ROW` says. */
  readonly rows: Float64Array;
  readonly names: readonly string[];
}

/** `children` has the row of each of the four quadrants, or 0 where there is none. */
export const ROW = { min: 0, max: 3, error: 6, bytes: 7, children: 8, stride: 12 } as const;

/** It is -1 for a chunk that the tileset does not have. */
export function rowOf({ rootLevel, rows }: ChunkIndex, { level, x, z }: ChunkAddress): number {
  let row = 0;
  for (let bit = rootLevel - level - 1; bit >= 0; bit--) {
    row = rows[row * ROW.stride + ROW.children + ((x >> bit) & 1) + 2 * ((z >> bit) & 1)];
    if (row === 0) return -1;
  }
  return row;
}

export function infoAt({ rows }: ChunkIndex, row: number): ChunkInfo {
  const [minX, minY, minZ, maxX, maxY, maxZ, error, bytes] = rows.subarray(row * ROW.stride);
  const quadrants = [0, 1, 2, 3].filter((quadrant) => rows[row * ROW.stride + ROW.children + quadrant] > 0);
  return { box: { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] }, error, bytes, quadrants };
}
