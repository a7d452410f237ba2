import type { Vec3 } from './types.js';

/** Arithmetic on points and directions. Each call returns a new array, so a loop over thousands should use the stores. */
export const vec3 = {
  add: (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]],
  subtract: (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]],
  scale: (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor],
  /** `a` plus `factor` times `b`, as for a position after some seconds at a velocity. */
  scaleAndAdd: (a: Vec3, b: Vec3, factor: number): Vec3 => vec3.add(a, vec3.scale(b, factor)),
  dot: (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2],
  cross: (a: Vec3, b: Vec3): Vec3 => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]],
  length: (a: Vec3): number => Math.sqrt(vec3.dot(a, a)),
  distance: (a: Vec3, b: Vec3): number => vec3.length(vec3.subtract(a, b)),
  /** A zero vector stays zero. */
  normalize: (a: Vec3): Vec3 => vec3.scale(a, 1 / (vec3.length(a) || 1)),
  /** `share` runs from 0, at `from`, to 1. */
  lerp: (from: Vec3, to: Vec3, share: number): Vec3 => vec3.scaleAndAdd(from, vec3.subtract(to, from), share),
  /** Goes at most `metres` towards a target, and does not pass it. */
  moveTowards: (from: Vec3, to: Vec3, metres: number): Vec3 =>
    vec3.distance(from, to) <= metres ? to : vec3.scaleAndAdd(from, vec3.normalize(vec3.subtract(to, from)), metres),
};
