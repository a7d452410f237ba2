// Float64 vectors as values, for geometry that reads as formulas. gl-matrix writes into an argument, makes Float32
// unless it is given arrays, and turns by Math.sin, which differs between JavaScript engines.
import { mix } from '../../../engine/math/scalar.js';
import { cosDegrees, sinDegrees } from '../../../engine/math/trig.js';
import type { Vec3, Vec4 } from '../../../engine/math/types.js';

/** Three unit axes at right angles, right-handed. */
export type Frame = readonly [x: Vec3, y: Vec3, z: Vec3];

export const UP: Vec3 = [0, 1, 0];
export const AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [-1, 0, 0],
  [0, -1, 0],
  [0, 0, -1],
];

export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vec3): number => Math.sqrt(dot(a, a));
export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scaled = (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor];
export const unit = (a: Vec3): Vec3 => scaled(a, 1 / length(a));

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function along(from: Vec3, direction: Vec3, distance: number): Vec3 {
  return [from[0] + direction[0] * distance, from[1] + direction[1] * distance, from[2] + direction[2] * distance];
}

export function between(from: Vec3, to: Vec3, share: number): Vec3 {
  return [mix(from[0], to[0], share), mix(from[1], to[1], share), mix(from[2], to[2], share)];
}

/** The part of a vector that lies across a unit axis. */
export function across(vector: Vec3, axis: Vec3): Vec3 {
  return along(vector, axis, -dot(vector, axis));
}

export function pointAt(positions: ArrayLike<number>, vertex: number): Vec3 {
  return [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]];
}

/** The frame with this y axis whose z axis is nearest to `front`. */
export function frameOf(up: Vec3, front: Vec3): Frame {
  const y = unit(up);
  const z = unit(across(front, y));
  return [cross(y, z), y, z];
}

export function toFrame([x, y, z]: Frame, vector: Vec3): Vec3 {
  return [dot(vector, x), dot(vector, y), dot(vector, z)];
}

export function fromFrame([x, y, z]: Frame, local: Vec3): Vec3 {
  return [
    x[0] * local[0] + y[0] * local[1] + z[0] * local[2],
    x[1] * local[0] + y[1] * local[1] + z[1] * local[2],
    x[2] * local[0] + y[2] * local[1] + z[2] * local[2],
  ];
}

/** The level direction of a compass bearing, in degrees from north (-z) toward east (+x). */
export function bearing(degrees: number): Vec3 {
  return [sinDegrees(degrees), 0, -cosDegrees(degrees)];
}

/** The rotation that takes the world's axes to a frame's, solved for its largest component (Shepperd 1978). */
export function quaternionOf([x, y, z]: Frame): Vec4 {
  const rows: Vec4[] = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  let largest = 0;
  for (let row = 1; row < 4; row++) if (rows[row][row] > rows[largest][largest]) largest = row;
  const [i, j, k, w] = rows[largest];
  const norm = Math.sqrt(i * i + j * j + k * k + w * w);
  return [i / norm, j / norm, k / norm, w / norm];
}
