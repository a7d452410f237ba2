import { Mesh } from '../../components/mesh.js';
import { CharacterController, Collider, RigidBody } from '../../components/physics.js';
import { Parent } from '../../components/transform.js';
import { type ChangeTracker, trackChanges } from '../../engine/ecs/changes.js';
import type { Entity } from '../../engine/ecs/handle.js';
import type { Watch } from '../../engine/ecs/watch.js';
import type { World } from '../../engine/ecs/world.js';
import { PoseChanges } from './pose-changes.js';

/** Finds the entities that the game has changed in some way that physics depends on. */
export class Edits {
  /** Whoever deals with one takes it out. */
  readonly pending = new Set<Entity>();
  readonly poses: PoseChanges;
  /** Whether a body, a character or a collider has been added or removed since the last read. */
  joined = true;
  readonly #world: World;
  readonly #own: ChangeTracker[];
  readonly #borrowed: ChangeTracker[];
  /** Physics writes to every awake body, and a tracker would compare them all. So it has one only once it must. */
  readonly #bodySets: Watch;
  #bodyWrites: ChangeTracker | undefined;

  constructor(world: World) {
    this.#world = world;
    this.poses = new PoseChanges(world);
    this.#own = [trackChanges(world, CharacterController, { fields: [] }), trackChanges(world, Collider)];
    this.#borrowed = [trackChanges(world, Parent), trackChanges(world, Mesh, { fields: ['geometry'] })];
    this.#bodySets = world.watch(RigidBody);
    const noteJoin = (): void => {
      this.joined = true;
    };
    for (const component of [CharacterController, RigidBody, Collider]) {
      world.onAdd(component, noteJoin);
      world.onRemove(component, noteJoin);
    }
  }

  /** Adds to `pending`. Returns the entities whose `RigidBody` may have been written. */
  read(): Iterable<Entity> {
    const { pending, poses } = this;
    this.joined = false;
    const sets = this.#bodySets;
    const set = sets.entities.slice(0, sets.count);
    const joinedOrLeft = set.filter((entity) => sets.gained(entity) || sets.lost(entity));
    sets.clear();
    for (const entities of [joinedOrLeft, ...this.#own.map(entitiesIn)]) {
      for (const entity of entities) {
        pending.add(entity);
        poses.addAffected(entity, pending);
      }
    }
    for (const tracker of this.#borrowed) for (const entity of entitiesIn(tracker)) poses.addAffected(entity, pending);
    poses.read(pending);
    if (this.#world.isHandedOut(RigidBody)) this.#bodyWrites ??= trackChanges(this.#world, RigidBody);
    return this.#bodyWrites ? entitiesIn(this.#bodyWrites) : set;
  }

  /** Call it when a step has written its outcome, before the game has had a chance to write. */
  skipOwn(): void {
    this.poses.readOwn(this.pending);
    this.#bodySets.clear();
    // Otherwise a game that writes the same velocity before each step would seem to have written nothing.
    this.#bodyWrites?.read();
  }
}

function entitiesIn(tracker: ChangeTracker): Entity[] {
  const { added, changed, removed } = tracker.read();
  return removed.concat(added, changed);
}
