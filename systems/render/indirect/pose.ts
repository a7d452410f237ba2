import type { Vec3 } from '../../../engine/math/types.js';

const dot = (a: ArrayLike<number>, b: ArrayLike<number>): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const vector = (part: (axis: number) => number): Vec3 => [part(0), part(1), part(2)];
const cross = (a: Vec3, b: Vec3): Vec3 =>
  vector((at) => a[(at + 1) % 3] * b[(at + 2) % 3] - a[(at + 2) % 3] * b[(at + 1) % 3]);

function unit(direction: Vec3): Vec3 {
  const length = Math.hypot(...direction);
  return vector((axis) => direction[axis] / length);
}

/** Where a space lies in the world. It is turned and moved, but never scaled. */
export class Pose {
  static readonly WORLD = new Pose(
    [0, 0, 0],
    [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ],
  );

  readonly origin: Vec3;
  /** Its own axes, in the world. */
  readonly axes: readonly Vec3[];

  constructor(origin: Vec3, axes: readonly Vec3[]) {
    this.origin = origin;
    this.axes = axes;
  }

  /** That of the matrix which begins at `at`. One that is flattened has no axes, and is left unturned. */
  static of(matrices: Float64Array, at: number): Pose {
    const column = (index: number): Vec3 => vector((axis) => matrices[at + 4 * index + axis]);
    const x = unit(column(0));
    const z = unit(cross(x, column(1)));
    return new Pose(column(3), Number.isNaN(z[0]) ? Pose.WORLD.axes : [x, cross(z, x), z]);
  }

  /** The columns of the matrix that turns the world's directions into its own, as WGSL lays out a `mat3x3f`. */
  get turn(): number[] {
    return [0, 1, 2].flatMap((axis) => [...this.axes.map((own) => own[axis]), 0]);
  }

  directionToLocal(direction: ArrayLike<number>): Vec3 {
    return vector((axis) => dot(this.axes[axis], direction));
  }

  directionToWorld(direction: ArrayLike<number>): Vec3 {
    return vector((axis) => this.axes.reduce((sum, own, index) => sum + own[axis] * direction[index], 0));
  }

  toLocal(point: ArrayLike<number>): Vec3 {
    return this.directionToLocal(vector((axis) => point[axis] - this.origin[axis]));
  }

  toWorld(point: ArrayLike<number>): Vec3 {
    const offset = this.directionToWorld(point);
    return vector((axis) => this.origin[axis] + offset[axis]);
  }
}
