import { quat, vec3 } from 'gl-matrix';
import { worldMatrixOf } from '../../components/pose.js';
import { Interpolated, Parent, Transform } from '../../components/transform.js';
import type { Entity, EntityHandle, EntityRef } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { clamp } from '../../engine/math/scalar.js';
import type { Vec2, Vec3, Vec4 } from '../../engine/math/types.js';
import { along, ZOOM_PER_NOTCH } from './controls.js';

/** A camera's rotation and its three axes in the world. */
export interface Aim {
  readonly rotation: Vec4;
  readonly right: Vec3;
  readonly up: Vec3;
  readonly back: Vec3;
}

/** From degrees to the right of -Z, and degrees down. */
export function aimOf(heading: number, pitch: number): Aim {
  const [x, y, z, w] = quat.fromEuler([0, 0, 0, 1], -pitch, -heading, 0);
  const rotation: Vec4 = [x, y, z, w];
  const turned = (axis: Vec3): Vec3 => vec3.transformQuat([0, 0, 0], axis, rotation) as unknown as Vec3;
  return { rotation, right: turned([1, 0, 0]), up: turned([0, 1, 0]), back: turned([0, 0, 1]) };
}

/** A distance that the game has set is left alone, even out of range, until the wheel turns. */
export function zoomed(distance: number, notches: number, [nearest, farthest]: Vec2): number {
  return notches === 0 ? distance : clamp(distance * ZOOM_PER_NOTCH ** notches, nearest, farthest);
}

/** Where an entity will be drawn in this frame. Following its last fixed step instead would make it shake on screen. */
export function drawnPositionOf(world: World, target: EntityHandle | null, alpha: number): Vec3 | undefined {
  if (!target || !world.has(target, Transform)) return undefined;
  const matrix = worldMatrixOf(world, target.entity);
  const now: Vec3 = [matrix[12], matrix[13], matrix[14]];
  const root = rootOf(world, target.entity);
  if (!world.has(root, Interpolated)) return now;
  const lastStep = along(world.get(root, Transform).position, world.get(root, Interpolated).position, -1);
  return along(now, lastStep, alpha - 1);
}

function rootOf(world: World, entity: Entity): Entity {
  const parent = world.columns(Parent).entity[entity];
  return parent?.alive ? rootOf(world, parent.entity) : entity;
}

/**
 * Turns two axes of input into a level direction as a camera sees it, to walk a character by. It is no longer than 1,
 * so two keys are no faster than one.
 */
export function cameraRelative(world: World, camera: EntityRef, right: number, forward: number): Vec3 {
  const [x, , z] = worldMatrixOf(world, camera);
  const scale = 1 / (Math.hypot(x, z) * Math.max(1, Math.hypot(right, forward)) || 1);
  return [(x * right + z * forward) * scale, 0, (z * right - x * forward) * scale];
}
