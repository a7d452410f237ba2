// A rotation as degrees about x, y and z: the pitch, yaw and roll of a camera. Roll is applied first, and yaw last.
import type { Vec3, Vec4 } from 'scarp';

const RADIANS_PER_DEGREE = Math.PI / 180;
/** With the pitch's cosine below this, yaw and roll turn about one axis, and all of the turn is given as yaw. */
const GIMBAL_LOCK = 1e-7;

export function rotationOf(degrees: Vec3): Vec4 {
  const halves = degrees.map((angle) => (angle * RADIANS_PER_DEGREE) / 2);
  const [sx, sy, sz] = halves.map(Math.sin);
  const [cx, cy, cz] = halves.map(Math.cos);
  return [
    sx * cy * cz + cx * sy * sz,
    cx * sy * cz - sx * cy * sz,
    cx * cy * sz - sx * sy * cz,
    cx * cy * cz + sx * sy * sz,
  ];
}

export function degreesOf([x, y, z, w]: Vec4): Vec3 {
  const [sinYaw, cosYaw] = [2 * (x * z + w * y), w * w - x * x - y * y + z * z];
  const cosPitch = Math.hypot(sinYaw, cosYaw);
  const pitch = Math.atan2(2 * (w * x - y * z), cosPitch);
  const [yaw, roll] =
    cosPitch > GIMBAL_LOCK
      ? [Math.atan2(sinYaw, cosYaw), Math.atan2(2 * (x * y + w * z), w * w - x * x + y * y - z * z)]
      : [Math.atan2(2 * (w * y - x * z), w * w + x * x - y * y - z * z), 0];
  return [pitch / RADIANS_PER_DEGREE, yaw / RADIANS_PER_DEGREE, roll / RADIANS_PER_DEGREE];
}
