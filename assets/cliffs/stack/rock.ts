import type { Vec3 } from '../../../engine/math/types.js';
import { formHolds, type RockForm } from './form.js';
import type { StackSurface } from './surface.js';
import { along, dot, type Frame, fromFrame, quaternionOf, subtract } from './vector.js';

/** A form in its slot in the world. */
export interface Rock {
  readonly form: RockForm;
  readonly centre: Vec3;
  readonly frame: Frame;
  readonly size: Vec3;
  readonly tint: Vec3;
}

/** A point of the rock's unit box, in the world. */
export function pointOf({ centre, frame, size }: Rock, [x, y, z]: Vec3): Vec3 {
  return along(centre, fromFrame(frame, [x * size[0], y * size[1], z * size[2]]), 1);
}

export function longestSide({ size }: Rock): number {
  return Math.max(size[0], size[1], size[2]);
}

/** The share of its shortest side by which a rock must reach into the ground, and out of it. */
const GRIP_SHARE = 0.08;

/** Whether a rock is both held by the ground and seen above it. `normal` is the ground's, near the rock. */
export function isSeated(rock: Rock, surface: StackSurface, normal: Vec3): boolean {
  const grip = GRIP_SHARE * Math.min(rock.size[0], rock.size[1], rock.size[2]);
  const reach = longestSide(rock);
  const { extremes } = rock.form;
  const burialOf = (extreme: Vec3) => surface.burial(pointOf(rock, extreme), normal, reach);
  return (
    extremes.some((extreme) => burialOf(extreme) > grip) &&
    extremes.findLast((extreme) => burialOf(extreme) < -grip) !== undefined
  );
}

/** The rock's floats, in the layout of `INSTANCE`. */
export function instanceOf({ form, centre, frame, size, tint }: Rock, origin: Vec3): number[] {
  const [x, y, z] = form.axes;
  const inSlot = (axis: number): Vec3 => [x[axis], y[axis], z[axis]];
  const scale = (axis: number) => {
    const slotAxis = inSlot(axis).findIndex((value) => value !== 0);
    return size[slotAxis] / form.size[slotAxis];
  };
  const rotation = quaternionOf([
    fromFrame(frame, inSlot(0)),
    fromFrame(frame, inSlot(1)),
    fromFrame(frame, inSlot(2)),
  ]);
  return [...subtract(centre, origin), ...rotation, scale(0), scale(1), scale(2), ...tint, form.shape];
}

/** Placed rocks, looked up by the points that they cover. */
export class RockCover {
  readonly #cells = new Map<number, Rock[]>();
  readonly #cellSize: number;

  constructor(cellSize: number) {
    this.#cellSize = cellSize;
  }

  add(rock: Rock): void {
    const { centre, frame, size } = rock;
    const span = (axis: number) => {
      const half = dot([Math.abs(frame[0][axis]), Math.abs(frame[1][axis]), Math.abs(frame[2][axis])], size) / 2;
      return [this.#cellOf(centre[axis] - half), this.#cellOf(centre[axis] + half)];
    };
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
