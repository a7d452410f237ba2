import { quat, vec3 } from 'gl-matrix';
import { CharacterController, RigidBody } from '../../components/physics.js';
import { parentOf } from '../../components/pose.js';
import { Parent, Transform } from '../../components/transform.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { World } from '../../engine/ecs/world.js';
import { ScarpError } from '../../engine/errors.js';

/** Kept as three parts, not a matrix, so that an unchanged part stays bit for bit the same when another changes. */
export class Pose {
  readonly position = new Float64Array(3);
  readonly rotation = new Float64Array(4);
  readonly scale = new Float64Array(3);

  /** Takes an entity's place in the world. */
  ofEntity(world: World, entity: Entity): this {
    const { position, rotation, scale } = world.columns(Transform);
    for (let axis = 0; axis < 3; axis++) {
      this.position[axis] = position[3 * entity + axis];
      this.scale[axis] = scale[3 * entity + axis];
    }
    for (let part = 0; part < 4; part++) this.rotation[part] = rotation[4 * entity + part];
    for (let link = parentOf(world, entity); link !== undefined; link = parentOf(world, link)) {
      this.#carry(link, position, rotation, scale);
    }
    return this;
  }

  /** Takes an entity's place on a body at or above it. Rapier's bodies have no scale, so that stays in the pose. */
  onBody(world: World, entity: Entity, body: Entity, offset: ArrayLike<number>): this {
    const { position, rotation, scale } = world.columns(Transform);
    for (let axis = 0; axis < 3; axis++) this.position[axis] = offset[3 * entity + axis];
    quat.identity(this.rotation);
    this.scale.fill(1);
    for (let link = entity; link !== body; link = parentOf(world, link) as Entity) {
      this.#carry(link, position, rotation, scale);
    }
    for (let link: Entity | undefined = body; link !== undefined; link = parentOf(world, link)) {
      this.#stretch(link, scale);
    }
    return this;
  }

  /** Takes another's position and rotation, and returns whether they differed from its own. */
  moveTo({ position, rotation }: Pose): boolean {
    let differs = false;
    for (let axis = 0; axis < 3; axis++) {
      differs ||= this.position[axis] !== position[axis];
      this.position[axis] = position[axis];
    }
    for (let part = 0; part < 4; part++) {
      differs ||= this.rotation[part] !== rotation[part];
      this.rotation[part] = rotation[part];
    }
    return differs;
  }

  #stretch(link: Entity, scale: ArrayLike<number>): void {
    for (let axis = 0; axis < 3; axis++) {
      this.position[axis] *= scale[3 * link + axis];
      this.scale[axis] *= scale[3 * link + axis];
    }
  }

  #carry(link: Entity, position: ArrayLike<number>, rotation: ArrayLike<number>, scale: ArrayLike<number>): void {
    for (let part = 0; part < 4; part++) turn[part] = rotation[4 * link + part];
    this.#stretch(link, scale);
    vec3.transformQuat(this.position, this.position, turn);
    for (let axis = 0; axis < 3; axis++) this.position[axis] += position[3 * link + axis];
    quat.multiply(this.rotation, turn, this.rotation);
  }
}

const turn = new Float64Array(4);

/** How many entities an array by entity is given room for. Its unused pages cost nothing, unless it has to be copied. */
export function capacityOf(world: World): number {
  return world.columns(Transform).position.length / 3;
}

/**
 * The nearest body or character at or above an entity, or else itself. It refuses a loop, so other walks need not.
 * Below a despawned entity there is none: what is left there until the frame's end has lost its place in the world.
 */
export function ownerOf(world: World, entity: Entity): Entity | undefined {
  const parents = world.columns(Parent).entity;
  let owner: Entity | undefined;
  let link: Entity | undefined = entity;
  for (let depth = 0; link !== undefined; depth++) {
    if (depth > world.entityCount) throw new ScarpError('bad-usage', `The parents of entity ${entity} form a loop.`);
    if (parents[link]?.alive === false) return undefined;
    if (owner === undefined && (world.has(link, RigidBody) || world.has(link, CharacterController))) owner = link;
    link = parentOf(world, link);
  }
  return owner ?? entity;
}
