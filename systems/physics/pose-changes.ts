import { parentOf } from '../../components/pose.js';
import { Transform } from '../../components/transform.js';
import { withRoom } from '../../engine/arrays.js';
import type { Entity } from '../../engine/ecs/handle.js';
import { Still } from '../../engine/ecs/still.js';
import type { Watch } from '../../engine/ecs/watch.js';
import type { World } from '../../engine/ecs/world.js';
import { capacityOf } from './pose.js';

type PoseColumns = Record<'position' | 'rotation' | 'scale', Readonly<Float64Array>>;

/** A position, a scale and a rotation. */
const POSE_FLOATS = 10;

/**
 * Finds which of some entities have moved, or have had an ancestor move. Unlike a tracker of `Transform`, it takes no
 * time for what is written through the store to the world's other entities, of which there may be many more.
 */
export class PoseChanges {
  readonly #world: World;
  readonly #transforms: Watch;
  readonly #stills: Watch;
  /** For each entity that is followed, its ancestors. */
  readonly #ancestors = new Map<Entity, readonly Entity[]>();
  /** For each of those ancestors, the followed entities below it. */
  readonly #descendants = new Map<Entity, Set<Entity>>();
  /** The entities of either kind that are not `Still`, and their poses when they were last compared. */
  readonly #compared = new Set<Entity>();
  #poses = new Float64Array(0);
  /** The same entities, which are quicker to go through so. It is made again after a change. */
  #comparedList: Int32Array | undefined;
  /** Poses are noted only once the store has been taken. */
  #compares = false;

  constructor(world: World) {
    this.#world = world;
    this.#transforms = world.watch(Transform);
    this.#stills = world.watch(Still);
  }

  /** Starts to follow an entity, or follows it under the parents that it has now. They must form no loop. */
  follow(entity: Entity): void {
    const ancestors: Entity[] = [];
    for (let link = parentOf(this.#world, entity); link !== undefined; link = parentOf(this.#world, link)) {
      ancestors.push(link);
    }
    const known = this.#ancestors.get(entity);
    if (known?.length === ancestors.length && known.every((link, at) => link === ancestors[at])) return;
    this.forget(entity);
    this.#ancestors.set(entity, ancestors);
    for (const link of ancestors) this.#descendants.set(link, (this.#descendants.get(link) ?? new Set()).add(entity));
    for (const link of [entity, ...ancestors]) this.#review(link);
  }

  forget(entity: Entity): void {
    const ancestors = this.#ancestors.get(entity);
    if (!ancestors) return;
    this.#ancestors.delete(entity);
    for (const link of ancestors) {
      const below = this.#descendants.get(link);
      below?.delete(entity);
      if (below?.size === 0) this.#descendants.delete(link);
    }
    for (const link of [entity, ...ancestors]) this.#review(link);
  }

  /** Adds to `found` an entity, if it is followed, and the followed entities below it. */
  addAffected(entity: Entity, found: Set<Entity>): void {
    if (this.#ancestors.has(entity)) found.add(entity);
    this.#addBelow(entity, found);
  }

  /** Adds to `found` the followed entities that may have moved since the last call. */
  read(found: Set<Entity>): void {
    const [transforms, stills] = [this.#transforms, this.#stills];
    for (let i = 0; i < stills.count; i++) this.#review(stills.entities[i]);
    stills.clear();
    if (!this.#compares && this.#world.isHandedOut(Transform)) {
      this.#compares = true;
      for (const entity of this.#compared) transforms.touch(entity);
    }
    for (let i = 0; i < transforms.count; i++) this.addAffected(transforms.entities[i], found);
    this.#accept();
    if (!this.#compares) return;
    const columns = this.#world.columns(Transform);
    this.#comparedList ??= Int32Array.from(this.#compared);
    const [entities, poses] = [this.#comparedList, this.#poses];
    for (let i = 0; i < entities.length; i++)
      if (notePose(columns, entities[i], poses)) this.addAffected(entities[i], found);
  }

  /** As `read`, when physics alone has written since then. What it has moved knows that, but not what hangs from it. */
  readOwn(found: Set<Entity>): void {
    const { entities, count } = this.#transforms;
    if (this.#descendants.size > 0) for (let i = 0; i < count; i++) this.#addBelow(entities[i], found);
    this.#accept();
  }

  #addBelow(entity: Entity, found: Set<Entity>): void {
    const below = this.#descendants.get(entity);
    if (below) for (const descendant of below) found.add(descendant);
  }

  /** Notes the poses of the entities that have been set, and clears their list. */
  #accept(): void {
    const { entities, count } = this.#transforms;
    const columns = this.#world.columns(Transform);
    for (let i = 0; i < count && this.#compares; i++) {
      if (POSE_FLOATS * entities[i] < this.#poses.length) notePose(columns, entities[i], this.#poses);
    }
    this.#transforms.clear();
  }

  #review(entity: Entity): void {
    const matters = this.#ancestors.has(entity) || this.#descendants.has(entity);
    const compared = matters && !this.#world.has(entity, Still);
    if (compared === this.#compared.has(entity)) return;
    this.#comparedList = undefined;
    if (!compared) this.#compared.delete(entity);
    else {
      this.#compared.add(entity);
      this.#poses = withRoom(this.#poses, POSE_FLOATS * capacityOf(this.#world));
      // It may have been written since its stillness ended, so it is taken as moved.
      this.#transforms.touch(entity);
    }
  }
}

/** Copies an entity's pose into `poses`, and returns whether it differed from the one there. */
function notePose({ position, rotation, scale }: PoseColumns, entity: Entity, poses: Float64Array): boolean {
  const at = POSE_FLOATS * entity;
  const vector = 3 * entity;
  const turn = 4 * entity;
  const same =
    poses[at] === position[vector] &&
    poses[at + 1] === position[vector + 1] &&
    poses[at + 2] === position[vector + 2] &&
    poses[at + 3] === scale[vector] &&
    poses[at + 4] === scale[vector + 1] &&
    poses[at + 5] === scale[vector + 2] &&
    poses[at + 6] === rotation[turn] &&
    poses[at + 7] === rotation[turn + 1] &&
    poses[at + 8] === rotation[turn + 2] &&
    poses[at + 9] === rotation[turn + 3];
  if (same) return false;
  for (let axis = 0; axis < 3; axis++) {
    poses[at + axis] = position[vector + axis];
    poses[at + 3 + axis] = scale[vector + axis];
  }
  for (let part = 0; part < 4; part++) poses[at + 6 + part] = rotation[turn + part];
  return true;
}
