import { quat as glQuat, vec3 as glVec3 } from 'gl-matrix';
import { RADIANS_PER_DEGREE } from './scalar.js';
import type { Vec3, Vec4 } from './types.js';
import { vec3 } from './vec3.js';

/** With the pitch's cosine below this, yaw and roll turn about one axis, and all of the turn is given as yaw. */
const GIMBAL_LOCK = 1e-7;

function made(write: (out: [number, number, number, number]) => unknown): Vec4 {
  const out: [number, number, number, number] = [0, 0, 0, 1];
  write(out);
  return out;
}

/** Rotations, as `Transform.rotation` holds them: x, y, z, w. Angles are in degrees, and each call returns a new array. */
export const quat = {
  /** Anticlockwise, seen from where the axis points. The axis may have any length. */
  fromAxisAngle: (axis: Vec3, degrees: number): Vec4 =>
    made((out) => glQuat.setAxisAngle(out, vec3.normalize(axis), degrees * RADIANS_PER_DEGREE)),

  /** From degrees about x, y and z: a camera's pitch, yaw and roll. Roll is applied first, and yaw last. */
  fromEuler: ([pitch, yaw, roll]: Vec3): Vec4 => made((out) => glQuat.fromEuler(out, pitch, yaw, roll, 'yxz')),

  /** The reverse of `fromEuler`. */
  toEuler([x, y, z, w]: Vec4): Vec3 {
    const [sinYaw, cosYaw] = [2 * (x * z + w * y), w * w - x * x - y * y + z * z];
    const cosPitch = Math.hypot(sinYaw, cosYaw);
    const pitch = Math.atan2(2 * (w * x - y * z), cosPitch);
    const [yaw, roll] =
      cosPitch > GIMBAL_LOCK
        ? [Math.atan2(sinYaw, cosYaw), Math.atan2(2 * (x * y + w * z), w * w - x * x + y * y - z * z)]
        : [Math.atan2(2 * (w * y - x * z), w * w + x * x - y * y - z * z), 0];
    return [pitch / RADIANS_PER_DEGREE, yaw / RADIANS_PER_DEGREE, roll / RADIANS_PER_DEGREE];
  },

  /** The shortest turn from one direction to another, such as from up to the ground's normal. */
  between: (from: Vec3, to: Vec3): Vec4 =>
    made((out) => glQuat.rotationTo(out, vec3.normalize(from), vec3.normalize(to))),

  /** Turns by `second`, and then by `first`. */
  multiply: (first: Vec4, second: Vec4): Vec4 =>
    made((out) => glQuat.normalize(out, glQuat.multiply(out, first, second))),

  invert: ([x, y, z, w]: Vec4): Vec4 => [-x, -y, -z, w],

  /** Along the shorter arc. `share` runs from 0, at `from`, to 1. */
  slerp: (from: Vec4, to: Vec4, share: number): Vec4 => made((out) => glQuat.slerp(out, from, to, share)),

  /** A vector, turned. An entity faces `rotate(rotation, [0, 0, -1])`. */
  rotate: (rotation: Vec4, vector: Vec3): Vec3 => glVec3.transformQuat([0, 0, 0], vector, rotation) as unknown as Vec3,
};
