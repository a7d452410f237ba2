import { mat4 } from 'gl-matrix';
import type { Entity, EntityRef } from '../engine/ecs/handle.js';
import type { World } from '../engine/ecs/world.js';
import { ScarpError } from '../engine/errors.js';
import type { Vec2, Vec3, Vec4 } from '../engine/math/types.js';
import { Parent, Transform } from './transform.js';

const local = new Float64Array(16);

/**
 * An entity's local-to-world matrix as of now, without interpolation. It walks the parents, so it suits the few
 * entities that a system needs before the `transform` stage.
 */
export function worldMatrixOf(world: World, target: EntityRef, out: Float64Array = new Float64Array(16)): Float64Array {
  const { entity } = world.handle(target);
  mat4.identity(out);
  let link: Entity | undefined = entity;
  for (let depth = 0; link !== undefined && world.has(link, Transform); depth++) {
    if (depth > world.entityCount) throw new ScarpError('bad-usage', `The parents of entity ${entity} form a loop.`);
    const { position, rotation, scale } = world.get(link, Transform);
    mat4.fromRotationTranslationScale(local, rotation, position, scale);
    mat4.multiply(out, local, out);
    link = parentOf(world, link);
  }
  return out;
}

/** An entity's parent, if it has one that is alive. */
export function parentOf(world: World, entity: Entity): Entity | undefined {
  const parent = world.columns(Parent).entity[entity];
  return parent?.alive ? parent.entity : undefined;
}

/** The rotation that points an entity at `from` towards `target`, with its top kept up. */
export function lookAt(from: Vec3, target: Vec3): Vec4 {
  const [x, y, z] = [0, 1, 2].map((axis) => from[axis] - target[axis]);
  const level = Math.sqrt(x * x + z * z);
  // A turn about Y, and then a tilt. The sine and cosine of half an angle lie along the sum of its two arms.
  const [turnSine, turnCosine] = level <= 1e-9 * Math.abs(y) ? [0, 1] : unit(z < 0 ? [level - z, x] : [x, level + z]);
  const [tiltSine, tiltCosine] = unit([-y, level + Math.sqrt(level * level + y * y)]);
  return [turnCosine * tiltSine + 0, turnSine * tiltCosine + 0, 0 - turnSine * tiltSine, turnCosine * tiltCosine];
}

function unit([sine, cosine]: Vec2): Vec2 {
  const length = Math.sqrt(sine * sine + cosine * cosine);
  return length === 0 ? [0, 1] : [sine / length, cosine / length];
}
