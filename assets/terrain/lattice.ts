import { clamp } from '../../engine/math/scalar.js';
import type { HeightField } from './height-field.js';
import { heightAt, indexOf, rowLengthOf, sampleAt } from './height-field.js';
import type { SampleWindow } from './window.js';

/** Every `stride`th sample of a window, with its last column and row. Its cells are split as the field's are. */
export interface Lattice {
  readonly stride: number;
  /** The field's column at each line of the lattice. */
  readonly columns: readonly number[];
  readonly rows: readonly number[];
  readonly heights: Float32Array;
}

/** The rim of a void steps by whole cells, often against the sky, so a misplaced one counts as a cell's diagonal. */
const VOID_ERROR_SPACINGS = Math.SQRT2;

/** The steps to a sample's eight neighbours, along x and z. */
export const COMPASS_X: readonly number[] = [1, -1, 0, 0, 1, -1, 1, -1];
export const COMPASS_Z: readonly number[] = [0, 0, 1, -1, 1, -1, -1, 1];

/** A sample for a coarse lattice. A void borrows a height from nearby, or one bad sample would open a vast hole. */
export function coarseSampleAt(field: HeightField, column: number, row: number, stride: number): number {
  let height = field.heights[indexOf(field, column, row)];
  for (let distance = 1; Number.isNaN(height) && distance <= stride / 2; distance++) {
    for (let way = 0; way < COMPASS_X.length && Number.isNaN(height); way++) {
      height = sampleAt(field, column + COMPASS_X[way] * distance, row + COMPASS_Z[way] * distance);
    }
  }
  return height;
}

function linesOf(first: number, count: number, stride: number): number[] {
  const length = Math.ceil((count - 1) / stride) + 1;
  return Array.from({ length }, (_, line) => first + Math.min(line * stride, count - 1));
}

export function latticeOf(field: HeightField, window: SampleWindow, stride: number): Lattice {
  const columns = linesOf(window.column, window.columns, stride);
  const rows = linesOf(window.row, window.rows, stride);
  const heights = new Float32Array(columns.length * rows.length);
  let at = 0;
  for (const row of rows) {
    for (const column of columns) heights[at++] = coarseSampleAt(field, column, row, stride);
  }
  return { stride, columns, rows, heights };
}

/**
 * The farthest, in metres, that a sample lies from the plane of the lattice's triangle over it. Heights alone would
 * make a wall that is a metre out of place count as tens of metres.
 */
export function latticeError(field: HeightField, lattice: Lattice): number {
  if (lattice.stride === 1) return 0;
  let error = 0;
  for (let down = 0; down < lattice.rows.length - 1; down++) {
    for (let across = 0; across < lattice.columns.length - 1; across++) {
      error = Math.max(
        error,
        triangleError(field, lattice, across, down, 0),
        triangleError(field, lattice, across, down, 1),
      );
    }
  }
  return error;
}

/** `half` is 0 for the triangle at a cell's first corner, and 1 for that at the opposite one. */
function triangleError(field: HeightField, lattice: Lattice, across: number, down: number, half: number): number {
  const { stride, columns, rows, heights } = lattice;
  const cellsX = columns[across + 1] - columns[across];
  const cellsZ = rows[down + 1] - rows[down];
  const way = 1 - 2 * half;
  const corner = (down + half) * columns.length + across + half;
  const riseX = (heights[corner + way] - heights[corner]) / cellsX;
  const riseZ = (heights[corner + way * columns.length] - heights[corner]) / cellsZ;
  const first = indexOf(field, columns[across + half], rows[down + half]);
  const rowLength = rowLengthOf(field);
  let miss = 0;
  let voidMisplaced = false;
  for (let z = 0; z <= cellsZ; z++) {
    for (let x = 0; x * cellsZ + z * cellsX <= cellsX * cellsZ; x++) {
      const fine = field.heights[first + way * (z * rowLength + x)];
      const coarse = heights[corner] + x * riseX + z * riseZ;
      if (Math.abs(fine - coarse) > miss) miss = Math.abs(fine - coarse);
      voidMisplaced ||= Number.isNaN(fine) !== Number.isNaN(coarse);
    }
  }
  const slopeX = riseX / field.cellSize[0];
  const slopeZ = riseZ / field.cellSize[1];
  const distance = miss / Math.sqrt(1 + slopeX * slopeX + slopeZ * slopeZ) || 0;
  return voidMisplaced ? Math.max(distance, VOID_ERROR_SPACINGS * stride * Math.max(...field.cellSize)) : distance;
}

/** The two triangles of each cell, but for those with a corner at a void. */
export function triangulate({ columns, rows, heights }: Lattice): number[] {
  const indices: number[] = [];
  const width = columns.length;
  for (let down = 0; down < rows.length - 1; down++) {
    for (let corner = down * width; corner < (down + 1) * width - 1; corner++) {
      const east = corner + 1;
      const south = corner + width;
      const diagonal = heights[east] + heights[south];
      if (!Number.isNaN(diagonal + heights[corner])) indices.push(corner, south, east);
      if (!Number.isNaN(diagonal + heights[south + 1])) indices.push(east, south, south + 1);
    }
  }
  return indices;
}

const coarseCell: HeightField = { width: 2, height: 2, cellSize: [1, 1], heights: new Float32Array(4) };

/** The height of the triangles that join every `step`th sample, and the last of each row and column. */
export function coarseHeightAt(field: HeightField, step: number, x: number, z: number): number {
  const { width, height, cellSize, heights } = field;
  const column = x / cellSize[0];
  const row = z / cellSize[1];
  const left = step * Math.floor(clamp(column, 0, width - 2) / step);
  const top = step * Math.floor(clamp(row, 0, height - 2) / step);
  const right = Math.min(left + step, width - 1);
  const bottom = Math.min(top + step, height - 1);
  coarseCell.heights[0] = heights[indexOf(field, left, top)];
  coarseCell.heights[1] = heights[indexOf(field, right, top)];
  coarseCell.heights[2] = heights[indexOf(field, left, bottom)];
  coarseCell.heights[3] = heights[indexOf(field, right, bottom)];
  return heightAt(coarseCell, clamp((column - left) / (right - left), 0, 1), clamp((row - top) / (bottom - top), 0, 1));
}
