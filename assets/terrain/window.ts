import type { Region } from '../../engine/math/types.js';
import { type HeightField, indexOf } from './height-field.js';
import { grownBy } from './regions.js';

/** A rectangle of a field's samples. */
export interface SampleWindow {
  readonly column: number;
  readonly row: number;
  readonly columns: number;
  readonly rows: number;
}

type FieldSize = Omit<HeightField, 'heights'>;
type Samples = Float32Array | Uint32Array | Uint8Array;

export const NO_SAMPLES: SampleWindow = { column: 0, row: 0, columns: 0, rows: 0 };

/** The samples that lie in a region, edges included. The window is empty if there are none. */
export function windowIn({ width, height, cellSize }: FieldSize, region: Region): SampleWindow {
  const column = Math.max(0, Math.ceil(region.minX / cellSize[0]));
  const row = Math.max(0, Math.ceil(region.minZ / cellSize[1]));
  const columns = Math.min(width - 1, Math.floor(region.maxX / cellSize[0])) - column + 1;
  const rows = Math.min(height - 1, Math.floor(region.maxZ / cellSize[1])) - row + 1;
  return columns > 0 && rows > 0 ? { column, row, columns, rows } : NO_SAMPLES;
}

/** A point's height depends on the corners of its cell. The half keeps rounding from losing one. */
const CORNER_CELLS = 1.5;

/** The samples that the ground in a region depends on. */
export function samplesUnder(grid: FieldSize, region: Region): SampleWindow {
  return windowIn(grid, grownBy(region, CORNER_CELLS * Math.max(grid.cellSize[0], grid.cellSize[1])));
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

/** The samples that a field, or a part of one, has. */
export function heldWindow(field: FieldSize): SampleWindow {
  return field.window ?? wholeWindow(field);
}

/** The samples that two windows share. It is empty if there are none. */
export function overlapOf(a: SampleWindow, b: SampleWindow): SampleWindow {
  const column = Math.max(a.column, b.column);
  const row = Math.max(a.row, b.row);
  const columns = Math.min(a.column + a.columns, b.column + b.columns) - column;
  const rows = Math.min(a.row + a.rows, b.row + b.rows) - row;
  return columns > 0 && rows > 0 ? { column, row, columns, rows } : NO_SAMPLES;
}

/** Copies the samples that two windows share, from the values of one to those of the other. */
export function copyOverlap(from: Samples, fromWindow: SampleWindow, to: Samples, toWindow: SampleWindow): void {
  const { column, row, columns, rows } = overlapOf(fromWindow, toWindow);
  for (let line = row; line < row + rows; line++) {
    const start = (line - fromWindow.row) * fromWindow.columns + column - fromWindow.column;
    to.set(from.subarray(start, start + columns), (line - toWindow.row) * toWindow.columns + column - toWindow.column);
  }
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

/** New values for the samples of a window, each from its old one and its place. */
export function mapWindow<Values extends Samples>(
  values: Values,
  { cellSize }: FieldSize,
  window: SampleWindow,
  change: (value: number, x: number, z: number) => number,
): Values {
  return values.map((old, at) => {
    const x = (window.column + (at % window.columns)) * cellSize[0];
    const z = (window.row + Math.floor(at / window.columns)) * cellSize[1];
    return change(old, x, z);
  }) as Values;
}

/** The lowest and highest of a window's heights. With only voids, the first is the larger. */
export function heightRangeIn(field: HeightField, window: SampleWindow): [low: number, high: number] {
  let low = Infinity;
  let high = -Infinity;
  for (let row = window.row; row < window.row + window.rows; row++) {
    const start = indexOf(field, window.column, row);
    for (let at = start; at < start + window.columns; at++) {
      const height = field.heights[at];
      if (height < low) low = height;
      if (height > high) high = height;
    }
  }
  return [low, high];
}
