import { pagesOf, readWindow, type SampleWindow, writeWindow } from './window.js';

type Samples = Float32Array | Uint8Array;

/** The samples of a grid that differ from its source. */
export interface GridDiff<Values extends Samples> {
  /** From each one's index to the next one's, starting at 0. Most are 1, so they take almost no room when deflated. */
  readonly steps: Int32Array;
  readonly values: Values;
}

const PAGE_SAMPLES = 64;

/** A grid that is edited in place. It keeps the source of each page that is written to, to tell and undo the edits. */
export class EditedGrid<Values extends Samples> {
  readonly #grid: Values;
  readonly #width: number;
  readonly #across: number;
  readonly #pages: readonly SampleWindow[];
  /** By the page's place in `#pages`. */
  readonly #sources = new Map<number, Values>();

  constructor(grid: Values, width: number) {
    this.#grid = grid;
    this.#width = width;
    this.#across = Math.ceil(width / PAGE_SAMPLES);
    this.#pages = pagesOf({ column: 0, row: 0, columns: width, rows: grid.length / width }, PAGE_SAMPLES);
  }

  /** Call it before a window is written to. */
  willEdit({ column, row, columns, rows }: SampleWindow): void {
    for (let down = Math.floor(row / PAGE_SAMPLES); down * PAGE_SAMPLES < row + rows; down++) {
      for (let across = Math.floor(column / PAGE_SAMPLES); across * PAGE_SAMPLES < column + columns; across++) {
        this.#sourceOf(down * this.#across + across);
      }
    }
  }

  diff(): GridDiff<Values> {
    const steps: number[] = [];
    const values: number[] = [];
    let last = 0;
    for (const [page, source] of [...this.#sources].sort(([a], [b]) => a - b)) {
      this.#forEachDifference(page, source, (index) => {
        steps.push(index - last);
        values.push(this.#grid[index]);
        last = index;
      });
    }
    const Type = this.#grid.constructor as new (values: number[]) => Values;
    return { steps: new Int32Array(steps), values: new Type(values) };
  }

  /** Makes the grid its source with these differences and no others, and returns the windows that changed. */
  restore({ steps, values }: GridDiff<Samples>): SampleWindow[] {
    const targets = new Map([...this.#sources].map(([page, source]) => [page, source.slice() as Values]));
    for (let at = 0, index = 0; at < steps.length; at++) {
      index += steps[at];
      const column = index % this.#width;
      const row = Math.floor(index / this.#width);
      const page = Math.floor(row / PAGE_SAMPLES) * this.#across + Math.floor(column / PAGE_SAMPLES);
      const target = targets.get(page) ?? (this.#sourceOf(page).slice() as Values);
      targets.set(page, target);
      target[(row % PAGE_SAMPLES) * this.#pages[page].columns + (column % PAGE_SAMPLES)] = values[at];
    }
    return [...targets].flatMap(([page, target]) => {
      const changed = this.#windowRoundDifferences(page, target);
      writeWindow(this.#grid, this.#width, this.#pages[page], target);
      return changed ?? [];
    });
  }

  #sourceOf(page: number): Values {
    const source = this.#sources.get(page) ?? readWindow(this.#grid, this.#width, this.#pages[page]);
    this.#sources.set(page, source);
    return source;
  }

  #forEachDifference(page: number, other: Values, visit: (index: number) => void): void {
    const { column, row, columns, rows } = this.#pages[page];
    for (let down = 0; down < rows; down++) {
      for (let across = 0; across < columns; across++) {
        const index = (row + down) * this.#width + column + across;
        if (!Object.is(this.#grid[index], other[down * columns + across])) visit(index);
      }
    }
  }

  #windowRoundDifferences(page: number, other: Values): SampleWindow | undefined {
    let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
    this.#forEachDifference(page, other, (index) => {
      left = Math.min(left, index % this.#width);
      right = Math.max(right, index % this.#width);
      bottom = Math.floor(index / this.#width);
      top = Math.min(top, bottom);
    });
    return right < 0 ? undefined : { column: left, row: top, columns: right - left + 1, rows: bottom - top + 1 };
  }
}
