import type { CellBox } from '../grid/cell-box.js';
import { NavGrid } from '../grid/nav-grid.js';

/** A grid at one time. It leads only to later revisions, so those that nobody holds are collected. */
interface Revision {
  readonly version: number;
  /** The next revision, and the cells as they were before the edits that led to it. */
  next?: { readonly revision: Revision; readonly undo: readonly { box: CellBox; cells: Uint8Array }[] };
  restored?: NavGrid;
}

/** Gives back a grid as it once was, for the price of one copy of it and of the cells that edits have replaced. */
export class GridHistory {
  readonly grid: NavGrid;
  /** The grid as of the latest revision. */
  readonly #copy: NavGrid;
  #latest: Revision;

  constructor(grid: NavGrid) {
    this.grid = grid;
    this.#copy = new NavGrid(grid);
    this.#latest = { version: grid.edits.version };
  }

  /** Returns a function that gives the cells as they are now, whenever it is called. */
  mark(): () => NavGrid {
    this.#catchUp();
    const revision = this.#latest;
    return () => (revision.version === this.grid.edits.version ? this.grid : this.#restore(revision));
  }

  #catchUp(): void {
    const { version } = this.grid.edits;
    if (version === this.#latest.version) return;
    const boxes = this.grid.edits.since(this.#latest.version);
    const revision = { version };
    this.#latest.next = { revision, undo: boxes.map((box) => ({ box, cells: this.#copy.read(box) })) };
    this.#latest = revision;
    for (const box of boxes) this.#copy.write(box, this.grid.read(box));
  }

  #restore(revision: Revision): NavGrid {
    if (revision.restored) return revision.restored;
    const undos = [];
    for (let { next } = revision; next; next = next.revision.next) undos.push(next.undo);
    revision.restored = new NavGrid(this.#copy);
    for (const { box, cells } of undos.reverse().flat()) revision.restored.write(box, cells);
    return revision.restored;
  }
}
