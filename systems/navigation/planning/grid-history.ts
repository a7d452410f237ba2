import type { CellBox } from '../grid/cell-box.js';
import { NavGrid } from '../grid/nav-grid.js';

/** A grid at one time. It leads only to later moments, so those that nobody holds are collected. */
interface Moment {
  readonly version: number;
  /** The next moment, and the cells as they were before the edits that led to it. */
  next?: { readonly moment: Moment; readonly undo: readonly { box: CellBox; cells: Uint8Array }[] };
  restored?: NavGrid;
}

/** Gives back a grid as it once was, for the price of one copy of it and of the cells that edits have replaced. */
export class GridHistory {
  readonly grid: NavGrid;
  /** The grid as of the latest moment. */
  readonly #copy: NavGrid;
  #latest: Moment;

  constructor(grid: NavGrid) {
    this.grid = grid;
    this.#copy = new NavGrid(grid);
    this.#latest = { version: grid.edits.version };
  }

  /** Returns a function that gives the cells as they are now, whenever it is called. */
  mark(): () => NavGrid {
    this.#catchUp();
    const moment = this.#latest;
    return () => (moment.version === this.grid.edits.version ? this.grid : this.#restore(moment));
  }

  #catchUp(): void {
    const { version } = this.grid.edits;
    if (version === this.#latest.version) return;
    const boxes = this.grid.edits.since(this.#latest.version);
    const moment = { version };
    this.#latest.next = { moment, undo: boxes.map((box) => ({ box, cells: this.#copy.read(box) })) };
    this.#latest = moment;
    for (const box of boxes) this.#copy.write(box, this.grid.read(box));
  }

  #restore(moment: Moment): NavGrid {
    if (moment.restored) return moment.restored;
    const undos = [];
    for (let { next } = moment; next; next = next.moment.next) undos.push(next.undo);
    moment.restored = new NavGrid(this.#copy);
    for (const { box, cells } of undos.reverse().flat()) moment.restored.write(box, cells);
    return moment.restored;
  }
}
