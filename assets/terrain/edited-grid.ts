import { pagesOf, readWindow, type SampleWindow, writeWindow } from './window.js';

type Samples = Float32Array | Uint8Array;

/** The samples of a grid that differ from its source. */
export interface GridDiff<Values extends Samples> {
  /** From each one's index to the next one's, starting at 0. Most are 1, so they take almost no room when deflated. */
  readonly steps: Int32Array;
  readonly values: Values;
}

/** A `GridDiff` as it is being written. */
export class DiffList {
  readonly steps: number[] = [];
  readonly values: number[] = [];
  #last = 0;

  add(index: number, value: number): void {
    this.steps.push(index - this.#last);
    this.values.push(value);
    this.#last = index;
  }
}

export function forEachSample(
  { steps, values }: GridDiff<Samples>,
  visit: (index: number, value: number) => void,
): void {
  for (let at = 0, index = 0; at < steps.length; at++) {
    index += steps[at];
    visit(index, values[at]);
  }
}

/** The smallest window round some samples of a grid that is `width` wide. */
export class SampleBounds {
  readonly #width: number;
  #left = Infinity;
  #top = Infinity;
  #right = -1;
  #bottom = -1;

  constructor(width: number) {
    this.#width = width;
  }

  get window(): SampleWindow | undefined {
    if (this.#right < 0) return undefined;
    const [column, row] = [this.#left, this.#top];
    return { column, row, columns: this.#right - column + 1, rows: this.#bottom - row + 1 };
  }

  add(index: number): void {
    this.#left = Math.min(this.#left, index % this.#width);
    this.#right = Math.max(this.#right, index % this.#width);
    this.#top = Math.min(this.#top, Math.floor(index / this.#width));
    this.#bottom = Math.max(this.#bottom, Math.floor(index / this.#width));
  }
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
    const list = new DiffList();
    for (const [page, source] of [...this.#sources].sort(([a], [b]) => a - b)) {
      this.#forEachDifference(page, source, (index) => list.add(index, this.#grid[index]));
    }
    const Type = this.#grid.constructor as new (values: number[]) => Values;
    return { steps: new Int32Array(list.steps), values: new Type(list.values) };
  }

  /** Makes the grid its source with these differences and no others, and returns the windows that changed. */
  restore(diff: GridDiff<Samples>): SampleWindow[] {
    const targets = new Map([...this.#sources].map(([page, source]) => [page, source.slice() as Values]));
    forEachSample(diff, (index, value) => {
      const column = index % this.#width;
      const row = Math.floor(index / this.#width);
      const page = Math.floor(row / PAGE_SAMPLES) * this.#across + Math.floor(column / PAGE_SAMPLES);
      const target = targets.get(page) ?? (this.#sourceOf(page).slice() as Values);
      targets.set(page, target);
      target[(row % PAGE_SAMPLES) * this.#pages[page].columns + (column % PAGE_SAMPLES)] = value;
    });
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
    const bounds = new SampleBounds(this.#width);
    this.#forEachDifference(page, other, (index) => bounds.add(index));
    return bounds.window;
  }
}
