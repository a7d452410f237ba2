import { mat3, mat4, quat, vec3 } from 'gl-matrix';
import type { Entity, EntityRef } from '../engine/ecs/handle.js';
import type { World } from '../engine/ecs/world.js';
import { ScarpError } from '../engine/errors.js';
import type { Vec3, Vec4 } from '../engine/math/types.js';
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
  const back = vec3.subtract([0, 0, 0], from, target);
  const vertical = Math.hypot(back[0], back[2]) <= 1e-9 * Math.abs(back[1]);
  const up: Vec3 = vertical ? [0, 0, -Math.sign(back[1])] : [0, 1, 0];
  const basis = mat3.fromMat4(new Float64Array(9), mat4.targetTo(new Float64Array(16), from, target, up));
  const [x, y, z, w] = quat.normalize([0, 0, 0, 1], quat.fromMat3([0, 0, 0, 1], basis));
  return [x, y, z, w];
}
