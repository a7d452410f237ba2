import { clamp } from '../../../engine/math/scalar.js';
import type { HeightField } from '../../terrain/height-field.js';
import { sampleAt } from '../../terrain/height-field.js';
import { heldWindow, type SampleWindow } from '../../terrain/window.js';

/** Slopes are taken across at least this many height steps, or the terraces of an 8-bit map would pass for cliffs. */
const STEPS_IN_BASELINE = 1.5;
const MAX_RADIUS_CELLS = 16;

/** The filtered gradient of a height field: Sobel's operator, spread wide enough to ignore rounding and small bumps. */
export class FieldSlope {
  /** How many cells the filter reaches to each side. */
  readonly radius: number;
  readonly #field: HeightField;
  readonly #window: SampleWindow;

  /** `depth` is the size in metres below which a bump is no cliff. */
  constructor(field: HeightField, depth: number) {
    const baseline = Math.max(depth, STEPS_IN_BASELINE * (field.heightStep ?? 0));
    this.radius = clamp(Math.round(baseline / Math.min(...field.cellSize)), 1, MAX_RADIUS_CELLS);
    this.#field = field;
    this.#window = heldWindow(field);
  }

  /** Metres risen for each metre along x. */
  alongX(column: number, row: number): number {
    return this.#rise(column, row, this.radius, 0) / (this.radius * this.#field.cellSize[0]);
  }

  /** Metres risen for each metre along z. */
  alongZ(column: number, row: number): number {
    return this.#rise(column, row, 0, this.radius) / (this.radius * this.#field.cellSize[1]);
  }

  /** The cosine of the slope at a sample. A void counts as level. */
  levelness(column: number, row: number): number {
    const { radius } = this;
    const centre = this.#centreOf(column, row);
    let x = this.#wholeRise(centre, radius, 0) / (radius * this.#field.cellSize[0]);
    let z = this.#wholeRise(centre, 0, radius) / (radius * this.#field.cellSize[1]);
    if (Number.isNaN(x + z)) {
      if (this.isVoid(column, row)) return 1;
      x = this.alongX(column, row);
      z = this.alongZ(column, row);
    }
    return 1 / Math.sqrt(1 + x * x + z * z);
  }

  /** Whether a sample has no height, or is off the map. */
  isVoid(column: number, row: number): boolean {
    return Number.isNaN(sampleAt(this.#field, column, row));
  }

  /** The mean rise over one stride, along three parallel lines. Strides that end in a void or off the map are left out. */
  #rise(column: number, row: number, strideColumns: number, strideRows: number): number {
    const whole = this.#wholeRise(this.#centreOf(column, row), strideColumns, strideRows);
    if (!Number.isNaN(whole)) return whole;
    let sum = 0;
    let weights = 0;
    for (let side = -1; side <= 1; side++) {
      const lineColumn = column + side * strideRows;
      const lineRow = row + side * strideColumns;
      const middle = sampleAt(this.#field, lineColumn, lineRow);
      const weight = side === 0 ? 2 : 1;
      for (let way = -1; way <= 1; way += 2) {
        const rise =
          way * (sampleAt(this.#field, lineColumn + way * strideColumns, lineRow + way * strideRows) - middle);
        if (Number.isNaN(rise)) continue;
        sum += weight * rise;
        weights += weight;
      }
    }
    return weights > 0 ? sum / weights : 0;
  }

  /** Where in the heights a sample is, or -1 if the filter would reach past them. */
  #centreOf(column: number, row: number): number {
    const { radius } = this;
    const window = this.#window;
    const across = column - window.column;
    const down = row - window.row;
    const inside =
      across >= radius && down >= radius && across + radius < window.columns && down + radius < window.rows;
    return inside ? down * window.columns + across : -1;
  }

  /** The same as `#rise`, in the same order of sums, for the usual sample that has no stride left out. NaN for any other. */
  #wholeRise(centre: number, strideColumns: number, strideRows: number): number {
    if (centre < 0) return Number.NaN;
    const { heights } = this.#field;
    const rowLength = this.#window.columns;
    const stride = strideRows * rowLength + strideColumns;
    const aside = strideColumns * rowLength + strideRows;
    let sum = 0;
    for (let side = -1; side <= 1; side++) {
      const middle = centre + side * aside;
      const weight = side === 0 ? 2 : 1;
      sum += weight * (heights[middle] - heights[middle - stride]);
      sum += weight * (heights[middle + stride] - heights[middle]);
    }
    return sum / 8;
  }
}
