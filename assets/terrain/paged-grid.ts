import { DiffList, EditedGrid, forEachSample, type GridDiff, SampleBounds } from './edited-grid.js';
import type { PageLayout } from './page-layout.js';
import { copyOverlap, overlapOf, type SampleWindow } from './window.js';

type Samples = Float32Array | Uint8Array;

interface Page<Values extends Samples> {
  readonly values: Values;
  /** Made by its first edit. */
  edits?: EditedGrid<Values>;
}

/** A grid of which some pages are in memory. The edits of a page outlast it, and are laid over it when it comes back. */
export class PagedGrid<Values extends Samples> {
  readonly #layout: PageLayout;
  readonly #Type: new (
    lengthOrValues: number | number[],
  ) => Values;
  readonly #pages = new Map<number, Page<Values>>();
  /** The edits of the pages that are not in memory, each counted within its page. */
  #absent = new Map<number, GridDiff<Values>>();

  constructor(layout: PageLayout, Type: typeof Float32Array | typeof Uint8Array) {
    this.#layout = layout;
    this.#Type = Type as never;
  }

  has(page: number): boolean {
    return this.#pages.has(page);
  }

  /** Takes a page as its source has it. From then on it is edited in place. */
  add(page: number, values: Values): void {
    this.#pages.set(page, { values });
    const diff = this.#absent.get(page);
    if (diff) this.#editsOf(page).restore(diff);
    this.#absent.delete(page);
  }

  evict(page: number): void {
    const diff = this.#pages.get(page)?.edits?.diff();
    if (diff?.steps.length) this.#absent.set(page, diff);
    this.#pages.delete(page);
  }

  /** A page as it is now, given its source for when it is not in memory. The result may not be changed. */
  valuesOf(page: number, source: Values): Values {
    const diff = this.#absent.get(page);
    if (!diff) return this.#pages.get(page)?.values ?? source;
    const values = source.slice() as Values;
    forEachSample(diff, (index, value) => {
      values[index] = value;
    });
    return values;
  }

  /** A copy of a window, with 0 where there is no page. */
  read(window: SampleWindow): Values {
    const values = new this.#Type(window.columns * window.rows);
    for (const page of this.#layout.touching(window)) {
      const held = this.#pages.get(page);
      if (held) copyOverlap(held.values, this.#layout.windowOf(page), values, window);
    }
    return values;
  }

  /** Every page that touches the window must be in memory. */
  write(window: SampleWindow, values: Values): void {
    for (const page of this.#layout.touching(window)) {
      const whole = this.#layout.windowOf(page);
      const part = overlapOf(whole, window);
      this.#editsOf(page).willEdit({ ...part, column: part.column - whole.column, row: part.row - whole.row });
      copyOverlap(values, window, (this.#pages.get(page) as Page<Values>).values, whole);
    }
  }

  /** A sample that two pages share comes twice. */
  diff(): GridDiff<Values> {
    const diffs = new Map(this.#absent);
    for (const [page, { edits }] of this.#pages) if (edits) diffs.set(page, edits.diff());
    const list = new DiffList();
    for (const [page, diff] of [...diffs].sort(([a], [b]) => a - b)) {
      const { column, row, columns } = this.#layout.windowOf(page);
      forEachSample(diff, (index, value) => {
        list.add((row + Math.floor(index / columns)) * this.#layout.width + column + (index % columns), value);
      });
    }
    return this.#packed(list);
  }

  /** The pages that have a sample of a diff. */
  pagesOf(diff: GridDiff<Samples>): number[] {
    return [...this.#split(diff).keys()];
  }

  /** Makes the grid its source with these differences and no others, and returns windows that hold all that changed. */
  restore(diff: GridDiff<Samples>): SampleWindow[] {
    const lists = this.#split(diff);
    const before = this.#absent;
    const edited = [...this.#pages].flatMap(([page, { edits }]) => (edits ? [page] : []));
    this.#absent = new Map();
    return [...new Set([...edited, ...before.keys(), ...lists.keys()])].flatMap((page) => {
      const whole = this.#layout.windowOf(page);
      const target = this.#packed(lists.get(page) ?? new DiffList());
      if (!this.has(page)) {
        if (target.steps.length > 0) this.#absent.set(page, target);
        return windowRound([target, before.get(page)], whole);
      }
      const changed = this.#editsOf(page).restore(target);
      return changed.map((part) => movedInto(whole, part));
    });
  }

  #split(diff: GridDiff<Samples>): Map<number, DiffList> {
    const layout = this.#layout;
    const lists = new Map<number, DiffList>();
    forEachSample(diff, (index, value) => {
      const [column, row] = [index % layout.width, Math.floor(index / layout.width)];
      for (const page of layout.touching({ column, row, columns: 1, rows: 1 })) {
        const whole = layout.windowOf(page);
        const list = lists.get(page) ?? new DiffList();
        lists.set(page, list);
        list.add((row - whole.row) * whole.columns + column - whole.column, value);
      }
    });
    return lists;
  }

  #packed({ steps, values }: DiffList): GridDiff<Values> {
    return { steps: new Int32Array(steps), values: new this.#Type(values) };
  }

  #editsOf(page: number): EditedGrid<Values> {
    const held = this.#pages.get(page) as Page<Values>;
    held.edits ??= new EditedGrid(held.values, this.#layout.windowOf(page).columns);
    return held.edits;
  }
}

/** The samples of a page that lie within the bounds of some of its diffs. */
function windowRound(diffs: (GridDiff<Samples> | undefined)[], page: SampleWindow): SampleWindow {
  const bounds = new SampleBounds(page.columns);
  for (const diff of diffs) if (diff) forEachSample(diff, (index) => bounds.add(index));
  return movedInto(page, bounds.window as SampleWindow);
}

function movedInto(page: SampleWindow, part: SampleWindow): SampleWindow {
  return { ...part, column: page.column + part.column, row: page.row + part.row };
}
