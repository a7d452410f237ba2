import { areaOf, type CellBox, type GridSize, wholeOf } from './cell-box.js';

const EDITS_KEPT = 4096;
const NO_EDITS: readonly CellBox[] = [];

/** Where a grid has changed lately. Whatever is derived from the grid keeps a version, and catches up when next used. */
export class EditLog {
  /** The number of edits so far. */
  version = 0;
  readonly #recent: CellBox[] = [];
  readonly #whole: CellBox;
  /** After an edit, thousands of routes ask the same question. */
  #lastAnswer: { readonly version: number; readonly boxes: readonly CellBox[] } | undefined;

  constructor(size: GridSize) {
    this.#whole = wholeOf(size);
  }

  add(box: CellBox): void {
    this.#recent[this.version++ % EDITS_KEPT] = box;
    this.#lastAnswer = undefined;
  }

  /** Boxes that cover every change after `version`. For -1, or a version too far behind, that is the whole grid. */
  since(version: number): readonly CellBox[] {
    if (version === this.version) return NO_EDITS;
    if (this.#lastAnswer?.version !== version) this.#lastAnswer = { version, boxes: this.#collect(version) };
    return this.#lastAnswer.boxes;
  }

  #collect(version: number): CellBox[] {
    if (version < 0 || this.version - version > EDITS_KEPT) return [this.#whole];
    const boxes: CellBox[] = [];
    let area = 0;
    for (let edit = version; edit < this.version; edit++) {
      const box = this.#recent[edit % EDITS_KEPT];
      boxes.push(box);
      area += areaOf(box);
    }
    return area > areaOf(this.#whole) ? [this.#whole] : boxes;
  }
}
