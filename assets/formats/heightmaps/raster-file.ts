import type { Vec2 } from '../../../engine/math/types.js';
import { readWindow, type SampleWindow } from '../../terrain/window.js';
import { type Georeference, movedTo } from './georeference.js';
import type { Raster } from './raster.js';

/** A heightmap whose header has been read, or several as one. Its samples are decoded when they are asked for. */
export interface RasterFile {
  readonly name: string;
  readonly width: number;
  readonly height: number;
  readonly place?: Georeference;
  /** In metres, where the format gives it outright. Otherwise it follows from the place. */
  readonly cellSize?: Vec2;
  /** The values are the caller's to change. */
  read(window: SampleWindow): Promise<Raster>;
}

export function allOf({ width, height }: Pick<RasterFile, 'width' | 'height'>): SampleWindow {
  return { column: 0, row: 0, columns: width, rows: height };
}

/** At most `side` samples each way. */
export function middleOf({ width, height }: RasterFile, side: number): SampleWindow {
  const [columns, rows] = [Math.min(width, side), Math.min(height, side)];
  return { column: Math.floor((width - columns) / 2), row: Math.floor((height - rows) / 2), columns, rows };
}

/** For a format that cannot be decoded in parts. It is decoded once, however many parts are read. */
export function decodedWhole(decode: () => Raster | Promise<Raster>): RasterFile['read'] {
  let held: Raster | undefined;
  return async (window) => {
    const whole = held ?? (await decode());
    const isAll = window.columns === whole.width && window.rows === whole.height;
    held = isAll ? undefined : whole;
    if (isAll) return whole;
    return {
      ...whole,
      width: window.columns,
      height: window.rows,
      values: readWindow(whole.values, whole.width, window),
    };
  };
}

/** The window must lie within the file. */
export function cropped(file: RasterFile, { column, row, columns, rows }: SampleWindow): RasterFile {
  return {
    name: file.name,
    width: columns,
    height: rows,
    place: file.place && movedTo(file.place, [column, row], [1, 1]),
    cellSize: file.place ? undefined : file.cellSize,
    read: (window) => file.read({ ...window, column: column + window.column, row: row + window.row }),
  };
}

/** Puts the west first in each row, and then the north first. A rotated grid stays rotated. */
export function unmirrored(file: RasterFile): RasterFile {
  const { width, height, place } = file;
  if (!place) return file;
  const { perColumn, perRow } = place.transform;
  const eastFirst = perColumn[0] < 0;
  const southFirst = eastFirst !== perColumn[0] * perRow[1] - perRow[0] * perColumn[1] > 0;
  if (!eastFirst && !southFirst) return file;
  return {
    ...file,
    place: movedTo(place, [eastFirst ? width : 0, southFirst ? height : 0], [eastFirst ? -1 : 1, southFirst ? -1 : 1]),
    async read({ column, row, columns, rows }) {
      const raster = await file.read({
        column: eastFirst ? width - column - columns : column,
        row: southFirst ? height - row - rows : row,
        columns,
        rows,
      });
      // Reversing every sample turns the grid by half a circle. Reversing each row mirrors it.
      if (southFirst) raster.values.reverse();
      if (southFirst === eastFirst) return raster;
      for (let line = 0; line < rows; line++) raster.values.subarray(line * columns, (line + 1) * columns).reverse();
      return raster;
    },
  };
}
