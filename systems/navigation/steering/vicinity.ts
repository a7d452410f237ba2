import type { Region } from '../../../engine/math/types.js';

const SIDE_BITS = 8;
const SIDE = 1 << SIDE_BITS;

/** Marks places roughly, on a grid that wraps round. It may hold places that were not marked, and misses none that were. */
export class Vicinity {
  isEmpty = true;
  readonly #marks = new Uint8Array(SIDE * SIDE);
  #cellsPerMetre = 1;
  /** The middle and half the width, along x, of all that is marked. */
  #middle = Number.NaN;
  #halfWidth = Number.NaN;

  clear(cellMetres: number): void {
    if (!this.isEmpty) this.#marks.fill(0);
    this.isEmpty = true;
    this.#cellsPerMetre = 1 / cellMetres;
  }

  mark({ minX, minZ, maxX, maxZ }: Region, margin: number): void {
    const left = Math.floor((minX - margin) * this.#cellsPerMetre);
    const top = Math.floor((minZ - margin) * this.#cellsPerMetre);
    const columns = Math.min(SIDE, Math.floor((maxX + margin) * this.#cellsPerMetre) - left + 1);
    const rows = Math.min(SIDE, Math.floor((maxZ + margin) * this.#cellsPerMetre) - top + 1);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) this.#marks[indexOf(left + column, top + row)] = 1;
    }
    const low = Math.min(minX - margin, this.isEmpty ? Infinity : this.#middle - this.#halfWidth);
    const high = Math.max(maxX + margin, this.isEmpty ? -Infinity : this.#middle + this.#halfWidth);
    this.#middle = (low + high) / 2;
    this.#halfWidth = (high - low) / 2;
    this.isEmpty = false;
  }

  /** For the point whose x, y and z are at a place among some numbers. */
  has(numbers: Float64Array, at: number): boolean {
    if (Math.abs(numbers[at] - this.#middle) > this.#halfWidth) return false;
    const column = Math.floor(numbers[at] * this.#cellsPerMetre);
    return this.#marks[indexOf(column, Math.floor(numbers[at + 2] * this.#cellsPerMetre))] === 1;
  }
}

function indexOf(column: number, row: number): number {
  return ((row & (SIDE - 1)) << SIDE_BITS) | (column & (SIDE - 1));
}
