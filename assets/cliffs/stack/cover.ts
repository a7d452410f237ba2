import type { Vec3 } from '../../../engine/math/types.js';
import { formHolds } from './form.js';
import { halfSpan, type Rock } from './rock.js';
import { dot, subtract } from './vector.js';

/** Placed rocks, looked up by the points that they cover. */
export class RockCover {
  readonly #cells = new Map<number, Rock[]>();
  readonly #cellSize: number;

  constructor(cellSize: number) {
    this.#cellSize = cellSize;
  }

  add(rock: Rock): void {
    const span = (axis: number) => [-1, 1].map((side) => this.#cellOf(rock.centre[axis] + side * halfSpan(rock, axis)));
    const [columns, rows] = [span(0), span(2)];
    for (let row = rows[0]; row <= rows[1]; row++) {
      for (let column = columns[0]; column <= columns[1]; column++) {
        const cell = this.#cells.get(keyOf(column, row));
        if (cell) cell.push(rock);
        else this.#cells.set(keyOf(column, row), [rock]);
      }
    }
  }

  covers(point: Vec3): boolean {
    for (const { form, centre, frame, size } of this.#cells.get(
      keyOf(this.#cellOf(point[0]), this.#cellOf(point[2])),
    ) ?? []) {
      const offset = subtract(point, centre);
      const y = dot(offset, frame[1]) / size[1];
      if (Math.abs(y) < 0.5 && formHolds(form, dot(offset, frame[0]) / size[0], y, dot(offset, frame[2]) / size[2]))
        return true;
    }
    return false;
  }

  #cellOf(coordinate: number): number {
    return Math.floor(coordinate / this.#cellSize);
  }
}

/** Far cells may share a key, which costs time and changes no answer. */
function keyOf(column: number, row: number): number {
  return ((row & 0x3fff) << 14) | (column & 0x3fff);
}
