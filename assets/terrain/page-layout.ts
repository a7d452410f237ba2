import { clamp } from '../../engine/math/scalar.js';
import type { SampleWindow } from './window.js';

/** Cuts a grid of samples into square pages, numbered row by row. Neighbours share the samples of their common edge. */
export class PageLayout {
  readonly width: number;
  readonly #height: number;
  readonly #cells: number;
  readonly #across: number;
  readonly #down: number;

  /** `cells` is the side of a page. Default: one page holds the whole grid. */
  constructor({ width, height }: { width: number; height: number }, cells = Math.max(width, height)) {
    this.width = width;
    this.#height = height;
    this.#cells = cells;
    this.#across = Math.ceil((width - 1) / cells);
    this.#down = Math.ceil((height - 1) / cells);
  }

  /** The page of the cell that starts at a sample, or of the nearest cell. */
  pageAt(column: number, row: number): number {
    return this.#lineOf(row, this.#down) * this.#across + this.#lineOf(column, this.#across);
  }

  windowOf(page: number): SampleWindow {
    const column = (page % this.#across) * this.#cells;
    const row = Math.floor(page / this.#across) * this.#cells;
    const side = this.#cells + 1;
    return { column, row, columns: Math.min(side, this.width - column), rows: Math.min(side, this.#height - row) };
  }

  /** The fewest pages that a window can be read from. */
  covering({ column, row, columns, rows }: SampleWindow): number[] {
    if (columns === 0) return [];
    return this.#between(column, row, column + Math.max(0, columns - 2), row + Math.max(0, rows - 2));
  }

  /** Every page that has a sample of a window. */
  touching({ column, row, columns, rows }: SampleWindow): number[] {
    return columns === 0 ? [] : this.#between(column - 1, row - 1, column + columns - 1, row + rows - 1);
  }

  #lineOf(cell: number, count: number): number {
    return clamp(Math.floor(cell / this.#cells), 0, count - 1);
  }

  #between(left: number, top: number, right: number, bottom: number): number[] {
    const pages: number[] = [];
    for (let down = this.#lineOf(top, this.#down); down <= this.#lineOf(bottom, this.#down); down++) {
      for (let across = this.#lineOf(left, this.#across); across <= this.#lineOf(right, this.#across); across++) {
        pages.push(down * this.#across + across);
      }
    }
    return pages;
  }
}
