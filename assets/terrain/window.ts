import type { Region } from '../../engine/math/types.js';
import type { HeightField } from './height-field.js';

/** A rectangle of a field's samples. */
export interface SampleWindow {
  readonly column: number;
  readonly row: number;
  readonly columns: number;
  readonly rows: number;
}

type FieldSize = Omit<HeightField, 'heights'>;
type Samples = Float32Array | Uint32Array | Uint8Array;

/** The samples that lie in a region, edges included. The window is empty if there are none. */
export function windowIn({ width, height, cellSize }: FieldSize, region: Region): SampleWindow {
  const column = Math.max(0, Math.ceil(region.minX / cellSize[0]));
  const row = Math.max(0, Math.ceil(region.minZ / cellSize[1]));
  const columns = Math.min(width - 1, Math.floor(region.maxX / cellSize[0])) - column + 1;
  const rows = Math.min(height - 1, Math.floor(region.maxZ / cellSize[1])) - row + 1;
  return columns > 0 && rows > 0 ? { column, row, columns, rows } : { column: 0, row: 0, columns: 0, rows: 0 };
}

/** A region that holds exactly a window's samples, with half a cell round them. */
export function regionAround({ cellSize }: FieldSize, { column, row, columns, rows }: SampleWindow): Region {
  return {
    minX: (column - 0.5) * cellSize[0],
    minZ: (row - 0.5) * cellSize[1],
    maxX: (column + columns - 0.5) * cellSize[0],
    maxZ: (row + rows - 0.5) * cellSize[1],
  };
}

/** Cuts a window into squares that do not overlap. */
export function pagesOf(window: SampleWindow, side: number): SampleWindow[] {
  const pages: SampleWindow[] = [];
  for (let down = 0; down < window.rows; down += side) {
    for (let across = 0; across < window.columns; across += side) {
      const columns = Math.min(side, window.columns - across);
      const rows = Math.min(side, window.rows - down);
      pages.push({ column: window.column + across, row: window.row + down, columns, rows });
    }
  }
  return pages;
}

export function wholeWindow({ width, height }: FieldSize): SampleWindow {
  return { column: 0, row: 0, columns: width, rows: height };
}

/** Copies a window out of a grid that is `width` samples wide. */
export function readWindow<Values extends Samples>(grid: Values, width: number, window: SampleWindow): Values {
  const values = new (grid.constructor as new (length: number) => Values)(window.columns * window.rows);
  for (let down = 0; down < window.rows; down++) {
    const start = (window.row + down) * width + window.column;
    values.set(grid.subarray(start, start + window.columns), down * window.columns);
  }
  return values;
}

/** The reverse of `readWindow`. */
export function writeWindow(grid: Samples, width: number, window: SampleWindow, values: Samples): void {
  for (let down = 0; down < window.rows; down++) {
    const line = values.subarray(down * window.columns, (down + 1) * window.columns);
    grid.set(line, (window.row + down) * width + window.column);
  }
}

/** Gives each sample of a window a new value, from its old one and its place. If `change` throws, none is changed. */
export function editWindow(
  grid: Samples,
  { width, cellSize }: FieldSize,
  window: SampleWindow,
  change: (value: number, x: number, z: number) => number,
): void {
  const values = readWindow(grid, width, window).map((old, at) => {
    const x = (window.column + (at % window.columns)) * cellSize[0];
    const z = (window.row + Math.floor(at / window.columns)) * cellSize[1];
    return change(old, x, z);
  });
  writeWindow(grid, width, window, values);
}

/** The lowest and highest of a window's heights. With only voids, the first is the larger. */
export function heightRangeIn(field: HeightField, window: SampleWindow): [low: number, high: number] {
  let low = Infinity;
  let high = -Infinity;
  for (let row = window.row; row < window.row + window.rows; row++) {
    const start = row * field.width + window.column;
    for (let at = start; at < start + window.columns; at++) {
      const height = field.heights[at];
      if (height < low) low = height;
      if (height > high) high = height;
    }
  }
  return [low, high];
}
