import type { Vec3 } from '../../../engine/math/types.js';
import type { RockForm } from './form.js';
import type { Plot } from './plot.js';
import { along, dot, type Frame, fromFrame, quaternionOf, subtract, toFrame } from './vector.js';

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

/** How far the rock's box reaches from its centre along a world axis. */
export function halfSpan({ frame, size }: Rock, axis: number): number {
  return dot([Math.abs(frame[0][axis]), Math.abs(frame[1][axis]), Math.abs(frame[2][axis])], size) / 2;
}

/** The share of its shortest side by which a rock must reach into the ground, and out of it. */
const GRIP_SHARE = 0.08;

/** Whether a rock lies within its ground, is held by it, and is seen above it. `normal` is the ground's. */
export function isSeated(rock: Rock, ground: Plot, normal: Vec3): boolean {
  if (!(ground.roomAt(rock.centre) > Math.max(halfSpan(rock, 0), halfSpan(rock, 2)))) return false;
  const grip = GRIP_SHARE * Math.min(...rock.size);
  const reach = Math.max(...rock.size);
  const outward = toFrame(rock.frame, normal);
  const height = (point: Vec3) =>
    dot([point[0] * rock.size[0], point[1] * rock.size[1], point[2] * rock.size[2]], outward);
  const burialOf = (point: Vec3) => ground.burial(pointOf(rock, point), normal, reach);
  const { extremes } = rock.form;
  return (
    extremes.some((point) => height(point) < 0 && burialOf(point) > grip) &&
    extremes.some((point) => height(point) > 0 && burialOf(point) < -grip)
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
