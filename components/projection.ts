import { mat4, vec3 } from 'gl-matrix';
import type { EntityRef } from '../engine/ecs/handle.js';
import type { World } from '../engine/ecs/world.js';
import type { Ray } from '../engine/math/ray.js';
import { RADIANS_PER_DEGREE } from '../engine/math/scalar.js';
import type { Vec3, Vec4 } from '../engine/math/types.js';
import { Camera, cameraArea } from './camera.js';
import { worldMatrixOf } from './pose.js';

/** A place in the picture: 0, 0 is its top left, and 1, 1 its bottom right. */
export interface ScreenPoint {
  readonly x: number;
  readonly y: number;
}

/** The width and height that a camera sees: at 1 m if it is a perspective one, and at any depth otherwise. */
export function lensOf(world: World, camera: EntityRef): { width: number; height: number; perspective: boolean } {
  const { projection, fieldOfView, viewHeight } = world.get(camera, Camera);
  const area = cameraArea(world, camera);
  const perspective = projection === 'perspective';
  const height = perspective ? 2 * Math.tan((fieldOfView * RADIANS_PER_DEGREE) / 2) : viewHeight;
  return { width: (height * area.width) / area.height, height, perspective };
}

/** The shares of the picture that a camera fills. For one with a target, places are in that image. */
function viewportOf(world: World, camera: EntityRef): Vec4 {
  const { viewport, target } = world.get(camera, Camera);
  return viewport && !target ? viewport : [0, 0, 1, 1];
}

function transformed(point: Vec3, matrix: mat4): Vec3 {
  const [x, y, z] = vec3.transformMat4([0, 0, 0], point, matrix);
  return [x, y, z];
}

/** The ray through a place in the picture, such as `Input.pointer`. */
export function screenRay(world: World, camera: EntityRef, { x, y }: ScreenPoint): Ray {
  const { width, height, perspective } = lensOf(world, camera);
  const matrix = worldMatrixOf(world, camera);
  const [left, top, across, down] = viewportOf(world, camera);
  const [right, up] = [((x - left) / across - 0.5) * width, (0.5 - (y - top) / down) * height];
  const origin = transformed(perspective ? [0, 0, 0] : [right, up, 0], matrix);
  const offset = vec3.subtract([0, 0, 0], transformed([right, up, -1], matrix), origin);
  const [dx, dy, dz] = vec3.normalize(offset, offset);
  return { origin, direction: [dx, dy, dz] };
}

/** Where a point of the world is in the picture, as for an HTML label. It is null behind the camera. */
export function worldToScreen(world: World, camera: EntityRef, point: Vec3): ScreenPoint | null {
  const { width, height, perspective } = lensOf(world, camera);
  const matrix = worldMatrixOf(world, camera);
  mat4.invert(matrix, matrix);
  const [right, up, back] = transformed(point, matrix);
  if (back >= 0) return null;
  const scale = perspective ? -back : 1;
  const [left, top, across, down] = viewportOf(world, camera);
  return { x: left + across * (0.5 + right / (scale * width)), y: top + down * (0.5 - up / (scale * height)) };
}
