import type * as Rapier from '@dimforge/rapier3d-compat';
import { quat, vec3 } from 'gl-matrix';
import { ZERO } from './space.js';

/** What a platform has done to a point on it in the last step. */
export interface Carry {
  readonly move: Readonly<Rapier.Vector>;
  /** Radians about y. */
  readonly turn: number;
}

export const NO_CARRY: Carry = { move: ZERO, turn: 0 };

/** A dynamic body that has not gone to sleep yet trembles more slowly than this, in metres a second. */
const TREMBLE_SPEED = 0.01;

/** Whether a body is too light to bear a character of some mass. */
export function isPushed(body: Rapier.RigidBody | null, kilograms: number): boolean {
  return body?.isDynamic() === true && body.mass() < kilograms;
}

/** Whether a body moves a rider of some mass. */
export function carries(body: Rapier.RigidBody | null, point: Rapier.Vector, kilograms: number): boolean {
  if (!body) return false;
  if (body.isKinematic()) return true;
  if (!body.isDynamic() || isPushed(body, kilograms)) return false;
  const { x, y, z } = body.velocityAtPoint(point);
  return Math.hypot(x, y, z) > TREMBLE_SPEED;
}

/** It follows the arc. Steps along the tangent would spiral outwards. */
export function carryOf(platform: Rapier.RigidBody, point: Rapier.Vector, seconds: number): Carry {
  const [centre, velocity, spin] = [platform.worldCom(), platform.linvel(), platform.angvel()].map(arrayOf);
  const arm = vec3.scaleAndAdd([0, 0, 0], vec3.subtract([0, 0, 0], arrayOf(point), centre), velocity, seconds);
  const rotation = quat.setAxisAngle([0, 0, 0, 1], vec3.normalize([0, 0, 0], spin), vec3.length(spin) * seconds);
  const swing = vec3.subtract([0, 0, 0], vec3.transformQuat([0, 0, 0], arm, rotation), arm);
  const [x, y, z] = vec3.scaleAndAdd(swing, swing, velocity, seconds);
  return x === 0 && y === 0 && z === 0 && spin[1] === 0 ? NO_CARRY : { move: { x, y, z }, turn: spin[1] * seconds };
}

function arrayOf({ x, y, z }: Rapier.Vector): vec3 {
  return [x, y, z];
}
